"""A test as a job: from a stored version with no file, and fanned out in AWS as a revalidation is."""

import json
from pathlib import Path

import pytest

from assay.errors import InputError
from assay.evaluation import job
from assay.evaluation.cases import Case
from assay.factory.specs.models import RecipeSpec
from assay.factory.versions import Versions
from assay.insights.revalidation import job as revalidation
from assay.jobs.engine import execute
from assay.registry.models import Signed
from assay.services import jobs, testing
from tests.insights.test_cycle import store_judged
from tests.support.insights import asks, traffic
from tests.support.standin import Fault


@pytest.fixture(autouse=True)
def _judging(model):
    model.on(asks("confirmations"), {"findings": [], "confirmations": [], "ambiguous": False})


@pytest.fixture
def shares(monkeypatch):
    """The cases that each function was given, and how many calls it could have in flight."""
    seen, run = [], job.run_with_checkpoints

    def watched(session, grid, pages, workers, cases=None):
        seen.append((list(cases or []), workers))
        return run(session, grid, pages, workers, cases)

    for module in (job, revalidation):
        monkeypatch.setattr(module, "run_with_checkpoints", watched)
    return seen


def planned(runtime, cases=20, checks=("contains: Done",)):
    given = [Case(user={"script": [f"Hi {number}", "Bye"]}, checks=list(checks)) for number in range(cases)]
    for system in ("Be brief.", "Be kind."):
        Versions(runtime).add(RecipeSpec(id="shop", system=system, cases=given), Signed(by="dana", why="To test."))
    return testing.plan_evaluation(runtime, testing.EvaluationOptions(version="shop@2", against="1"))


def agent_calls(model):
    return [call for call in model.calls if not call.fields]


def test_a_stored_version_is_tested_by_several_functions_and_each_reply_is_bought_once(aws_runtime, model, shares):
    given = testing.job_input(aws_runtime, planned(aws_runtime)).model_copy(update={"run_id": "test-1"})
    ended = execute(job.TEST.definition(), given.model_dump())
    assert json.loads(ended["output"])["summary"] == "Passed: 20 of 20."
    assert sorted(shares) == [([], 8), (list(range(0, 20, 2)), 4), (list(range(1, 20, 2)), 4)]
    evaluation = job.TEST.result(aws_runtime, "test-1")
    assert [each.messages[0].content for each in evaluation.results] == [f"Hi {number}" for number in range(20)] * 2
    assert (len(agent_calls(model)), evaluation.cost_usd > 0) == (80, True)
    assert "test" in Versions(aws_runtime).registry.entry("shop").evidence[2]


def test_a_revalidation_shares_that_fan_out(aws_runtime, model, shares):
    store_judged(aws_runtime, traffic(36))
    ended = execute(revalidation.REVALIDATE.definition(), {"samples": 1, "cases": 20})
    assert json.loads(ended["output"])["summary"] == "Replayed 20 cases."
    assert (sorted(len(cases) for cases, _ in shares), len(agent_calls(model))) == ([0, 10, 10], 20)


def test_a_job_that_met_errors_fails_and_keeps_its_results(runtime, model):
    model.on(lambda call: call.user == "Hi 1", Fault(500))
    given = testing.job_input(runtime, planned(runtime, 2)).model_copy(update={"run_id": "test-1"})
    assert execute(job.TEST.definition(), given.model_dump())["error"] == "Incomplete"
    assert [each.status for each in job.TEST.result(runtime, "test-1").results] == ["passed", "error"] * 2


def test_what_a_test_spends_reaches_the_metric_of_the_alarm(runtime, model, monkeypatch, capsys):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "any")
    given = testing.job_input(runtime, planned(runtime, 2))
    cost = json.loads(execute(job.TEST.definition(), given.model_dump())["output"])["cost_usd"]
    [metric] = [json.loads(line) for line in capsys.readouterr().out.splitlines() if '"spend"' in line]
    assert metric["spend"] == [cost] != [0]


def test_a_job_runs_no_code_and_reads_no_file(runtime):
    with pytest.raises(InputError, match="runs only in `assay test`, without"):
        testing.job_input(runtime, planned(runtime, 1, ["python: True"]))
    Path("spec.yaml").write_text("id: shop\nsystem: Hi")
    for options in ({"version": "spec.yaml"}, {"version": "shop", "against": "spec.yaml"}):
        with pytest.raises(InputError, match="registered"):
            testing.plan_evaluation(runtime, testing.EvaluationOptions(**options))


def test_a_test_of_a_file_starts_without_waiting(assay, runtime, model, monkeypatch):
    monkeypatch.setattr(jobs, "launch", lambda runtime, job: job)
    Path("spec.yaml").write_text("{id: shop, template: 'Say {{word}}', cases: [{input: {word: hi}}]}")
    started = assay("test", "spec.yaml", "--detach", "--json").json
    assert (started["status"], started["estimate"]["calls"], model.calls) == ("running", 1, [])
    ended = execute(job.TEST.definition(), started["input"])
    assert json.loads(ended["output"])["summary"] == "Passed: 1 of 1."
    for more in (("--junit", "out.xml"), ("--agent", "cat")):
        refused = assay("test", "spec.yaml", "--detach", *more)
        assert (refused.status, "--detach" in refused.err) == (2, True)
