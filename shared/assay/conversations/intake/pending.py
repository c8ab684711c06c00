"""Finds in the warehouse the conversations that wait for a verdict. Each is then checked against the store."""

from collections.abc import Iterator

from assay.conversations.intake.tickets import Ticket
from assay.conversations.pipeline import Pipeline
from assay.registry.splits import open_experiments
from assay.registry.store import Registry
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal, variant


def pending_keys(pipeline: Pipeline) -> Iterator[str]:
    """The conversations whose latest revision has been queued, and not judged by the judge that it was queued for."""
    if not pipeline.verdicts.versions():
        return iter(())
    frozen = [each.judge_version for each in open_experiments(pipeline.runtime.items)]
    # A pending verdict is not written again for each message, so a frozen judge's may be behind the current one's.
    sql = f"""
        SELECT key FROM verdicts GROUP BY key
        HAVING max(revision) FILTER (WHERE status = 'pending') = max(revision)
            OR bool_or(status = 'pending' AND judge_version IN ({", ".join(map(literal, frozen or [""]))}))
    """
    return (row["key"] for row in Snapshot(pipeline.runtime).stream(Query(sql)))


def unsettled_tickets(pipeline: Pipeline) -> Iterator[Ticket]:
    """The conversations that one of their judges has not judged, or has failed on."""
    if not pipeline.verdicts.versions():
        return
    for row in Snapshot(pipeline.runtime).stream(_lacking_a_verdict(pipeline)):
        head = pipeline.store.head(row["key"])
        if head and not head.tombstone and not pipeline.settled(row["key"], head, retry=True):
            yield Ticket(key=row["key"], revision=head.revision, retry=True)


def _lacking_a_verdict(pipeline: Pipeline) -> Query:
    def not_judged_by(version: str) -> str:
        judged = f"judge_version = {literal(version)} AND status = 'judged'"
        return f"coalesce(max(revision) FILTER (WHERE {judged}), 0) < max(revision)"

    judges = (pipeline.judge_for(entry.id).version for entry in Registry(pipeline.runtime).entries())
    own = {literal(each.prompt_id): not_judged_by(each.version) for each in judges if each.prompt_id}
    current = not_judged_by(pipeline.judge.version.version)
    if own:
        cases = " ".join(f"WHEN {prompt_id} THEN {lacking}" for prompt_id, lacking in own.items())
        current = f"CASE max(prompt_id) {cases} ELSE {current} END"
    conditions = [current]
    for experiment in open_experiments(pipeline.runtime.items):
        if version := experiment.judge_version:
            conditions.append(f"(count({variant(experiment.id)}) > 0 AND {not_judged_by(version)})")
    return Query(f"SELECT key FROM verdicts GROUP BY key HAVING {' OR '.join(conditions)}")
