"""The warehouse in the rehearsed environment. Every function works under its own role, Athena's callers too."""

from pathlib import Path

import boto3
import pytest

from assay.services.environments import open_environment
from tests.support.experiments import FILE, store_verdicts
from tests.support.ministack_warehouse import invoke, settle

pytestmark = pytest.mark.rehearsal


def test_an_experiment_is_read_through_athena(dev, deployment):
    with open_environment("dev") as runtime:
        for variant, rate in (("control", 0.05), ("verify", 0.9), ("act", 0.05)):
            store_verdicts(runtime, variant, 35, dissatisfied=rate, assignments={"spring": variant})
    Path("spring.yaml").write_text(FILE.replace("id: winter", "id: spring"))
    dev("experiment", "create", "spring.yaml")
    dev("experiment", "start", "spring")
    settle(deployment)

    report = dev("experiment", "report", "spring", "--json").json
    assert ([each["judged"] for each in report["cohorts"]], bool(report["as_of"])) == ([140] * 3, True)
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
