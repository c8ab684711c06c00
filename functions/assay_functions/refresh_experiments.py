"""On a schedule: look at each running experiment, and notify through SNS."""

from typing import Any

from assay.errors import InputError
from assay.experiments.refresh import refresh
from assay.runtime import current

MAX_SUBJECT = 99


def handler(event: object, context: object) -> dict[str, Any]:
    runtime = current()
    resources = runtime.settings.resources
    if not (resources and resources.topic_arn):
        raise InputError("the deployed resources name no topic_arn to notify")

    def notify(subject: str, message: str) -> None:
        runtime.client("sns").publish(
            TopicArn=resources.topic_arn, Subject=f"Assay: {subject}"[:MAX_SUBJECT], Message=f"{subject}\n\n{message}"
        )

    return {"notified": refresh(runtime, notify)}
