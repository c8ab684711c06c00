"""A prompt's page and the forms of its loop, without a browser. Jobs are priced here, and run in the browser's test."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.jobs.store import all_jobs
from assay.registry.store import Registry
from assay.report.addresses import edit_page, job_page, prompt_page
from assay.services import asking, experiments, jobs, registry
from assay.services.people import local_owner
from assay.warehouse.topics import Topic, change_topics
from tests.support.box_office import FAULT, FIX
from tests.support.loop import CANCEL, play_loop, start_live_example
from tests.support.pages import Visitor

PAGE = prompt_page("box-office")
TRIAGE = """\
id: triage
system: "Sort tickets.\\u202e\\n"
template: "Ticket: {{ticket}}"
inputs: [{name: ticket}]
cases:
  - {input: {ticket: Late}, checks: [CHECK]}
"""


@pytest.fixture
def example(assay, model):
    play_loop(model)
    start_live_example(assay, faulty=6, clean=2)
    model.calls.clear()


@pytest.fixture
def launched(monkeypatch):
    """The jobs that would have got a process."""
    found = []
    monkeypatch.setattr(jobs, "launch", lambda runtime, job: found.append(job))
    return found


def add_triage(assay, check="{contains: late}"):
    Path("triage.yaml").write_text(TRIAGE.replace("CHECK", check))
    for line in ("registry add triage.yaml", "registry promote triage --version 1 --reason Launch"):
        ran = assay(*line.split())
        assert ran.status == 0, ran.err


def save_fix(visitor):
    text = Path("prompt.md").read_text().replace(FAULT, FIX).replace("\n", "\r\n")
    return visitor.get(edit_page("box-office", 1)).submit("edit", system=text, reason="No refund on a saver fare.")


def plan_experiment(visitor, **typed):
    said = {"intended_behaviour": "Better.", "regression_risk": "Worse.", "category": "safety", "goal": "quality_issue"}
    return visitor.get("new-experiment.html?prompt=box-office&version=2").submit("experiment", **said | typed)


def test_the_page_counts_what_its_links_list_and_names_the_next_step(example, visitor, runtime):
    page = visitor.get(PAGE)
    assert "Version 1 everybody" in page.words and "Next step Find out what goes wrong" in page.words
    assert page.follow("6 of 8").html.count('<li id="c-') == 6

    page = save_fix(visitor)
    assert "Next step Test version 2" in page.words and "<ins>" in page.html
    assert Registry(runtime).version("box-office", 2).prompt.system.strip() == (
        Path("prompt.md").read_text().replace(FAULT, FIX).strip()
    )

    planned = plan_experiment(visitor)
    assert "Next step Start the experiment box-office-v2" in visitor.get(PAGE).words
    design = experiments.show_experiment(runtime, "box-office-v2").definition.design
    assert (design.traffic.quality_issue, design.traffic.conversations_per_user) == (0.75, 1)
    assert "already an experiment named" in plan_experiment(visitor, name="box-office-v2").words

    running = planned.submit("start")
    assert "Version 1 90% of users Version 2 10% of users" in visitor.get(PAGE).words
    assert running.submit("ramp", coverage="10").status == 409
    paused = running.submit("ramp", coverage="50").submit("pause", "", reason="")
    assert "Version 1 everybody" in visitor.get(PAGE).words
    paused.submit("close", reason="")
    assert "Next step Find out what goes wrong" in visitor.get(PAGE).words


def test_an_experiment_that_a_promotion_left_without_users_is_shown_until_it_is_closed(example, visitor, runtime):
    save_fix(visitor)
    running = plan_experiment(visitor, name=" Saver  refunds").submit("start")
    assert "serving nobody" not in visitor.get("index.html").words
    registry.promote_version(runtime.acting_as(local_owner("Bo")), "box-office", 2, "Urgent.")
    registry.roll_back(runtime.acting_as(local_owner("Bo")), "box-office", "Regret.")

    assert "Saver-refunds serves nobody: version 2 of box-office" in visitor.get(PAGE).words
    assert "1 experiment serving nobody" in visitor.get("index.html").words
    visitor.get(running.address).submit("close", reason="")
    assert "nobody" not in visitor.get(PAGE).words + visitor.get("index.html").words


def test_a_record_lost_before_an_experiment_started_does_not_count_against_it(example, assay, visitor):
    def lose(text):
        Path("lost.jsonl").write_text(json.dumps({"unknown": text}))
        assert assay("conversations", "ingest", "lost.jsonl").status == 2

    lose("before")
    assert "<code>assay conversations quarantine</code>" in visitor.get("index.html").html
    save_fix(visitor)
    running = plan_experiment(visitor).submit("start")
    assert "may belong to" not in running.words
    lose("after")
    assert "1 record that may belong to" in visitor.get(running.address).words


def test_with_two_standards_every_choice_of_conversations_can_be_asked(example, assay, visitor, runtime):
    said = [{"role": "user", "content": "Where is my parcel?"}, {"role": "assistant", "content": "On its way."}]
    Path("other.jsonl").write_text(json.dumps({"conversation_id": "other", "user_id": "u", "messages": said}))
    assert assay("conversations", "ingest", "other.jsonl").status == 0
    asking.save_question(runtime, "refund", 'Did it say "saver"?', None)

    page = visitor.get("ask.html")
    assert "Prompt box-office Other conversations" in page.words
    for subject, typed in (("", {"question": "Was it late?"}), ("refund", {})):
        assert "About 8 model calls" in page.submit("ask", subject, prompt="box-office", **typed).words
        assert "About 1 model call." in page.submit("ask", subject, prompt="", **typed).words


def test_other_conversations_leave_out_a_prompts_verdicts_from_before_its_policy(assay, model, visitor):
    play_loop(model)
    assay("init", "--example")
    first, second = Path("logs.jsonl").read_text().splitlines()[:2]
    other = json.loads(second) | {"prompt_version": None}
    Path("logs.jsonl").write_text(f"{first}\n{json.dumps(other)}\n")
    for line in (
        "conversations ingest logs.jsonl",
        "registry add agent.yaml",
        "registry promote box-office --version 1 --reason Launch",
        "conversations rejudge",
    ):
        assert assay(*line.split()).status == 0

    page = visitor.get("ask.html")
    assert "Prompt box-office Other conversations" in page.words
    assert "About 1 model call." in page.submit("ask", "", prompt="", question="Was it late?").words


def test_an_experiment_can_be_measured_by_a_saved_question(example, assay, visitor, runtime):
    asking.save_question(runtime, "refund", 'Did it say "saver"?', None)
    save_fix(visitor)
    assert "no answers yet" in plan_experiment(visitor, goal="answers.refund").words
    assert visitor.get("ask.html").submit("ask", "refund").form("start_job")
    assert assay("ask", "refund").status == 0

    assert "is being served" in plan_experiment(visitor, goal="answers.refund").submit("start").words
    design = experiments.show_experiment(runtime, "box-office-v2").definition.design
    assert [(each.name, each.rate) for each in design.metrics] == [("answers.refund", 0.75)]
    assert {each.name for each in design.guardrails} == {"quality_issue", "dissatisfied"}


def test_a_job_is_priced_without_a_call_and_starts_once_while_the_price_holds(
    example, visitor, model, runtime, launched, monkeypatch
):
    assert visitor.get(PAGE).submit("topics").form("start_job")
    estimate = visitor.get(PAGE).submit("diagnose")
    assert "Estimate About $" in estimate.words and not model.calls
    assert [job.kind for job in all_jobs(runtime.items)] == ["conversations"]
    second = visitor.get(estimate.address)
    assert estimate.submit("start_job", max_cost="-1").status == 409

    running = estimate.submit("start_job", max_cost="2.5")
    assert second.submit("start_job").status == 409
    assert [(job.kind, job.max_cost) for job in launched] == [("diagnose", 2.5)]
    assert "Running: Diagnose box-office" in visitor.get(PAGE).words

    cancelled = running.submit("cancel_job")
    assert "was cancelled by" in cancelled.words
    assert "cancelled the job Diagnose box-office" in visitor.get("audit.html").words

    estimate = cancelled.submit("estimate_again")
    monkeypatch.setattr(jobs, "PRICE_HOLDS_FOR", timedelta(0))
    refused = estimate.submit("start_job")
    assert (refused.status, len(launched)) == (409, 1) and refused.form("estimate_again")


def test_a_page_from_before_a_colleagues_change_makes_nothing_live(example, visitor, runtime):
    stale = save_fix(visitor)
    visitor.get(edit_page("box-office", 1)).submit("edit", system="Be kind.", reason="Another idea.")
    registry.promote_version(runtime.acting_as(local_owner("Bo")), "box-office", 3, "Mine.")
    assert stale.submit("promote", "2", reason="Ship it.").status == 409
    assert Registry(runtime).entry("box-office").current == 3


def test_a_reviewer_sees_the_story_and_can_neither_edit_nor_spend(example, server, runtime):
    owner, reviewer = Visitor(server, "Ann", "owner"), Visitor(server, "Bo", "reviewer")
    form, page = owner.get(PAGE).form("diagnose"), reviewer.get(PAGE)
    assert "An owner can do this." in page.words and page.form("diagnose") is None
    assert reviewer.post(page.address, form).status == 403
    assert reviewer.get(edit_page("box-office", 1)).form("edit") is None


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"template": "Ticket: {{ticket}}\r\n"}, "Nothing differs"),
        ({"template": "Ticket."}, "remove {{ticket}}"),
        ({"template": "{{ticket}} {{other}}"}, "add {{other}}"),
        ({"template": " "}, "The prompt is empty"),
    ],
)
def test_an_edit_that_cannot_work_is_refused(assay, visitor, runtime, typed, cause):
    add_triage(assay)
    editor = visitor.get(edit_page("triage", 1))
    assert "Sort tickets.\u202e" in editor.html
    assert cause in editor.submit("edit", reason="Shorter.", **typed).words
    assert len(Registry(runtime).entry("triage").versions) == 1


def test_an_edit_that_looks_like_a_file_stays_text(assay, visitor, runtime, launched):
    add_triage(assay)
    Path("private.md").write_text("Not for the browser.")
    page = visitor.get(edit_page("triage", 1)).submit("edit", system="file://private.md", reason="Curious.")
    assert page.status == 200 and "Not for the browser" not in page.words
    page.submit("test", "2", material="cases", samples="1").submit("start_job")
    assert [job.kind for job in launched] == ["test"]
    assert not any(b"Not for the browser" in each.read_bytes() for each in Path(".assay/blobs").rglob("*.json"))


def test_a_python_check_is_never_run_from_the_browser(assay, visitor):
    add_triage(assay, "{python: 'True'}")
    page = visitor.get(edit_page("triage", 1)).submit("edit", system="Sort.", reason="Shorter.")
    improving, testing = page.submit("improve"), page.submit("test", "2", material="cases", samples="1")
    assert improving.status == 409 and "has a check in code" in improving.words
    assert testing.status == 409 and "needs your own code" in testing.words


@pytest.mark.parametrize(
    "address", ["job.html", "job.html?id=none", "edit.html", "edit.html?prompt=triage&version=2", "new-experiment.html"]
)
def test_an_address_of_nothing_is_not_found(assay, visitor, address):
    add_triage(assay)
    assert visitor.get(address).status == 404


def test_an_answer_leads_to_its_conversations_and_its_question_can_be_saved(example, assay, visitor):
    answered = visitor.get(job_page(assay("ask", 'Did it say "saver"?', "--json").json["run_id"]))
    assert "Yes in 6 of 8 conversations" in answered.words
    assert "saver" in answered.follow(CANCEL).words
    assert "Ask a question Finished" in visitor.get("jobs.html").words

    saved = answered.submit("save_question", name="Saver fare")
    assert [each["metric"] for each in assay("questions", "list", "--json").json] == ["answers.saver_fare@1"]
    other = visitor.get(job_page(assay("ask", 'Did it say "move"?', "--json").json["run_id"]))
    assert "Another question is saved as saver_fare" in other.submit("save_question", name="saver_fare").words
    assert "Retired" in saved.submit("retire_question").words


def test_the_page_leads_from_a_diagnosis_to_a_live_fix_and_the_audit_tells_it(example, assay, visitor, runtime):
    assay("diagnose")
    page = visitor.get(PAGE)
    assert "Next step Fix the top complaint" in page.words
    editor = page.follow("Edit with the suggested fix")
    assert FIX in editor.words
    fixed = editor.submit("edit", system=Path("prompt.md").read_text().replace(FAULT, FIX), reason="No refund.")
    assert fixed.submit("test", material="turns", samples="1").form("start_job")

    plan_experiment(visitor).submit("start").submit("close", reason="No time.")
    live = visitor.get(PAGE).submit("promote", reason="Urgent.")
    assert ("Version 2 everybody" in live.words, "Promoted version 2 on" in live.words) == (True, True)
    unfit = live.follow("Edit with the suggested fix").words
    assert "The suggested fix is not applied" in unfit
    audit = visitor.get("audit.html").words
    assert re.search(
        "promoted version 2 of box-office Urgent. Evidence then: .*closed the experiment .* No time.", audit
    )


def test_a_prompts_topics_lead_to_their_conversations(example, visitor, runtime):
    change_topics(runtime.items, lambda listed: listed.topics.append(Topic(id="t", name="Refunds", description="")))
    store = VerdictStore(runtime.items)
    for verdict in list(store.read(store.versions()[0].version)):
        store.put(verdict.model_copy(update={"topic_id": "t"}), revision=9)
    page = visitor.get(PAGE)
    assert re.search("Refunds .* 6 of 8 8 Harmed", page.words)
    assert page.follow("Refunds").html.count('<li id="c-') == 8
