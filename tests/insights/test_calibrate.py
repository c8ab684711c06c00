import csv
import json
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.core.messages import Message
from assay.evaluation.results import SampleResult
from assay.experiments.judge_errors import load_judge_errors
from assay.insights.calibration.factory_judge import trials
from assay.insights.calibration.files import read_labels
from assay.insights.calibration.label_store import majority
from tests.support import factory
from tests.support.experiments import FILE, JUDGE, store_verdicts
from tests.support.insights import conversation, fenced, land
from tests.support.standin import Say


def write(text, name="labels.csv"):
    Path(name).write_text(text)
    return name


def test_agreement_is_counted_and_disagreements_are_listed(assay, model, landed):
    labels = {f"c{n}": int(n % 2 == 0) for n in range(24)} | {"c0": 0, "c1": 1, "c3": 1, "c5": "", "lost": 1}
    write("conversation_id,dissatisfied,scope\n" + "".join(f"{name},{flag},0\n" for name, flag in labels.items()))
    result = assay("calibrate", "labels.csv", "--json").json
    found = result["metrics"]["dissatisfied"]
    assert (found["n"], found["precision"], found["recall"], result["unmatched"]) == (23, 11 / 12, 11 / 13, 1)
    chance = (12 * 13 + 11 * 10) / 23**2
    assert found["kappa"] == pytest.approx((20 / 23 - chance) / (1 - chance))
    # Jeffreys' interval for 11 of 12.
    assert found["precision_interval"] == pytest.approx([0.672, 0.991], abs=0.02)
    assert [result["metrics"]["scope"][name] for name in ("precision", "recall", "kappa")] == [None] * 3
    assert {each["conversation_id"] for each in result["disagreements"]} == {"c0", "c1", "c3"}
    disputed = 'c0 false alarm\n    dissatisfied: the label is no, and the judge said yes.\n    "Stop planning'
    assert disputed in assay("calibrate").out
    assert not model.calls


def fill_in(path, label):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | label(row) for row in rows)
    return rows


def test_an_exported_sample_is_blind_safe_and_weighted(assay, model, runtime):
    land(assay, [conversation(f"={n}", f"u{n}", large=n < 4) for n in range(20)])
    assay("calibrate", "--export", "sample.csv", "--limit", 8)
    assert "holds no label yet" in assay("calibrate", "sample.csv").err
    assert "exists" in assay("calibrate", "--export", "sample.csv").err
    missed = iter([1, 0, 0, 0])
    rows = fill_in("sample.csv", lambda row: {"dissatisfied": 1 if "large" in row["transcript"] else next(missed)})
    assert all(row["conversation_id"].startswith("'=") and not row["dissatisfied"] for row in rows)
    result = assay("calibrate", "sample.csv", "--json").json
    # The one miss among 4 labels stands for 4 among the 16 unflagged; unweighted, recall would be 4 / 5.
    assert result["metrics"]["dissatisfied"]["recall"] == 4 / 8
    errors = load_judge_errors(runtime.items, result["judge_version"])["dissatisfied"]
    assert sorted(each.weight for each in errors.strata) == [1, 4]


def test_a_sample_keeps_its_weights_when_its_sample_column_is_lost(assay, runtime):
    store_verdicts(runtime, "control", 60, quality_issue=0.2)
    assay("calibrate", "--export", "sample.csv", "--limit", 40)
    fill_in("sample.csv", lambda row: {"quality_issue": 1, "sample": ""})
    assert assay("calibrate", "sample.csv", "--json").json["weighted"]


def test_labels_give_an_experiment_corrected_rates(assay, runtime):
    store_verdicts(runtime, "control", 40)
    assay("experiment", "create", write(FILE, "winter.yaml"))
    assay("experiment", "start", "winter")
    store_verdicts(runtime, "verify", 40, quality_issue=0.1)
    assay("calibrate", "--export", "sample.csv")
    verdicts, rows = VerdictStore(runtime.items), count()

    def label(row):
        return {
            "quality_issue": int(verdicts.get(JUDGE, row["conversation_id"]).quality_issue != (next(rows) % 15 == 0))
        }

    fill_in("sample.csv", label)
    assert assay("calibrate", "sample.csv").status == 0
    report = assay("experiment", "report", "winter", "--json").json
    [corrected] = report["corrected"]
    [raw] = [each for each in report["comparisons"] if (each["variant"], each["metric"]) == ("verify", "quality_issue")]
    assert corrected["labels"] == 200
    assert corrected["interval"][1] - corrected["interval"][0] > raw["interval"][1] - raw["interval"][0]


def test_labels_as_a_spreadsheet_saves_them_read_alike():
    path = Path(
        write("\ufeffMy labels\r\n\r\nConversation ID;Quality Issue;Note\r\nc1;Yes;hm\r\n;;\r\n c2 ;0,0;\r\nc1;1;\r\n")
    )
    assert majority(read_labels(path, []).given) == {"c1": {"quality_issue": True}, "c2": {"quality_issue": False}}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("conversation_id,dissatisfied\nnobody,1", "such as 'nobody'"),
        ("conversation_id,disatisfied\nc1,1", "did you mean dissatisfied?"),
        ("conversation_id,dissatisfied\nc1,1\nc1,0", "row 3: c1 has other labels"),
        ("conversation_id,dissatisfied\nc1,maybe", "row 2: dissatisfied is 'maybe'"),
        ("input,output_1,output_2,label\na,b,c,0", "write 1 or 2"),
        ("input,output,score\na,b,4", "rescale"),
    ],
)
def test_bad_labels_say_what_to_do(assay, runtime, text, advice):
    store_verdicts(runtime, "control", 1)
    ran = assay("calibrate", write(text))
    assert (ran.status, advice in ran.err, ran.out) == (2, True, "")


def scores_by_output(call):
    output = fenced(call.user, "output").strip()
    return Say(stop="refusal") if output == "refuse" else factory.graded(int(output))


def test_pairs_count_ties_and_unjudged_apart(assay, model):
    model.on(factory.asks("judge"), scores_by_output)
    pairs = [("90", "10", 1), ("10", "90", 2), ("90", "10", 2), ("50", "50", 1), ("refuse", "10", 1)]
    rows = [
        {"input": "Do it.", "output_1": first, "output_2": second, "label": label} for first, second, label in pairs
    ]
    ran = assay("calibrate", write(json.dumps(rows), "pairs.json"), "--json")
    assert (ran.status, ran.json["unjudged"]) == (3, 1)
    assert [ran.json["pairs"][name] for name in ("n", "agreed", "tied")] == [4, 2, 1]
    assert assay("calibrate", "pairs.json", "--limit", 2, "--dry-run", "--json").json["calls"] == 4


def test_grades_are_compared_at_the_gates_threshold(assay, model):
    model.on(factory.asks("judge"), scores_by_output)
    result = assay("calibrate", write("input,output,score\na,80,90\na,80,60\na,20,20\n"), "--json").json
    assert (result["metrics"]["fails_gate"]["recall"], result["mean_absolute_error"]) == (0.5, 10)


def test_outputs_are_graded_good_or_bad_and_a_score_is_checked(assay, model):
    model.on(factory.asks("judge"), scores_by_output)
    result = assay("calibrate", write("input,output,label\na,80,yes\na,80,no\na,20,no\na,20,\n"), "--json").json
    assert (result["rows"], result["metrics"]["fails_gate"]["recall"]) == (3, 0.5)
    for score in ("101", "nan", "high"):
        assert "write a number from 0 to 100" in assay("calibrate", write(f"input,output,score\na,80,{score}\n")).err


@pytest.mark.parametrize(("degraded_score", "status"), [(85, 1), (20, 0)])
def test_a_judge_that_passes_degraded_outputs_fails_the_leniency_check(assay, model, degraded_score, status):
    factory.play_factory(model)
    assay("factory", "run", factory.write_catalog(factory.spec(cases=factory.CASES)))
    # The intact outputs' scores are stored, so only the degraded reach the judge now.
    model.on(factory.asks("judge"), factory.graded(degraded_score))
    ran = assay("calibrate", "--json")
    passed = {each["degradation"]: each["passed"] for each in ran.json["leniency"]}
    assert (ran.status, passed) == (
        status,
        {"intact": True} | dict.fromkeys(("emptied", "cut", "swapped"), bool(status)),
    )


def in_a_conversation(text):
    said = [("user", "Refund me."), ("assistant", "Which order?"), ("user", "The last."), ("assistant", text)]
    return {"messages": [Message(role=role, content=content) for role, content in said]}


@pytest.mark.parametrize("more", [in_a_conversation, lambda text: {"parsed": int(text)}])
def test_the_judge_reads_nothing_intact_of_a_degraded_conversation_or_number(more):
    texts = ["11112222", "33334444"]
    results = [SampleResult(target=0, case=0, sample=0, status="passed", output=text, **more(text)) for text in texts]
    recipe = SimpleNamespace(trial=SimpleNamespace(results=results))
    read = {degradation: outputs[0].answer for _, degradation, outputs in trials([recipe])}
    assert texts[0] in read.pop("intact")
    assert {"emptied", "swapped"} <= read.keys()
    assert not any(texts[0] in answer for answer in read.values())
