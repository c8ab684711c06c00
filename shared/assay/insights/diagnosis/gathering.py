"""The findings that a diagnosis is about, and their denominators."""

from dataclasses import dataclass, field
from datetime import datetime

from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.files.text import plural
from assay.insights.diagnosis.categories import MIN_FINDINGS, SortedFinding
from assay.insights.selection import Selection
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.storage.users import user_folder
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal

MOST_FLAGGED = 5000
"""Conversations with a finding. Past this, a diagnosis is of a sample of users."""
_MOST_OF_ONE_USER = 50
_OWNER = "coalesce(user_id, key)"
"""Both are hashes, so the users that come first in their order are a random sample."""


@dataclass(frozen=True)
class JudgedActivity:
    users: int
    conversations: int
    squared_conversations: int
    """Each user's conversations, squared and summed."""
    unjudged: int
    flagged: int
    dissatisfied: int
    quality_issue: int


@dataclass(frozen=True)
class Arrivals:
    days: float
    """From the first conversation to the last."""
    users: int
    late_users: int
    """Those first seen in the second half of that time."""

    def days_for(self, users: int) -> float | None:
        """Users return, so past those that were seen, new ones come only as fast as they did in the end."""
        if self.days < 1 or (users > self.users and not self.late_users):
            return None
        if users <= self.users:
            return self.days * users / self.users
        return self.days + (users - self.users) * (self.days / 2) / self.late_users


@dataclass
class Gathered:
    judge: JudgeVersion
    activity: JudgedActivity
    arrivals: Arrivals
    as_of: datetime | None
    findings: list[SortedFinding] = field(default_factory=list)
    conversations: list[tuple[datetime, str]] = field(default_factory=list)
    versions: dict[str, PromptRef] = field(default_factory=dict)
    """By conversation, for those that name one."""
    sampled_from: JudgedActivity | None = None
    """All of the selection, if the rest is about a sample of its users."""

    def under(self, ref: PromptRef | None, findings: list[SortedFinding]) -> list[SortedFinding]:
        """Without those that another version caused, which say nothing of this one's instructions."""
        return [each for each in findings if ref is None or self.versions.get(each.conversation_id, ref) == ref]

    @property
    def notes(self) -> list[str]:
        if not (whole := self.sampled_from):
            return []
        return [
            f"This is a random sample of {self.activity.users:,} of {plural(whole.users, 'user')}, since "
            f"{whole.flagged:,} conversations have findings. Up to {_MOST_OF_ONE_USER} of each user's were read, and "
            "every count is of the sample."
        ]


def gather(runtime: Runtime, selection: Selection) -> Gathered:
    snapshot, scope = Snapshot(runtime), selection.scope(runtime)
    judge, chosen = scope.judge, scope.condition
    seen = Gathered(judge, judged_activity(snapshot, chosen), _arrivals(snapshot, chosen), snapshot.as_of)
    sampling = seen.activity.flagged > MOST_FLAGGED
    flagged = _flagged(snapshot, chosen, _MOST_OF_ONE_USER if sampling else MOST_FLAGGED)
    if sampling:
        # The sample ends before a user, so that nobody is in it by half, and it has the users without findings too.
        end = flagged[-1][0] if len(flagged) > MOST_FLAGGED else None
        flagged = [each for each in flagged if each[0] != end]
        seen.sampled_from, seen.activity = seen.activity, judged_activity(snapshot, chosen, before=end)
    store = VerdictStore(runtime.items)
    for verdict in in_order(lambda each: store.get(judge.version, each[1]), flagged, runtime.host.io_workers):
        if verdict and verdict.findings:
            folder = user_folder(verdict.user_id, verdict.conversation_id)
            seen.findings += [SortedFinding(folder, verdict.conversation_id, each) for each in verdict.findings]
            seen.conversations.append((verdict.timestamp, verdict.conversation_id))
            if ref := PromptRef.parse(verdict.prompt_version or ""):
                seen.versions[verdict.conversation_id] = ref
    if len(seen.findings) < MIN_FINDINGS:
        raise _too_few(seen, selection)
    return seen


def judged_activity(snapshot: Snapshot, where: str, before: str | None = None) -> JudgedActivity:
    if before:
        where = f"{where} AND {_OWNER} < {literal(before)}"
    sql = f"""
        SELECT count(*) FILTER (WHERE judged > 0) AS users, sum(judged) AS conversations,
            sum(judged * judged) AS squared_conversations, sum(total - judged) AS unjudged, sum(flagged) AS flagged,
            sum(dissatisfied) AS dissatisfied, sum(quality_issue) AS quality_issue
        FROM (
            SELECT count(*) AS total, count(*) FILTER (WHERE status = 'judged') AS judged,
                count(*) FILTER (WHERE findings > 0) AS flagged, count(*) FILTER (WHERE dissatisfied) AS dissatisfied,
                count(*) FILTER (WHERE quality_issue) AS quality_issue
            FROM verdicts WHERE {where} GROUP BY {_OWNER}
        ) AS by_user
    """
    [row] = snapshot.rows(Query(sql))
    return JudgedActivity(**{name: count or 0 for name, count in row.items()})


def _arrivals(snapshot: Snapshot, where: str) -> Arrivals:
    sql = f"""
        WITH seen AS (
            SELECT min(timestamp) AS came, max(timestamp) AS last_came FROM verdicts WHERE {where} GROUP BY {_OWNER}
        ), span AS (SELECT min(came) AS began, date_diff('second', min(came), max(last_came)) AS seconds FROM seen)
        SELECT max(seconds) AS seconds, count(*) AS users,
            count(*) FILTER (WHERE 2 * date_diff('second', began, came) > seconds) AS late_users
        FROM seen CROSS JOIN span
    """
    [row] = snapshot.rows(Query(sql))
    return Arrivals((row["seconds"] or 0) / 86_400, row["users"], row["late_users"])


def _flagged(snapshot: Snapshot, where: str, most_each: int) -> list[tuple[str, str]]:
    """Owners and conversation ids, with one more than a diagnosis reads if there is one."""
    sql = f"""
        SELECT owner, conversation_id FROM (
            SELECT {_OWNER} AS owner, conversation_id, row_number() OVER (PARTITION BY {_OWNER} ORDER BY key) AS place
            FROM verdicts WHERE {where} AND status = 'judged' AND findings > 0
        ) AS flagged WHERE place <= $most ORDER BY owner, place LIMIT {MOST_FLAGGED + 1}
    """
    return [(owner, name) for owner, name in snapshot.run(Query(sql, most=most_each)).rows]


def _too_few(seen: Gathered, selection: Selection) -> InputError:
    more = "Widen the selection, or ingest more" if selection.describe() else "Ingest more conversations"
    if unjudged := seen.activity.unjudged:
        more += f"; `assay conversations rejudge` retries the {unjudged:,} unjudged"
    judged = plural(seen.activity.conversations, "judged conversation")
    return InputError(
        f"too few findings to group: {len(seen.findings)} in {judged}{selection.describe()}, "
        f"and it takes {MIN_FINDINGS}. {more}"
    )
