import json
from base64 import b64encode
from pathlib import Path

import boto3
import pytest
from botocore.stub import Stubber

from assay.errors import InputError
from assay.hosts.deployed import deployed_settings

DEPLOYED = {
    "provider": "bedrock",
    "factory": {"cases": 4, "repairs": 1},
    "resources": {"env": "dev", "bucket": "artifacts", "table": "results"},
}


@pytest.fixture
def stacks(monkeypatch):
    client = boto3.client("cloudformation")
    monkeypatch.setattr(boto3, "client", lambda service: client)
    with Stubber(client) as stubber:
        yield stubber


def deploy(stacks, settings):
    stack = {"StackName": "assay-dev-judging", "CreationTime": "2026-12-01", "StackStatus": "CREATE_COMPLETE"}
    stack["Outputs"] = [{"OutputKey": "Settings", "OutputValue": json.dumps(settings)}]
    stacks.add_response("describe_stacks", {"Stacks": [stack]}, {"StackName": "assay-dev-judging"})


def test_flags_outrank_the_environment_and_this_machine_has_no_say(stacks, monkeypatch):
    deploy(stacks, DEPLOYED)
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "mine")
    Path("assay.toml").write_text("[conversations]\ntool_output_chars = 999\n[factory]\ncoverage_rounds = 0")
    settings = deployed_settings("dev", concurrency=3, max_cost=None, factory={"repairs": 0})
    assert (settings.provider, settings.judge_model, settings.concurrency) == ("bedrock", None, 3)
    assert (settings.factory.cases, settings.factory.repairs, settings.factory.coverage_rounds) == (4, 0, 2)
    assert settings.conversations.tool_output_chars != 999


def test_a_teams_rubric_comes_from_the_stack(stacks):
    deploy(stacks, DEPLOYED | {"conversations": {"rubric": "rubric-1.yaml"}})
    template = {"Metadata": {"AssayRubric": b64encode("déjà".encode()).decode()}}
    stacks.add_response("get_template", {"TemplateBody": json.dumps(template)})
    assert deployed_settings("dev").conversations.rubric.read_text(encoding="utf-8") == "déjà"


def test_a_policy_comes_from_the_stack_beside_a_bundled_rubric(stacks):
    deploy(stacks, DEPLOYED | {"conversations": {"rubric": "support", "policy": "policy-1.md"}})
    template = {"Metadata": {"AssayPolicy": b64encode(b"Be kind.").decode()}}
    stacks.add_response("get_template", {"TemplateBody": json.dumps(template)})
    own = deployed_settings("dev").conversations
    assert (str(own.rubric), own.policy.read_text()) == ("support", "Be kind.")


def test_an_environment_that_is_not_deployed_says_how_to_deploy_it(stacks):
    stacks.add_client_error("describe_stacks", "ValidationError")
    with pytest.raises(InputError, match="cdk deploy --all -c env=dev"):
        deployed_settings("dev")


def test_redrive_on_a_laptop_points_to_the_quarantine(assay):
    ran = assay("redrive")
    assert (ran.status, "conversations quarantine --redrive" in ran.err) == (2, True)
