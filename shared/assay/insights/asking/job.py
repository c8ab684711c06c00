"""Asks questions of a sample of conversations. The model answers; every count is made here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel, Field

from assay.conversations.judging import counts
from assay.conversations.judging.narrow import suits
from assay.conversations.judging.scopes import Scope
from assay.conversations.judging.screening import CorrectedRate
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.questions.answering import Answering
from assay.conversations.questions.models import Question
from assay.conversations.store import ConversationStore, Head
from assay.errors import AssayError, InputError
from assay.experiments.judge_errors import JudgeErrors, load_judge_errors
from assay.experiments.stats.correction import correct_rate
from assay.files.text import plural
from assay.insights.asking.results import ASKED, AnswerRef, Asked, QuestionResult, Tally, with_matches
from assay.insights.selection import Selection
from assay.intervals import Z_95, Estimate
from assay.jobs.inputs import InputId, get_input
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job, JobInput
from assay.llm.calls import PlannedCall
from assay.llm.gateway import Session
from assay.llm.prices import Spend
from assay.parallel import as_finished, in_order
from assay.records import Record
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.tables import read_pair

SAMPLE_SIZE = 400
"""It puts a rate within five points, if users have one conversation each."""
_LOCAL_SAMPLE_SIZE = 40
MOST_CONVERSATIONS = 50_000
"""A task that is started again looks up what it has stored, and must get past that within its time."""
_PRICED = 100
"""How many conversations the price of the rest is worked out from."""
_MANY_UNCLEAR = 0.1


class Asking(BaseModel):
    question: Question
    metric: str | None = None
    """For a saved question, whose answers go on the verdicts."""


class Questions(Record):
    asked: list[Asking]


class AskInput(JobInput):
    questions: InputId
    selection: Selection = Selection()
    sample: int | None = Field(default=None, ge=1)
    whole_selection: bool = False


class Sampled(NamedTuple):
    key: str
    user: str
    groups: list[tuple[str, str]]
    """What it is split by, as in ("cohort", "winter=control"). A topic goes by its id, since its name may be erased."""


class Sample(NamedTuple):
    population: int
    conversations: list[Sampled]
    as_of: datetime | None


class ConversationAnswers(NamedTuple):
    yes: dict[Question, bool | None]
    """Without the questions that got no usable reply."""
    ids: dict[Question, str]
    readable: bool = True


def ask(runtime: Runtime, given: AskInput, run: Job, session: Session) -> str:
    asked, sample = _plan(runtime, given)
    questions = [each.question for each in asked]
    saved = {each.metric: each.question for each in asked if each.metric}
    # Answers for one slice alone would skew the metric's past, against which the monitor and experiments compare.
    sliced = bool(given.selection.cohort or given.selection.surface or given.selection.topic)
    kept = {} if sliced else saved
    found = in_order(
        lambda each: answer_stored(runtime, session, each.key, questions, kept), sample.conversations, run.concurrency
    )
    read = list(zip(sample.conversations, found, strict=True))
    errors = load_judge_errors(runtime.items, given.selection.judge(runtime).version) if saved else {}
    results = [_counted(each, read, errors.get(each.metric or "")) for each in asked]
    failed = sum(each.readable and len(each.yes) < len(set(questions)) for each in found)
    result = Asked(
        run_id=run.run_id,
        small_model=any(each.endpoint.provider == "local" for each in questions),
        notes=list(_notes(results, found, failed)),
        selection=given.selection,
        as_of=sample.as_of,
        conversations=sample.population,
        sampled=len(read),
        rest=_price_of_rest(runtime, sample, questions),
        questions=results,
    )
    if saved and sliced:
        result.notes.append("These answers are of one cohort, surface or topic, so they were not added to the metric.")
    ASKED.save(runtime, result)
    if failed:
        raise AssayError(f"no usable reply about {plural(failed, 'conversation')}; the same command tries them again")
    return " ".join(f"{each.yes:,} yes, {each.no:,} no, {each.unclear:,} unclear." for each in results)


def answer_stored(
    runtime: Runtime, session: Session, key: str, questions: Sequence[Question], saved: Mapping[str, Question]
) -> ConversationAnswers:
    """Answer about a stored conversation, and put the answers to `saved` on its verdicts, by metric."""
    if (opened := _open(runtime, key)) is None:
        return ConversationAnswers({}, {}, readable=False)
    answering, head = opened
    yes = {question: answer.yes for question, answer in answering.answers(session, questions).items()}
    if metrics := {metric: yes[question] for metric, question in saved.items() if question in yes}:
        VerdictStore(runtime.items).add_answers(key, head.revision, metrics, head.expires)
    return ConversationAnswers(yes, {each: answering.answer_id(each) for each in yes if yes[each]})


def planned_calls(
    runtime: Runtime, keys: Sequence[str], questions: Sequence[Question], *, afresh: bool = False
) -> Iterator[PlannedCall]:
    def planned(key: str) -> list[PlannedCall]:
        return list(opened[0].planned_calls(questions, afresh=afresh)) if (opened := _open(runtime, key)) else []

    return (call for calls in as_finished(planned, keys, runtime.host.io_workers) for call in calls)


def _open(runtime: Runtime, key: str) -> tuple[Answering, Head] | None:
    """None if it is gone, or if messages are missing: then a no would prove nothing."""
    state = ConversationStore(runtime.blobs, runtime.items).state(key)
    if not (state.head and state.transcript and state.has_content) or state.transcript.incomplete():
        return None
    return Answering(runtime.gateway, state.transcript.runs()[0]), state.head


def _plan(runtime: Runtime, given: AskInput) -> tuple[list[Asking], Sample]:
    asked = get_input(runtime.blobs, given.questions, Questions).asked
    usual = _LOCAL_SAMPLE_SIZE if any(suits(each.question.endpoint) for each in asked) else SAMPLE_SIZE
    size = None if given.whole_selection else given.sample or usual
    sample = draw(Snapshot(runtime), given.selection.scope(runtime), size)
    if not sample.conversations:
        raise InputError(f"there is no conversation{given.selection.describe()}; widen the selection")
    return asked, sample


def draw(snapshot: Snapshot, scope: Scope, size: int | None) -> Sample:
    """A size of None takes them all. Keys are hashes, so it is random, repeatable, and part of any larger sample."""
    where, population = scope.condition, counts.size(snapshot, scope)
    size = min(size or population, population)
    if size > MOST_CONVERSATIONS:
        raise InputError(
            f"one run reads at most {MOST_CONVERSATIONS:,} conversations, and this would read {size:,}; "
            "take a --sample, or narrow the selection"
        )
    sql = f"SELECT key, user_id, prompt_version, cohorts, topic FROM verdicts WHERE {where} ORDER BY key LIMIT {size:d}"
    conversations, topic_ids = [], {each.name: each.id for each in snapshot.topics.topics}
    for row in snapshot.stream(Query(sql)):
        values_of = {"prompt_version": row["prompt_version"], "topic": topic_ids.get(row["topic"], row["topic"])}
        groups = [(kind, value) for kind, value in values_of.items() if value]
        groups += [("cohort", "=".join(read_pair(pair))) for pair in row["cohorts"].split("|") if pair]
        conversations.append(Sampled(row["key"], row["user_id"] or row["key"], groups))
    return Sample(population, conversations, snapshot.as_of)


def _counted(
    asking: Asking, read: Sequence[tuple[Sampled, ConversationAnswers]], errors: JudgeErrors | None
) -> QuestionResult:
    question = asking.question
    whole = Tally.of([(sampled.user, answers.yes.get(question)) for sampled, answers in read])
    corrected = errors and whole.interval and correct_rate(Estimate(whole.rate or 0, *whole.interval), errors, Z_95)
    groups: dict[str, dict[str, list[tuple[str, bool | None]]]] = defaultdict(lambda: defaultdict(list))
    for sampled, answers in read:
        for kind, value in sampled.groups:
            groups[kind][value].append((sampled.user, answers.yes.get(question)))
    return QuestionResult(
        **dict(whole),
        corrected=CorrectedRate(rate=corrected.value, interval=corrected.interval) if corrected else None,
        question=question.text,
        metric=asking.metric,
        model=question.endpoint.model,
        splits={kind: {name: Tally.of(each[name]) for name in sorted(each)} for kind, each in sorted(groups.items())},
        yeses=[AnswerRef(sampled.key, answers.ids[question]) for sampled, answers in read if question in answers.ids],
    )


def _notes(results: Sequence[QuestionResult], found: Sequence[ConversationAnswers], failed: int) -> Iterator[str]:
    if unreadable := sum(not each.readable for each in found):
        yield f"Counted as unclear: {plural(unreadable, 'conversation')} whose messages are not all stored."
    if failed:
        yield f"Counted as unclear: {plural(failed, 'conversation')} about which the model gave no usable reply."
    if any(each.unclear > _MANY_UNCLEAR * len(found) for each in results):
        yield "Over a tenth of the answers are unclear, and the rate leaves them out, so it may be off."


def _price_of_rest(runtime: Runtime, sample: Sample, questions: Sequence[Question]) -> Spend:
    priced = [each.key for each in sample.conversations[:_PRICED]]
    if not (scale := (sample.population - len(sample.conversations)) / len(priced)):
        return Spend()
    some = runtime.gateway.estimate(planned_calls(runtime, priced, questions, afresh=True))
    scaled = {name: round(getattr(some, name) * scale) for name in ("calls", "input_tokens", "output_tokens")}
    return Spend(**scaled, cost_usd=some.cost_usd and some.cost_usd * scale)


def _calls(runtime: Runtime, given: AskInput) -> Iterator[PlannedCall]:
    asked, sample = _plan(runtime, given)
    return planned_calls(runtime, [each.key for each in sample.conversations], [each.question for each in asked])


ASK = JobKind(name="ask", input=AskInput, work=ask, calls=_calls, result=with_matches, roles=("ask",), queries=True)
