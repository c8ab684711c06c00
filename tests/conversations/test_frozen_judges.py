"""A running experiment keeps its judge when the settings change. tests/formats covers one that a release started."""

from contextlib import closing
from pathlib import Path

import pytest

from assay.conversations.intake.pending import pending_keys
from assay.conversations.intake.tickets import Ticket
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.judging.worker import work
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.llm.errors import Misconfigured
from assay.registry.splits import EXPERIMENTS, Serving
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.storage.users import conversation_key
from tests.support.conversations import FALSE_CLAIM, conversation, play_judge, turns, write_log
from tests.support.experiments import FILE
from tests.support.server import serving
from tests.support.standin import Fault
from tests.support.stream import deployed

CHANGED = 'judge_model = "claude-opus-5-6"\n[conversations]\nrubric = "support"\n'


@pytest.fixture
def frozen(assay, model):
    """The version that `winter` froze, with a policy whose file is gone, before any conversation was judged."""
    play_judge(model)
    Path("policy.md").write_text("Always run the tests.")
    Path("assay.toml").write_text('[conversations]\npolicy = "policy.md"')
    Path("winter.yaml").write_text(FILE.replace("judge_version", "# judge_version"))
    assay("experiment", "create", "winter.yaml")
    assay("experiment", "start", "winter")
    Path("policy.md").unlink()
    Path("assay.toml").write_text(CHANGED)
    return assay("experiment", "report", "winter", "--json").json["judge_version"]


def statuses(assay, *version):
    listed = assay("conversations", "verdicts", "--json", *version).out
    return [line.count('"status": "judged"') for line in listed.splitlines()]


@pytest.mark.parametrize("batch", [(), ("--batch",)], ids=["live", "batched"])
def test_its_conversations_get_both_verdicts_and_others_only_the_current_one(assay, model, frozen, batch):
    log = write_log(conversation(variant="control", issue=True), conversation("c2", "u2"))
    assert assay("conversations", "ingest", log, "--dry-run", "--json").json["calls"] == 3
    assert assay("conversations", "ingest", log, *batch).status == 0
    asked = sorted((call.model, "Always run the tests." in call.system) for call in model.calls)
    assert asked == [("claude-opus-5-6", False)] * 2 + [("claude-sonnet-5-6", True)]
    assert len(model.batches) == (2 if batch else 0)
    assert (statuses(assay), statuses(assay, "--judge-version", frozen)) == ([1, 1], [1])
    assert "other_judge" not in assay("experiment", "report", "winter", "--json").out


def test_rejudge_finishes_what_only_the_frozen_judge_owes(assay, model, frozen):
    faults = [Fault(404, "model: claude-sonnet-5-6")]
    model.on(lambda call: faults and "sonnet" in call.model, faults[0])
    ran = assay("conversations", "ingest", write_log(conversation(variant="control")))
    assert ran.status and f"froze judge version {frozen}" in ran.err
    assert (statuses(assay), statuses(assay, "--judge-version", frozen)) == ([1], [0])
    faults.clear()
    assert assay("conversations", "rejudge", "--json").json["calls"] == 1
    assert statuses(assay, "--judge-version", frozen) == [1]


def test_both_judges_see_the_same_sample(assay, frozen):
    Path("assay.toml").write_text(f"{CHANGED}sample_rate = 0.5")
    assay("conversations", "ingest", write_log(*(conversation(f"c{n}", f"u{n}", variant="control") for n in range(12))))
    assert 0 < sum(statuses(assay)) == sum(statuses(assay, "--judge-version", frozen)) < 12


@pytest.mark.parametrize(("state", "judges"), [("running", 2), ("paused", 2), ("decided", 1), ("draft", 1)])
def test_the_judge_is_kept_until_the_experiment_is_decided(frozen, state, judges):
    with closing(Runtime(load_settings())) as runtime:
        runtime.items.put(EXPERIMENTS, "spring", Serving(id="spring", state=state, judge_version=frozen))
        enrolled = Conversation(assignments={"spring": "control", "": "x", "other": "x"})
        assert len(Pipeline(runtime).judges(enrolled)) == judges


def test_in_aws_a_frozen_judge_goes_on_beside_the_current_one(model, aws):
    play_judge(model)
    with closing(Runtime(load_settings(resources=aws))) as before:
        version = Pipeline(before).freeze().version
    with deployed(aws, conversations={"rubric": "support"}) as stream:
        stream.runtime.items.put(EXPERIMENTS, "winter", Serving(id="winter", state="running", judge_version=version))
        stream.put(conversation(variant="control", messages=turns("Fix it.", FALSE_CLAIM)))
        stream.pump()
        store = VerdictStore(stream.runtime.items)
        current, first = (store.get(each.version, "c1") for each in store.versions())
    assert first.judge_version == version != current.judge_version
    assert (first.quality_issue, current.quality_issue) == (True, True)


def test_a_restart_finds_what_only_the_frozen_judge_owes_of_a_conversation_that_grew(model, frozen):
    model.on(lambda call: "sonnet" in call.model, Fault(404, "model: claude-sonnet-5-6"))
    with closing(Runtime(load_settings())) as runtime, serving(runtime, judge=False) as server:
        for number in range(1, 4):
            said = turns("Fix it. " * 500, "Done.", "No.", "Now?", "No!", "Sorry.")[: 2 * number]
            server.post(conversation(variant="control", messages=said, ended=False))
        pipeline, key = Pipeline(runtime), conversation_key("c1")
        with pytest.raises(Misconfigured):
            work(pipeline, runtime.gateway.session("test"), Ticket(key=key, revision=3))
        assert list(pending_keys(pipeline)) == [key]
