"""Generate, synthesize, execute and judge, each a function from its inputs to its result, for both kinds of item."""

from functools import partial

from assay.core.fields import SpecField
from assay.evaluation.cases import CODE_TYPES, Case
from assay.evaluation.results import CheckResult
from assay.factory.gate import decide
from assay.factory.generate import supplied_recipe, write_recipe
from assay.factory.grading import grade_runs, run_cases
from assay.factory.judge import judge_consistency
from assay.factory.repair import repair_recipe
from assay.factory.results import (
    Body,
    CaseRun,
    Cases,
    CaseScores,
    Draft,
    Judgement,
    Pin,
    Runs,
    Trial,
    Workflow,
)
from assay.factory.specs import RecipeSpec, Spec, WorkflowSpec
from assay.factory.synthesize import (
    KINDS,
    MAX_WRITTEN,
    MIN_CASES,
    Aim,
    first_kinds,
    most_values,
    sharpened,
    write_cases,
)
from assay.factory.work import Work
from assay.factory.workflows import coverage
from assay.factory.workflows.generate import checked_workflow, write_workflow
from assay.llm.errors import Unusable
from assay.settings import Settings

FRESH_CASES = 3


def is_supplied(spec: Spec) -> bool:
    """The team wrote the template or the steps itself."""
    return spec.is_supplied if isinstance(spec, RecipeSpec) else bool(spec.steps)


def is_chat(spec: Spec) -> bool:
    """The author writes no conversations, so such a prompt is tested on its own cases, and as it is."""
    return isinstance(spec, RecipeSpec) and spec.is_supplied and not spec.template


def case_count(settings: Settings) -> int:
    return settings.factory.cases or (MIN_CASES if settings.provider_for("runner") == "local" else len(KINDS))


def kinds_to_write(settings: Settings, spec: Spec, outputs: list[SpecField]) -> list[str]:
    """Unless their number is held down, there are enough cases for each value of an enum."""
    kinds = [] if is_chat(spec) else first_kinds(spec, case_count(settings))
    if kinds and spec.kind == "recipe" and case_count(settings) == len(KINDS) and not settings.factory.cases:
        values = min(most_values([*spec.inputs, *outputs]), MAX_WRITTEN)
        kinds += ["typical"] * (values - len(kinds))
    return kinds


def generate(work: Work, spec: Spec, pins: dict[str, Pin]) -> Draft:
    if isinstance(spec, WorkflowSpec) and (absent := [name for name in spec.needed_recipes if name not in pins]):
        return Draft(blocked=f"it needs recipes that are not promoted: {', '.join(absent)}")
    if not is_supplied(spec):
        return Draft(body=_write(work, spec, pins, None), author=work.model("author"))
    if isinstance(spec, RecipeSpec):
        return Draft(body=supplied_recipe(spec))
    try:
        return Draft(body=checked_workflow(spec, spec.steps, spec.returns, pins))
    except ValueError as error:
        return Draft(blocked=f"its steps do not fit the promoted recipes: {error}")


def rewrite(work: Work, spec: Spec, pins: dict[str, Pin], failed: Trial) -> Draft:
    if is_chat(spec):
        return Draft()
    try:
        body = _write(work, spec, pins, failed)
    except Unusable as error:
        return Draft(blocked=f"it could not be rewritten: {error}")
    if body == failed.body:
        return Draft(blocked="it could not be rewritten: the author changed nothing")
    if is_supplied(spec):
        return Draft(suggestion=body, author=work.model("author"))
    return Draft(body=body, author=work.model("author"))


def synthesize(work: Work, spec: Spec, body: Body) -> Cases:
    if is_chat(spec):
        return Cases(cases=spec.cases, blocked=None if spec.cases else "a chat prompt needs cases with `messages`")
    aims = _aims(spec, body, kinds_to_write(work.settings, spec, body.outputs))
    return Cases(cases=[*spec.cases, *_cases(work, spec, body, aims, spec.cases, MIN_CASES - len(spec.cases))])


def synthesize_fresh(work: Work, spec: Spec, body: Body, failed: Trial) -> Cases:
    """The old cases, and new ones of the kinds that did worst."""
    old = [run.case for run in failed.runs.runs]
    weakest = [case.kind for _, case in sorted(zip(failed.decision.case_scores, old, strict=True), key=lambda p: p[0])]
    kinds = [kind for kind in dict.fromkeys([*weakest, *KINDS]) if kind in KINDS][:FRESH_CASES]
    try:
        return Cases(cases=[*old, *_cases(work, spec, body, _aims(spec, body, kinds), old, 1)], fresh_from=len(old))
    except Unusable as error:
        return Cases(cases=old, blocked=f"its rewrite could not be tested on fresh cases: {error}")


def synthesize_for_missed(work: Work, spec: Spec, body: Body, runs: Runs) -> Cases:
    assert isinstance(spec, WorkflowSpec) and isinstance(body, Workflow)
    old = [run.case for run in runs.runs]
    further = _cases(work, spec, body, coverage.aims_at(spec, body, runs.missed)[: len(KINDS)], old, 0)
    return Cases(cases=[*old, *further], fresh_from=runs.fresh_from)


def execute(work: Work, spec: Spec, body: Body, cases: Cases) -> Runs:
    result = Runs(
        runner=work.model("runner"),
        provider=work.runner.provider or work.settings.provider_for("runner"),
        effort=work.runner_effort or work.settings.effort_for("runner"),
        max_tokens=work.runner.asking(body.prompt).prompt.max_tokens,
        runs=work.over(CaseRun, partial(run_cases, work, body), cases.cases),
        fresh_from=cases.fresh_from,
    )
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        result.coverage = coverage.measure(spec, body, result.runs)
    return result


def judge(work: Work, spec: Spec, body: Body, runs: Runs) -> Judgement:
    cases = work.over(CaseScores, partial(grade_runs, work, spec, body), runs.runs)
    for number, case in enumerate(cases, start=1):
        # What code needs, such as a package, is in no key. Any other such check is stored, and fails the gate.
        errors = (each for each in case.checks if each.status == "error")
        if check := next((each for each in errors if each.type.endswith(CODE_TYPES)), None):
            raise Unusable(f"case {number}: the check {check.type} could not be run: {check.reason}")
    if all(_holds_nothing(run) for run in runs.runs):
        cases[0].checks.append(CheckResult(type="reply", status="failed", reason="every case's output is empty"))
    return judgement_of(work, spec, runs, cases)


def judgement_of(work: Work, spec: Spec, runs: Runs, cases: list[CaseScores]) -> Judgement:
    return Judgement(
        judge=work.model("judge"),
        provider=work.settings.provider_for("judge"),
        cases=cases,
        consistency=judge_consistency(work, spec, runs.runs),
    )


def retest(work: Work, spec: Spec, earlier: Trial) -> Trial:
    """The same body on the same cases, with `work`'s runner. Nothing but replies is stored."""
    cases = Cases(cases=[run.case for run in earlier.runs.runs], fresh_from=earlier.runs.fresh_from)
    runs = execute(work, spec, earlier.body, cases)
    judgement = judge(work, spec, earlier.body, runs)
    decision = decide(runs, judgement, work.settings.gate)
    return earlier.model_copy(update={"runs": runs, "judgement": judgement, "decision": decision})


def _holds_nothing(run: CaseRun) -> bool:
    return isinstance(run.output, dict) and all(value in (None, "", [], {}) for value in run.output.values())


def _write(work: Work, spec: Spec, pins: dict[str, Pin], failed: Trial | None) -> Body:
    if isinstance(spec, WorkflowSpec):
        return write_workflow(work, spec, pins, failed)
    return repair_recipe(work, spec, failed) if failed else write_recipe(work, spec)


def _aims(spec: Spec, body: Body, kinds: list[str]) -> list[Aim]:
    aims = [Aim(kind) for kind in kinds]
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        aims = coverage.spread_aims(spec, body, kinds)
    return sharpened(aims, spec, body.outputs)


def _cases(work: Work, spec: Spec, body: Body, aims: list[Aim], known: list[Case], at_least: int) -> list[Case]:
    context = coverage.context_for_cases(body) if isinstance(body, Workflow) else ""
    return write_cases(work, spec, body.input_schema, aims, known, at_least=at_least, context=context)
