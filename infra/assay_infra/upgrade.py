"""The function that upgrades the store. A deployment calls it last, when no function has an older release's code."""

from aws_cdk import CustomResource, Duration, Stack
from aws_cdk import aws_events as events
from aws_cdk import aws_events_targets as targets
from constructs import Construct

from assay.conversations.intake.held import FOLDER as HELD
from assay.migrations.upgrade import step_names
from assay_infra.factory import FactoryStack
from assay_infra.functions import Function
from assay_infra.judging import JudgingStack
from assay_infra.nag import accept_wildcard
from assay_infra.stateful import StatefulStack


class StoreUpgrade(Construct):
    def __init__(self, judging: JudgingStack, factory: FactoryStack, data: StatefulStack, bundle: str) -> None:
        super().__init__(judging, "Upgrade")
        self.upgrader = upgrader = Function(self, "upgrade", data, bundle, memory=2048)
        held = f"{data.failures_arn}/{HELD}/*"
        upgrader.allow(["s3:ListBucket"], data.failures_arn)
        upgrader.allow(["s3:GetObject", "s3:DeleteObject"], held)
        for intake in judging.intakes:
            intake.allow(["s3:PutObject"], held)
            upgrader.allow(["lambda:InvokeFunction"], intake.function.function_arn)
        for function in (upgrader, *judging.intakes):
            accept_wildcard(function.role, held, "Events that wait for an upgrade have random names.")
        schedule = events.Schedule.rate(Duration.minutes(5))
        events.Rule(self, "Schedule", schedule=schedule, targets=[targets.LambdaFunction(upgrader.function)])
        # A release with a new step changes the property, and so calls the function.
        deployed = CustomResource(
            self, "Deployed", service_token=upgrader.function.function_arn, properties={"Steps": step_names()}
        )
        deployed.node.add_dependency(*(each for each in judging.node.find_all() if isinstance(each, Function)))
        Stack.of(self).add_dependency(factory)
