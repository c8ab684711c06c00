"""Generate, synthesize, execute and judge, each a function from its inputs to its result, for both kinds of item."""

from assay.factory.execute import run_recipe
from assay.factory.gate import decide
from assay.factory.generate import supplied_recipe, write_recipe
from assay.factory.judge import judge_case, judge_consistency
from assay.factory.results import (
    Body,
    CaseRun,
    Cases,
    CaseScores,
    Draft,
    Judgement,
    Pin,
    Recipe,
    Runs,
    Trial,
    Workflow,
)
from assay.factory.specs import Case, CaseKind, RecipeSpec, Spec, WorkflowSpec
from assay.factory.synthesize import KINDS, MIN_CASES, Aim, first_kinds, write_cases
from assay.factory.work import Work
from assay.factory.workflows import coverage
from assay.factory.workflows.execute import run_workflow
from assay.factory.workflows.generate import checked_workflow, write_workflow
from assay.factory.workflows.judge import judge_trace
from assay.llm.errors import Unusable
from assay.settings import Settings

FRESH_CASES = 3


def is_supplied(spec: Spec) -> bool:
    """The team wrote the template or the steps itself."""
    return bool(spec.template if isinstance(spec, RecipeSpec) else spec.steps)


def case_count(settings: Settings) -> int:
    return settings.factory.cases or (MIN_CASES if settings.provider_for("runner") == "local" else len(KINDS))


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
    aims = _aims(spec, body, first_kinds(spec, case_count(work.settings)))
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


def run_case(work: Work, body: Body, case: Case) -> CaseRun:
    return run_recipe(work, body, case) if isinstance(body, Recipe) else run_workflow(work, body, case)


def execute(work: Work, spec: Spec, body: Body, cases: Cases) -> Runs:
    runs = work.each(lambda case: run_case(work, body, case), cases.cases)
    provider = work.settings.provider_for("runner")
    result = Runs(runner=work.model("runner"), provider=provider, runs=runs, fresh_from=cases.fresh_from)
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        result.coverage = coverage.measure(spec, body, runs)
    return result


def judge(work: Work, spec: Spec, runs: Runs) -> Judgement:
    def score(run: CaseRun) -> CaseScores:
        if isinstance(spec, WorkflowSpec):
            return judge_trace(work, spec, run)
        return CaseScores(scores=judge_case(work, spec, run))

    return Judgement(
        judge=work.model("judge"),
        provider=work.settings.provider_for("judge"),
        cases=work.each(score, runs.runs),
        consistency=judge_consistency(work, spec, runs.runs),
    )


def retest(work: Work, spec: Spec, earlier: Trial) -> Trial:
    """The same body on the same cases, with `work`'s runner. Nothing but replies is stored."""
    cases = Cases(cases=[run.case for run in earlier.runs.runs], fresh_from=earlier.runs.fresh_from)
    runs = execute(work, spec, earlier.body, cases)
    judgement = judge(work, spec, runs)
    decision = decide(runs, judgement, work.settings.gate)
    return earlier.model_copy(update={"runs": runs, "judgement": judgement, "decision": decision})


def _write(work: Work, spec: Spec, pins: dict[str, Pin], failed: Trial | None) -> Body:
    return (
        write_recipe(work, spec, failed) if isinstance(spec, RecipeSpec) else write_workflow(work, spec, pins, failed)
    )


def _aims(spec: Spec, body: Body, kinds: list[CaseKind]) -> list[Aim]:
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        return coverage.spread_aims(spec, body, kinds)
    return [Aim(kind) for kind in kinds]


def _cases(work: Work, spec: Spec, body: Body, aims: list[Aim], known: list[Case], at_least: int) -> list[Case]:
    context = coverage.context_for_cases(body) if isinstance(body, Workflow) else ""
    return write_cases(work, spec, body.input_schema, aims, known, at_least=at_least, context=context)
