import json
from pathlib import Path

import pytest

from assay.conversations.intake.selection import skip_reason
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.erasure import erase_user
from assay.settings.conversations import ConversationSettings
from tests.support.conversations import COMPLAINT, conversation, json_lines, play_judge, turns, write_log
from tests.support.retention import outlive

ANN = "ann@example.org"


@pytest.fixture
def run(assay, model):
    play_judge(model)
    return lambda *arguments: assay("conversations", *arguments)


def ingest(run, *records):
    return run("ingest", write_log(*records), "--json").json


def verdicts(run, *options):
    return {
        each["conversation_id"]: each for each in map(json.loads, run("verdicts", "--json", *options).out.splitlines())
    }


def stored():
    return b"".join(path.read_bytes() for path in Path(".assay").rglob("*") if path.is_file()).decode("latin-1")


def test_ingest_ends_with_rates_and_a_repeat_costs_nothing(run, model):
    log = write_log(conversation("a", variant="new", dissatisfied=True, issue=True), conversation("b", None))
    first = run("ingest", log)
    assert first.status == 0
    assert "claim_accuracy 1 of 2 50.0%" in " ".join(first.out.split()) and "1 without a user" in first.out
    again = run("ingest", log, "--json").json
    assert (again["repeated"], again["judged"], again["calls"], model.count) == (2, 2, 0, 2)
    assert list(verdicts(run, "--flagged")) == list(verdicts(run, "--cohort", "winter=new")) == ["a"]
    assert f"| {COMPLAINT}\n  >> dissatisfaction" in run("show", "a").out
    assert "dissatisfaction" in run("verdicts").out


def test_the_samples_are_judged(run):
    assert run("ingest", "--samples", "--json").json["judged"] == 3


def test_a_dry_run_or_a_spent_budget_buys_nothing_and_the_same_command_resumes(run, model):
    log = write_log(conversation())
    assert run("ingest", log, "--dry-run", "--json").json["cost_usd"] > 0
    assert verdicts(run) == {}
    assert (run("ingest", log, "--max-cost", "0").status, verdicts(run)["c1"]["status"]) == (3, "pending")
    assert model.count == 0
    assert run("ingest", log, "--json").json["judged"] == 1


def test_parse_reads_folders_and_its_output_reads_back_the_same(assay):
    Path("logs").mkdir()
    write_log({"messages": turns("Hi \x1b[2J\x9b\u202e\x7f", "Hello.")}, path="logs/a.JSONL")
    Path("logs/notes.txt").write_text("not a log")
    once = assay("conversations", "parse", "logs")
    Path("again.jsonl").write_text(once.out)
    assert assay("conversations", "parse", "again.jsonl").out == once.out
    assert once.out.strip().isprintable() and not Path(".assay").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["parse", "log.jsonl"], "log.jsonl, line 1: unknown format"),
        (["parse", "missing.jsonl"], "no such file"),
        (["parse", "log.jsonl", "--format", "codx"], "did you mean codex"),
        (["parse", "log.jsonl", "--field", "message=traj"], "did you mean messages"),
        (["parse", "log.jsonl", "--field", "messages=[["], "JMESPath"),
        (["parse", "log.jsonl", "--set", "surface"], "then ="),
        (["ingest"], "--samples"),
        (["show", "nobody"], "is stored"),
    ],
)
def test_bad_input_names_its_cause(assay, arguments, cause):
    write_log({"traj": turns("Hi")})
    ran = assay("conversations", *arguments)
    assert ran.status == 2 and cause in ran.err


def test_no_address_or_user_id_reaches_storage_or_the_model(run, model):
    good = conversation(f"{ANN}/1", "user-seventeen", messages=turns(f"Mail {ANN}.", "Sent."))
    Path("log.jsonl").write_text(json_lines(good)[:-9] + "\n" + json_lines(good))
    result = run("ingest", "log.jsonl", "--json").json
    assert (result["judged"], result["quarantined"]) == (1, 1)
    for text in (stored(), str(model.calls)):
        assert "[EMAIL:" in text and ANN not in text and "user-seventeen" not in text
    assert run("show", f"{ANN}/1").status == 0


def test_forget_erases_one_user_and_a_replay_does_not_bring_them_back(run):
    later = {"conversation_id": "a", "offset": 3, "messages": turns("The zebra again.")}
    theirs = [conversation("a", ANN, dissatisfied=True), later, {"user_id": ANN, "note": "zebra"}]
    ingest(run, *theirs, conversation("b", "u2"))
    erased = run("forget", ANN, "--json").json
    assert (erased["conversations"], erased["quarantined"]) == (1, 1)
    assert "zebra" not in stored() and COMPLAINT not in stored()
    assert ingest(run, *theirs)["skipped"] == {"forgotten": 3}
    assert list(verdicts(run)) == ["b"] and "zebra" not in stored()
    assert run("forget", verdicts(run)["b"]["user_id"], "--json").json["conversations"] == 1


def test_a_user_who_is_erased_during_the_judges_call_stays_erased(run, model, runtime):
    model.on(lambda call: erase_user(Pipeline(runtime), "u1"), lambda call: None)
    ingest(run, conversation(dissatisfied=True))
    assert (verdicts(run), list(runtime.blobs.keys("users")), model.count) == ({}, [], 1)


def test_quarantined_records_are_redriven_under_the_same_user(run):
    ingest(run, conversation("a", ANN), {"conversation_id": "b", "user_id": ANN, "traj": turns("Hi", "Hello.")})
    assert "line 2: unknown format" in run("quarantine").out
    assert run("quarantine", "--redrive", "--field", "messages=traj", "--json").json["judged"] == 1
    assert verdicts(run)["a"]["user_id"] == verdicts(run)["b"]["user_id"]
    assert run("quarantine", "--json").out == ""


def test_two_users_never_share_a_conversation(run):
    assert ingest(run, conversation(), conversation(user="u2", dissatisfied=True))["quarantined"] == 1
    assert verdicts(run)["c1"]["dissatisfied"] is False


def test_transcripts_past_their_retention_are_deleted(run, runtime):
    ingest(run, conversation())
    outlive(runtime, verdicts(run)["c1"]["user_id"])
    assert run("show", "c1").status == 2
    assert not list(Path(".assay/blobs/users").rglob("*.json"))


def test_assays_own_calls_are_skipped_when_they_turn_up_in_a_log(run, model):
    ingest(run, conversation())
    logged = {"schemaType": "ModelInvocationLog", "input": {"inputBodyJson": model.calls[0].body}}
    assert ingest(run, logged, model.calls[0].body)["skipped"] == {"own_call": 2}


def test_a_filter_covers_the_parts_of_a_conversation_in_either_order(run):
    Path("assay.toml").write_text('[conversations]\nexclude = {surface = ["Test-*"]}')
    first, second = (conversation(name, surface="test-bot", ended=False) for name in "ab")
    parts = [{"conversation_id": name, "offset": 2, "messages": turns("More.")} for name in "ab"]
    assert ingest(run, first, *parts, second, conversation("c", surface="cli"))["skipped"] == {"filtered": 3}
    assert list(verdicts(run)) == ["c"]


def test_sampling_takes_whole_users_and_a_higher_rate_keeps_them():
    def sample(rate, name):
        settings = ConversationSettings(sample_rate=rate)
        return {n for n in range(1000) if not skip_reason(Conversation(user_id=n, messages=[]), name, settings)}

    assert sample(0.2, "one") == sample(0.2, "another") < sample(0.5, "one")
    assert len(sample(0.2, "one")) == pytest.approx(200, abs=40)
