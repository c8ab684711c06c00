"""The function that upgrades the store. A deployment calls it last, when no function has an older release's code."""

from aws_cdk import CustomResource
from constructs import Construct

from assay.conversations.intake.held import FOLDER as HELD
from assay.migrations.upgrade import step_names
from assay_infra.factory import FactoryStack
from assay_infra.functions import Function
from assay_infra.judging import JudgingStack
from assay_infra.stateful import StatefulStack


class StoreUpgrade(Construct):
    def __init__(self, judging: JudgingStack, factory: FactoryStack, data: StatefulStack, bundle: str) -> None:
        super().__init__(judging, "Upgrade")
        self.upgrader = upgrader = Function(self, "upgrade", data, bundle, memory=2048)
        held, why = f"{data.failures_arn}/{HELD}/*", "Records that wait for an upgrade have random names."
        upgrader.allow(["s3:ListBucket"], data.failures_arn)
        upgrader.allow_wildcard(["s3:GetObject", "s3:DeleteObject"], held, why)
        for intake in judging.intakes:
            intake.allow_wildcard(["s3:PutObject"], held, why)
        judging.allow_storing(upgrader)
        upgrader.run_every(5)
        # A release with a new step changes the property, and so calls the function.
        deployed = CustomResource(
            self, "Deployed", service_token=upgrader.function.function_arn, properties={"Steps": step_names()}
        )
        deployed.node.add_dependency(*(each for each in judging.node.find_all() if isinstance(each, Function)))
        judging.add_stack_dependency(factory)
