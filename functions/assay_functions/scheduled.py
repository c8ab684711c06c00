"""What the functions on a schedule share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.runtime import opened

Handler = Callable[[object, LambdaContext], dict[str, Any]]


def unless_upgrading(handler: Handler) -> Handler:
    """A turn that is skipped is no error, since the next does the same work."""

    @wraps(handler)
    def skipping(event: object, context: LambdaContext) -> dict[str, Any]:
        return {"upgrading": True} if opened().is_upgrading() else handler(event, context)

    return skipping
