"""The environment `dev` on ministack, with a stand-in model."""

import platform
import sys
from contextlib import contextmanager

import boto3
import pytest

from assay.conversations.judging.rubric import BUNDLED
from assay.hosts.deployed import deployed_settings
from tests.support.conversations import COMPLAINT, is_judging, judging
from tests.support.factory import asks, graded, play_factory
from tests.support.insights import play_insights, play_judge
from tests.support.ministack import ACCOUNT, ROOT, cdk, ministack
from tests.support.standin import KEY, StandIn

# ministack runs the bundle on this machine's processor.
ENVIRONMENT = f"""
[dev]
endpoint = true
architecture = "{"x86_64" if platform.machine() == "x86_64" else "arm64"}"

[dev.settings]
concurrency = 2
patience = 0
conversations = {{rubric = "ours.yaml"}}
"""


@contextmanager
def account(folder):
    """A bootstrapped account, at which this process's clients are aimed. Yields their variables, and the model."""
    (folder / "ours.yaml").write_text(BUNDLED.read_text())
    with StandIn() as model, ministack(folder, ANTHROPIC_BASE_URL=model.url) as client:
        play_insights(play_judge(play_factory(model)))
        model.on(asks("judge", about="Ticket weak"), graded(40))
        model.on(lambda call: is_judging(call) and COMPLAINT in call.user, judging)
        cdk(client, folder, "bootstrap", f"aws://{ACCOUNT}/us-east-1", cwd=folder)
        client |= {"ANTHROPIC_BASE_URL": model.url}
        with pytest.MonkeyPatch.context() as patch:
            for name, value in client.items():
                patch.setenv(name, value)
            patch.setattr(boto3, "DEFAULT_SESSION", None)
            yield client, model


def deploy(client, folder, app=f"{sys.executable} -m tests.support.rehearsal_app", environment=ENVIRONMENT):
    """By the real CDK command line, with the key in place. Returns the resources."""
    (folder / "environments.toml").write_text(environment)
    context = ["-c", "env=dev", "-c", f"environments={folder}/environments.toml", "--output", folder / "cdk.out"]
    # ministack cannot create an alarm on metric math, so the monitoring stack is synthesized but not deployed.
    stacks = [f"assay-dev-{name}" for name in ("stateful", "factory", "judging")]
    cdk(client, folder, "deploy", *stacks, *context, "--app", app, "--require-approval", "never", cwd=ROOT)
    resources = deployed_settings("dev").resources
    boto3.client("secretsmanager").put_secret_value(SecretId=resources.api_key_secret, SecretString=KEY)
    return resources
