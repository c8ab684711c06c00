"""Generate, synthesize, execute and judge, each a function from its inputs to its result, for both kinds of item."""

from collections.abc import Sequence
from functools import partial

from assay.core.fields import SpecField
from assay.evaluation.cases import Case
from assay.evaluation.grid import Grid
from assay.evaluation.results import Output
from assay.factory.consistency import judge_consistency
from assay.factory.gate import decide
from assay.factory.generate import write_recipe
from assay.factory.grading import answer, grade, placed, recorded, run_fields
from assay.factory.repair import repair_recipe
from assay.factory.results import Body, Cases, Draft, ModelUsed, Outputs, Pin, Trial, Workflow
from assay.factory.specs import Spec, WorkflowSpec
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
from assay.factory.targets import supplied_body
from assay.factory.work import Work
from assay.factory.workflows import coverage
from assay.factory.workflows.generate import write_workflow
from assay.llm.errors import Unusable
from assay.settings import Settings

FRESH_CASES = 3


def case_count(settings: Settings) -> int:
    return settings.factory.cases or (MIN_CASES if settings.provider_for("runner") == "local" else len(KINDS))


def kinds_to_write(settings: Settings, spec: Spec, outputs: list[SpecField]) -> list[str]:
    """Unless their number is held down, there are enough cases for each value of an enum."""
    kinds = [] if spec.is_chat else first_kinds(spec, case_count(settings))
    if kinds and spec.kind == "recipe" and case_count(settings) == len(KINDS) and not settings.factory.cases:
        values = min(most_values([*spec.inputs, *outputs]), MAX_WRITTEN)
        kinds += ["typical"] * (values - len(kinds))
    return kinds


def generate(work: Work, spec: Spec, pins: dict[str, Pin]) -> Draft:
    try:
        body = supplied_body(spec, pins)
    except ValueError as error:
        return Draft(blocked=str(error))
    return Draft(body=body) if body else Draft(body=_write(work, spec, pins, None), author=work.model("author"))


def rewrite(work: Work, spec: Spec, pins: dict[str, Pin], failed: Trial) -> Draft:
    if spec.is_chat:
        return Draft()
    try:
        body = _write(work, spec, pins, failed)
    except Unusable as error:
        return Draft(blocked=f"it could not be rewritten: {error}")
    if body == failed.body:
        return Draft(blocked="it could not be rewritten: the author changed nothing")
    if spec.is_supplied:
        return Draft(suggestion=body, author=work.model("author"))
    return Draft(body=body, author=work.model("author"))


def synthesize(work: Work, spec: Spec, body: Body) -> Cases:
    if spec.is_chat:
        return Cases(cases=spec.cases, blocked=None if spec.cases else "a chat prompt needs cases with `messages`")
    aims = _aims(spec, body, kinds_to_write(work.settings, spec, body.outputs))
    return Cases(cases=[*spec.cases, *_cases(work, spec, body, aims, spec.cases, MIN_CASES - len(spec.cases))])


def synthesize_fresh(work: Work, spec: Spec, body: Body, failed: Trial) -> Cases:
    """The old cases, and new ones of the kinds that did worst."""
    old = failed.cases
    weakest = [old[result.case].kind for result in sorted(failed.results, key=lambda result: result.score or 0)]
    kinds = [kind for kind in dict.fromkeys([*weakest, *KINDS]) if kind in KINDS][:FRESH_CASES]
    try:
        return Cases(cases=[*old, *_cases(work, spec, body, _aims(spec, body, kinds), old, 1)], fresh_from=len(old))
    except Unusable as error:
        return Cases(cases=old, blocked=f"its rewrite could not be tested on fresh cases: {error}")


def synthesize_for_missed(work: Work, spec: Spec, body: Body, made: Outputs) -> Cases:
    assert isinstance(spec, WorkflowSpec) and isinstance(body, Workflow)
    further = _cases(work, spec, body, coverage.aims_at(spec, body, made.missed)[: len(KINDS)], made.cases, 0)
    return Cases(cases=[*made.cases, *further], fresh_from=made.fresh_from)


def execute(work: Work, spec: Spec, body: Body, cases: Cases) -> Outputs:
    def part(own: Sequence[Case]) -> list[Output]:
        return work.each(partial(answer, work, body), placed(work, own))

    runner = ModelUsed(
        model=work.model("runner"),
        provider=work.runner.provider or work.settings.provider_for("runner"),
        effort=work.runner_effort or work.settings.effort_for("runner"),
        max_tokens=work.runner.asking(body.prompt).prompt.max_tokens,
    )
    outputs = work.over(Output, part, cases.cases)
    made = Outputs(runner=runner, cases=cases.cases, fresh_from=cases.fresh_from, outputs=outputs)
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        made.coverage = coverage.measure(spec, body, outputs)
    return made


def judge(work: Work, spec: Spec, body: Body, made: Outputs) -> Trial:
    gate = work.settings.gate
    grid = Grid(spec.to_grade(placed(work, made.cases), gate, at_gate=True))
    outputs = {id(case): output for case, output in zip(grid.cases, made.outputs, strict=True)}
    grid.add_target(recorded(spec.id, made.runner.model, body, lambda case: outputs[id(case)]))
    [results] = grade(work, grid)
    consistency = judge_consistency(work, spec, made.cases, made.outputs)
    return Trial(
        **run_fields(grid, [results]) | {name: value for name, value in made if name != "outputs"},
        comparisons=[],
        body=body,
        judge=ModelUsed(model=work.model("judge"), provider=work.settings.provider_for("judge")),
        consistency=consistency,
        gate=gate.model_dump(),
        decision=decide(made, results, consistency, gate),
    )


def retest(work: Work, spec: Spec, earlier: Trial) -> Trial:
    """The same body on the same cases, with `work`'s runner. Nothing but replies is stored."""
    made = execute(work, spec, earlier.body, Cases(cases=earlier.cases, fresh_from=earlier.fresh_from))
    return judge(work, spec, earlier.body, made).model_copy(update={"round": earlier.round, "author": earlier.author})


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
