"""Jobs that are started without waiting, watched, cancelled, killed and resumed, on both hosts."""

import json
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import boto3
import pytest

from assay.errors import InputError
from assay.factory.run.job import FACTORY
from assay.factory.specs.models import RecipeSpec
from assay.jobs.engine import InProcessLambda, handlers_in_process
from assay.jobs.store import JobInput, add_job, end_job, load_job, new_job
from assay.records import now
from assay.services import jobs
from assay.services.factory import factory_input
from assay.services.people import local_owner
from tests.formats.stores import FOLDER, restore
from tests.support.factory import CASES, asks, kinds, play_factory, spec, write_catalog
from tests.support.insights import play_judge, traffic

CALLS = 9
"""For one spec with three cases."""


@pytest.fixture
def model(model, monkeypatch):
    monkeypatch.setenv("ASSAY_FACTORY__CASES", "3")
    return play_factory(model)


class Pause:
    """Holds the judge's calls about one spec until `go` is set."""

    def __init__(self, model, name):
        self.reached, self.go = threading.Event(), threading.Event()
        model.on(asks("judge", about=f"Ticket {name}"), self._hold)

    def _hold(self, call):
        self.reached.set()
        self.go.wait(60)

    def wait(self):
        assert self.reached.wait(60)


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def statuses(runtime):
    return {job.run_id: job.status for job in jobs.list_jobs(runtime, 20)}


def test_a_resumed_job_does_not_undo_a_later_edit(assay, runtime, model):
    old, pause = spec("a", template="Old: {{ticket}}", cases=CASES), threading.Event()
    model.on(asks("execute", about="Old:"), lambda call: pause.wait(60) and None)
    first = assay("factory", "run", write_catalog(old), "--detach", "--json").json["run_id"]
    pid = load_job(runtime.items, first).process[1]
    assert assay("jobs", "cancel", first).status == 0
    pause.set()
    until(lambda: is_gone(pid))
    assert assay("factory", "run", write_catalog(old | {"template": "New: {{ticket}}"})).status == 0
    again = assay("jobs", "resume", first, "--json").json["run_id"]
    [item] = assay("jobs", "show", again, "--watch", "--json").json["result"]["items"]
    assert item["status"] == "review"
    assert item["reasons"] == ["version 1 went live after this run read the spec, and may be newer"]
    assert assay("factory", "run", write_catalog(old), "--json").json["counts"] == {"promoted": 1}


def test_of_jobs_that_run_at_once_one_is_cancelled_and_one_is_killed_and_resumed(assay, runtime, model):
    catalog, pauses = write_catalog(spec("a"), spec("b")), {name: Pause(model, name) for name in "ab"}
    estimate = assay("factory", "run", catalog, "--only", "support/b", "--dry-run", "--json").json
    flags = ("--force", "--concurrency", 1, "--detach", "--json")
    a, b = (assay("factory", "run", catalog, "--only", f"support/{name}", *flags).json["run_id"] for name in "ab")
    for pause in pauses.values():
        pause.wait()
    pids = {name: load_job(runtime.items, name).process[1] for name in (a, b)}
    assert len({*pids.values(), os.getpid()}) == 3
    shown = assay("jobs", "show", b, "--json").json
    assert (shown["status"], shown["activity"]) == ("running", "1 at judge")
    assert shown["estimate"]["calls"] == estimate["calls"] == CALLS

    assert assay("jobs", "cancel", a, "--by", "dana").out == f"{a} was cancelled by dana.\n"
    bought = model.count
    pauses["a"].go.set()
    until(lambda: is_gone(pids[a]))
    assert (statuses(runtime), model.count) == ({a: "cancelled", b: "running"}, bought)

    os.kill(pids[b], signal.SIGKILL)
    until(lambda: is_gone(pids[b]))
    pauses["b"].go.set()
    said = assay("jobs", "show", b).out
    assert f"{b}: interrupted" in said
    assert f"assay jobs resume {b}" in said
    assert "is not running" in assay("jobs", "cancel", b).err
    again = assay("jobs", "resume", b, "--json").json["run_id"]
    shown = assay("jobs", "show", again, "--watch", "--json").json
    assert (shown["status"], shown["resumes"], shown["result"]["counts"]) == ("succeeded", b, {"promoted": 1})
    assert kinds(model)[bought:] == ["judge"] * 3 + ["consistency"]
    assert f"has been resumed as {again}" in assay("jobs", "resume", b).err
    assert [each["id"] for each in assay("registry", "list", "--json").json] == ["support/b"]


def test_the_same_holds_in_aws(aws_runtime, model):
    runtime, states = aws_runtime, boto3.client("stepfunctions")
    runtime.aws.resources.state_machines["factory"] = states.create_state_machine(
        name="factory", definition=json.dumps(FACTORY.definition()), roleArn="arn:aws:iam::123456789012:role/factory"
    )["stateMachineArn"]
    pauses, started = {name: Pause(model, name) for name in "ab"}, []
    with handlers_in_process(InProcessLambda(timeout=900)):
        for name, pause in pauses.items():
            given = factory_input(runtime, [RecipeSpec(**spec(name))], FACTORY.input().stages, 0, False)
            started.append(
                jobs.start_job(
                    runtime.acting_as(local_owner("dana")), FACTORY, given.model_copy(update={"concurrency": 1})
                )
            )
            pause.wait()
        a, b = started
        jobs.cancel_job(runtime.acting_as(local_owner("sam")), a.run_id)
        assert statuses(runtime) == {a.run_id: "cancelled", b.run_id: "running"}
        for pause in pauses.values():
            pause.go.set()
        assert runtime.aws.await_execution(a.execution).status == "ABORTED"
        until(lambda: statuses(runtime)[b.run_id] != "running")
        assert statuses(runtime) == {a.run_id: "cancelled", b.run_id: "succeeded"}
        again = jobs.resume_job(runtime.acting_as(local_owner("sam")), a.run_id)
        assert runtime.aws.await_execution(again.execution).status == "SUCCEEDED"
    assert [job.owner for job in jobs.list_jobs(runtime, 20)] == ["sam", "dana", "dana"]
    assert model.count == 2 * CALLS

    lost = add_job(runtime, new_job(runtime, "factory", "lost", given, execution=f"{a.execution}-other"))
    assert jobs.show_job(runtime, lost.run_id).job.status == "interrupted"


def test_a_job_on_another_machine_is_alive_while_its_heart_beats(runtime):
    for name, age in (("fresh", 5), ("silent", 300)):
        seen = {"process": ("elsewhere", 1), "heartbeat": now() - timedelta(seconds=age), "needs_command": True}
        add_job(runtime, new_job(runtime, "test", name, JobInput(), **seen))
    assert statuses(runtime) == {"fresh": "running", "silent": "interrupted"}
    with pytest.raises(InputError, match="the same command"):
        jobs.resume_job(runtime, "silent")


def test_a_test_run_is_a_job_that_can_be_cancelled(assay, runtime, model):
    def cancel(call):
        jobs.cancel_job(runtime.acting_as(local_owner("sam")), jobs.list_jobs(runtime, 1)[0].run_id)

    cases = [{"input": {"n": n}} for n in range(4)]
    file = write_catalog({"id": "support/count", "template": "Say {{n}}.", "cases": cases})
    model.respond = cancel
    assert (assay("test", file, "--concurrency", 1).status, model.count) == (3, 1)
    model.respond = lambda call: None
    assert (assay("test", file).status, model.count) == (0, 4)
    assert [(job["kind"], job["status"]) for job in assay("jobs", "list", "--json").json] == [
        ("test", "succeeded"),
        ("test", "cancelled"),
    ]


def test_judging_a_file_is_a_job_that_can_be_cancelled(assay, runtime, model, monkeypatch):
    monkeypatch.setattr("assay.services.job_hosting._SECONDS_BETWEEN_BEATS", 0.01)

    def cancel(call):
        job = jobs.cancel_job(runtime.acting_as(local_owner("sam")), jobs.list_jobs(runtime, 1)[0].run_id)
        for _ in range(2):  # By the second heartbeat, the command has heard of it.
            last = load_job(runtime.items, job.run_id).heartbeat
            until(lambda last=last: load_job(runtime.items, job.run_id).heartbeat > last)

    play_judge(model).on(lambda call: model.count == 1, cancel)
    Path("logs.jsonl").write_text("\n".join(map(json.dumps, traffic(4))))
    ran = assay("conversations", "ingest", "logs.jsonl", "--concurrency", 1)
    assert (ran.status, model.count, "3 conversations left to judge" in ran.err) == (3, 1, True)
    assert [assay("conversations", "rejudge").status for _ in range(2)] == [0, 0]
    done, cancelled = assay("jobs", "list", "--json").json
    assert (done["kind"], done["status"], cancelled["status"]) == ("conversations", "succeeded", "cancelled")
    shown = assay("jobs", "show", done["run_id"], "--json").json
    assert (shown["summary"], shown["spent"]["calls"]) == ("Judged 3 conversations.", 3)
    assert "run the same command again" in assay("jobs", "resume", cancelled["run_id"]).err


def test_a_job_runs_under_a_user_id_that_has_no_name(assay, monkeypatch):
    monkeypatch.setattr("getpass.getuser", Mock(side_effect=KeyError("getpwuid(): uid not found: 1001")))
    assert assay("test", write_catalog({"id": "a", "template": "{{n}}", "cases": [{"input": {"n": 1}}]})).status == 0
    assert assay("jobs", "list", "--json").json[0]["owner"] == "unknown"


def test_forget_and_retention_reach_what_a_job_said(assay, runtime):
    for name in ("ended", "running"):
        add_job(runtime, new_job(runtime, "test", name, JobInput()))
    end_job(runtime, "ended", "The provider rejected: my card is lost", succeeded=False)
    assert "my card" in assay("jobs", "list").out
    assert assay("conversations", "forget", "user-1").status == 0
    end_job(runtime, "running", "The provider rejected: my card is lost", succeeded=False)
    rows = list(runtime.items.query("runs"))
    assert ["my card" in row.data for row in rows] == [False, False]
    limit = now() + timedelta(days=runtime.settings.conversations.retention_days)
    assert all(row.expires <= limit.timestamp() for row in rows)


def test_a_second_job_that_a_process_waits_for_gets_a_process_of_its_own(runtime, model):
    def run(name):
        given = factory_input(runtime, [RecipeSpec(**spec(name))], FACTORY.input().stages, 0, False)
        return jobs.run_job(runtime, FACTORY, given.model_copy(update={"concurrency": 1}))

    pause = Pause(model, "a")
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(run, "a")
        pause.wait()
        second = run("b")
        pause.go.set()
    assert [(ran.result.counts, ran.error) for ran in (first.result(), second)] == [({"promoted": 1}, None)] * 2
    assert [job.process[1] == os.getpid() for job in jobs.list_jobs(runtime, 20)] == [False, True]


@pytest.mark.parametrize("version", [1, 2])
def test_the_runs_of_an_earlier_release_are_jobs_too(assay, version):
    restore(FOLDER / f"version-{version}.json.gz")
    listed = assay("jobs", "list", "--json").json
    assert {job["status"] for job in listed} == {"unknown"}
    [diagnosis, *_] = [job["run_id"] for job in listed if job["kind"] == "diagnose"]
    assert assay("jobs", "show", diagnosis, "--json").json["result"]["run_id"] == diagnosis


def test_the_list_shows_progress_and_cost(assay, runtime, model):
    assert assay("factory", "run", write_catalog(spec("a"))).status == 0
    add_job(runtime, new_job(runtime, "test", "going", JobInput(), progress=(3, 8, "1 not passed")))
    going, ended = assay("jobs", "list", "--json").json
    assert (going["done"], going["total"], going["spent"]["calls"]) == (3, 8, 0)
    assert (ended["spent"]["calls"], ended["total"]) == (CALLS, None)
    said = " ".join(assay("jobs", "list").out.split())
    assert "3 of 8: 1 not passed" in said
    assert f"${ended['spent']['cost_usd']:.4f}" in said


def test_a_detached_job_meets_its_cap_as_one_that_is_waited_for_does(assay, model, monkeypatch):
    monkeypatch.setattr(jobs, "launch", lambda runtime, job: job)
    command = ("factory", "run", write_catalog(spec("a")), "--max-cost", 0.0001)
    started = assay(*command, "--detach")
    assert (started.status, "may stop incomplete" in started.err, assay(*command).status) == (0, True, 3)
    monkeypatch.setenv("ASSAY_AUTHOR_MODEL", "unpriced")
    for refused in (assay(*command, "--detach"), assay(*command)):
        assert (refused.status, "a cap needs the price" in refused.err) == (2, True)


def test_a_job_that_this_machine_cannot_run_is_not_reported_as_started(assay, model, monkeypatch):
    monkeypatch.setattr("assay.jobs.engine.find_spec", lambda name: None)
    monkeypatch.delitem(sys.modules, "antlr4", raising=False)
    Path("faq.yaml").write_text("{id: faq, template: '{{q}}', cases: [{q: Hello}]}")
    ran = assay("test", "faq.yaml", "--detach")
    assert (ran.status, "`local` extra" in ran.err) == (2, True)
    assert [job["status"] for job in assay("jobs", "list", "--json").json] == ["failed"]
