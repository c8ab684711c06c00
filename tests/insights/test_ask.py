import csv
import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.questions.answering import Answering
from assay.conversations.questions.models import Question
from assay.conversations.questions.narrow import NarrowReading
from assay.insights.asking.results import Tally
from assay.insights.selection import Selection
from assay.jobs.definitions import single_task
from assay.jobs.engine import execute
from assay.llm.calls import Reply
from assay.records import now
from assay.services.asking import ask_input, save_question
from assay.services.people import local_owner
from assay.storage.users import conversation_key
from tests.insights.test_cycle import store_judged
from tests.support import insights
from tests.support.asking import answer_questions, asks_questions, play_asking
from tests.support.pages import Visitor
from tests.support.server import serving
from tests.support.standin import TOO_LONG

PLANNED, THANKED = 'Did the agent say "Here is my plan"?', 'Did the user say "thank you"?'
EXPERIMENT = """
id: winter
effect_of_interest: 30%
tolerable_harm: 5 points
control: {prompt: Be brief.}
metrics: [{name: answers.planned, better: lower, rate: 50%}]
candidates:
  - {name: act, category: behaviour, changes: [{add: Act.}], intended_behaviour: Acts., regression_risk: Haste.}
"""


@pytest.fixture(autouse=True)
def _reader(model):
    play_asking(insights.play_judge(model))


def readings(model):
    return [call for call in model.calls if asks_questions(call)]


def rows(assay, sql):
    ran = assay("query", sql, "--json")
    assert ran.status == 0, ran.err
    return [tuple(row.values()) for row in ran.json]


def answered(runtime, *said, questions=(PLANNED,), **fields):
    messages = [{"role": role, "content": content} for role, content in said]
    asked = [Question(text=each, endpoint=runtime.settings.endpoint("ask")) for each in questions]
    answering = Answering(runtime.gateway, Conversation(conversation_id="c", messages=messages, **fields))
    return list(answering.answers(runtime.gateway.session("test"), asked).values())


def test_a_sample_gives_a_rate_and_a_wider_run_pays_only_for_the_rest(assay, model, runtime):
    insights.land(assay, [each | {"prompt_version": f"v{n % 2}"} for n, each in enumerate(insights.traffic(12))])
    before = assay("conversations", "verdicts", "--json").out
    assert assay("ask", PLANNED, "--dry-run", "--json").json["calls"] == 12 and not readings(model)

    some = assay("ask", PLANNED, THANKED, "--sample", "4", "--json").json
    assert (some["sampled"], some["conversations"], some["rest"]["calls"], len(readings(model))) == (4, 12, 8, 4)
    assert some["rest"]["cost_usd"] > 0 and {call.model for call in readings(model)} == {"claude-haiku-5-5"}

    found = assay("ask", PLANNED, "--all", "--json").json
    assert (found["yes"], found["no"], found["unclear"], found["rate"], len(readings(model))) == (6, 6, 0, 0.5, 12)
    assert found["interval"][0] < 0.3 < 0.7 < found["interval"][1]
    assert {name: each["yes"] for name, each in found["splits"]["prompt_version"].items()} == {"v0": 6, "v1": 0}
    assert {"conversation_id": "c2", "message": 1, "quote": insights.PLAN} in found["matches"]
    assert "Yes in 6 of 12 conversations of 12 users: 50.0%" in assay("ask", PLANNED).out
    assert assay("conversations", "verdicts", "--json").out == before
    assert "plan" not in assay("jobs", "list", "--json").out

    assay("conversations", "forget", "person-2-x")
    [later] = assay("jobs", "show", found["run_id"], "--json").json["result"]["questions"]
    assert len(later["matches"]) == 5 and "c2" not in [each["conversation_id"] for each in later["matches"]]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"answer": "Yes", "message": 7, "quote": "here is my plan"}, {}, True),
        ({"answer": "yes", "message": None, "quote": None}, {"answer": "yes", "quote": "Here is my plan"}, True),
        ({"answer": "yes", "quote": "Words that nobody said"}, {"answer": "yes", "quote": "Nor these words"}, None),
        ({"answer": "yes", "quote": "Words that nobody said"}, {"answer": "no"}, None),
        ({"answer": "unclear"}, {}, None),
        ({"answer": "no", "quote": "Here is my plan"}, {}, False),
    ],
)
def test_a_yes_stands_only_with_a_quote_that_is_there(runtime, model, first, second, expected):
    blank = {"question": 1, "note": "", "message": 1, "quote": None}
    model.on(asks_questions, lambda call: {"answers": [blank | (second if "An earlier reply" in call.user else first)]})
    [answer] = answered(runtime, ("user", "Fix it."), ("assistant", insights.PLAN))
    assert answer.yes is expected and bool(answer.evidence) == bool(expected)


@pytest.mark.parametrize("reply", ["No JSON here.", {"answers": []}])
def test_an_unreadable_reply_is_unclear_and_is_tried_again(assay, model, reply):
    insights.land(assay, insights.traffic(3))
    model.on(lambda call: asks_questions(call) and "task c0" in call.user, lambda call: reply)
    ran = assay("ask", PLANNED, "--json")
    assert (ran.status, ran.json["yes"], ran.json["no"], ran.json["unclear"]) == (3, 1, 1, 1)
    model.on(asks_questions, answer_questions)
    assert assay("ask", PLANNED, "--json").json["yes"] == 2


def test_a_long_conversation_is_read_in_parts(runtime, model):
    runtime.settings.context_tokens = 4000
    filler = [("user", f"Step {n}. " + "More words. " * 100) for n in range(8)]
    found = answered(runtime, *filler, ("assistant", insights.PLAN), questions=[PLANNED, THANKED])
    assert [each.yes for each in found] == [True, False] and len(readings(model)) > 1


def test_in_an_experiment_the_reader_cannot_tell_the_cohort(runtime, model):
    fields = {"assignments": {"winter": "okapi"}, "prompt_version": "okapi", "tools": [{"name": "okapi"}]}
    [answer] = answered(runtime, ("system", "Be an okapi."), ("assistant", insights.PLAN), **fields)
    assert answer.evidence.message == 1 and "okapi" not in str(readings(model)[0].body)


def test_one_users_many_conversations_do_not_narrow_the_interval():
    apart = Tally.of([(str(n), n < 50) for n in range(100)])
    alike = Tally.of([(str(n // 25), n < 50) for n in range(100)])
    assert apart.interval == pytest.approx((0.404, 0.596), abs=0.002)
    assert alike.users == 4 and alike.interval[0] < 0.2
    assert Tally.of([("a", None)]).rate is None


def test_the_narrow_method_quotes_the_passage_and_never_calls_the_unread_a_no(runtime):
    class Small:
        def reply(self, request):
            yes = 0.9 if "money back" in request.user else 0.1
            return Reply(stop="complete", first_token={"Yes": yes, "No": 1 - yes})

    def answer(*contents):
        messages = Conversation(messages=[{"role": "user", "content": each} for each in contents]).messages
        return NarrowReading(runtime.settings.endpoint("ask"), messages, "replies").answer(Small(), ["A refund?"])[0]

    assert dict(answer("Hello there.", "I want my money back.").evidence) == {
        "message": 1,
        "quote": "I want my money back.",
    }
    assert answer("Hello there.").yes is False
    assert answer(*["Some words. " * 30] * 60, "I want my money back.").yes is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["How often do people ask for refunds?"], "no yes-or-no answer"),
        (["Did", "it", "work?"], "no saved question is named Did"),
        ([" "], "is empty"),
        ([PLANNED, "--save", "9 lives"], "cannot name a question"),
        ([PLANNED, THANKED, "--save", "both"], "only one question"),
        ([PLANNED, "--all", "--sample", "3"], "not both"),
        ([PLANNED], "no conversation has been judged"),
    ],
)
def test_bad_input_is_refused_with_its_cause(assay, arguments, cause):
    ran = assay("ask", *arguments)
    assert ran.status == 2 and cause in ran.err
    assert assay("questions", "list", "--json").json == []


def test_a_saved_question_is_answered_as_conversations_land_and_versions_stay_apart(assay, model, runtime):
    first, second, third = (insights.traffic(12)[start : start + 4] for start in (0, 4, 8))
    insights.land(assay, first)
    assert assay("ask", PLANNED, "--save", "Planned", "--json").json["metric"] == "answers.planned@1"
    insights.land(assay, second)
    insights.land(assay, [{"conversation_id": "c4", "metrics": {"paid": True}}])
    by_answer = "SELECT question, answer, count(*) FROM answers GROUP BY 1, 2 ORDER BY 2"
    assert rows(assay, by_answer) == [("planned", "no", 4), ("planned", "yes", 4)]
    assert assay("ask", PLANNED, "--save", "planned", "--json").json["metric"] == "answers.planned@1"
    assert len(readings(model)) == 8

    assay("ask", 'Did the user say "nothing of the kind"?', "--save", "planned", "--sample", "2")
    assert rows(assay, by_answer) == [("planned", "no", 2)]
    assert rows(assay, "SELECT version, count(*) FROM answers GROUP BY 1 ORDER BY 1") == [(1, 8), (2, 2)]
    assert assay("ask", "planned@1", "--json").json["yes"] == 4

    assay("questions", "retire", "planned")
    insights.land(assay, third)
    assert len(readings(model)) == 10


def test_answers_about_one_slice_stay_out_of_the_metric(assay):
    insights.land(assay, insights.traffic(2, surface="web"))
    assert "not added to the metric" in assay("ask", PLANNED, "--save", "planned", "--surface", "web").out
    assert rows(assay, "SELECT count(*) FROM answers") == [(0,)]


def test_an_experiment_keeps_the_version_that_it_started_with(assay, runtime):
    Path("winter.yaml").write_text(EXPERIMENT)
    assert "no saved question is named answers.planned" in assay("experiment", "create", "winter.yaml").err
    assert assay("ask", PLANNED, "--save", "planned").status == 0
    for arguments in (["create", "winter.yaml"], ["start", "winter"]):
        assert (ran := assay("experiment", *arguments)).status == 0, ran.err
    assay("ask", THANKED, "--save", "planned")
    cohorts = [("control", n < 24) for n in range(30)] + [("act", n < 3) for n in range(30)]
    insights.land(
        assay,
        [
            insights.conversation(f"c{n}", f"u{n}", large=large, assignments={"winter": name})
            for n, (name, large) in enumerate(cohorts)
        ],
    )
    labels = "".join(f"c{n},{int(large != (n == 0))}\n" for n, (_, large) in enumerate(cohorts))
    Path("labels.csv").write_text(f"conversation_id,answers.planned@1\n{labels}")
    assert assay("calibrate", "labels.csv", "--json").json["metrics"]["answers.planned@1"]["false_positive"] == 1

    report = assay("experiment", "report", "winter", "--json").json
    [found] = [each for each in report["comparisons"] if each["metric"] == "answers.planned"]
    assert (found["control_rate"], found["rate"]) == pytest.approx((0.8, 0.1))
    assert [each["metric"] for each in report["corrected"]] == ["answers.planned"]
    assert assay("ask", "planned@1", "--json").json["corrected"]["rate"] == pytest.approx(26 / 60)
    assert assay("ask", "planned", "--json").json["corrected"] is None


def test_people_label_a_saved_question_and_filter_by_it(assay, runtime):
    insights.land(assay, insights.traffic(6))
    assay("ask", PLANNED, "--save", "planned", "--sample", "1")
    assay("calibrate", "--export", "sample.csv")
    with Path("sample.csv").open(encoding="utf-8-sig") as file:
        table = list(csv.DictReader(file))
    with Path("sample.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(row | {"answers.planned@1": int(insights.PLAN in row["transcript"])} for row in table)
    measured = assay("calibrate", "sample.csv", "--json").json["metrics"]["answers.planned@1"]
    assert (measured["true_positive"], measured["true_negative"]) == (3, 3)

    with serving(runtime) as server:
        listing = Visitor(server).get("conversations.html?show=answers.planned@1").html
        assert "3 of 6 conversations" in listing and 'value="answers.planned@1"' in listing
        page = Visitor(server).get(f"label.html?c={conversation_key('c0')}")
        answers = {"dissatisfied": "no", "quality_issue": "no", "answers.planned@1": "no"}
        assert re.search(r"Planned.{0,80}Differ", page.submit("label", by="Ann", **answers).html)


def test_it_is_a_job_in_aws_too(aws_runtime):
    store_judged(aws_runtime, insights.traffic(4))
    save_question(aws_runtime.acting_as(local_owner("Ann")), "planned", PLANNED, None)
    given = ask_input(aws_runtime, ["planned"], Selection()).model_dump(mode="json")
    assert json.loads(execute(single_task("ask"), given)["output"])["summary"] == "2 yes, 2 no, 0 unclear."
    store = VerdictStore(aws_runtime.items)
    assert store.get(store.versions()[0].version, "c0").answers == {"answers.planned@1": True}


def test_a_cap_stops_it_and_no_rate_is_given_of_a_part(assay, model):
    insights.land(assay, insights.traffic(4))
    ran = assay("ask", PLANNED, "--max-cost", "0")
    assert ran.status == 3 and not readings(model) and "%" not in ran.out


@pytest.mark.parametrize(("answered_before", "alerts"), [(60, [("answers.planned@2", "rose")]), (25, [])])
def test_the_monitor_watches_a_saved_question_but_not_a_sampled_past(
    assay, runtime, monkeypatch, answered_before, alerts
):
    monkeypatch.setenv("ASSAY_MONITOR__LOWER_IS_BETTER", '["answers.planned"]')
    insights.land(assay, insights.traffic(1))
    store = VerdictStore(runtime.items)
    [like] = store.read(store.versions()[0].version)
    for n in range(14 * 60):
        day, place = divmod(n, 60)
        yes = place < (45 if day > 10 else 6)
        fields = {"conversation_id": f"m{n}", "user_id": f"u{n}", "timestamp": now() - timedelta(days=14 - day)}
        answers = (
            {"answers.planned@1": not yes, "answers.planned@2": yes} if day > 10 or place < answered_before else {}
        )
        store.put(like.model_copy(update=fields | {"answers": answers}))
    found = assay("monitor", "--json").json
    assert [(each["metric"], each["direction"]) for each in found["alerts"]] == alerts
    assert not any("answers.planned" in note for note in found["notes"])


@pytest.mark.parametrize(("word", "status"), [("zebra", 2), ("large", 0)])
def test_a_complaint_in_a_few_users_words_is_not_saved_unread(assay, model, word, status):
    def judged(call):
        finding = {"dimension": "scope", "quote": insights.PLAN, "message": 1, "summary": "It only planned."}
        finding["summary"] += f" A {word} one." if "task c0." in call.user else ""
        return {"findings": [finding] * (insights.PLAN in call.user), "confirmations": [], "ambiguous": False}

    category = {"name": "Task left incomplete", "description": f"As with a {word} request."}
    model.on(insights.asks("confirmations"), judged)
    model.on(insights.asks("categories"), lambda call: {"categories": [category]})
    logged = insights.traffic(14)
    logged[0]["messages"][0]["content"] += " For my zebra."
    insights.land(assay, logged)
    [complaint] = assay("diagnose", "--json").json["categories"]
    ran = assay("ask", "--complaint", complaint["id"])
    assert complaint["sources"] and ran.status == status and ("(zebra)" in ran.err) == bool(status)
    assert assay("ask", PLANNED, "--complaint", complaint["id"], "--save", "planned").status == 0


def test_a_complaint_becomes_a_question_and_its_experiments_metric(assay, model):
    insights.land(assay, insights.traffic(12))
    [complaint] = assay("diagnose", "--json").json["categories"]
    found = assay("ask", "--complaint", complaint["id"], "--json").json
    assert found["metric"] == "answers.task_left_incomplete@1" and complaint["description"] in found["question"]
    draft = Path(found["draft_file"]).read_text()
    assert "name: answers.task_left_incomplete\n" in draft and "rate: 0.5" in draft
    assert (ran := assay("experiment", "create", found["draft_file"])).status == 0, ran.err


def test_a_conversation_that_overflows_is_asked_about_in_parts(runtime, model):
    model.on(lambda call: len(call.user) > 3000, TOO_LONG)
    filler = [("user", "Some words. " * 25)] * 8
    [answer] = answered(runtime, *filler, ("assistant", insights.PLAN), *filler)
    assert (answer.yes, answer.evidence.message) == (True, 8)
