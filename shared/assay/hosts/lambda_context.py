"""The context object that a handler gets on a laptop."""

import math
import time
from dataclasses import dataclass, field
from uuid import uuid4


@dataclass
class LocalContext:
    function_name: str
    timeout: float = math.inf
    memory_limit_in_mb: int = 0
    invoked_function_arn: str = "local"
    aws_request_id: str = field(default_factory=lambda: uuid4().hex)
    started: float = field(default_factory=time.monotonic)

    def get_remaining_time_in_millis(self) -> float:
        return (self.started + self.timeout - time.monotonic()) * 1000
