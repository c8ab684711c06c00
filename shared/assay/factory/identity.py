"""What stands for each type in a stage key or a version's fingerprint.

These lists are spelt out so that a new field, a new default or a renamed class changes no hash: a changed stage key
would have the author write everything again, and a changed fingerprint would make a rolled-back version look new.
Add a field only through `_when_set`. tests/factory/test_identity.py pins the hashes.
"""

from collections.abc import Mapping
from typing import Any

from assay.core.fields import SpecField
from assay.evaluation.cases import Case, Check
from assay.factory.outcomes import ItemTrials
from assay.factory.results import Body, CaseRun, Cases, CaseScores, Judgement, LiveComparison, Pin, Recipe, Runs, Trial
from assay.factory.specs import RecipeSpec, Spec, Step

KeyFields = dict[str, Any]

_FIRST_FORMAT = {"format_version": 1}
"""The first release hashed this with each record."""


def of_task(spec: Spec) -> KeyFields:
    """A spec without its cases."""
    shared = {
        **_take(spec, "kind id title department description criteria"),
        "inputs": _of_fields(spec.inputs),
        "outputs": _of_fields(spec.outputs),
        **_when_set(checks=of_checks(spec.checks)),
    }
    if isinstance(spec, RecipeSpec):
        return shared | _of_prompt(spec)
    return {**shared, **_take(spec, "recipes returns"), "steps": _of_steps(spec.steps)}


def of_spec(spec: Spec) -> KeyFields:
    return {**of_task(spec), "cases": [of_case(case) for case in spec.cases]}


def of_case(case: Case) -> KeyFields:
    return _take(case, "kind input") | _when_set(
        expected=case.expected, checks=of_checks(case.checks), group=case.group
    )


def of_checks(checks: list[Check]) -> list[KeyFields]:
    return [check.identity() for check in checks]


def of_body(body: Body) -> KeyFields:
    shared = {"kind": body.kind, "inputs": _of_fields(body.inputs), "outputs": _of_fields(body.outputs)}
    if isinstance(body, Recipe):
        return shared | _of_prompt(body)
    return {**shared, "steps": _of_steps(body.steps), "returns": body.returns, "pins": of_pins(body.pins)}


def of_pins(pins: Mapping[str, Pin]) -> KeyFields:
    return {name: {**_take(pin, "version description"), "recipe": of_body(pin.recipe)} for name, pin in pins.items()}


def of_cases(cases: Cases) -> KeyFields:
    return {**_FIRST_FORMAT, **_take(cases, "fresh_from blocked"), "cases": [of_case(case) for case in cases.cases]}


def of_runs(runs: Runs) -> KeyFields:
    return {
        **_FIRST_FORMAT,
        **_take(runs, "runner provider fresh_from coverage"),
        "runs": [_of_run(run) for run in runs.runs],
        **_when_set(effort=runs.effort),
    }


def of_trial(trial: Trial) -> KeyFields:
    return {
        **_take(trial, "round author"),
        "body": of_body(trial.body),
        "runs": of_runs(trial.runs),
        "judgement": _of_judgement(trial.judgement),
        "decision": _take(trial.decision, "overall scores case_scores reasons"),
    }


def of_evidence(evidence: ItemTrials) -> KeyFields:
    """An approval or a dismissal holds for as long as this stays the same."""
    return {
        **_FIRST_FORMAT,
        "spec": {**of_spec(evidence.spec), "starter": evidence.spec.starter},
        "trials": [of_trial(trial) for trial in evidence.trials],
        "suggestion": evidence.suggestion and of_body(evidence.suggestion),
        **_when_set(comparison=evidence.comparison and _of_comparison(evidence.comparison)),
    }


def _of_comparison(comparison: LiveComparison) -> KeyFields:
    sides = [side for case in comparison.cases for side in (case.live, case.draft)]
    return _take(comparison, "version reasons") | {
        "runs": [[_of_run(each.run), _of_scores(each.scores)] for each in sides]
    }


def _of_prompt(prompt: RecipeSpec | Recipe) -> KeyFields:
    return _take(prompt, "template") | _when_set(
        system=prompt.system,
        messages=[_take(message, "role content") for message in prompt.messages],
        tools=[_take(tool, "name description parameters") for tool in prompt.tools],
    )


def _of_fields(fields: list[SpecField]) -> list[KeyFields]:
    names = "name type description required enum items minimum maximum max_length min_items max_items"
    return [{**_take(field, names), "fields": _of_fields(field.fields)} for field in fields]


def _of_steps(steps: list[Step]) -> list[KeyFields]:
    return [{**_take(step, "id recipe when otherwise for_each max_items"), "with": step.inputs} for step in steps]


def _of_run(run: CaseRun) -> KeyFields:
    return {
        **_take(run, "output text failure violations branches failed_at"),
        **_take(run, "input_tokens output_tokens latency_ms cost_usd"),
        "case": of_case(run.case),
        "trace": [_take(step, "step item input output") for step in run.trace],
        **_when_set(tool_calls=[_take(call, "name arguments") for call in run.tool_calls]),
    }


def _of_judgement(judgement: Judgement) -> KeyFields:
    return {
        **_FIRST_FORMAT,
        **_take(judgement, "judge provider"),
        "cases": [_of_scores(case) for case in judgement.cases],
        "consistency": _take(judgement.consistency, "score critique"),
    }


def _of_scores(case: CaseScores) -> KeyFields:
    return {
        **_take(case, "broken_at quote"),
        "scores": {name: _take(score, "score critique") for name, score in case.scores.items()},
        **_when_set(
            checks=[_take(check, "type status reason") for check in case.checks],
            criteria=[_take(each, "criterion met critique") for each in case.criteria],
            invented=case.invented and _take(case.invented, "critique quote"),
        ),
    }


def _when_set(**fields: object) -> KeyFields:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def _take(value: object, names: str) -> KeyFields:
    return {name: getattr(value, name) for name in names.split()}
