import json
from datetime import timedelta
from pathlib import Path

import pytest

from assay import ExperimentClient
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.store import ConversationStore
from assay.insights.calibration.results import CALIBRATIONS, judge_evidence
from assay.insights.diagnosis.results import DIAGNOSES, examples
from assay.insights.revalidation.results import REVALIDATIONS, evidence
from assay.jobs.engine import execute
from assay.local.retention import expire
from assay.records import now
from assay.services.job_kinds import kind_named
from assay.storage.users import conversation_key
from tests.support.insights import DONE, NEW, PLANTED, PROMPT, conversation, everything_stored, land, replays, traffic
from tests.support.retention import outlive


def test_a_complaint_becomes_a_shipped_fix_that_guards_the_next_model(assay, model, landed):
    [complaint] = assay("diagnose", "--json").json["categories"]
    assert (complaint["name"], complaint["users"]) == ("Task left incomplete", 12)
    assert (complaint["hypothesis"]["relation"], complaint["hypothesis"]["quote"]) == ("contributing", PLANTED)

    draft, fix = Path("draft-experiment.yaml"), complaint["id"]
    draft.write_text(draft.read_text().replace("30%", "90%").replace("5 points", "40 points"))
    created = assay("experiment", "create", draft, "--json").json
    name = created["id"]
    assert assay("experiment", "start", name).status == 0
    client, live = ExperimentClient(timeout=30), []
    for number in range(created["plan"]["enrol"] + 40):
        choice = client.choose(name, f"u{number}")
        served = {"prompt": choice.prompt, "assignments": choice.assignments}
        live.append(conversation(f"live{number}", f"u{number}", large=number % 2 == 0, **served))
    land(assay, live)
    assert [each["action"] for each in assay("experiment", "report", name, "--json").json["recommendations"]] == [
        "ship"
    ]
    assert assay("experiment", "decide", name, fix, "ship").status == 0

    upgrade = ("revalidate", "--experiment", name, "--candidate", fix, "--cases", 30, "--samples", 1, "--json")
    sound = assay(*upgrade, "--model", "claude-haiku-5-5")
    answers = {each["question"]: each["metrics"]["failed"]["conclusion"] for each in sound.json["comparisons"]}
    assert (sound.status, answers["model"], answers["prompt"]) == (0, "inconclusive", "better")

    model.on(lambda call: replays(call) and call.model == NEW and "small" in call.user, "I would rather not.")
    broken = assay(*upgrade, "--model", NEW)
    [on_model] = [each for each in broken.json["comparisons"] if each["question"] == "model"]
    assert (broken.status, on_model["regression"]) == (1, True)
    assert on_model["counts"]["regressed"] > 5


@pytest.mark.parametrize("how", ["forget", "expire"])
def test_a_users_words_are_only_in_their_folder_and_results_outlive_them(assay, model, runtime, landed, how):
    model.on(replays, lambda call: f"You asked: {call.user}")
    model.on(lambda call: replays(call) and "small" in call.user, DONE)
    Path("labels.csv").write_text("conversation_id,dissatisfied\n" + "".join(f"c{n},0\n" for n in range(24)))
    for command in (["diagnose"], ["revalidate", "--model", NEW, "--samples", 1], ["calibrate", "labels.csv"]):
        assert assay(*command).status == 0
    diagnosis, revalidation, calibration = (each.latest(runtime) for each in (DIAGNOSES, REVALIDATIONS, CALIBRATIONS))
    shown = list(examples(runtime.items, diagnosis, diagnosis.categories[0]))
    name = shown[0][0]
    user = ConversationStore(runtime.blobs, runtime.items).load(name).user_id
    words = [f"task {name}.", f"person-{name[1:]}-x"]
    rows = "".join(path.read_bytes().decode(errors="replace") for path in Path(".assay").glob("items.sqlite*"))
    assert words[0] not in rows
    assert all(each in everything_stored() for each in words)

    if how == "forget":
        assay("conversations", "forget", words[1])
        assert len(list(examples(runtime.items, diagnosis, diagnosis.categories[0]))) == len(shown) - 1
        [disputed] = [each for each in calibration.disagreements if each.conversation_id == name]
        assert judge_evidence(runtime.items, calibration, disputed) is None
    else:
        outlive(runtime, user)
        expire(runtime)
    assert not any(each in everything_stored() for each in [*words, user])
    [ref] = [each for each in revalidation.cases if each.conversation_id == name]
    assert evidence(runtime, revalidation.run_id, ref) is None
    assert "erased or has expired" in assay("revalidate", "--case", name).err
    again = assay("revalidate", "--model", NEW, "--samples", 1, "--json").json
    assert (again["gone"], len(again["cases"])) == (1, 23)
    assert not any(each in everything_stored() for each in words)


def test_a_user_erased_during_a_run_leaves_nothing(assay, model, runtime, landed):
    store = ConversationStore(runtime.blobs, runtime.items)
    user = store.load("c3").user_id
    model.on(lambda call: replays(call) and "task c3." in call.user, lambda call: (store.forget(user), DONE)[1])
    assert assay("revalidate", "--samples", 1, "--json").json["gone"] == 1
    assert not list(runtime.blobs.keys(f"users/{user}"))


def test_a_prompt_that_only_one_user_recorded_is_erased_with_them(assay, model, runtime):
    own = f"{PROMPT}- The user lives at 4 Made-up Lane.\n"
    land(assay, [conversation(f"c{n}", "only", large=n < 3, prompt=own) for n in range(4)])
    assert assay("diagnose").status == assay("revalidate", "--ablate", "--samples", 1).status == 0
    assay("conversations", "forget", "only")
    assert "Made-up Lane" not in everything_stored()
    assert DIAGNOSES.latest(runtime) is None


def test_each_state_machine_runs_on_empty_input_in_aws(aws_runtime, model):
    for job, advice in (("diagnose", "ingest"), ("revalidate", "ingest"), ("calibrate", "--export")):
        ended = execute(kind_named(job).definition(), {})
        assert (ended["error"], advice in ended["cause"]) == ("InputError", True)
    store_judged(aws_runtime, traffic(6))
    said = {job: json.loads(execute(kind_named(job).definition(), {})["output"]) for job in ("diagnose", "revalidate")}
    assert said["diagnose"]["summary"] == "6 findings. task-left-incomplete: 3 users."
    assert said["revalidate"]["summary"] == "Replayed 6 cases."
    assert said["revalidate"]["cost_usd"] == REVALIDATIONS.latest(aws_runtime).cost_usd > 0


def store_judged(runtime, conversations):
    pipeline, session = Pipeline(runtime), runtime.gateway.session("judging")
    for each in map(Conversation.model_validate, conversations):
        transcript = Transcript(conversation_id=each.conversation_id).merged(each).model_dump_json().encode()
        state = pipeline.store.state(conversation_key(each.conversation_id))
        head = pipeline.store.save(state, each.user_id, transcript, now() + timedelta(days=1))
        pipeline.record(each, head, "judged", **pipeline.judge.assess(session, each))


def test_no_state_machine_input_can_name_a_command(runtime):
    ended = execute(kind_named("revalidate").definition(), {"agent": "touch ran"})
    assert "agent: unknown field" in ended["cause"]
    assert not Path("ran").exists()
