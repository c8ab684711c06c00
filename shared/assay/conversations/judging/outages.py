"""Why the judge cannot work. It holds for as long as the conversation that last met it is pending."""

from datetime import datetime, timedelta

from pydantic import Field

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import AssayError
from assay.llm.errors import Misconfigured
from assay.records import Record, now
from assay.storage.ports import Items, Partition

_KEPT_FOR = timedelta(days=90)


class Outage(Record):
    cause: str
    needs_a_change: bool
    """Of the settings or the account. Otherwise it may pass by itself."""
    key: str
    judge_versions: list[str]
    """The conversation's key, and the judges that it was waiting for."""
    at: datetime = Field(default_factory=now)


_OUTAGES = Partition("judge-outages", Outage)


def record_outage(items: Items, error: AssayError, key: str, judge_versions: list[str]) -> None:
    """One record for each kind of error. Of two workers that meet it at once, either will do."""
    needs_a_change, kind = isinstance(error, Misconfigured), type(error).__name__
    outage = Outage(cause=str(error)[:1000], needs_a_change=needs_a_change, key=key, judge_versions=judge_versions)
    _OUTAGES.put(items, kind, outage, expires=now() + _KEPT_FOR)


def outages(items: Items, judge_versions: set[str]) -> list[Outage]:
    """Of these judges, the latest first."""
    verdicts = VerdictStore(items)

    def holds(outage: Outage) -> bool:
        found = (verdicts.row(version, outage.key) for version in judge_versions.intersection(outage.judge_versions))
        return any(verdict and verdict.status == "pending" for verdict in found)

    return sorted(filter(holds, _OUTAGES.all(items)), key=lambda each: each.at, reverse=True)
