"""A calibration from start to end."""

import random
from collections.abc import Iterator
from typing import Self, TypeVar

from pydantic import Field, model_validator

from assay.conversations.judging.current import judge_for
from assay.conversations.judging.definition import JudgeDefinition
from assay.conversations.judging.scopes import Scope
from assay.conversations.questions.models import Question
from assay.conversations.questions.saved import SavedQuestions
from assay.errors import AssayError, InputError
from assay.evaluation.checks.base import judge_prompt
from assay.factory.access import ModelAccess
from assay.factory.gate.records import GateRecord, GateRecords
from assay.insights.asking.job import answer_stored, planned_calls
from assay.insights.calibration import guidelines
from assay.insights.calibration.factory_judge import against_outputs, leniency, trials
from assay.insights.calibration.files import LabelledOutput, Outputs
from assay.insights.calibration.labels import Labels, against_labels, get_labels, last_labels
from assay.insights.calibration.results import CALIBRATIONS, Calibration, ProposedRubric, TriedJudge
from assay.insights.calibration.trial import Trial, still_stored
from assay.insights.selection import Selection
from assay.jobs.inputs import InputId, get_input
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job, JobInput
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.llm.schema import to_json
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.storage.users import conversation_key

_LENIENCY_RECIPES = 10

Value = TypeVar("Value")


class CalibrateInput(JobInput):
    """With none of the first three: the last labels against the current judge or, if there are none, leniency."""

    labels: InputId | None = None
    outputs: InputId | None = None
    leniency: bool = False
    judge_version: str | None = None
    prompt_id: str | None = None
    limit: int | None = Field(default=None, ge=1)
    tried: InputId | None = None
    """A stored `JudgeDefinition`, to measure beside the current judge."""
    propose: bool = False

    @model_validator(mode="after")
    def _one_check(self) -> Self:
        if bool(self.labels) + bool(self.outputs) + self.leniency > 1:
            raise ValueError("give a file or --leniency, not both")
        if (self.tried or self.propose) and (self.outputs or self.leniency):
            raise ValueError("another judge or guidelines need labels of conversations, not outputs or --leniency")
        return self

    def scope(self, runtime: Runtime) -> Scope:
        return Selection(judge_version=self.judge_version, prompt_id=self.prompt_id).scope(runtime)


def calibrate(runtime: Runtime, given: CalibrateInput, run: Job, session: Session) -> str:
    if name := _labels(runtime, given):
        result = _measure_labels(runtime, given, run, session, get_labels(runtime, name))
        result.labels = name
    elif given.outputs:
        result = against_outputs(
            ModelAccess(session), _outputs(runtime, given.outputs, given), run.run_id, run.concurrency
        )
        result.outputs = given.outputs
    else:
        result = leniency(ModelAccess(session), _recipes(runtime, given), run.run_id, run.concurrency)
    CALIBRATIONS.save(runtime, result)
    if result.unjudged and not name:
        raise AssayError(
            f"the judge gave no usable score for {result.unjudged} of {result.rows}; the same command retries"
        )
    if result.tried and result.tried.unjudged:
        raise AssayError(f"the tried judge failed on {result.tried.unjudged} conversations; the same command retries")
    return summary(result)


def _measure_labels(runtime: Runtime, given: CalibrateInput, run: Job, session: Session, labels: Labels) -> Calibration:
    scope, (keys, questions) = given.scope(runtime), _labelled_questions(runtime, labels)
    in_order(lambda key: answer_stored(runtime, session, key, [*questions.values()], questions), keys, run.concurrency)
    labels = labels.beside(runtime, scope)
    result = against_labels(runtime, labels, scope.judge, run.run_id)
    if not (given.tried or given.propose):
        return result
    trial = _trial(runtime, given, labels, scope)
    if given.propose:
        drafting = guidelines.prepare(runtime, trial)
        if not (drafted := guidelines.draft(session, drafting)):
            result.notes.append("The author found no pattern in the disagreements, so there is no rubric to adopt.")
            return result
        trial = guidelines.with_guidelines(drafting.held_out, drafted)
        rubric = trial.tried.rubric
        result.proposal = ProposedRubric(guidelines=drafted, drafted_from=len(drafting.shown), rubric=rubric)
    result.tried = trial.run(runtime, session, run.concurrency)
    return result


def _labelled_questions(runtime: Runtime, labels: Labels) -> tuple[list[str], dict[str, Question]]:
    """The conversations' keys, and the saved questions by metric. A conversation may be older than a question."""
    questions = {metric: SavedQuestions(runtime.items).version(metric)[1].question for metric in labels.saved_questions}
    return [conversation_key(each) for each, answers in labels.rows.items() if answers.keys() & questions], questions


def _trial(runtime: Runtime, given: CalibrateInput, labels: Labels, scope: Scope) -> Trial:
    stored = get_input(runtime.blobs, given.tried, JudgeDefinition) if given.tried else None
    definition = stored or judge_for(runtime, scope.judge.prompt_id).definition
    if given.propose and definition.method != "rubric":
        raise InputError("this judge reads no rubric, so guidelines cannot change it; choose a larger judge model")
    return Trial(labels, _some(still_stored(runtime, labels), given.limit), scope.judge, definition)


def summary(result: Calibration) -> str:
    if result.tried:
        return _tried_summary(result.tried)
    if result.pairs:
        return f"The judge prefers the better output in {result.pairs.agreed} of {result.pairs.n} pairs."
    if result.kind == "leniency":
        judged = [each for each in result.leniency if each.degradation != "intact" and each.passed is not None]
        said = f"{len(result.too_lenient)} of {len(judged)} degraded sets of outputs passed the gate."
        return f"Too lenient: {said}" if result.too_lenient else said
    return " ".join(
        f"{name}: kappa {'undefined' if each.kappa is None else format(each.kappa, '.2f')} on {each.n} labels."
        for name, each in result.metrics.items()
    )


def _tried_summary(tried: TriedJudge) -> str:
    lines = []
    for name, conclusion in tried.conclusions.items():
        each = tried.metrics[name]
        shown = "no clear difference" if conclusion == "inconclusive" else f"the tried judge is {conclusion}"
        lines.append(f"{name}: {shown} ({each.fixed} fixed, {each.broken} broken, of {each.tried.n} labels).")
    return " ".join(lines) or "The two judges answer no labelled question in common."


def _calls(runtime: Runtime, given: CalibrateInput) -> Iterator[Request | PlannedCall]:
    """For outputs, as if no reply were stored."""
    texts: list[object] = []
    if name := _labels(runtime, given):
        labels = get_labels(runtime, name)
        keys, questions = _labelled_questions(runtime, labels)
        yield from planned_calls(runtime, keys, list(questions.values()))
        if given.tried or given.propose:
            scope = given.scope(runtime)
            trial = _trial(runtime, given, labels.beside(runtime, scope), scope)
            if given.propose:
                drafting = guidelines.prepare(runtime, trial)
                yield drafting.request
                trial = guidelines.with_guidelines(drafting.held_out, ["Yet to be drafted."])
            yield from trial.requests(runtime)
    elif given.outputs:
        texts += [[row.input, each] for row in _outputs(runtime, given.outputs, given) for each in row.outputs]
    else:
        for version, _, runs in trials(_recipes(runtime, given)):
            outputs = [run.answer for run in runs]
            texts += [*zip((case.input for case in version.trial.cases), outputs, strict=True), outputs]
    yield from (Request(role="judge", system=judge_prompt("criteria"), user=to_json(text)) for text in texts)


def _labels(runtime: Runtime, given: CalibrateInput) -> str | None:
    if given.labels or given.outputs or given.leniency:
        return given.labels
    is_chosen = given.prompt_id or given.judge_version
    labels = last_labels(runtime, given.scope(runtime).judge.prompt_id if is_chosen else None)
    if labels is None and (given.tried or given.propose or given.prompt_id):
        raise InputError(
            "there are no labels yet; label in `assay serve`, or start with `assay calibrate --export FILE`"
        )
    return labels


def _outputs(runtime: Runtime, name: str, given: CalibrateInput) -> list[LabelledOutput]:
    return _some(get_input(runtime.blobs, name, Outputs).rows, given.limit)


def _recipes(runtime: Runtime, given: CalibrateInput) -> list[GateRecord]:
    """Some of those that passed the gate by themselves."""
    live = (record for _, record in GateRecords(runtime).live() if record.spec.kind == "recipe")
    if versions := [each for each in live if each.trial.decision.passed and not each.trial.erased_cases]:
        return _some(versions, given.limit or _LENIENCY_RECIPES)
    other = "" if given.leniency else ". To measure the conversation judge, start with `assay calibrate --export FILE`"
    raise InputError(
        f"no recipe has passed the gate, so there are no outputs to degrade; run `assay factory run`{other}"
    )


def _some(values: list[Value], limit: int | None) -> list[Value]:
    """At random, but the same every time; a larger limit keeps those of a smaller."""
    order = list(range(len(values)))
    random.Random(0).shuffle(order)
    return [values[at] for at in sorted(order[:limit])]


CALIBRATE = JobKind(
    name="calibrate",
    input=CalibrateInput,
    work=calibrate,
    calls=_calls,
    result=CALIBRATIONS.get,
    roles=("judge", "author", "ask"),
    queries=True,
)
