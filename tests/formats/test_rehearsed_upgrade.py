"""The last release deploys an environment on ministack and fills it. This one is then deployed over it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from assay.conversations.sending.producer import Producer
from tests.formats.in_use import EXPERIMENT, enrolled
from tests.support.environment import clean_environment
from tests.support.factory import CASES, spec, write_catalog
from tests.support.ministack import ROOT, eventually

pytestmark = pytest.mark.rehearsal
RELEASE = "ed04e43"


def test_an_environment_in_use_is_upgraded_and_loses_nothing(assay, tmp_path):
    import boto3

    from tests.support.ministack_warehouse import invoke, settle
    from tests.support.rehearsal import ENVIRONMENT, account, deploy

    source = tmp_path / "released"
    source.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    path = ":".join(str(source / each) for each in ("shared", "functions", "infra"))

    def old(line):
        command, variables = (
            [sys.executable, "-m", "assay", "--env", "dev", *line.split()],
            client | {"PYTHONPATH": path},
        )
        ran = subprocess.run(command, env=clean_environment(**variables), capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def new(line):
        ran = assay("--env", "dev", *line.split())
        assert ran.status == 0, ran.out + ran.err
        return ran.out

    def wait_for_verdicts(run, count):
        eventually(lambda: run("conversations verdicts --json").count('"judged"') == count, f"{count} verdicts", 400)

    def live(run):
        return {each["id"]: each["version"] for each in json.loads(run("registry list --json"))}

    with account(tmp_path) as (client, model):
        python = f'[dev]\npython = "{sys.version_info.major}.{sys.version_info.minor}"'
        app = f"env PYTHONPATH={path} {sys.executable} -m assay_infra"
        resources = deploy(client, tmp_path, app, ENVIRONMENT.replace("[dev]", python))
        for template in ("Triage: {{ticket}}", "Sort: {{ticket}}"):
            write_catalog(spec(template=template, cases=CASES), spec("weak", template="Weigh: {{ticket}}", cases=CASES))
            old("factory run specs.yaml --repairs 0")
        Path("winter.yaml").write_text(EXPERIMENT)
        for line in ("registry rollback support/triage", "review approve support/weak --reason Fine"):
            old(line)
        old("experiment create winter.yaml")
        old("experiment start winter")
        Producer(resources.stream).send(*(each | {"ended": True} for each in enrolled(range(6))))
        wait_for_verdicts(old, 6)
        Path("labels.csv").write_text("conversation_id,dissatisfied\n" + "".join(f"c{n},{n % 2}\n" for n in range(6)))
        old("calibrate labels.csv")
        assert live(old) == {"support/triage": 1, "support/weak": 1}
        assert "cdk deploy" in assay("--env", "dev", "registry", "list").err

        resources, s3 = deploy(client, tmp_path), boto3.client("s3")
        streamed, dropped, posted = (each | {"ended": True} for each in enrolled(range(6, 9)))
        Producer(resources.stream).send(streamed)
        s3.put_object(Bucket=resources.drop_bucket, Key="late.jsonl", Body=json.dumps(dropped))
        post(client, posted)

        def held():
            return s3.list_objects_v2(Bucket=resources.failures_bucket, Prefix="held/")["KeyCount"]

        eventually(lambda: held() == 3, "three events to be held", 300)
        assert invoke(resources, "upgrade") == {"upgraded": False}
        assert assay("--env", "dev", "registry", "list").status == 3
        # In place of the quarter of an hour that the old functions are given to end.
        start = {"pk": {"S": "store"}, "sk": {"S": "start"}}
        table = boto3.client("dynamodb")
        row = table.get_item(TableName=resources.table, Key=start)["Item"]
        table.put_item(TableName=resources.table, Item=row | {"document": {"S": '{"at": "2020-01-01T00:00:00Z"}'}})
        eventually(lambda: invoke(resources, "upgrade")["upgraded"], "the upgrade", 300)

        wait_for_verdicts(new, 9)
        assert held() == 0
        model.calls.clear()
        new("factory run specs.yaml --repairs 0")
        assert (model.calls, live(new)) == ([], {"support/triage": 1, "support/weak": 1})
        assert json.loads(new("review list --json")) == []
        assert json.loads(new("calibrate --json"))["rows"] == 6
        settle(resources)
        report = json.loads(new("experiment report winter --json"))
        assert [cohort["judged"] for cohort in report["cohorts"]] == [3, 3, 3]


def post(client, conversation):
    import boto3

    [stack] = boto3.client("cloudformation").describe_stacks(StackName="assay-dev-judging")["Stacks"]
    outputs = {each["OutputKey"]: each["OutputValue"] for each in stack["Outputs"]}
    api, token = outputs["EndpointUrl"].partition("//")[2].partition(".")[0], "rehearsal" * 5
    boto3.client("secretsmanager").put_secret_value(SecretId=outputs["EndpointTokenSecret"], SecretString=token)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", client["AWS_CA_BUNDLE"])
        Producer(f"{client['AWS_ENDPOINT_URL']}/_aws/execute-api/{api}/$default", token=token).send(conversation)
