import pytest

from assay.evaluation.cases import Case
from assay.evaluation.checks import criteria
from assay.evaluation.checks.base import Judge, Subject
from assay.evaluation.results import CheckResult, Output, SampleResult
from assay.factory.gate.rules import decide, shown
from assay.factory.results import ModelUsed, Outputs, Score
from assay.factory.specs.models import RecipeSpec
from assay.settings.factory import GateSettings
from tests.support.factory import graded


def result(number, scores, output, settings):
    """As the `criteria` check reads a judge's scores."""
    [check] = RecipeSpec(id="a", template="{{q}}").scoring_checks(settings)
    asked = criteria.question(Subject(check, Case(), output), Judge(context=1000, is_small=False))
    seen = asked.read(asked.form.model_validate(graded(*scores)))
    ruling = CheckResult(type="criteria", status="passed" if seen.holds else "failed", reason=seen.fact)
    return SampleResult.of(number, 0, 0, output, [*seen.parts, ruling])


def gate(*cases, consistency=85, violations=(), **settings):
    settings, outputs = GateSettings(**settings), [Output() for _ in cases]
    outputs[-1].violations = list(violations)
    triples = [case if isinstance(case, tuple) else (case,) * 3 for case in cases]
    results = [result(number, scores, outputs[number], settings) for number, scores in enumerate(triples)]
    made = Outputs(runner=ModelUsed(model="r", provider="p"), cases=[Case() for _ in cases], outputs=outputs)
    return decide(made, results, Score(score=consistency, critique=""), settings)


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
