"""Another judge on the labelled conversations, beside the current one. Its verdicts are not stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from assay.conversations.judging.current import rebuild
from assay.conversations.judging.definition import JudgeDefinition
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.screening import SCREENED
from assay.conversations.judging.standard import with_shared_policy
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.errors import AssayError
from assay.insights.calibration.agreement import agreement, paired_p_value
from assay.insights.calibration.labels import Labels
from assay.insights.calibration.results import JudgeComparison, ScreenTrial, TriedJudge
from assay.llm import prices
from assay.llm.calls import Reply, Request
from assay.llm.errors import OutOfTime, Unusable
from assay.llm.gateway import Answer, Session
from assay.parallel import in_order
from assay.runtime import Runtime

Value = TypeVar("Value")


class Labelled(NamedTuple):
    conversation: Conversation
    verdict: Verdict
    """The current judge's."""


class _Outcome(NamedTuple):
    current: Verdict
    tried: Verdict
    current_cost: float | None
    tried_cost: float | None


def still_stored(runtime: Runtime, labels: Labels) -> list[Labelled]:
    """The labelled conversations that have a weight, each as the current judge got it."""
    store = ConversationStore(runtime.blobs, runtime.items)

    def row(verdict: Verdict) -> Labelled | None:
        conversation = store.load(verdict.conversation_id)
        return Labelled(with_shared_policy(runtime.items, conversation), verdict) if conversation else None

    judged = [each for each in labels.verdicts if each.status == "judged" and labels.stratum(each) is not None]
    judged.sort(key=lambda each: each.conversation_id)
    return list(filter(None, in_order(row, judged, runtime.host.io_workers)))


@dataclass(frozen=True)
class Trial:
    labels: Labels
    rows: Sequence[Labelled]
    current: JudgeVersion
    tried: JudgeDefinition

    def requests(self, runtime: Runtime) -> list[Request]:
        judge = Judge(self.tried, runtime.gateway, checkpoints=False)
        return [request for each in self.rows for request in judge.requests(each.conversation)]

    def run(self, runtime: Runtime, session: Session, workers: int) -> TriedJudge:
        """Both are measured on the conversations that both have judged."""
        # Without an audit, everything that a screen would miss shows as missed.
        judge = Judge(self.tried.model_copy(update={"audit_share": 0}), runtime.gateway, checkpoints=False)
        current = rebuild(runtime, self.current.version)

        def judged(row: Labelled) -> _Outcome | None:
            pricing = _PricingSession(session)
            try:
                tried = row.verdict.model_copy(update={"screen": None, **judge.assess(pricing, row.conversation)})
            except Unusable:
                return None
            return _Outcome(row.verdict, tried, _stored_cost(session, current, row) if current else None, pricing.cost)

        if not (outcomes := list(filter(None, in_order(judged, self.rows, workers)))):
            raise AssayError(f"{judge.version.model} judged none of the {len(self.rows):,} labelled conversations")
        # An exported sample has more flagged conversations than the traffic has.
        by_stratum = self.labels.weights([each.current for each in outcomes])
        weights = {each.current.conversation_id: by_stratum[self.labels.stratum(each.current)] for each in outcomes}
        priced = [each for each in outcomes if None not in (each.current_cost, each.tried_cost)]

        def mean(values: Sequence[float | None], of: Sequence[_Outcome]) -> float:
            return fmean([each or 0 for each in values], [weights[each.current.conversation_id] for each in of])

        result = TriedJudge(
            model=judge.version.model,
            rubric=judge.version.rubric,
            policy=judge.version.policy,
            conversations=len(outcomes),
            unjudged=len(self.rows) - len(outcomes),
            metrics=self._compared(judge.version, outcomes, weights),
            cost_per_1000=1000 * mean([each.tried_cost for each in priced], priced) if priced else None,
            current_cost_per_1000=1000 * mean([each.current_cost for each in priced], priced) if priced else None,
        )
        if self.tried.screen:
            flagged = {name: [each.tried.screen for each in outcomes if each.current.flag(name)] for name in SCREENED}
            result.screen = ScreenTrial(
                model=self.tried.screen.model,
                passed_on=mean([each.tried.screen == "passed_on" for each in outcomes], outcomes),
                flagged={name: len(screened) for name, screened in flagged.items()},
                missed={name: screened.count("cleared") for name, screened in flagged.items()},
            )
        return result

    def _compared(
        self, tried: JudgeVersion, outcomes: Sequence[_Outcome], weights: Mapping[str, float]
    ) -> dict[str, JudgeComparison]:
        current, found = self.labels.compare(self.current, [each.current for each in outcomes]), {}
        for metric, after in self.labels.compare(tried, [each.tried for each in outcomes]).items():
            found[metric] = both = JudgeComparison(current=None, tried=agreement(after.strata))
            if before := current.get(metric):
                was, now = ({each.conversation_id for each in side.wrong} for side in (before, after))
                fixed, broken = ([weights[name] for name in sorted(names)] for names in (was - now, now - was))
                both.current, both.p_value = agreement(before.strata), paired_p_value(fixed, broken)
                both.fixed, both.broken = len(fixed), len(broken)
        return found


def _stored_cost(session: Session, judge: Judge, row: Labelled) -> float | None:
    """What the judge's stored replies about a conversation cost."""
    pricing = _PricingSession(session)
    pricing.stored_only = True
    try:
        judge.without_checkpoints.assess(pricing, row.conversation)
    except (OutOfTime, Unusable):
        return None
    return pricing.cost


class _PricingSession(Session):
    """Adds up the price of every reply that it is asked for, whether stored or bought, and never at a batch's rate."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.gateway, session.ledger, session.deadline)
        self.cost: float | None = 0

    def reply(self, request: Request) -> Reply:
        return self._count(request, super().reply(request))

    def reply_json(self, request: Request, read: Callable[[Any], Value]) -> Answer[Value]:
        answer = super().reply_json(request, read)
        self._count(request, answer.reply)
        return answer

    def _count(self, request: Request, reply: Reply) -> Reply:
        price = prices.cost(self.gateway.settings, request.to.model, reply.usage, request.to.provider)
        self.cost = None if price is None or self.cost is None else self.cost + price
        return reply
