"""What a run is likely to cost, without calling a model.

What the author has yet to write is stood in for by text of an assumed size, and the grid then says what it would ask.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from assay.evaluation.cases import Case
from assay.evaluation.grid import Grid, StoredReplies
from assay.evaluation.results import Output
from assay.evaluation.simulation.conversation import target_for
from assay.evaluation.targets import Unsupported
from assay.factory.access import ModelAccess, prompt
from assay.factory.authoring.generate import supplied_recipe
from assay.factory.gate.consistency import consistency_request
from assay.factory.gate.grading import placed
from assay.factory.identity import content
from assay.factory.outcomes import STAGES, Stage
from assay.factory.results import Body, Pin, Recipe, Workflow
from assay.factory.run import keys
from assay.factory.run.pipeline import stages_to_do
from assay.factory.run.stages import FRESH_CASES, kinds_to_write
from assay.factory.specs.models import RecipeSpec, Spec, Step, WorkflowSpec
from assay.factory.targets import named_target, supplied_body, target_on
from assay.factory.versions import StoredVersion, Versions
from assay.llm.calls import PlannedCall, Request
from assay.llm.prices import BYTES_PER_TOKEN, tokens
from assay.runtime import Runtime
from assay.settings import Role

# Assumed sizes, in tokens.
_TEMPLATE, _CASE, _OUTPUT, _CRITIQUES, _THINKING = 400, 250, 400, 300, 500

_TESTING: tuple[Stage, Stage] = ("execute", "judge")

Calls = Iterator[Request | PlannedCall]


@dataclass
class PlannedRun:
    first: list[Request | PlannedCall] = field(default_factory=list)
    repairs: list[Request | PlannedCall] = field(default_factory=list)
    blocked: dict[str, str] = field(default_factory=dict)


def planned_calls(runtime: Runtime, specs: list[Spec], asked: list[Stage], repairs: int, force: bool) -> PlannedRun:
    versions, planned, settings = Versions(runtime), PlannedRun(), runtime.settings
    may_be_promoted = {spec.id for spec in specs} if "promote" in asked else set()
    for spec in specs:
        if isinstance(spec, WorkflowSpec) and (why := spec.why_blocked(may_be_promoted.union(versions.pins(spec)))):
            planned.blocked[spec.id] = why
            continue
        # A workflow is tested again on each recipe that this run promotes.
        pins = versions.pins(spec)
        outdated = any(_may_replace(runtime, each, pins[each.id]) for each in specs if each.id in pins)
        to_do = [stage for stage in (STAGES if force or outdated else stages_to_do(runtime, spec)) if stage in asked]
        access = ModelAccess(runtime.gateway.session("")).for_spec(spec)
        running, judging = (
            replace(access, sample=keys.generation(runtime.items, spec.id, stage) + (force and stage in asked))
            for stage in _TESTING
        )
        body = _known_body(spec, {} if outdated else pins) or _likely_body(spec)
        plan, new = _Plan(running, judging, spec, body), len(kinds_to_write(settings, spec, spec.outputs))
        planned.first += plan.round([each for each in to_do if each != "generate" or not spec.is_supplied], new, new)
        changes = "promote" in asked and {"generate", "execute"} & set(to_do)
        if changes and (entry := versions.registry.find_live(spec.id)):
            planned.first += plan.comparison(versions.read(entry), new)
        for number in range(1, repairs + 1 if to_do and set(asked) == set(STAGES) else 1):
            if not spec.is_supplied:
                planned.repairs += plan.round(STAGES, FRESH_CASES, new + FRESH_CASES * number)
            elif number == 1:
                planned.repairs += plan.round(["generate"], 0, 0)
    return planned


def retest_calls(access: ModelAccess, spec: Spec, body: Body, cases: list[Case]) -> Calls:
    """What `stages.retest` would ask."""
    return _Plan(access, access, spec.model_copy(update={"cases": cases}), body).round(_TESTING, 0, 0)


@dataclass(frozen=True)
class _Plan:
    """The calls that one spec is likely to take."""

    running: ModelAccess
    judging: ModelAccess
    spec: Spec
    body: Body

    def round(self, stages: Sequence[Stage], to_write: int, written: int) -> Calls:
        """`written` counts the author's cases once it has added `to_write`."""
        spec, cases = self.spec, [*placed(self.running, self.spec.cases), *[self._likely_case()] * written]
        if "generate" in stages:
            steps = len(self.body.steps) if isinstance(self.body, Workflow) else 1
            yield _call("author", tokens(prompt("generate") + spec.brief()) * steps, _TEMPLATE * 2)
        if "synthesize" in stages and to_write:
            yield _call("author", tokens(prompt("synthesize") + spec.brief()) + _CASE * to_write, _CASE * to_write)
        if any(stage in stages for stage in _TESTING):
            tested = self._test(spec, self.body, cases)
            yield from (call for call in tested if ("judge" if call.role == "judge" else "execute") in stages)
        if "judge" in stages:
            outputs = [self._stored(case) or Output(text=_text(_OUTPUT)) for case in cases]
            yield from filter(None, [consistency_request(self.judging, spec, cases, outputs)])

    def comparison(self, live: StoredVersion, written: int) -> Calls:
        """Each runs the cases that are new to it."""
        if content(self.body) == content(live.body):
            return
        old, own = ({case.question(): case for case in cases} for cases in (live.cases, self.spec.cases))
        new_to_live = [case for asked, case in own.items() if asked not in old or not live.gate]
        dropped = [case for asked, case in old.items() if asked not in own]
        with suppress(Unsupported):  # One prompt may not take the other's cases.
            yield from self._test(self.spec, live.body, [*new_to_live, *[self._likely_case()] * written])
            for body in [self.body] if live.gate else [self.body, live.body]:
                yield from self._test(live.spec, body, dropped)
        if self.spec.kind == "recipe":
            yield _call("judge", tokens(prompt("changed_facts") + self.body.text + live.body.text), _CRITIQUES)

    def _test(self, spec: Spec, body: Body, cases: list[Case]) -> Calls:
        grid = Grid(spec.to_grade(cases, self.judging.settings.gate, at_gate=True))
        grid.add_target(named_target(spec.id, "", self.running.runner, body))
        return grid.calls(self.running.session.gateway, self.judging.sample)

    def _stored(self, case: Case) -> Output | None:
        target = target_for(target_on(self.running.runner, self.body), case, self.body.words.tools)
        return StoredReplies(self.running.session.gateway).output(target, case, 0)

    def _likely_case(self) -> Case:
        return Case(input={each.name: _text(_CASE // len(self.spec.inputs)) for each in self.spec.inputs})


def _may_replace(runtime: Runtime, spec: Spec, live: Pin) -> bool:
    return content(_likely_body(spec)) != content(live.recipe) and bool(stages_to_do(runtime, spec))


def _known_body(spec: Spec, pins: dict[str, Pin]) -> Body | None:
    with suppress(ValueError):
        return supplied_body(spec, pins)
    return None


def _likely_body(spec: Spec) -> Body:
    if isinstance(spec, RecipeSpec) and (supplied := supplied_recipe(spec)):
        return supplied
    template = _text(_TEMPLATE) + "".join(f"{{{{{each.name}}}}}" for each in spec.inputs)
    recipe = Recipe(template=template, inputs=spec.inputs, outputs=spec.outputs)
    if isinstance(spec, RecipeSpec):
        return recipe
    steps = spec.steps or [Step(id="step", recipe=name) for name in spec.recipes]
    pins = {step.recipe: Pin(version=0, description="", recipe=recipe) for step in steps}
    return Workflow(inputs=spec.inputs, outputs=spec.outputs, steps=steps, returns={}, pins=pins)


def _text(size: int) -> str:
    return "x" * round(size * BYTES_PER_TOKEN)


def _call(role: Role, input_tokens: int, output_tokens: int) -> PlannedCall:
    return PlannedCall(role=role, input_tokens=input_tokens, output_tokens=output_tokens + _THINKING)
