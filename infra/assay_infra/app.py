"""One environment's four stacks."""

from aws_cdk import App, Tags, Validations
from cdk_nag import AwsSolutionsChecks

from assay_infra.environment import Environment
from assay_infra.factory import FactoryStack
from assay_infra.judging import JudgingStack
from assay_infra.monitoring import MonitoringStack
from assay_infra.stateful import StatefulStack
from assay_infra.upgrade import StoreUpgrade


def add_stacks(app: App, environment: Environment, bundle: str, app_bundle: str) -> None:
    """The bundles are folders of code. Synthesis fails on any cdk-nag finding that has no reason."""
    data = StatefulStack(app, environment)
    factory, judging = FactoryStack(app, data, bundle), JudgingStack(app, data, bundle, app_bundle)
    upgrade = StoreUpgrade(judging, factory, data, bundle)
    MonitoringStack(app, data, factory, judging, upgrade)
    Tags.of(app).add("assay:env", environment.name)
    Validations.of(app).add_plugins(AwsSolutionsChecks(app))
