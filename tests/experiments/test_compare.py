import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay import InputError, compare
from assay.files.tables import open_table
from tests.support.experiments import rows

TABLE = rows("control", 60, quality_issue=0.5) + rows("new", 60, quality_issue=0.1)
CLEAN = "user_id,variant,quality_issue\n" + "".join(
    "{user_id},{variant},{quality_issue}\n".format(**row) for row in TABLE
)
LINES = "".join(json.dumps(row) + "\n" for row in TABLE)


def codes(results):
    return [warning.code for warning in results.warnings]


def run(assay, text, *options):
    Path("table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return assay("compare", "table.csv", "--control", "control", *options)


@pytest.mark.parametrize(
    ("shares", "broken"),
    [
        (("50%", "50 %"), False),
        (("1", "1"), False),
        (("0.9", "0.1"), True),
        (("50%", "0.5"), None),
        (("half", "1"), None),
    ],
)
def test_weights_are_shares_that_are_written_alike(assay, shares, broken):
    ran = run(assay, CLEAN, "--weight", f"control={shares[0]}", "--weight", f"new={shares[1]}", "--json")
    if broken is None:
        assert (ran.status, "all written alike" in ran.err) == (2, True)
    else:
        assert any("ratio" in each["code"] for each in ran.json["warnings"]) is broken


def test_a_clear_drop_is_better_and_under_the_plan_directional():
    [comparison] = compare(TABLE, metrics=["quality_issue"], planned_users=61).comparisons
    assert (comparison.conclusion, comparison.directional) == ("better", True)
    assert comparison.counts.events == sum(row["quality_issue"] for row in TABLE[240:])
    assert not compare(TABLE, planned_users=60).comparisons[0].directional


@pytest.mark.parametrize(("users", "rate", "withheld"), [(29, 0.9, "few_users"), (200, 1, "zero_variance")])
def test_nothing_is_concluded_from_few_users_or_no_variance(users, rate, withheld):
    [comparison] = compare(rows("control", 200, bad=rate) + rows("new", users, bad=0)).comparisons
    assert (comparison.conclusion, comparison.withheld, comparison.interval) == ("inconclusive", withheld, (-1, 1))


def test_a_cohort_with_no_events_can_be_better_than_one_with_many():
    [comparison] = compare(rows("control", 200, bad=0.4) + rows("new", 200, bad=0)).comparisons
    assert (comparison.conclusion, comparison.relative_interval[0]) == ("better", -1)


def test_repeating_each_users_conversations_adds_no_certainty():
    once, often = (compare(table).comparisons[0] for table in (TABLE, TABLE * 20))
    assert often.standard_error == pytest.approx(once.standard_error)


def test_the_error_rate_is_shared_by_candidates_and_primary_metrics():
    table = [
        row for name in ("control", "a", "b") for row in rows(name, 40, dissatisfied=0.2, quality_issue=0.3, scope=0.1)
    ]
    results = compare(table)
    assert [each.alpha for each in results.comparisons] == [0.05 / 4] * 4
    assert [(each.metric, each.alpha) for each in results.exploratory] == [("scope", 0.05 / 2)] * 2


def test_dimensions_that_changed_are_discovered_and_the_rest_are_not():
    rates = {"quality_issue": 0.3} | {f"d{number}": 0.1 for number in range(15)}
    found = compare(rows("control", 200, **rates) + rows("new", 200, **rates | {"d3": 0.3, "d9": 0.3})).exploratory
    assert [each.metric for each in found if each.conclusion == "worse"] == ["d3", "d9"]
    assert found[0].alpha == pytest.approx(0.05 * 2 / 15)


def test_a_slice_shows_where_the_harm_is():
    table = [
        row | {"surface": surface}
        for surface, rate in (("cli", 0.6), ("web", 0.2))
        for row in rows("control", 90, seed=surface, bad=0.2) + rows("new", 90, seed=surface, bad=rate)
    ]
    assert [(each.value, each.conclusion) for each in compare(table).slices] == [
        ("cli", "worse"),
        ("web", "inconclusive"),
    ]


def test_a_column_with_too_many_values_is_not_sliced():
    results = compare([row | {"surface": at % 21, "model": at % 2} for at, row in enumerate(TABLE)])
    assert [(each.slice, each.counts.conversations) for each in results.slices] == [("model", 120)] * 2
    assert "slices by surface" in results.warnings[0].message


def test_every_conversation_is_counted_once():
    cells = [{"bad": 1}, {"bad": 0, "ambiguous": True}, {"bad": None}, {"bad": float("nan")}, {"status": "pending"}]
    table = [{"user_id": at // 2, "variant": "control", **each} for at, each in enumerate(cells)]
    results = compare([*table, {"user_id": 9, "variant": "new", "bad": 0}, {"variant": "new", "bad": 1}])
    assert results.cohorts[0].model_dump() == {
        "variant": "control",
        "users": 3,
        "users_with_verdict": 1,
        "conversations": 5,
        "judged": 2,
        "ambiguous": 1,
        "pending": 1,
        "unjudged": 2,
        "discarded": 0,
        "screen": None,
    }
    assert results.comparisons[0].control_rate == 0.5
    assert results.warnings[-1].message == "Left out 1 row with no user_id."


def test_the_sample_ratio_is_tested_against_the_weights_only():
    table = rows("control", 300, bad=0.2) + rows("new", 200, bad=0.2)
    assert codes(compare(table, weights={"control": 0.5, "new": 0.5})) == ["sample_ratio"]
    assert codes(compare(table, weights={"control": 60, "new": 40})) == codes(compare(table)) == []
    assert codes(compare(table, weights={"control": 3, "new": 2, "vanished": 2})) == ["sample_ratio"]
    with pytest.raises(InputError, match="none is given for new"):
        compare(table, weights={"control": 1})


def test_suspect_data_is_warned_of():
    unjudged = [row | {"quality_issue": None} for row in TABLE[240:]]
    assert codes(compare(TABLE + unjudged)) == ["usage", "unjudged_share", "missing_outcomes"]
    assert codes(compare([*TABLE, TABLE[0] | {"variant": "new"}])) == ["users_in_two_cohorts"]
    assert codes(compare(TABLE + TABLE[:4] * 50)) == ["dominant_user"]


def test_two_judge_versions_are_never_pooled():
    with pytest.raises(InputError, match="row 2: judge versions a and b cannot be pooled"):
        compare([TABLE[0] | {"judge_version": "a"}, TABLE[0] | {"judge_version": "b"}])


SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace(";1\n", ";1,0\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "spreadsheet": "\ufeff" + CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",no\n").replace("\n", "\r\n"),
    "letter case": CLEAN.replace("user_id,variant,quality_issue", "User ID,Variant,qualityIssue")
    .replace("new,0", "NEW,0")
    .replace("NEW,0", "new,0", 1),
    "title and empty rows": "Results, week 1\n\n" + CLEAN.replace("\n", ",\n,,,\n\n", 5),
    "padded": CLEAN.replace(",", " , "),
    "joined files": CLEAN.replace("\nnew-", "\nuser_id,variant,quality_issue\nnew-", 1),
    "json array": "\ufeff" + json.dumps(TABLE, indent=2),
    "json lines": "\n" + LINES.replace(": 1}", ": true}").replace('"variant"', '"Variant"', 300),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(assay, text):
    assert run(assay, text, "--json").json == compare(TABLE).model_dump(mode="json")


def test_exported_verdicts_compare_by_a_nested_assignment(assay):
    verdicts = [{**row, "variant": None, "assignments": {"winter": row["variant"]}} for row in TABLE]
    ran = run(
        assay,
        "\n".join(map(json.dumps, verdicts)),
        "--variant-column",
        "assignments.winter",
        "--metric",
        "quality_issue",
    )
    assert "better" in ran.out


BAD = [
    (CLEAN + "u,new,maybe\n", "row 482: quality_issue is 'maybe'"),
    (CLEAN + "u,new,2\n", "row 482: quality_issue is '2'"),
    (CLEAN + "Doe, J,new,1\n", "row 482: has 4 cells"),
    (CLEAN + '"u,new,1\nv,new,1\n', "row 482: not valid CSV"),
    (CLEAN.replace(",control,", ",base,"), "the variants are: base, new"),
    (CLEAN.replace(",new,", ",control,"), "no variant to compare"),
    (CLEAN.replace("user_id", "userid"), "no column 'user_id' (did you mean userid?)"),
    ("user_id,variant,bad,Bad\nu,control,1,0\n", "two columns are named bad"),
    ("user_id,variant,quality_issue\n", "no row has both"),
    ("", "is empty"),
    (CLEAN.encode("utf-16"), "not UTF-8"),
    (json.dumps(TABLE)[:-1], "not valid JSON"),
    (LINES + '{"user_id": \n', "row 481: not valid JSON"),
    (LINES + "7\n", "row 481: should be one object"),
    (LINES + '{"user_id": "u", "variant": "new", "quality_issue": [1]}', "row 481: quality_issue holds a list"),
    ("x" * 2_000_000, "longer than 1,000,000"),
]


@pytest.mark.parametrize(("text", "message"), BAD, ids=[message for _, message in BAD])
def test_a_bad_table_is_explained(assay, text, message):
    ran = run(assay, text)
    assert (ran.status, ran.out) == (2, "")
    assert "table.csv" in ran.err
    assert message in ran.err


def test_names_cannot_control_the_terminal(assay):
    assert "\\u001b[2J[red]" in run(assay, CLEAN.replace(",new,", ",\x1b[2J[red],")).out


@given(st.lists(st.text(st.sampled_from('ab,;\t"\n é'), max_size=8), max_size=8), st.sampled_from(",;\t"))
def test_any_cell_survives_a_spreadsheets_quoting(cells, separator):
    with Path("any.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(cells)])
    with open_table(Path("any.csv"), ["id", "text"]) as table:
        assert [text.strip() for _, (text,) in table.rows(["text"])] == [cell.strip() for cell in cells]


def with_retries(first_time, retry_time):
    """The new variant is no better, but each bad conversation is followed by a harmless one."""
    control, new = (rows(name, 300, each=1, quality_issue=0.6) for name in ("control", "new"))
    retries = [row | {"quality_issue": 0, "timestamp": retry_time} for row in new if row["quality_issue"]]
    return [*retries, *(row | {"timestamp": first_time} for row in control + new)]


@pytest.mark.parametrize(
    ("first_time", "retry_time", "cause"),
    [
        ("2026-10-01 09:00", "2026-10-01 09:05", "which does not show a gain"),
        ("2026-10-01", "2026-10-01", "do not tell which came first"),
        ("10/12/2026 09:00", "10/13/2026 09:00", "600 rows is blank or ambiguous"),
    ],
)
def test_a_gain_from_more_usage_is_held_back_however_times_are_written(assay, first_time, retry_time, cause):
    out = run(assay, "".join(json.dumps(row) + "\n" for row in with_retries(first_time, retry_time))).out
    assert "  held back  " in next(line for line in out.splitlines() if line.startswith("new") and "points" in line)
    assert cause in out.partition("The gain of new in quality_issue is held back.")[2]


@pytest.mark.parametrize("order", [1, -1])
def test_without_times_the_order_of_rows_is_not_trusted(assay, order):
    table = [{name: row[name] for name in TABLE[0]} for row in with_retries("", "")][::order]
    [found] = run(assay, json.dumps(table), "--json").json["comparisons"]
    assert (found["conclusion"], found["held_back_by"]) == ("held_back", "imbalance")
    assert "there is no timestamp column" in found["held_back"]


def test_an_imbalance_holds_back_a_dimension_where_no_primary_metric_gained():
    table = [row | {"scope": row["quality_issue"], "quality_issue": 0} for row in with_retries("1", "2")]
    results = compare(table)
    assert [each.conclusion for each in results.comparisons + results.exploratory] == ["inconclusive", "held_back"]


@pytest.mark.parametrize(
    ("more", "weights"),
    [
        ([], {"control": 1, "new": 4}),
        ([row | {"variant": "new", "quality_issue": 0} for row in TABLE[:20]], None),
        ([{"variant": "new", "quality_issue": 1}] * 100, None),
    ],
    ids=["sample ratio", "users in two cohorts", "rows with no user"],
)
def test_faulty_logs_hold_back_a_gain_in_a_table_too(more, weights):
    [found] = compare(TABLE + more, weights=weights).comparisons
    assert (found.conclusion, found.held_back_by) == ("held_back", "faulty_logs")


@pytest.mark.parametrize("word", ["error", "pending", "timeout"])
def test_a_teams_own_status_does_not_hide_its_failures(word):
    control, new = (rows(name, 200, resolved=0.7) for name in ("control", "new"))
    table = [row | {"status": "ok"} for row in control]
    table += [row | ({"status": "ok"} if at % 3 else {"status": word, "resolved": 0}) for at, row in enumerate(new)]
    [found] = compare(table, higher_is_better="resolved").comparisons
    assert (found.conclusion, found.counts.conversations) == ("worse", 800)
    assert found.rate == pytest.approx(sum(row["resolved"] for row in table[800:]) / 800)


def test_errors_that_were_scored_as_clean_make_no_gain():
    control, new = (rows(name, 200, dissatisfied=0.5) for name in ("control", "new"))
    new = [row | {"status": "error", "dissatisfied": 0} if at % 2 else row for at, row in enumerate(new)]
    table = [{"status": "ok"} | row for row in control + new]
    assert compare(table).comparisons[0].conclusion == "held_back"


def test_ambiguous_rows_hold_back_a_named_rate_too():
    control, new = (rows(name, 100, scope=0.5, ambiguous=0) for name in ("control", "new"))
    new = [row | {"scope": 0, "ambiguous": 1} if at % 2 else row for at, row in enumerate(new)]
    [found] = compare(control + new, metrics=["scope"]).comparisons
    assert (found.conclusion, "missing outcomes" in found.held_back) == ("held_back", True)
    assert compare(TABLE).comparisons[0].held_back is None


@pytest.mark.parametrize(
    ("statuses", "judged"),
    [
        (["ok", " Error", "ok"], 3),
        (["ok", "unjudged", "ok"], 2),
        (["judged", "error", "judged"], 2),
        (["timeout", "", "judged"], 2),
        (["open", "closed", "failed"], 3),
    ],
)
def test_a_row_that_failed_has_no_outcome_and_a_teams_own_status_drops_nothing(statuses, judged):
    table = [{"user_id": at, "variant": "control", "status": each, "bad": 1} for at, each in enumerate(statuses)]
    results = compare([*table, {"user_id": 9, "variant": "new", "bad": 0}])
    control = results.cohorts[0]
    assert (control.judged, control.unjudged) == (judged, 3 - judged)
    assert results.comparisons[0].control_counts.events == judged


@pytest.mark.parametrize("name", ["control", "new"])
def test_a_full_stop_after_a_variant_makes_no_other_cohort(assay, name):
    typed = f",{name}.,".join(CLEAN.rsplit(f",{name},", 9))
    assert run(assay, typed, "--json").json == run(assay, CLEAN, "--json").json
