"""Another judge on the labelled conversations, beside the current one. Its verdicts are not stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

from assay.conversations.judging.definition import JudgeDefinition
from assay.conversations.judging.frozen import rebuild
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.screening import SCREENED
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.errors import AssayError
from assay.insights.calibration.agreement import paired_p_value
from assay.insights.calibration.files import Labels
from assay.insights.calibration.labels import get_labels, measure, sample_of
from assay.insights.calibration.results import JudgeComparison, ScreenTrial, TriedJudge
from assay.insights.calibration.sample import Sample
from assay.llm import prices
from assay.llm.calls import Reply, Request
from assay.llm.errors import OutOfTime, Unusable
from assay.llm.gateway import Answer, Session
from assay.parallel import in_order
from assay.runtime import Runtime

Value = TypeVar("Value")


@dataclass(frozen=True)
class LabelledSet:
    """The labelled conversations that are still stored, each with the current judge's verdict."""

    judge: JudgeVersion
    labels: Labels
    sample: Sample | None
    rows: Sequence[tuple[Conversation, Verdict]]


def labelled_set(runtime: Runtime, name: str, judge: JudgeVersion) -> LabelledSet:
    labels, store = get_labels(runtime, name), ConversationStore(runtime.blobs, runtime.items)
    sample = sample_of(runtime, labels)

    def row(conversation_id: str) -> tuple[Conversation, Verdict] | None:
        verdict = VerdictStore(runtime.items).get(judge.version, conversation_id)
        conversation = store.load(conversation_id) if verdict and verdict.status == "judged" else None
        return (conversation, verdict) if conversation and verdict else None

    names = sorted(each for each in labels.rows if sample is None or each in sample.strata)
    return LabelledSet(judge, labels, sample, list(filter(None, in_order(row, names, runtime.host.io_workers))))


def trial_requests(runtime: Runtime, labelled: LabelledSet, definition: JudgeDefinition) -> Iterator[Request]:
    judge = Judge(definition, runtime.gateway, checkpoints=False)
    for conversation, _ in labelled.rows:
        yield from judge.requests(conversation)


@dataclass(frozen=True)
class _Pair:
    current: Verdict
    tried: Verdict
    current_cost: float | None
    tried_cost: float | None


def try_judge(
    runtime: Runtime, session: Session, labelled: LabelledSet, definition: JudgeDefinition, workers: int
) -> TriedJudge:
    """Both are measured on the conversations that both have judged."""
    # Without an audit, everything that a screen would miss shows as missed.
    judge = Judge(definition.model_copy(update={"audit_share": 0}), runtime.gateway, checkpoints=False)
    rebuilt = rebuild(runtime, labelled.judge.version)
    current = rebuilt.without_checkpoints if rebuilt else None

    def compare(row: tuple[Conversation, Verdict]) -> _Pair | None:
        conversation, verdict = row
        pricing = _PricingSession(session)
        try:
            fields = judge.assess(pricing, conversation)
        except Unusable:
            return None
        tried = verdict.model_copy(update={"screen": None, **fields})
        return _Pair(verdict, tried, _stored_cost(session, current, conversation), pricing.cost)

    pairs = list(filter(None, in_order(compare, labelled.rows, workers)))
    if not pairs:
        raise AssayError(f"{judge.version.model} judged none of the {len(labelled.rows):,} labelled conversations")
    weights = _weights(pairs, labelled.sample)
    priced = [
        (pair.current_cost, pair.tried_cost, weight)
        for pair, weight in zip(pairs, weights, strict=True)
        if pair.current_cost is not None and pair.tried_cost is not None
    ]
    current_costs, tried_costs, priced_weights = zip(*priced, strict=True) if priced else ((), (), ())
    return TriedJudge(
        model=judge.version.model,
        rubric=judge.version.rubric,
        policy=judge.version.policy,
        conversations=len(pairs),
        unjudged=len(labelled.rows) - len(pairs),
        metrics=_comparisons(labelled, pairs, weights, judge.version),
        cost_per_1000=1000 * fmean(tried_costs, priced_weights) if priced else None,
        current_cost_per_1000=1000 * fmean(current_costs, priced_weights) if priced else None,
        screen=_screen(definition.screen.model, pairs, weights) if definition.screen else None,
    )


def _comparisons(
    labelled: LabelledSet, pairs: list[_Pair], weights: list[float], tried: JudgeVersion
) -> dict[str, JudgeComparison]:
    labels, sample = labelled.labels, labelled.sample
    before = measure(labels, sample, [pair.current for pair in pairs], labelled.judge, "")
    after = measure(labels, sample, [pair.tried for pair in pairs], tried, "")
    weight = {pair.current.conversation_id: each for pair, each in zip(pairs, weights, strict=True)}
    comparisons = {}
    for metric, agreement in after.metrics.items():
        was, now = ({d.conversation_id for d in each.disagreements if d.metric == metric} for each in (before, after))
        comparisons[metric] = JudgeComparison(current=before.metrics.get(metric), tried=agreement)
        if metric in before.metrics:
            fixed, broken = ([weight[name] for name in sorted(names)] for names in (was - now, now - was))
            comparisons[metric].fixed, comparisons[metric].broken = len(fixed), len(broken)
            comparisons[metric].p_value = paired_p_value(fixed, broken)
    return comparisons


def _screen(model: str, pairs: list[_Pair], weights: list[float]) -> ScreenTrial:
    flagged = {name: [pair for pair in pairs if pair.current.flag(name)] for name in SCREENED}
    return ScreenTrial(
        model=model,
        passed_on=fmean([pair.tried.screen == "passed_on" for pair in pairs], weights),
        flagged={name: len(found) for name, found in flagged.items()},
        missed={name: sum(pair.tried.screen == "cleared" for pair in found) for name, found in flagged.items()},
    )


def _weights(pairs: list[_Pair], sample: Sample | None) -> list[float]:
    """An exported sample has more flagged conversations than the traffic has."""
    if sample is None:
        return [1] * len(pairs)
    strata = [sample.strata[pair.current.conversation_id] for pair in pairs]
    weight = {name: sample.sizes[name] / strata.count(name) for name in set(strata)}
    return [weight[name] for name in strata]


def _stored_cost(session: Session, judge: Judge | None, conversation: Conversation) -> float | None:
    """What the judge's stored replies about a conversation cost."""
    if judge is None:
        return None
    pricing = _PricingSession(session)
    pricing.stored_only = True
    try:
        judge.assess(pricing, conversation)
    except (OutOfTime, Unusable):
        return None
    return pricing.cost


class _PricingSession(Session):
    """Adds up the price of every reply that it is asked for, whether stored or bought, and never at a batch's rate."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.gateway, session.ledger, session.deadline)
        self._session = session
        self.cost: float | None = 0

    def reply(self, request: Request) -> Reply:
        return self._count(request, super().reply(request))

    def reply_json(self, request: Request, read: Callable[[Any], Value]) -> Answer[Value]:
        answer = super().reply_json(request, read)
        self._count(request, answer.reply)
        return answer

    def add(self, spend: prices.Spend) -> None:
        self._session.add(spend)

    def _count(self, request: Request, reply: Reply) -> Reply:
        price = prices.cost(self.gateway.settings, request.to.model, reply.usage, request.to.provider)
        self.cost = None if price is None or self.cost is None else self.cost + price
        return reply
