"""One item's way through the stages: what each task reads, stores, and says should come next.

Every run walks all the stages in order. One that was not asked for only reads its stored result, which is how a
stage runs alone. There are two ways back: from execute to synthesize, for a workflow's missed branches, and from
promote to generate, for a repair. Both need their stages to be asked for, or their results to be stored.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from assay.errors import AssayError, InputError
from assay.factory import identity, keys, stages
from assay.factory.gate import decide
from assay.factory.outcomes import (
    STAGES,
    ItemStatus,
    ItemTrials,
    RoundKeys,
    RunItem,
    Stage,
    StoredSpec,
    load_item,
    read,
    save_item,
    save_latest,
)
from assay.factory.plan import FactoryInput
from assay.factory.promote import promote, scored
from assay.factory.registry import Registry
from assay.factory.results import Body, Cases, Draft, Judgement, Runs, Trial
from assay.factory.specs import Spec, WorkflowSpec
from assay.factory.work import Work
from assay.hosts.aws import EventNotSent
from assay.jobs.runs import Run, report_problem
from assay.jobs.tasks import DONE, Task, attempt
from assay.llm.gateway import Session
from assay.records import Record
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once

Result = TypeVar("Result", bound=Record)

_ENDS_AS: dict[Stage, ItemStatus] = {"generate": "generated", "synthesize": "synthesized", "execute": "executed"}


class ItemTask(Task):
    item: int
    workers: int = 1
    round: int = 0
    top_up: int = 0
    """How often this round went back for missed branches."""
    final: bool = False
    """No further repair is to be had."""


class _NotStored(InputError):
    pass


def advance(runtime: Runtime, stage: Stage, task: ItemTask, seconds: float) -> ItemTask:
    """Do one stage of one item. A failure that belongs to the item ends it as `error`, and no other."""
    item = load_item(runtime.items, task.run_id, task.item)
    if item.outcome:
        return task.model_copy(update={"next": DONE, "wait": 0})
    item.stage = stage

    def work(run: Run, session: Session) -> ItemTask:
        spec = read(runtime.blobs, item.spec, StoredSpec).spec
        return _Pass(runtime, FactoryInput.model_validate(run.input), session, spec, item, task).do(stage)

    try:
        following = attempt(runtime, task, seconds, work)
    except Exception as error:
        if isinstance(error, EventNotSent) or not isinstance(error, AssayError):
            item.crash = f"{type(error).__name__}: {error}"[:300]
            save_item(runtime.items, task.run_id, task.item, item)
            raise
        if isinstance(error, InputError):
            report_problem(runtime.items, task.run_id, error, halts=not isinstance(error, _NotStored))
        item.outcome = item.ended(task.run_id, "error", [f"{stage}: {error}"[:1000]])
        following = task.model_copy(update={"next": DONE})
    item.stage = next((each for each in STAGES if each == following.next), stage)
    save_item(runtime.items, task.run_id, task.item, item)
    return following


def stages_to_do(runtime: Runtime, spec: Spec) -> list[Stage]:
    """The stages of the first round that have no stored result. It writes nothing."""
    item = RunItem(id=spec.id, kind=spec.kind, department=spec.department, spec="")
    reading = FactoryInput.model_construct(stages=[])
    walk = _Pass(runtime, reading, runtime.gateway.session(""), spec, item, ItemTask(run_id="", next="", item=0))
    for number, stage in enumerate(STAGES[:-1]):
        try:
            if walk.step(stage).final:
                return list(STAGES[:-1])  # A workflow, whose recipes may yet be promoted.
        except _NotStored:
            return list(STAGES[number:-1])
    return []


class _Pass:
    def __init__(
        self, runtime: Runtime, given: FactoryInput, session: Session, spec: Spec, item: RunItem, task: ItemTask
    ) -> None:
        self._runtime, self._session, self._item, self._task = runtime, session, item, task
        self._settings, self._blobs = runtime.settings, runtime.blobs
        self._given, self._spec = given, spec
        item.rounds += [RoundKeys() for _ in range(task.round + 1 - len(item.rounds))]
        self._keys = item.rounds[task.round]

    def do(self, stage: Stage) -> ItemTask:
        try:
            following = self.step(stage)
        except _NotStored:
            if self._task.top_up and stage != "judge":
                following = self._then("judge")
            elif self._task.round:
                following = self._then("promote", final=True)
            else:
                raise
        last = max(self._given.stages, key=STAGES.index)
        if following.next == DONE or following.next in STAGES[: STAGES.index(last) + 1]:
            return following
        evidence, blocked = self._evidence()
        outcome = scored(self._runtime, self._task.run_id, self._item, evidence, blocked)
        self._item.outcome = outcome.model_copy(update={"status": _ENDS_AS.get(last, "judged")})
        return self._then(DONE)

    def step(self, stage: Stage) -> ItemTask:
        steps = (self._generate, self._synthesize, self._execute, self._judge, self._promote)
        return steps[STAGES.index(stage)]()

    def _generate(self) -> ItemTask:
        spec, registry = self._spec, Registry(self._runtime)
        names = spec.needed_recipes if isinstance(spec, WorkflowSpec) else []
        pins = {name: pin for name in names if (pin := registry.pin(name))}
        make = partial(stages.generate, spec=spec, pins=pins)
        failed = self._trial(self._task.round - 1) if self._task.round else None
        if failed:
            make = partial(stages.rewrite, spec=spec, pins=pins, failed=failed)
        upstream = identity.of_task(spec), identity.of_pins(pins), failed and identity.of_trial(failed)
        self._keys.draft, draft = self._result("generate", Draft, make, *upstream)
        return self._then("synthesize") if draft.body else self._then("promote", final=True)

    def _synthesize(self) -> ItemTask:
        spec, body = self._spec, self._body()
        cause: object
        if self._task.top_up:
            runs = read(self._blobs, self._keys.runs, Runs)
            make, cause = partial(stages.synthesize_for_missed, runs=runs), identity.of_runs(runs)
        elif self._task.round:
            failed = self._trial(self._task.round - 1)
            make, cause = partial(stages.synthesize_fresh, failed=failed), identity.of_trial(failed)
        else:
            make, cause = partial(stages.synthesize), stages.case_count(self._settings)
        upstream = identity.of_spec(spec), identity.of_body(body), cause
        self._keys.cases, cases = self._result("synthesize", Cases, partial(make, spec=spec, body=body), *upstream)
        return self._then("promote", final=True) if cases.blocked else self._then("execute")

    def _execute(self) -> ItemTask:
        body, cases = self._body(), read(self._blobs, self._keys.cases, Cases)
        make = partial(stages.execute, spec=self._spec, body=body, cases=cases)
        upstream = identity.of_body(body), identity.of_cases(cases), self._settings.factory.output_tokens
        self._keys.runs, runs = self._result("execute", Runs, make, *upstream)
        if runs.missed and self._task.top_up < self._settings.factory.coverage_rounds:
            return self._then("synthesize", top_up=self._task.top_up + 1)
        return self._then("judge")

    def _judge(self) -> ItemTask:
        spec, runs = self._spec, read(self._blobs, self._keys.runs, Runs)
        make = partial(stages.judge, spec=spec, runs=runs)
        self._keys.judgement, _ = self._result("judge", Judgement, make, spec.task(), identity.of_runs(runs))
        return self._then("promote")

    def _promote(self) -> ItemTask:
        evidence, blocked = self._evidence()
        task = self._task
        if not task.final and task.round < (self._given.repairs or 0) and not evidence.trials[-1].decision.passed:
            return self._then("generate", round=task.round + 1, top_up=0)
        outcome = promote(self._runtime, task.run_id, self._item, evidence, blocked)
        save_latest(self._runtime.items, outcome)
        self._item.outcome = outcome
        return self._then(DONE)

    def _result(
        self, stage: Stage, model: type[Result], make: Callable[[Work], Result], *upstream: object
    ) -> tuple[str, Result]:
        generation = keys.generation(self._runtime.items, self._item.id, stage)
        key = keys.stage_key(self._runtime.gateway, stage, generation, *upstream)
        if stored := load_blob(self._blobs, key, model):
            return key, stored
        if stage not in self._given.stages:
            raise _NotStored(
                f"no stored result of {stage} fits the spec and the settings; run `assay factory {stage}` first"
            )
        return key, store_once(self._blobs, key, make(Work(self._session, self._task.workers, generation)))

    def _body(self) -> Body:
        body = read(self._blobs, self._keys.draft, Draft).body
        assert body is not None
        return body

    def _trial(self, number: int) -> Trial:
        stored = self._item.rounds[number]
        draft, runs = read(self._blobs, stored.draft, Draft), read(self._blobs, stored.runs, Runs)
        judgement = read(self._blobs, stored.judgement, Judgement)
        assert draft.body is not None
        decision = decide(runs, judgement, self._settings.gate)
        return Trial(
            round=number, body=draft.body, author=draft.author, runs=runs, judgement=judgement, decision=decision
        )

    def _evidence(self) -> tuple[ItemTrials, list[str]]:
        """The rounds that were judged, and why the last one to start was not."""
        draft = read(self._blobs, self._keys.draft, Draft) if self._keys.draft else Draft()
        cases = read(self._blobs, self._keys.cases, Cases) if self._keys.cases else Cases(cases=[])
        trials = [self._trial(number) for number, stored in enumerate(self._item.rounds) if stored.judgement]
        evidence = ItemTrials(spec=self._spec, trials=trials, suggestion=draft.suggestion)
        return evidence, [reason for reason in (draft.blocked, cases.blocked) if reason]

    def _then(self, following: str, **changes: object) -> ItemTask:
        return self._task.model_copy(update={"next": following, **changes})
