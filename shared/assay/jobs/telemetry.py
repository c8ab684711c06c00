"""What the Lambdas tell CloudWatch: ids, counts and costs, never text."""

import os
from collections.abc import Mapping

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from assay.runtime import Runtime

NAMESPACE = "Assay"
CONVERSATIONS = "conversations"
JOBS = "jobs"


def in_lambda() -> bool:
    """On a laptop stdout belongs to the command's own output."""
    return "AWS_LAMBDA_FUNCTION_NAME" in os.environ


# Powertools takes over the standard logger of its service's name, and `assay` is the one that warnings go to.
logger = Logger(service="assay-jobs", level=None if in_lambda() else "CRITICAL")
logger.append_keys(service="assay")


def emit(runtime: Runtime, values: Mapping[str, float], service: str = CONVERSATIONS, **dimensions: str) -> None:
    """Every metric has the dimensions `service` and `env`, and any that are given."""
    metrics = EphemeralMetrics(namespace=NAMESPACE, service=service)
    for name, value in {"env": runtime.host.name, **dimensions}.items():
        metrics.add_dimension(name, value)
    for name, number in values.items():
        metrics.add_metric(name, MetricUnit.NoUnit if name == "spend" else MetricUnit.Count, number)
    metrics.flush_metrics()
