"""Two agents' prompts, from their files through an experiment, a ramp, a ship and a rollback, on either host."""

import json
import threading
from contextlib import contextmanager, suppress
from itertools import count, groupby
from pathlib import Path

import pytest

from assay import Prompts, assign
from assay.hosts.aws import Aws
from assay.hosts.laptop import Laptop
from assay.storage.dynamodb import DynamoItems
from assay.storage.folder import FolderBlobs
from assay.storage.s3 import S3Blobs
from assay.storage.sqlite import SqliteItems
from tests.support.experiments import JUDGE, rows, store_rows

AGENTS = {"airline/agent": "airline", "coding/agent": "coding"}
"""Each with its folder, which is also the id of its experiment."""
USERS = [f"user-{number}" for number in range(60)]
TOOLS = [
    {"name": "find", "description": "Finds it.", "parameters": {"type": "object", "properties": {}}},
    {"name": "cancel", "description": "Cancels it.", "parameters": {"type": "object", "properties": {}}},
]
EXPERIMENT = f"""\
id: NAME
effect_of_interest: 90%
tolerable_harm: 60 points
judge_version: {JUDGE}
coverage: 20%
traffic: {{quality_issue: 90%, dissatisfied: 90%, conversations_per_user: 1, activity_spread: 0}}
control: {{registry: NAME/agent}}
candidates:
  - name: ask
    category: safety
    intended_behaviour: Asks before it cancels.
    regression_risk: One more turn.
    changes:
      - add: Ask before you cancel.
"""
_WRITES = [
    *((adapter, "put") for adapter in (SqliteItems, FolderBlobs, DynamoItems, S3Blobs)),
    *((host, "publish") for host in (Laptop, Aws)),
]


class Killed(BaseException):
    pass


def write_agent(name, system=None):
    Path(name).mkdir(exist_ok=True)
    Path(name, "prompt.md").write_text(system or f"You are the {name} agent.\nBe brief.\n")
    Path(name, "tools.json").write_text(json.dumps(TOOLS))
    Path(name, "agent.yaml").write_text(f"id: {name}/agent\nsystem: file://prompt.md\ntools: file://tools.json\n")
    return f"{name}/agent.yaml"


def store_gains(runtime, experiments, candidates=("ask",), users=32):
    table = []
    for cohort, rate in {"control": 0.9, **dict.fromkeys(candidates, 0.1)}.items():
        assignments = {"assignments": dict.fromkeys(experiments, cohort)}
        table += [row | assignments for row in rows(cohort, users, 1, dissatisfied=rate, quality_issue=rate)]
    store_rows(runtime, table, "rollout")


def served(prompts, agents=AGENTS):
    """By agent and user: the label, and the assignments."""
    found = {(agent, user): prompts.get(agent, user_id=user) for agent in agents for user in USERS}
    return {key: (prompt.label, prompt.assignments) for key, prompt in found.items()}


def everybody(agent, version):
    return {(agent, user): (f"{agent}@{version}", {}) for user in USERS}


def divided(agent, coverage):
    name, expected = AGENTS[agent], everybody(agent, 1)
    for user in USERS:
        if cohort := assign(user, seed=name, weights={"control": 0.5, "ask": 0.5}, coverage=coverage):
            expected[agent, user] = (f"{agent}@{2 if cohort == 'ask' else 1}", {name: cohort})
    return expected


@contextmanager
def killed_after(writes, after_each=lambda: None):
    """No later write happens, not even one in a `finally`."""
    made = count()

    def dying(write):
        def call(*arguments, **keywords):
            if next(made) >= writes:
                raise Killed
            result = write(*arguments, **keywords)
            after_each()
            return result

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for adapter, name in _WRITES:
            patch.setattr(adapter, name, dying(getattr(adapter, name)))
        yield


@contextmanager
def reading(source):
    """An application that reads all the while. Yields what it has been served."""
    prompts, stop = Prompts(source, refresh=0.02, timeout=60), threading.Event()
    seen = [served(prompts)]

    def read():
        while not stop.wait(0.02):
            try:
                seen.append(served(prompts))
            except Exception as error:  # noqa: BLE001
                seen.append(error)

    thread = threading.Thread(target=read)
    thread.start()
    try:
        yield seen
    finally:
        stop.set()
        thread.join()


def roll_out_two_agents(run, source, store_verdicts):
    """`run` is the command line. Each step is killed before its first write, then its second, until it gets through."""
    for agent, name in AGENTS.items():
        assert run("registry", "add", write_agent(name), "--json").json["version"] == 1
        run("registry", "promote", agent, "--version", 1, "--reason", "It runs today.")
    airline, coding = AGENTS
    stages = [everybody(airline, 1) | everybody(coding, 1)]

    def step(change, *command):
        stages.append(stages[-1] | change)

        def look():
            assert served(Prompts(source, timeout=60)) in stages[-2:], command

        for writes in count():
            with killed_after(writes, look):
                assert run(*command).status == 0, command
                break
        assert writes > 1
        assert served(Prompts(source, timeout=60)) == stages[-1], command

    store_verdicts(list(AGENTS.values()))
    with reading(source) as seen:
        for agent, name in AGENTS.items():
            Path(f"{name}.yaml").write_text(EXPERIMENT.replace("NAME", name))
            step({}, "experiment", "create", f"{name}.yaml")
            step(divided(agent, 0.2), "experiment", "start", name)
        step(divided(airline, 0.6), "experiment", "ramp", "airline", "60%")
        step(divided(coding, 1), "experiment", "ramp", "coding", "100%")
        step(everybody(airline, 2), "experiment", "decide", "airline", "ask", "ship")
        step(everybody(airline, 1), "registry", "rollback", airline)
        step(everybody(coding, 2), "experiment", "decide", "coding", "ask", "ship")

    for key in stages[0]:
        due = iter(stage[key] for stage in stages)
        assert all(got in due for got, _ in groupby(read[key] for read in seen)), key
    assert len({str(read) for read in seen}) > 2
