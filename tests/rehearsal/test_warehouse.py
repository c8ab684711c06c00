"""The warehouse in the rehearsed environment. Every function works under its own role, Athena's callers too."""

from pathlib import Path

import boto3
import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.services.environments import open_environment
from tests.support.experiments import FILE, JUDGE, store_verdicts
from tests.support.ministack_warehouse import invoke, settle
from tests.warehouse.verdicts import verdict

pytestmark = pytest.mark.rehearsal


def test_an_experiment_is_read_through_athena(dev, deployment):
    with open_environment("dev") as runtime:
        store_verdicts(runtime, "control", 0)
        # One conversation a user, since ministack invokes a function for each change.
        for variant, found in (("control", []), ("verify", ["dissatisfaction"])):
            for number in range(35):
                fields = {"found": found if number else ["scope"], "judge_version": JUDGE}
                each = verdict(f"{variant}{number}", f"{variant}{number}", assignments={"spring": variant}, **fields)
                VerdictStore(runtime.items).put(each)
    Path("spring.yaml").write_text(FILE.replace("id: winter", "id: spring").partition("  - name: act")[0])
    dev("experiment", "create", "spring.yaml")
    dev("experiment", "start", "spring")
    settle(deployment)

    report = dev("experiment", "report", "spring", "--json").json
    assert ([each["judged"] for each in report["cohorts"]], bool(report["as_of"])) == ([35, 35], True)
    athena = boto3.client("athena")
    before = len(athena.list_query_executions(WorkGroup=deployment.warehouse)["QueryExecutionIds"])
    assert "spring: verify does harm" in invoke(deployment, "refresh-experiments")["notified"]
    assert len(athena.list_query_executions(WorkGroup=deployment.warehouse)["QueryExecutionIds"]) > before
    assert invoke(deployment, "monitor") == {"alerts": 0, "sent": 0}


def test_a_person_queries_it_and_an_erased_user_is_gone_at_once(dev, deployment):
    Path("log.jsonl").write_text('{"user_id": "dee", "ended": true, "messages": [{"role": "user", "content": "Hi"}]}')
    sql = "SELECT count(*) AS n FROM verdicts"
    [before] = dev("query", sql, "--json").json
    dev("conversations", "ingest", "log.jsonl")
    settle(deployment)
    assert dev("query", sql, "--json").json == [{"n": before["n"] + 1}]
    dev("conversations", "forget", "dee")
    assert dev("query", sql, "--json").json == [before]
