"""Events that arrive while the store is being upgraded. They wait in the failures bucket, to be delivered again."""

import json
from collections.abc import Callable
from itertools import takewhile
from typing import Any
from uuid import uuid4

from assay.parallel import as_finished
from assay.records import now
from assay.runtime import Runtime
from assay.settings.deployed import stack_name
from assay.storage.s3 import S3Blobs

FOLDER = "held"
_AT_ONCE = 8


def hold(runtime: Runtime, function: str, event: dict[str, Any]) -> None:
    _bucket(runtime).put(f"{FOLDER}/{now():%Y%m%d%H%M%S%f}-{uuid4().hex}.{function}", json.dumps(event).encode())


def deliver_held(runtime: Runtime, functions: Any, has_time: Callable[[], bool]) -> int:
    """The oldest first. `functions` is a Lambda client. Returns how many failed, which stay for the next time."""
    bucket = _bucket(runtime)

    def deliver(key: str) -> bool:
        if (event := bucket.get(key)) is None:
            return True
        name = stack_name(runtime.host.name, key.rpartition(".")[2])
        # A dropped file may take several invocations, which Lambda's own retries give it.
        if any("s3" in record for record in json.loads(event).get("Records", [])):
            functions.invoke(FunctionName=name, InvocationType="Event", Payload=event)
        else:
            reply = functions.invoke(FunctionName=name, Payload=event)
            answer = json.load(reply["Payload"])
            if reply.get("FunctionError") or answer.get("batchItemFailures") or answer.get("statusCode", 0) >= 500:
                return False
        bucket.delete(key)
        return True

    keys = takewhile(lambda _: has_time(), bucket.keys(FOLDER))
    return sum(not delivered for delivered in as_finished(deliver, keys, _AT_ONCE))


def _bucket(runtime: Runtime) -> S3Blobs:
    return S3Blobs(runtime.aws.client("s3"), runtime.aws.resources.failures_bucket)
