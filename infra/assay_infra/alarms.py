"""An alarm that notifies the topic, and has an entry of the same name in docs/guides/runbook.md."""

from aws_cdk import Duration
from aws_cdk import aws_cloudwatch as cw
from aws_cdk import aws_cloudwatch_actions as actions
from constructs import Construct

from assay_infra.stateful import StatefulStack


def alarm(
    scope: Construct,
    data: StatefulStack,
    name: str,
    meaning: str,
    metric: cw.IMetric,
    limit: float = 0,
    *,
    periods: int = 1,
    below: bool = False,
) -> None:
    compare = cw.ComparisonOperator
    made = cw.Alarm(
        scope,
        name,
        alarm_name=data.config.named(name),
        alarm_description=f"{meaning} See docs/guides/runbook.md#{name}",
        metric=metric,
        threshold=limit,
        evaluation_periods=periods,
        comparison_operator=compare.LESS_THAN_THRESHOLD if below else compare.GREATER_THAN_THRESHOLD,
        treat_missing_data=cw.TreatMissingData.BREACHING if below else cw.TreatMissingData.NOT_BREACHING,
    )
    made.add_alarm_action(actions.SnsAction(data.topic))


def total(metrics: list[cw.Metric], *, hours: int) -> cw.MathExpression:
    period = Duration.hours(hours)
    named = {f"m{number}": metric.with_(period=period) for number, metric in enumerate(metrics)}
    return cw.MathExpression(expression=f"SUM([{', '.join(named)}])", using_metrics=named, period=period, label="total")
