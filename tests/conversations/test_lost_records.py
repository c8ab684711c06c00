"""What could not be read counts against the result, and a sign-in is not a loss."""

import json
import random
from pathlib import Path

import pytest

from assay.conversations.intake.endpoint import receive
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.losses import unattributed
from assay.conversations.judging.worker import work
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.pipeline import Pipeline
from assay.experiments.report.build import build_report
from assay.report.attention import needs
from assay.report.site import Site
from tests.conversations.test_commands import ingest, stored, verdicts
from tests.conversations.test_schedules import Inbox
from tests.support.conversations import COMPLAINT, json_lines, play_judge, turns
from tests.support.experiments import ONE_CANDIDATE, started, store_rows
from tests.support.spans import call, export, root
from tests.support.stream import deployed

SAID = ("Fix the zebra.", "Done.", COMPLAINT, "Sorry.")


@pytest.fixture
def run(assay, model):
    play_judge(model)
    return lambda *arguments: assay("conversations", *arguments)


def chat(name, said=SAID, **more):
    identity = {"conversation_id": name, "user_id": f"user-{name}", "assignments": {"winter": "verify"}}
    return identity | {"messages": turns(*said)} | more


def line(record):
    return json.dumps(record).encode()


def plus(message):
    return lambda record, chance: line(record | {"messages": [*record["messages"], message]})


def in_place_of_the_complaint(message):
    return lambda record, chance: line(record | {"messages": [*record["messages"][:2], message]})


def field(**values):
    return lambda record, chance: line(record | values)


def cut(record, chance):
    return line(record)[: chance.randrange(2, len(line(record)) - 1)]


def nested(depth):
    return [nested(depth - 1)] if depth else []


DAMAGE = {
    "unknown role": plus({"role": "error", "content": "upstream timeout"}),
    "null message": plus(None),
    "string message": plus("timeout"),
    "number message": plus(5),
    "complaint is null": in_place_of_the_complaint(None),
    "complaint is a string": in_place_of_the_complaint(COMPLAINT),
    "complaint has no role": in_place_of_the_complaint({"content": COMPLAINT}),
    "messages are a number": field(messages=4),
    "messages are null": field(messages=None),
    "messages under another key": lambda record, chance: line(record).replace(b'"messages"', b'"msgs"'),
    "bad time": field(timestamp="soon"),
    "bad offset": field(offset=-1),
    "bad cohort": field(assignments=["verify"]),
    "long user": field(user_id="u" * 600),
    "long id": field(conversation_id="c" * 600),
    "deep": plus({"role": "assistant", "content": "", "tool_calls": [{"name": "f", "arguments": nested(250)}]}),
    "cut": cut,
    "cut with the ids last": lambda record, chance: cut(dict(reversed(record.items())), chance),
    "start lost": lambda record, chance: line(record)[chance.randrange(1, 150) :],
    "unescaped quote": lambda record, chance: line(record).replace(b"useless", b'"useless"'),
    "not UTF-8": lambda record, chance: line(record).replace(b"useless", b"us\xe9less"),
    "NUL bytes": lambda record, chance: line(record).replace(b"useless", b"\0\0\0"),
    "a Python repr": lambda record, chance: repr(record).encode(),
    "encoded twice": lambda record, chance: line(json.dumps(record)),
}


def damaged(name, damage, chance, *, opening):
    """The lines of a conversation whose last record, which has the complaint, is damaged."""
    lines = [DAMAGE[damage](chat(name, ended=True), chance), *([line(chat(name, SAID[:2]))] if opening else [])]
    return chance.sample(lines, len(lines))


def through_a_file(run, runtime, lines):
    Path("log.jsonl").write_bytes(b"\n".join([line({"conversation_id": "x", "metrics": {"n": 1}}), *lines, b""]))
    run("ingest", "log.jsonl")


def over_http(run, runtime, lines):
    pipeline, inbox = Pipeline(runtime), Inbox()
    taking, session = Ingest(pipeline, inbox, FieldMapping()), runtime.gateway.session("test")
    for body in lines:
        assert receive(taking, "conversations", {}, body).status in (200, 400)
    for ticket in inbox:
        work(pipeline, session, ticket)


@pytest.mark.parametrize("send", [through_a_file, over_http])
def test_each_damaged_complaint_is_read_or_missing_in_its_cohort_or_counted(run, runtime, send):
    chance, names = random.Random(1), {f"{kind}-{n}": (kind, n) for kind in DAMAGE for n in (0, 1)}
    send(run, runtime, [each for name, (kind, n) in names.items() for each in damaged(name, kind, chance, opening=n)])
    found = verdicts(run)
    shown = {
        name
        for name, each in found.items()
        if each["assignments"] and (each["dissatisfied"] or each["status"] == "unjudged")
    }
    unseen = {names[name][0] for name in names.keys() - shown}
    anonymous = {"bad cohort", "long id", "cut", "cut with the ids last", "start lost"}
    assert unseen <= anonymous
    assert sum(each.conversations for each in unattributed(runtime.items)) >= len(names.keys() - shown)


def experiment_with_equal_cohorts(run, runtime):
    """Half of each cohort complains. The candidate's 40 complaints are left for the caller to send."""
    design = ONE_CANDIDATE.replace("judge_version: made-up-judge\n", "").replace("60%", "95%")
    started(runtime, design.replace("user: 4", "user: 1, dissatisfied: 0.5") + "metrics: [dissatisfied]\n")
    table = [
        {"user_id": f"{variant}-{n}", "variant": variant, "dissatisfied": n >= 40, "quality_issue": False}
        for variant, users in (("control", 80), ("verify", 40))
        for n in range(users)
    ]
    store_rows(runtime, table, judge=Pipeline(runtime).judge.version.version)


def test_the_experiment_would_ship_if_the_complaints_were_lost_unseen(run, runtime):
    experiment_with_equal_cohorts(run, runtime)
    through_a_file(run, runtime, [line(chat(f"c{n}", SAID[:2])) for n in range(40)])
    assert build_report(runtime, "winter").recommendations[0].action == "ship"


@pytest.mark.parametrize("send", [through_a_file, over_http])
@pytest.mark.parametrize(
    "kinds", [list(DAMAGE), ["null message"], ["cut with the ids last", "start lost"]], ids=["any", "named", "nameless"]
)
def test_two_equal_cohorts_never_ship_however_one_is_damaged(run, runtime, assay, send, kinds):
    experiment_with_equal_cohorts(run, runtime)
    chance = random.Random(f"{kinds}{send.__name__}")
    chosen = [(f"c{n}", kinds[n % len(kinds)], chance.random() < 0.8) for n in range(40)]
    send(
        run, runtime, [each for name, kind, opening in chosen for each in damaged(name, kind, chance, opening=opening)]
    )
    report = build_report(runtime, "winter")
    assert report.recommendations[0].action != "ship"
    assert "missing_outcomes" in {each.code for each in report.warnings}
    assert "better" not in {each.conclusion for each in report.comparisons}


def test_an_export_that_is_cut_short_marks_its_conversations_and_shows_on_the_overview(run, runtime, assay):
    ingest(run, export(call(*SAID[:2], **{"session.id": "c1"}), root()))
    body = line(export(call(*SAID, trace=2, **{"session.id": "c1"}), root(trace=2)))[:-300]
    taking = Ingest(Pipeline(runtime), Inbox(), FieldMapping())
    assert receive(taking, "traces", {"content-type": "application/json"}, body).status == 400
    run("rejudge")
    assert verdicts(run)["c1"]["status"] == "unjudged"
    titles = [each.title for each in needs(Site(runtime))]
    assert titles == ["1 of 1 conversation unjudged", "1 record in quarantine"]


def test_a_damaged_record_on_kinesis_leaves_its_conversation_unjudged(model, aws):
    play_judge(model)
    with deployed(aws) as stream:
        stream.put(chat("c1", SAID[:2]), line(chat("c1"))[:-40], chat("c2", messages=[None]))
        stream.pump()
        found = {name: (each.status, each.assignments) for name, each in stream.verdicts().items()}
    assert found == dict.fromkeys(["c1", "c2"], ("unjudged", {"winter": "verify"}))


@pytest.mark.parametrize("ending", [b"\n", b""], ids=["cut", "half written"])
def test_a_cut_line_is_unjudged_however_often_it_is_read_and_judged_once_mended(run, ending):
    opening = line(chat("c1", SAID[:2])) + b"\n"
    for last, dissatisfied in [(line(chat("c1"))[:150] + ending, None)] * 2 + [(line(chat("c1")) + b"\n", True)]:
        Path("log.jsonl").write_bytes(opening + last)
        run("ingest", "log.jsonl")
        assert verdicts(run)["c1"]["dissatisfied"] is dissatisfied


def test_only_a_record_that_holds_what_was_lost_makes_up_for_it(run, runtime):
    def after(*records):
        over_http(run, runtime, list(map(line, records)))
        return verdicts(run)["c1"]["dissatisfied"]

    assert after(chat("c1", SAID[:2]), chat("c1", SAID[2:], timestamp="soon")) is None
    assert after(chat("c1", ("Go on.", "Going.")), {"conversation_id": "c1", "ended": True}) is None
    assert after(chat("c1", (*SAID, "Go on.", "Going."))) is True


def test_a_log_without_ids_is_marked_by_how_the_lost_record_opens(run):
    ingest(run, chat("", SAID[:2]), chat("", messages=[*turns(*SAID), None]))
    assert [each["status"] for each in verdicts(run).values()] == ["unjudged"]


def test_bad_late_metrics_cost_no_verdict(run, runtime):
    assert ingest(run, chat("c1"), {"conversation_id": "c1", "metrics": {"cost": "a lot"}})["quarantined"] == 1
    assert (verdicts(run)["c1"]["status"], list(unattributed(runtime.items))) == ("judged", [])


def test_a_record_that_is_redriven_no_longer_counts_as_lost(run, runtime):
    ingest(run, {"thread": turns(*SAID)})
    assert len(list(unattributed(runtime.items))) == 1
    run("quarantine", "--redrive", "--field", "messages=thread")
    assert list(unattributed(runtime.items)) == []


GUEST = chat("c1", ("Where is my zebra?", "Please sign in."), user_id="anon-7")
MEMBER = chat("c1", ("Where is my zebra?", "Please sign in.", COMPLAINT, "Sorry."), user_id="member-1")
MEMBER["assignments"] = {"winter": "control"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("erased", ["anon-7", "member-1"])
def test_a_sign_in_is_judged_once_in_its_first_cohort_and_either_id_erases_it(run, model, order, erased):
    records = [GUEST, MEMBER][::order]
    assert [ingest(run, *records)["quarantined"] for _ in range(2)] == [0, 0]
    [verdict] = verdicts(run).values()
    assert (verdict["dissatisfied"], verdict["assignments"], model.count) == (True, {"winter": "verify"}, 1)
    assert run("forget", erased, "--json").json["conversations"] == 1
    ingest(run, *records)
    assert verdicts(run) == {}
    assert not any(b"zebra" in each.read_bytes() for each in Path(".assay/blobs").rglob("*.json"))


def test_a_sign_in_by_an_erased_user_erases_the_opening_and_no_other_guests_conversation(run):
    run("forget", "member-1")
    ingest(run, GUEST, chat("c2", ("Sell the yak.", "Sold."), user_id="anon-7"), MEMBER)
    assert (list(verdicts(run)), "zebra" in stored(), "yak" in run("show", "c2").out) == (["c2"], False, True)


@pytest.mark.parametrize("key", ["conversationId", "session_id"])
def test_forget_reaches_a_quarantined_record_that_names_only_its_conversation(run, key):
    records = {key: "v1", "userId": "member-1", "messages": turns("hi", "hello")}, {key: "v1", "messages": ["LEMUR", 5]}
    Path("log.jsonl").write_text(json_lines(*records))
    run("ingest", "log.jsonl")
    assert "LEMUR" in stored()
    assert (run("forget", "member-1", "--json").json["quarantined"], "LEMUR" in stored()) == (1, False)


def test_redriving_one_request_does_not_make_up_for_another_that_is_still_lost(run, runtime):
    readable_later = line(chat("c1", SAID[:2])).replace(b'"messages"', b'"traj"')
    over_http(run, runtime, [readable_later, line(chat("c1"))[:-40]])
    run("quarantine", "--redrive", "--field", "messages=traj")
    assert verdicts(run)["c1"]["status"] == "unjudged"


def test_requests_that_are_cut_alike_each_count_once(run, runtime):
    cut_in_the_id = [line({"messages": turns(*SAID), "user_id": f"{name}-123"})[:-4] for name in ("ann", "bob")]
    over_http(run, runtime, cut_in_the_id * 2)
    assert len(list(unattributed(runtime.items))) == 2


def test_the_remains_of_several_conversations_leave_each_stored_one_unjudged(run, runtime):
    remains = b"sent " + repr((chat("c1"), chat("c2"))).encode()
    over_http(run, runtime, [line(chat("c1", SAID[:2])), remains])
    assert {name: each["status"] for name, each in verdicts(run).items()} == {"c1": "unjudged"}
    assert [each.conversations for each in unattributed(runtime.items)] == [2]
