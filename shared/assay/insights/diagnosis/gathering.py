"""The findings that a diagnosis is about, and their denominators."""

from dataclasses import dataclass
from datetime import datetime

from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.files.text import plural
from assay.insights.diagnosis.categories import MIN_FINDINGS, SortedFinding
from assay.insights.diagnosis.subject import Subject, subject_of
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


@dataclass(frozen=True)
class Gathered:
    judge: JudgeVersion
    subject: Subject
    findings: list[SortedFinding]
    """Of every version, so that a complaint which is gone shows as gone."""
    activity: JudgedActivity
    """Of the conversations that the subject covers."""
    users_by_version: dict[str, int]
    arrivals: Arrivals
    as_of: datetime | None
    sampled_from_users: int | None
    notes: list[str]


def gather(runtime: Runtime, selection: Selection, prompt: str | None) -> Gathered:
    """`prompt` is the id of a stored file, if the subject is not to be taken from the conversations."""
    snapshot, scope, workers = Snapshot(runtime), selection.scope(runtime), runtime.host.io_workers
    where, notes = scope.condition, []
    activity = whole = judged_activity(snapshot, where)
    sampling = whole.flagged > MOST_FLAGGED
    flagged = _flagged(snapshot, where, _MOST_OF_ONE_USER if sampling else MOST_FLAGGED)
    if len(flagged) > MOST_FLAGGED:
        # The sample ends before a user, so that nobody is in it by half, and it has the users without findings too.
        end = flagged[-1][0]
        flagged, where = [each for each in flagged if each[0] != end], f"{where} AND {_OWNER} < {literal(end)}"
        activity = judged_activity(snapshot, where)
    if sampling:
        notes.append(
            f"This is a random sample of {activity.users:,} of {plural(whole.users, 'user')}, since "
            f"{whole.flagged:,} conversations have findings. Up to {_MOST_OF_ONE_USER} of each user's were read, and "
            "every count is of the sample."
        )
    found = in_order(lambda each: VerdictStore(runtime.items).get(scope.judge.version, each[1]), flagged, workers)
    verdicts = [each for each in found if each and each.findings]
    findings = [
        SortedFinding(user_folder(each.user_id, each.conversation_id), each.conversation_id, one, each.prompt_version)
        for each in verdicts
        for one in each.findings
    ]
    if len(findings) < MIN_FINDINGS:
        raise _too_few(len(findings), activity, selection)
    subject, versions = subject_of(runtime, scope.judge, prompt, verdicts), _users_by_version(snapshot, where)
    if others := [literal(each) for each in versions if not subject.covers(each)]:
        activity = judged_activity(snapshot, f"{where} AND coalesce(prompt_version, '') NOT IN ({', '.join(others)})")
        notes.append(f"Conversations that name another version than {subject.ref} are counted apart.")
    arrivals, sampled_from = _arrivals(snapshot, scope.condition), whole.users if sampling else None
    return Gathered(scope.judge, subject, findings, activity, versions, arrivals, snapshot.as_of, sampled_from, notes)


def _users_by_version(snapshot: Snapshot, where: str) -> dict[str, int]:
    sql = f"""
        SELECT prompt_version, count(DISTINCT {_OWNER}) AS users FROM verdicts
        WHERE {where} AND status = 'judged' AND prompt_version <> '' GROUP BY 1 ORDER BY 2 DESC, 1
    """
    return {row["prompt_version"]: row["users"] for row in snapshot.stream(Query(sql))}


def judged_activity(snapshot: Snapshot, where: str) -> JudgedActivity:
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
        ) AS flagged WHERE place <= {most_each:d} ORDER BY owner, place LIMIT {MOST_FLAGGED + 1}
    """
    return [(owner, name) for owner, name in snapshot.run(Query(sql)).rows]


def _too_few(findings: int, activity: JudgedActivity, selection: Selection) -> InputError:
    more = "Widen the selection, or ingest more" if selection.describe() else "Ingest more conversations"
    if unjudged := activity.unjudged:
        more += f"; `assay conversations rejudge` retries the {unjudged:,} unjudged"
    judged = plural(activity.conversations, "judged conversation")
    return InputError(
        f"too few findings to group: {findings} in {judged}{selection.describe()}, and it takes {MIN_FINDINGS}. {more}"
    )
