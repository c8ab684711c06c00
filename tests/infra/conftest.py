import json
import os
import re
from importlib.resources import files

import pytest
from filelock import FileLock

from assay.conversations.judging.rubric import BUNDLED
from assay_infra.environment import load_environment

ENVIRONMENTS = """
[dev]
app = true
other_models = ["us.anthropic.claude-opus-5-6"]
settings = {runner_provider = "bedrock"}

[staging]
stream_arn = "arn:aws:kinesis:us-east-1:123456789012:stream/ours"
stream_key_arn = "arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab"
other_models = ["us.anthropic.claude-opus-5-6"]
endpoint = true
app = true
oidc_issuer = "https://login.example.com"
oidc_client_id = "assay"
emails = ["on-call@example.com"]

[staging.settings]
provider = "bedrock"
gate = {min_overall = 80, weights = {schema = 5}}
conversations = {rubric = "ours.yaml", retention_days = 30, bedrock_bodies = "s3://our-logs/bedrock"}
"""


@pytest.fixture(scope="session")
def scheduled_work():
    """The modules that the functions on a schedule import only once they are called."""
    found = re.findall(r"^    from (\S+) import", (files("assay_functions") / "scheduled.py").read_text(), re.M)
    assert len(found) == 4
    return ", ".join(found)


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """By environment, then stack. Synthesis fails on a cdk-nag finding. Parallel workers share one result."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "synthesized"
    with FileLock(f"{folder}.lock"):
        if not (folder / "done").exists():
            _synthesize(folder)
    return {
        env: {
            stack: json.loads((folder / env / f"assay-{env}-{stack}.template.json").read_text())
            for stack in ("stateful", "factory", "judging", "monitoring")
        }
        for env in ("dev", "staging", "prod")
    }


def _synthesize(folder):
    from aws_cdk import App

    from assay_infra.app import add_stacks
    from tests.support.ministack import ROOT

    (folder / "bundle").mkdir(parents=True, exist_ok=True)
    (folder / "bundle" / "empty").touch()
    (folder / "ours.yaml").write_text(BUNDLED.read_text() + "# Ours, déjà vu.\n", encoding="utf-8")
    (folder / "environments.toml").write_text(ENVIRONMENTS)
    context = json.loads((ROOT / "cdk.json").read_text())["context"]
    for env in ("dev", "staging", "prod"):
        app = App(outdir=str(folder / env), context=context, stack_traces=False)
        add_stacks(app, load_environment(env, folder / "environments.toml"), *[str(folder / "bundle")] * 2)
        app.synth()
    (folder / "done").touch()
