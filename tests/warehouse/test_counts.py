from datetime import timedelta

import pytest

from assay.conversations.judging import counts
from assay.conversations.judging.rates import count
from assay.conversations.judging.scopes import Scope
from assay.conversations.judging.verdicts import VerdictStore
from assay.insights.calibration.sample import draw
from assay.insights.selection import Selection
from assay.llm.prices import Spend
from assay.storage.users import conversation_key
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.spend import spend_by_role_and_model
from tests.support.facts import write_facts
from tests.warehouse.verdicts import DIMENSIONS, JUDGE, ODD, START, judge_version, register, store, varied

ALL = Scope(judge_version())


@pytest.fixture
def stored(runtime):
    verdicts = varied(120)
    for each in [*verdicts, *varied(5, judge_version="another")]:
        VerdictStore(runtime.items).put(each)
    return verdicts


def test_totals_and_days_equal_a_count_of_the_verdicts(runtime, stored):
    snapshot = Snapshot(runtime)
    totals = counts.totals(snapshot, ALL)
    assert totals == count(stored, ALL.judge)
    assert (totals.conversations, totals.judged) == (120, sum(each.status == "judged" for each in stored))
    assert totals.dimensions == {name: sum(bool(each.flag(name)) for each in stored) for name in DIMENSIONS}
    assert totals.without_user == sum(each.user_id is None for each in stored)
    assert counts.totals(snapshot, Scope(judge_version("unused"))) == count([], ALL.judge)
    for experiment in (None, "winter", ODD):
        groups = {}
        for each in stored:
            if experiment is None or experiment in each.assignments:
                groups.setdefault((each.timestamp.date(), each.assignments.get(experiment)), []).append(each)
        expected = {group: count(verdicts, ALL.judge) for group, verdicts in groups.items()}
        assert counts.daily(snapshot, ALL, experiment) == expected


def test_a_screens_misses_and_what_was_not_checked_are_counted_too(runtime):
    verdicts = [each for each in varied(90) if each.status == "judged"]
    for number, each in enumerate(verdicts):
        each.screen = ("passed_on", "audited")[number % 2] if each.findings else "cleared"
        each.not_checked, each.confirmed, each.outcome = ["confirmed"], None, ("achieved", "failed")[number % 3 == 0]
    store(runtime, verdicts)
    judge = judge_version(not_checked=["confirmed"])
    rates = counts.totals(Snapshot(runtime), Scope(judge))
    assert rates == count(verdicts, judge)
    assert rates.screen["winter=act"].missed["quality_issue"] > 0
    assert rates.model_dump(mode="json")["signals"]["confirmed"] is None


def test_each_filter_lists_what_it_names_newest_first(runtime, stored):
    noon = START + timedelta(days=1, hours=12)
    cases = [
        ({"since": noon}, lambda each: each.timestamp >= noon),
        ({"until": noon, "show": "flagged"}, lambda each: each.timestamp < noon and each.findings),
        ({"cohort": {ODD: ODD}}, lambda each: ODD in each.assignments),
        ({"surface": "ide", "model": ODD}, lambda each: (each.surface, each.model) == ("IDE", ODD)),
        ({"user_id": "u1"}, lambda each: each.user_id == "u1"),
        ({"show": "pending"}, lambda each: each.status == "pending"),
        ({"show": "dissatisfied"}, lambda each: each.dissatisfied),
        ({"show": "scope"}, lambda each: each.flag("scope")),
    ]
    snapshot = Snapshot(runtime)
    ordered = sorted(stored, key=lambda each: (each.timestamp, each.conversation_id), reverse=True)
    for fields, holds in cases:
        expected = [each.conversation_id for each in ordered if holds(each)]
        assert len(expected) > 2, fields
        scope = Scope(ALL.judge, **fields)
        assert counts.newest(snapshot, scope, 1000, offset=1) == expected[1:], fields
        assert {each.conversation_id for each in scope.verdicts(runtime.items)} == set(expected), fields


def test_samples_and_choices(runtime, stored):
    snapshot = Snapshot(runtime)
    shuffled = sorted(stored, key=lambda each: conversation_key(each.conversation_id))
    assert counts.sample(snapshot, ALL.condition, 7) == [each.conversation_id for each in shuffled[:7]]
    register(runtime)
    drawn = draw(runtime, Selection(judge_version=JUDGE), 12)
    both = [each.conversation_id for each in shuffled if each.dissatisfied and each.quality_issue]
    assert (len(drawn.sizes), drawn.sizes["dissatisfied+quality_issue"]) == (4, len(both))
    assert {name for name, stratum in drawn.drawn.items() if "+" in stratum} == set(map(conversation_key, both[:3]))
    choices = counts.choices(snapshot, ALL)
    assert set(choices.cohorts) == {("winter", "control"), ("winter", "act"), (ODD, ODD)}
    assert choices.cohorts[ODD, ODD] == sum(ODD in each.assignments for each in stored)
    assert choices.surfaces == {name: sum(each.surface == name for each in stored) for name in ("IDE", "cli")}


def test_an_unknown_price_is_not_zero(runtime):
    ledger = runtime.gateway.session("run").ledger
    for model, cost in (("priced", 0.25), ("priced", 0.5), ("unpriced", 0.5), ("unpriced", None)):
        ledger.record("judge", model, Spend(calls=1, input_tokens=10, output_tokens=2, cost_usd=cost))
    assert spend_by_role_and_model(Snapshot(runtime)) == {
        ("judge", "priced"): Spend(calls=2, input_tokens=20, output_tokens=4, cost_usd=0.75),
        ("judge", "unpriced"): Spend(calls=2, input_tokens=20, output_tokens=4, cost_usd=None),
    }


def test_the_benchmarks_facts_have_real_keys(runtime):
    write_facts(runtime, 50, judge=JUDGE, days=2)
    assert counts.sample(Snapshot(runtime), ALL.condition, 99) == sorted(
        (f"c{n}" for n in range(50)), key=conversation_key
    )
