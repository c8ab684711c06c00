"""The alarms and the dashboard.

Nothing here may refer to a resource that a setting can remove: CloudFormation cannot delete an export that is in use.
"""

from functools import partial

from aws_cdk import Duration, Stack
from aws_cdk import aws_cloudwatch as cw
from constructs import Construct

from assay.conversations.intake.counts import INTAKES
from assay.jobs.telemetry import CONVERSATIONS, JOBS, NAMESPACE
from assay_infra.alarms import alarm, total
from assay_infra.factory import FactoryStack
from assay_infra.judging import JudgingStack
from assay_infra.stateful import StatefulStack
from assay_infra.upgrade import StoreUpgrade

_SPEND_WARNING = 0.8
_ENOUGH = 20


class MonitoringStack(Stack):
    def __init__(
        self, scope: Construct, data: StatefulStack, factory: FactoryStack, judging: JudgingStack, upgrade: StoreUpgrade
    ) -> None:
        super().__init__(scope, data.config.named("monitoring"), description="Assay: alarms and a dashboard")
        self._data = data
        self._alarm = partial(alarm, self, data)
        self._watch_delivery(judging, upgrade)
        self._watch_results(factory)
        alarms = [each for each in self.node.children if isinstance(each, cw.Alarm)]
        board = cw.Dashboard(self, "Dashboard", dashboard_name=data.config.named(self.region))
        board.add_widgets(cw.AlarmStatusWidget(alarms=alarms, width=24))
        graphs = {
            "Records": [self._ours(name) for name in INTAKES],
            "Verdicts": [self._ours(name) for name in ("judged", "unjudged", "deferred", "failed")],
            "Tickets waiting": [data.tickets.metric_approximate_number_of_messages_visible()],
        }
        board.add_widgets(*(cw.GraphWidget(title=title, left=each, width=8) for title, each in graphs.items()))
        board.add_widgets(*(cw.AlarmWidget(alarm=each, title=each.node.id, width=8) for each in alarms))

    def _watch_delivery(self, judging: JudgingStack, upgrade: StoreUpgrade) -> None:
        data = self._data
        dead = data.dead_letters.metric_approximate_number_of_messages_visible()
        self._alarm("dead-letters", "A ticket or a dropped file failed repeatedly.", dead)
        given_up = cw.Metric(
            namespace="AWS/Lambda",
            metric_name="OnFailureDestinationDeliveredEventCount",
            dimensions_map={"EventSourceMappingUUID": judging.stream_reader.ref},
            statistic="Sum",
        )
        self._alarm("stream-failures", "Stream records were set aside after repeated failures.", given_up)
        age, quiet = data.tickets.metric_approximate_age_of_oldest_message(), data.config.settings.conversations
        self._alarm("queue-age", "Conversations wait an hour too long.", age, quiet.quiet_seconds + 3600)
        lag = judging.ingest.function.metric("IteratorAge", statistic="Maximum")
        self._alarm("stream-age", "Ingest is an hour behind the stream.", lag, 3_600_000)
        # A ticket that is put off is renewed, so the queue's age does not show an outage.
        self._alarm("judging-put-off", "Judging has been put off for three hours.", self._ours("deferred"), periods=3)
        behind = judging.analysis.recorder.function.metric("IteratorAge", statistic="Maximum")
        self._alarm("warehouse-behind", "Changes to verdicts are an hour late in the warehouse.", behind, 3_600_000)
        functions = [judging.ingest, judging.judge, judging.refresh, upgrade.upgrader, *judging.analysis.functions]
        errors = [each.function.metric_errors() for each in functions]
        self._alarm("function-errors", "A function of the judging stack failed.", total(errors, hours=1))

    def _watch_results(self, factory: FactoryStack) -> None:
        config = self._data.config
        failed = total([machine.metric_failed() for machine in factory.machines.values()], hours=1)
        self._alarm("failed-runs", "A job ended incomplete.", failed)
        unjudged, quarantined = self._share("unjudged", "judged"), self._share("quarantined", "stored")
        self._alarm("unjudged-share", "Too many conversations get no verdict.", unjudged, config.max_unjudged_share)
        self._alarm("quarantined-share", "Too many records cannot be read.", quarantined, config.max_quarantined_share)
        spend = total([self._ours("spend", service) for service in (CONVERSATIONS, JOBS)], hours=24)
        limit = _SPEND_WARNING * (config.settings.daily_cap or 0)
        self._alarm("spend", f"A day's model spending passed {_SPEND_WARNING:.0%} of the cap.", spend, limit)
        if config.silence_hours:
            arrived = total([self._ours(name) for name in INTAKES], hours=1)
            self._alarm("silence", "No record has arrived.", arrived, 1, periods=config.silence_hours, below=True)

    def _ours(self, name: str, service: str = CONVERSATIONS) -> cw.Metric:
        return cw.Metric(
            namespace=NAMESPACE,
            metric_name=name,
            dimensions_map={"service": service, "env": self._data.config.name},
            statistic="Sum",
            period=Duration.hours(1),
        )

    def _share(self, bad: str, good: str) -> cw.MathExpression:
        return cw.MathExpression(
            expression=f"IF({good} + {bad} >= {_ENOUGH}, {bad} / ({good} + {bad}), 0)",
            using_metrics={name: self._ours(name) for name in (good, bad)},
            period=Duration.hours(1),
        )
