"""Starts a job's state machine, here or in AWS, and follows it to its end."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, get_args

from assay.cli.common import fetch_local_models, note, progress
from assay.errors import AssayError, InputError
from assay.files.text import plural
from assay.jobs.definitions import BAD_INPUT, State
from assay.jobs.runs import JobInput
from assay.llm.ledger import run_spend
from assay.llm.prices import dollars
from assay.local.engine import execute
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.settings import Role

Watch = Callable[[str], tuple[int, int | None, str]]
"""From a run id to what is done, the total if known, and a few words on what is happening."""


def launch(
    runtime: Runtime,
    job: str,
    definition: State,
    given: JobInput,
    watch: Watch | None = None,
    roles: Sequence[Role] = get_args(Role),
) -> tuple[str, AssayError | None]:
    """Run the job. Returns its run id, and the error to raise (after showing what there is) if it did not complete."""
    run_id = new_run_id(job)
    settings = runtime.settings
    limits = {"run_id": run_id, "concurrency": settings.concurrency, "max_cost": settings.max_cost}
    payload = given.model_dump(mode="json", exclude_defaults=True) | limits
    look = partial(watch or partial(_calls_made, runtime), run_id)
    if settings.resources:
        with _following(look, every=3):
            result = _in_aws(runtime, job, run_id, payload)
    else:
        fetch_local_models(settings, roles)
        try:
            with _following(look, every=0.5):
                result = execute(definition, payload)
        except KeyboardInterrupt:
            note("Stopped. What was finished is stored, and the same command resumes.")
            os._exit(130)  # An orderly exit would wait for every call in flight.
    return run_id, None if result["status"] == "SUCCEEDED" else _error(result)


def _in_aws(runtime: Runtime, job: str, run_id: str, payload: dict[str, Any]) -> dict[str, Any]:
    machines = runtime.settings.resources.state_machines if runtime.settings.resources else {}
    if job not in machines:
        raise InputError(f"this environment has no {job} state machine; run: cdk deploy --all")
    states = runtime.client("stepfunctions")
    arn = states.start_execution(stateMachineArn=machines[job], name=run_id, input=json.dumps(payload))["executionArn"]
    note(f"Started {arn}\nIt goes on in AWS if you stop watching.")
    while (result := states.describe_execution(executionArn=arn))["status"] == "RUNNING":
        time.sleep(2)
    return dict(result)


def _error(result: dict[str, Any]) -> AssayError:
    message = result.get("cause") or f"the execution ended as {result['status']}"
    if message.startswith("{"):  # A task's own failure, in Lambda's envelope.
        message = json.loads(message).get("errorMessage", message)
    return InputError(message) if result.get("error") in BAD_INPUT else AssayError(message)


def _calls_made(runtime: Runtime, run_id: str) -> tuple[int, None, str]:
    spend = run_spend(runtime.items, run_id)
    return spend.calls, None, f"{plural(spend.calls, 'model call')}, {dollars(spend.cost_usd)}"


@contextmanager
def _following(look: Callable[[], tuple[int, int | None, str]], every: float) -> Iterator[None]:
    """A live bar on a terminal; anywhere else, a line now and then when something has changed."""
    ended = threading.Event()
    with progress() as bar:
        task = bar.add_task("starting", total=None)

        def follow() -> None:
            said = ""
            while not ended.wait(10 if bar.disable else every):
                done, total, words = look()
                bar.update(task, completed=done, total=total, description=words)
                line = f"[{done}/{total}] {words}" if total else words
                if bar.disable and line != said:
                    note(said := line)

        follower = threading.Thread(target=follow, daemon=True)
        follower.start()
        try:
            yield
        finally:
            ended.set()
            follower.join()
