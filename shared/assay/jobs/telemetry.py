"""What the Lambdas tell CloudWatch: counts and costs, never text."""

from collections.abc import Mapping

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from assay.runtime import Runtime

NAMESPACE = "Assay"
CONVERSATIONS = "conversations"
JOBS = "jobs"


def emit(runtime: Runtime, values: Mapping[str, float], service: str = CONVERSATIONS, **dimensions: str) -> None:
    """Every metric has the dimensions `service` and `env`, and any that are given."""
    metrics = EphemeralMetrics(namespace=NAMESPACE, service=service)
    for name, value in {"env": runtime.settings.env_name, **dimensions}.items():
        metrics.add_dimension(name, value)
    for name, number in values.items():
        metrics.add_metric(name, MetricUnit.NoUnit if name == "spend" else MetricUnit.Count, number)
    metrics.flush_metrics()
