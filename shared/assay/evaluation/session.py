"""Model calls for a run that a person is waiting for."""

from collections import Counter

from assay.llm.calls import Reply, Request
from assay.llm.errors import BudgetSpent, Misconfigured, OutOfTime, RetryLater, Unusable
from assay.llm.gateway import Gateway, Session

_FAILURES_IN_A_ROW = 5


class ForgivingSession(Session):
    """An outage, a spent budget or a wrong key makes errors of the samples that meet it, and the run goes on.

    A job would wait or stop. Here the other models, the stored replies and the checks in code still give results.
    """

    def __init__(self, gateway: Gateway, like: Session) -> None:
        super().__init__(gateway, like.ledger, like.deadline)
        self._misconfigured = False
        self._others: dict[Gateway, ForgivingSession] = {}
        self._failures: Counter[str] = Counter()
        self._last_error: dict[str, str] = {}

    def through(self, gateway: Gateway) -> "ForgivingSession":
        """The same run and budget, on another server."""
        return self._others.setdefault(gateway, ForgivingSession(gateway, self))

    @property
    def misconfigured(self) -> bool:
        return self._misconfigured or any(other.misconfigured for other in self._others.values())

    def reply_uncached(self, request: Request) -> Reply:
        model = request.model or request.role
        if self._failures[model] >= _FAILURES_IN_A_ROW:
            raise Unusable(self._last_error[model])
        try:
            reply = super().reply_uncached(request)
        except OutOfTime:
            raise  # Only a job has a deadline, and its state machine starts it again.
        except (RetryLater, BudgetSpent, Misconfigured) as error:
            self._misconfigured |= isinstance(error, Misconfigured)
            self._last_error[model] = str(error)
            self._failures[model] += 1
            raise Unusable(str(error)) from None
        self._failures[model] = 0
        return reply
