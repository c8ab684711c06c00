import pytest

from assay.evaluation.cases import Case
from assay.factory.gate import decide, shown
from assay.factory.results import CASE_DIMENSIONS, CaseRun, CaseScores, Judgement, Runs, Score
from assay.settings.factory import GateSettings


def gate(*cases, consistency=85, violations=(), **settings):
    triples = [case if isinstance(case, tuple) else (case,) * 3 for case in cases]
    scores = [
        CaseScores(scores={name: Score(score=n, critique="") for name, n in zip(CASE_DIMENSIONS, triple, strict=True)})
        for triple in triples
    ]
    runs = [CaseRun(case=Case(input={})) for _ in cases]
    runs[-1].violations = list(violations)
    judgement = Judgement(judge="j", provider="p", cases=scores, consistency=Score(score=consistency, critique=""))
    return decide(Runs(runner="r", provider="p", runs=runs), judgement, GateSettings(**settings))


@pytest.mark.parametrize(
    ("decision", "reasons"),
    [
        (gate(70, 70, 70, consistency=80), []),
        (gate(70, 70, (70, 70, 69), consistency=80), ["overall 74.9 is under 75"]),
        (gate(73, 73, 73, consistency=73), []),
        (gate(72, 72, 72, consistency=72), ["overall 74.8 is under 75"]),
        (gate(95, 95, 95, consistency=49), ["consistency 49 is under 50"]),
        (gate(95, 95, 95, consistency=50), []),
        (gate(90, 90, 90, 90, 40), ["case 5 (typical) scores 40, under 50"]),
        (gate(90, 90, 90, 90, 50), []),
        (gate(99, 99, 99, violations=["a: wrong"]), ["case 3 (typical) breaks the output schema: a: wrong"]),
        (gate(85, 85, 85, min_overall=90), ["overall 86.5 is under 90"]),
    ],
)
def test_the_gate(decision, reasons):
    assert decision.reasons == reasons


def test_weights_are_settings_and_need_not_sum_to_100():
    weights = {"schema": 0, "completeness": 1, "actionability": 0, "format": 0, "consistency": 1}
    assert gate((90, 50, 50), consistency=70, weights=weights).overall == 80


def test_a_score_just_under_a_threshold_is_not_shown_on_it():
    assert [shown(score) for score in (74.96, 75.0, 72.3, 100)] == ["74.9", "75", "72.3", "100"]
