"""One item's way through the stages: what each task reads, stores, and says should come next.

Every run walks all the stages in order. One that was not asked for only reads its stored result, which is how a
stage runs alone. There are two ways back: from execute to synthesize, for a workflow's missed branches, and from
promote to generate, for a repair. Both need their stages to be asked for, or their results to be stored.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from assay.conversations.judging.definition import define_judge
from assay.errors import AssayError, InputError
from assay.evaluation.cases import Case
from assay.evaluation.checks import Grader
from assay.factory.access import ModelAccess, prompt
from assay.factory.gate.comparison import compare
from assay.factory.gate.promote import promote, scored
from assay.factory.gate.records import GateRecord
from assay.factory.identity import content, task_content
from assay.factory.outcomes import (
    LATEST_OUTCOMES,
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
)
from assay.factory.results import Body, Cases, Draft, LiveComparison, Outputs, Pin, Trial
from assay.factory.run import keys, stages
from assay.factory.run.parts import PartDone, Parts, PartsToDo
from assay.factory.run.plan import FactoryInput
from assay.factory.specs.models import Spec
from assay.factory.user_cases import key_for
from assay.factory.versions import StoredVersion, Versions
from assay.hosts.aws import EventNotSent
from assay.jobs.store import Job, report_problem
from assay.jobs.tasks import DONE, Task, attempt
from assay.llm.gateway import Session
from assay.records import Record
from assay.registry.store import LiveVersionChanged
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once

StageResult = TypeVar("StageResult", bound=Record)
Tested = TypeVar("Tested", Outputs, Trial)

_ENDS_AS: dict[Stage, ItemStatus] = {"generate": "generated", "synthesize": "synthesized", "execute": "executed"}


class ItemTask(Task):
    item: int
    workers: int = 1
    round: int = 0
    coverage_round: int = 0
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

    def work(run: Job, session: Session) -> ItemTask:
        spec = read(runtime.blobs, item.spec, StoredSpec).spec
        return _ItemStages(runtime, FactoryInput.model_validate(run.input), session, spec, item, task).do(stage)

    if task.part is not None:
        try:
            return attempt(runtime, task, seconds, work)
        except (PartDone, AssayError):  # The stage's own task meets the same error, and reports it.
            return task.model_copy(update={"next": DONE, "wait": 0})
    try:
        following = attempt(runtime, task, seconds, work)
    except Exception as error:
        if isinstance(error, EventNotSent) or not isinstance(error, AssayError):
            item.crash = f"{type(error).__name__}: {error}"[:300]
            save_item(runtime.items, task.run_id, task.item, item)
            raise
        if isinstance(error, InputError):
            report_problem(runtime, task.run_id, error, halts=not isinstance(error, _NotStored))
        item.outcome = item.ended(task.run_id, "error", [f"{stage}: {error}"[:1000]])
        following = task.model_copy(update={"next": DONE})
    item.stage = next((each for each in STAGES if each == following.next), stage)
    save_item(runtime.items, task.run_id, task.item, item)
    return following


def stages_to_do(runtime: Runtime, spec: Spec) -> list[Stage]:
    """The stages of the first round that have no stored result. It writes nothing."""
    item = RunItem(id=spec.id, kind=spec.kind, department=spec.department, spec="")
    reading = FactoryInput.model_construct(stages=[])
    walk = _ItemStages(runtime, reading, runtime.gateway.session(""), spec, item, ItemTask(run_id="", next="", item=0))
    for number, stage in enumerate(STAGES[:-1]):
        try:
            if walk.step(stage).final:
                return list(STAGES[:-1])  # A workflow, whose recipes may yet be promoted.
        except _NotStored:
            return list(STAGES[number:-1])
    return []


class _ItemStages:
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
        except PartsToDo as left:
            return self._then(stage).handing_out(left.count, self._task.workers)
        except _NotStored:
            if self._task.coverage_round and stage != "judge":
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
        steps: dict[Stage, Callable[[], ItemTask]] = {
            "generate": self._generate,
            "synthesize": self._synthesize,
            "execute": self._execute,
            "judge": self._judge,
            "promote": self._promote,
        }
        return steps[stage]()

    def _generate(self) -> ItemTask:
        spec, pins = self._spec, Versions(self._runtime).pins(self._spec)
        make = partial(stages.generate, spec=spec, pins=pins)
        failed = self._trial(self._task.round - 1) if self._task.round else None
        if failed:
            make = partial(self._rewrite, pins=pins, failed=failed)
        upstream: list[object] = [task_content(spec), content(pins), content(failed)]
        upstream += [] if spec.outputs else [prompt("generate_text")]
        self._keys.draft, draft = self._result("generate", Draft, make, *upstream)
        return self._then("synthesize") if draft.body else self._then("promote", final=True)

    def _rewrite(self, access: ModelAccess, pins: dict[str, Pin], failed: Trial) -> Draft:
        """A recipe's repair stands until its failure changes, so that rewording the request replaces no prompt."""
        outcome = LATEST_OUTCOMES.get(self._runtime.items, self._item.id)
        last = load_blob(self._blobs, outcome.evidence, ItemTrials) if outcome and outcome.evidence else None
        if last and not (pins or self._given.force) and task_content(last.spec) == task_content(self._spec):
            same, later = last.trials[failed.round : failed.round + 1], last.trials[failed.round + 1 :]
            if content(same) == content([failed]) and (later or last.suggestion):
                body = later[0].body if later else None
                return Draft(body=body, suggestion=None if body else last.suggestion, author=access.model("author"))
        return stages.rewrite(access, self._spec, pins, failed)

    def _synthesize(self) -> ItemTask:
        spec, body = self._spec, self._body()
        cause: object
        if self._task.coverage_round:
            made = read(self._blobs, self._keys.outputs, Outputs)
            make, cause = partial(stages.synthesize_for_missed, made=made), content(made)
        elif self._task.round:
            failed = self._trial(self._task.round - 1)
            make, cause = partial(stages.synthesize_fresh, failed=failed), content(failed)
        else:
            make, cause = partial(stages.synthesize), stages.case_count(self._settings)
        upstream = content(spec), content(body), cause
        self._keys.cases, cases = self._result("synthesize", Cases, partial(make, spec=spec, body=body), *upstream)
        return self._then("promote", final=True) if cases.blocked else self._then("execute")

    def _execute(self) -> ItemTask:
        body, cases = self._body(), read(self._blobs, self._keys.cases, Cases)
        make = partial(stages.execute, spec=self._spec, body=body, cases=cases)
        upstream = content(body), content(cases), self._settings.factory.output_tokens
        self._keys.outputs, made = self._result(
            "execute", Outputs, make, self._spec.model, self._spec.effort, *upstream
        )
        if made.missed and self._task.coverage_round < self._settings.factory.coverage_rounds:
            return self._then("synthesize", coverage_round=self._task.coverage_round + 1)
        return self._then("judge")

    def _judge(self) -> ItemTask:
        spec, body, gate = self._spec, self._body(), self._settings.gate.model_dump()
        made = self._with_own_cases(read(self._blobs, self._keys.outputs, Outputs))
        make = partial(stages.judge, spec=spec, body=body, made=made)
        upstream = Grader.identity(), self._standard(), spec.task(), content(spec.checks), content(body), content(made)
        self._keys.trial, trial = self._result("judge", Trial, make, *upstream)
        # The judge's replies are stored, so other limits or weights cost nothing. An estimate asks for no stage.
        if trial.gate != gate and self._given.stages:
            self._keys.trial, _ = self._result("judge", Trial, make, *upstream, gate, is_free=True)
        return self._then("promote")

    def _standard(self) -> object:
        """What judges a whole conversation."""
        if any(case.user for case in self._spec.cases):
            return define_judge(self._settings).model_dump(mode="json"), self._spec.standard()
        return None

    def _promote(self) -> ItemTask:
        evidence, blocked = self._evidence()
        task = self._task
        if not task.final and task.round < (self._given.repairs or 0) and not evidence.trials[-1].decision.passed:
            return self._then("generate", round=task.round + 1, coverage_round=0)
        if task.part is not None:  # It does its share of the comparison, and decides nothing.
            draft = GateRecord(spec=self._spec, trial=evidence.trials[-1], run_id=task.run_id)
            self._compare(Versions(self._runtime).of(self._spec.id), draft)
            raise PartDone
        try:
            outcome = promote(self._runtime, task.run_id, self._item, evidence, blocked, self._compare)
        except LiveVersionChanged:
            return self._then("promote")
        LATEST_OUTCOMES.put(self._runtime.items, outcome.id, outcome)
        self._item.outcome = outcome
        return self._then(DONE)

    def _compare(self, live: StoredVersion, draft: GateRecord) -> LiveComparison:
        runner = keys.model_of(self._runtime.gateway, "runner"), self._settings.factory.output_tokens
        grading = Grader.identity(), self._settings.gate.model_dump(), self._standard()
        versions = live.number, live.fingerprint, draft.fingerprint, content(draft.trial)
        make = partial(compare, live=live, record=draft)
        return self._result("promote", LiveComparison, make, runner, grading, versions, others=live.cases)[1]

    def _result(
        self,
        stage: Stage,
        model: type[StageResult],
        make: Callable[[ModelAccess], StageResult],
        *upstream: object,
        others: Sequence[Case] = (),
        is_free: bool = False,
    ) -> tuple[str, StageResult]:
        generation = keys.generation(self._runtime.items, self._item.id, stage)
        key = key_for(keys.stage_key(self._runtime.gateway, stage, generation, *upstream), [*self._spec.cases, *others])
        if stored := load_blob(self._blobs, key, model):
            return key, stored
        if stage not in self._given.stages and not is_free:
            raise _NotStored(
                f"no stored result of {stage} fits the spec and the settings; run `assay factory {stage}` first"
            )
        # Without a time limit, as on a laptop, threads do as well as parts.
        parts = Parts(self._blobs, key.removesuffix(".json"), self._task.part, handed_out=bool(self._task.parts))
        access = ModelAccess(self._session, (self._task.part or self._task).workers, generation).for_spec(self._spec)
        access = access if math.isinf(self._session.deadline) else replace(access, parts=parts)
        return key, store_once(self._blobs, key, make(access))

    def _with_own_cases(self, result: Tested) -> Tested:
        """The spec's, as they are now: their notes and a Python check's folder are in no key."""
        result.cases = [*self._spec.cases, *result.cases[len(self._spec.cases) :]]
        return result

    def _body(self) -> Body:
        body = read(self._blobs, self._keys.draft, Draft).body
        assert body is not None
        return body

    def _trial(self, number: int) -> Trial:
        stored = self._item.rounds[number]
        trial = self._with_own_cases(read(self._blobs, stored.trial, Trial))
        trial.round, trial.author = number, read(self._blobs, stored.draft, Draft).author
        return trial

    def _evidence(self) -> tuple[ItemTrials, list[str]]:
        """The rounds that were judged, and why the last one to start was not."""
        draft = read(self._blobs, self._keys.draft, Draft) if self._keys.draft else Draft()
        cases = read(self._blobs, self._keys.cases, Cases) if self._keys.cases else Cases(cases=[])
        trials = [self._trial(number) for number, stored in enumerate(self._item.rounds) if stored.trial]
        evidence = ItemTrials(spec=self._spec, trials=trials, suggestion=draft.suggestion)
        return evidence, [reason for reason in (draft.blocked, cases.blocked) if reason]

    def _then(self, following: str, **changes: object) -> ItemTask:
        return self._task.model_copy(update={"next": following, "parts": [], **changes})
