"""Generate, synthesize, execute and judge, each a function from its inputs to its result, for both kinds of item."""

from collections.abc import Sequence
from functools import partial

from assay.core.fields import SpecField
from assay.evaluation.cases import Case
from assay.evaluation.grid import Grid
from assay.evaluation.results import Output
from assay.factory.access import ModelAccess
from assay.factory.authoring.generate import write_recipe
from assay.factory.authoring.repair import repair_recipe
from assay.factory.authoring.synthesize import (
    KINDS,
    MAX_WRITTEN,
    MIN_CASES,
    Aim,
    first_kinds,
    most_values,
    sharpened,
    write_cases,
)
from assay.factory.gate.consistency import judge_consistency
from assay.factory.gate.grading import answer, grade, placed, recorded, run_fields
from assay.factory.gate.rules import decide
from assay.factory.results import Body, Cases, Draft, ModelUsed, Outputs, Pin, Trial, Workflow
from assay.factory.specs.models import Spec, WorkflowSpec
from assay.factory.targets import supplied_body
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


def generate(access: ModelAccess, spec: Spec, pins: dict[str, Pin]) -> Draft:
    try:
        body = supplied_body(spec, pins)
    except ValueError as error:
        return Draft(blocked=str(error))
    return Draft(body=body) if body else Draft(body=_write(access, spec, pins, None), author=access.model("author"))


def rewrite(access: ModelAccess, spec: Spec, pins: dict[str, Pin], failed: Trial) -> Draft:
    if spec.is_chat:
        return Draft()
    try:
        body = _write(access, spec, pins, failed)
    except Unusable as error:
        return Draft(blocked=f"it could not be rewritten: {error}")
    if body == failed.body:
        return Draft(blocked="it could not be rewritten: the author changed nothing")
    if spec.is_supplied:
        return Draft(suggestion=body, author=access.model("author"))
    return Draft(body=body, author=access.model("author"))


def synthesize(access: ModelAccess, spec: Spec, body: Body) -> Cases:
    if spec.is_chat:
        return Cases(cases=spec.cases, blocked=None if spec.cases else "a chat prompt needs cases with `messages`")
    aims = _aims(spec, body, kinds_to_write(access.settings, spec, body.outputs))
    return Cases(cases=[*spec.cases, *_cases(access, spec, body, aims, spec.cases, MIN_CASES - len(spec.cases))])


def synthesize_fresh(access: ModelAccess, spec: Spec, body: Body, failed: Trial) -> Cases:
    """The old cases, and new ones of the kinds that did worst."""
    old = failed.cases
    weakest = [old[result.case].kind for result in sorted(failed.results, key=lambda result: result.score or 0)]
    kinds = [kind for kind in dict.fromkeys([*weakest, *KINDS]) if kind in KINDS][:FRESH_CASES]
    try:
        return Cases(cases=[*old, *_cases(access, spec, body, _aims(spec, body, kinds), old, 1)], fresh_from=len(old))
    except Unusable as error:
        return Cases(cases=old, blocked=f"its rewrite could not be tested on fresh cases: {error}")


def synthesize_for_missed(access: ModelAccess, spec: Spec, body: Body, made: Outputs) -> Cases:
    assert isinstance(spec, WorkflowSpec) and isinstance(body, Workflow)
    further = _cases(access, spec, body, coverage.aims_at(spec, body, made.missed)[: len(KINDS)], made.cases, 0)
    return Cases(cases=[*made.cases, *further], fresh_from=made.fresh_from)


def execute(access: ModelAccess, spec: Spec, body: Body, cases: Cases) -> Outputs:
    def part(own: Sequence[Case]) -> list[Output]:
        return access.each(partial(answer, access, body), placed(access, own))

    runner = ModelUsed(
        model=access.model("runner"),
        provider=access.runner.provider or access.settings.provider_for("runner"),
        effort=access.runner_effort or access.settings.effort_for("runner"),
        max_tokens=access.runner.asking(body.prompt).prompt.max_tokens,
    )
    outputs = access.over(Output, part, cases.cases)
    made = Outputs(runner=runner, cases=cases.cases, fresh_from=cases.fresh_from, outputs=outputs)
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        made.coverage = coverage.measure(spec, body, outputs)
    return made


def judge(access: ModelAccess, spec: Spec, body: Body, made: Outputs) -> Trial:
    gate = access.settings.gate
    grid = Grid(spec.to_grade(placed(access, made.cases), gate, at_gate=True))
    outputs = {id(case): output for case, output in zip(grid.cases, made.outputs, strict=True)}
    grid.add_target(recorded(spec.id, made.runner.model, body, lambda case: outputs[id(case)]))
    [results] = grade(access, grid)
    consistency = judge_consistency(access, spec, made.cases, made.outputs)
    return Trial(
        **run_fields(grid, [results]) | {name: value for name, value in made if name != "outputs"},
        comparisons=[],
        body=body,
        judge=ModelUsed(model=access.model("judge"), provider=access.settings.provider_for("judge")),
        consistency=consistency,
        gate=gate.model_dump(),
        decision=decide(made, results, consistency, gate),
    )


def retest(access: ModelAccess, spec: Spec, earlier: Trial) -> Trial:
    """The same body on the same cases, with that runner. Nothing but replies is stored."""
    made = execute(access, spec, earlier.body, Cases(cases=earlier.cases, fresh_from=earlier.fresh_from))
    return judge(access, spec, earlier.body, made).model_copy(update={"round": earlier.round, "author": earlier.author})


def _write(access: ModelAccess, spec: Spec, pins: dict[str, Pin], failed: Trial | None) -> Body:
    if isinstance(spec, WorkflowSpec):
        return write_workflow(access, spec, pins, failed)
    return repair_recipe(access, spec, failed) if failed else write_recipe(access, spec)


def _aims(spec: Spec, body: Body, kinds: list[str]) -> list[Aim]:
    aims = [Aim(kind) for kind in kinds]
    if isinstance(spec, WorkflowSpec) and isinstance(body, Workflow):
        aims = coverage.spread_aims(spec, body, kinds)
    return sharpened(aims, spec, body.outputs)


def _cases(
    access: ModelAccess, spec: Spec, body: Body, aims: list[Aim], known: list[Case], at_least: int
) -> list[Case]:
    context = coverage.context_for_cases(body) if isinstance(body, Workflow) else ""
    return write_cases(access, spec, body.input_schema, aims, known, at_least=at_least, context=context)
