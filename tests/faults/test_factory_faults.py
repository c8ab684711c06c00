"""The factory's own definition and handlers under faults. Each ends with nothing lost and nothing counted twice."""

import io
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest
from botocore.exceptions import ClientError

from assay.factory.gate.records import GateRecords
from assay.factory.run.definition import definition
from assay.factory.run.plan import store_selection
from assay.factory.specs.models import RecipeSpec
from assay.jobs.engine import InProcessLambda, execute
from assay.llm.ledger import spend_rows
from assay.records import now
from assay.registry.store import Registry
from assay.runtime import Runtime, using
from assay.settings import load_settings
from tests.support.factory import asks, play_factory, spec, write_catalog
from tests.support.standin import SPEND_LIMIT, Fault

CALLS = 9
"""For one spec with three cases."""
MOTO = "moto.stepfunctions.parser.asl.component"


@pytest.fixture
def model(model, monkeypatch):
    monkeypatch.setenv("ASSAY_FACTORY__CASES", "3")
    monkeypatch.setenv("ASSAY_PATIENCE", str(26 * 3600))
    return play_factory(model)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The state machine's waits, which take no time here but move the ledger's clock."""
    execute({"StartAt": "A", "States": {"A": {"Type": "Succeed"}}}, {})
    seconds = []
    monkeypatch.setattr(
        f"{MOTO}.state.wait.wait_function.wait_function.WaitFunction._wait_interval",
        lambda _, env, wait_seconds: seconds.append(wait_seconds),
    )
    monkeypatch.setattr(f"{MOTO}.common.retry.retrier_decl.time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr("assay.llm.providers._STOPPED_FOR", 0)
    monkeypatch.setattr("assay.llm.ledger.now", lambda: now() + timedelta(seconds=sum(seconds)))
    return seconds


def run(runtime, names="ab", **given):
    selection = store_selection(runtime, [RecipeSpec(**spec(name)) for name in names])
    return execute(definition(), {"selection": selection, **given})


def assert_promoted_once(runtime, result, names="ab", repeated=0):
    assert result["status"] == "SUCCEEDED", result
    assert json.loads(result["output"])["counts"] == {"promoted": len(names)}
    assert [(len(entry.versions), len(entry.history)) for entry in Registry(runtime).entries()] == [(1, 1)] * len(names)
    billed = sum(row.spend.calls for row in spend_rows(runtime.items))
    assert CALLS * len(names) <= billed <= CALLS * len(names) + repeated
    return billed


def test_a_fifth_of_calls_are_rate_limited_or_overloaded(aws_runtime, model):
    rng = random.Random(1)
    model.on(lambda call: rng.random() < 0.2, lambda call: rng.choice([Fault(429, retry_after=0.01), Fault(529)]))
    assert assert_promoted_once(aws_runtime, run(aws_runtime, "abc"), "abc") < model.count


def test_calls_hang_and_connections_drop(model, monkeypatch):
    monkeypatch.setenv("ASSAY_CALL_TIMEOUT", "2")
    faults = {2: Fault(0), 5: Fault(0, hang=4), 6: Fault(0), 11: Fault(0, hang=4)}
    model.on(lambda call: True, lambda call, numbers=count(): faults.get(next(numbers)))  # noqa: B008
    with closing(Runtime(load_settings())) as runtime, using(runtime):
        assert_promoted_once(runtime, run(runtime))


@pytest.mark.parametrize(
    "fault", [Fault(529), Fault(429, retry_after=600), SPEND_LIMIT], ids=["outage", "429", "limit"]
)
def test_the_state_machine_waits_out_hours_of_trouble(runtime, model, waits, fault):
    model.on(lambda call: asks("judge")(call) and sum(waits) < 5 * 3600, fault)
    assert_promoted_once(runtime, run(runtime, "a", concurrency=1), "a")
    assert min(waits) >= (fault.retry_after or 30)
    assert len(waits) < 50


def test_an_outage_beyond_patience_is_an_error_that_the_next_run_resumes(runtime, model):
    runtime.settings.patience, down = 0, [True]
    model.on(lambda call: down and asks("judge")(call), Fault(503))
    result = run(runtime)
    assert (result["error"], "the provider is unavailable" in result["cause"]) == ("Incomplete", True)
    down.clear()
    assert_promoted_once(runtime, run(runtime))


def test_work_past_the_daily_cap_waits_for_the_next_day(runtime, waits):
    runtime.settings.daily_cap = 0.1
    assert_promoted_once(runtime, run(runtime, "abc", concurrency=1), "abc")
    assert len({row.at.date() for row in spend_rows(runtime.items)}) > 1


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_lambda_dies_at_each_write_in_turn(model, tmp_path, when):
    for fatal in count(1):
        with closing(Runtime(load_settings(home=tmp_path / str(fatal)))) as runtime, using(runtime):
            selection, writes, model.count = store_selection(runtime, [RecipeSpec(**spec("a"))]), count(1), 0
            for store in (runtime.blobs, runtime.items):
                store.put = dying(store.put, lambda: next(writes) == fatal, when)  # noqa: B023
            result = execute(definition(), {"selection": selection, "concurrency": 1})
            last = next(writes) <= fatal
            assert assert_promoted_once(runtime, result, "a", repeated=1) <= model.count <= CALLS + 1
        if last:
            break
    assert fatal > 30


def dying(put, is_fatal, when):
    def write(*arguments, **keywords):
        if not is_fatal():
            return put(*arguments, **keywords)
        if when == "after":
            put(*arguments, **keywords)
        raise ConnectionAbortedError("the Lambda died")

    return write


def test_aws_throttles_calls_and_eventbridge_drops_an_entry(aws_runtime, monkeypatch):
    numbers, events, sent = count(1), aws_runtime.aws.client("events"), []

    def throttle(**request):
        if next(numbers) % 37 == 0:
            raise ClientError({"Error": {"Code": "ThrottlingException"}}, "any")

    def put_events(Entries):
        sent.append(json.loads(Entries[0]["Detail"])["id"])
        return {"FailedEntryCount": int(len(sent) == 1)}

    monkeypatch.setattr(events, "put_events", put_events)
    selection = store_selection(aws_runtime, [RecipeSpec(**spec(name)) for name in "ab"])
    for service in ("dynamodb", "s3"):
        aws_runtime.aws.client(service).meta.events.register("before-call", throttle)
    result = execute(definition(), {"selection": selection, "concurrency": 1})
    for service in ("dynamodb", "s3"):
        aws_runtime.aws.client(service).meta.events.unregister("before-call", throttle)
    assert_promoted_once(aws_runtime, result, repeated=4)
    assert set(sent[1:]) == {"support/a", "support/b"}


def test_an_item_that_crashes_its_lambda_every_time_stops_no_other(runtime, monkeypatch):
    from assay.factory.run import stages

    judge = stages.judge
    monkeypatch.setattr(
        stages, "judge", lambda work, spec, **rest: 1 / 0 if spec.id == "support/a" else judge(work, spec, **rest)
    )
    result = run(runtime)
    assert "support/a: error (judge: stopped unexpectedly (ZeroDivisionError" in result["cause"]
    assert [entry.id for entry in Registry(runtime).entries()] == ["support/b"]


@pytest.mark.parametrize("error", ["Runtime.ImportModuleError", "Runtime.HandlerNotFound"])
def test_a_task_outlasts_a_deployment_that_renames_its_handler(runtime, error):
    failures = {"${plan}": 6, "${judge}": 6, "${finish}": 6}

    class Deploying(InProcessLambda):
        def invoke(self, FunctionName, Payload):
            if not failures.get(FunctionName):
                return super().invoke(FunctionName, Payload)
            failures[FunctionName] -= 1
            failure = json.dumps({"errorType": error, "errorMessage": "no such handler"})
            return {"StatusCode": 200, "FunctionError": "Unhandled", "Payload": io.BytesIO(failure.encode())}

    selection = store_selection(runtime, [RecipeSpec(**spec("a"))])
    assert_promoted_once(runtime, execute(definition(), {"selection": selection}, Deploying()), "a")
    assert not any(failures.values())


def test_two_runs_at_once_promote_one_version(runtime, model):
    model.latency = 0.05
    command = [sys.executable, "-m", "assay", "factory", "run", write_catalog(spec("a")), "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(each.communicate()[0])["items"][0]["version"] for each in runs] == [1, 1]
    assert len(Registry(runtime).entry("support/a").history) == 1


def test_racing_promotions_in_dynamodb_number_each_version_once(aws_runtime):
    run(aws_runtime, "a")
    records = GateRecords(aws_runtime)
    others = [records.of("support/a") for _ in range(4)]
    for record, wording in zip(others, "xyxy", strict=True):
        record.trial.body.template += wording
    with ThreadPoolExecutor(4) as pool:
        numbers = [number for _, number in pool.map(records.promote, others)]
    assert (numbers[:2] == numbers[2:], set(numbers)) == (True, {2, 3})
