"""An experiment counts one judge version. What happens when a release retires that, or the team moves to another."""

from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.pipeline import Pipeline
from assay.experiments.results import Results
from assay.experiments.store import AuditEntry, Experiment, ExperimentStore
from assay.files.text import command_for, plural
from assay.llm.prices import dollars
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, in_experiment, literal

_PRICED = 30
"""How many conversations are read to price them all."""


def with_usable_judge(runtime: Runtime, experiment: Experiment) -> Experiment:
    if not _has_retired_judge(experiment):
        return experiment
    judge = Pipeline(runtime).freeze()

    def move(stored: Experiment | None) -> Experiment | None:
        if stored is None or not _has_retired_judge(stored):
            return None
        reason = f"judge version {stored.retired_judge} was retired, and {judge.version} takes its place"
        stored.audit.append(AuditEntry(by="assay", action="change_judge", reason=reason))
        stored.judge_version, stored.dimensions = judge.version, judge.dimensions
        return stored

    return ExperimentStore(runtime).update(experiment.id, move)


def _has_retired_judge(experiment: Experiment) -> bool:
    return experiment.retired_judge is not None and experiment.judge_version == experiment.retired_judge


def warn_of_other_judge(results: Results, runtime: Runtime, experiment: Experiment) -> None:
    versions, frozen = VerdictStore(runtime.items).versions(), experiment.judge_version
    prompt_id = next((each.prompt_id for each in versions if each.version == frozen), None)
    latest = next((each for each in versions if each.prompt_id == prompt_id), None)
    if not (latest and frozen) or latest.version == frozen:
        return
    if latest.last_used >= experiment.started and not Pipeline(runtime).judge_of(frozen):
        message = (
            f"Conversations were last judged by version {latest.version}, and this experiment counts only verdicts of "
            f"{frozen}, which can no longer be run. Restore that judge's model and rubric, or start a new experiment."
        )
        results.warn("other_judge", message)


def warn_of_retired_judge(
    results: Results, runtime: Runtime, experiment: Experiment, snapshot: Snapshot, *, priced: bool
) -> None:
    if experiment.retired_judge is None:
        return
    retired, judge = literal(experiment.retired_judge), literal(experiment.judge_version)
    behind = f"""
        SELECT key, bool_or({in_experiment(experiment.id)}) AS enrolled FROM verdicts
        WHERE judge_version IN ({retired}, {judge}) GROUP BY key HAVING NOT bool_or(judge_version = {judge})
    """
    counting = f"SELECT count(*) AS stored, count(*) FILTER (WHERE enrolled) AS enrolled FROM ({behind}) AS behind"
    [count] = snapshot.rows(Query(counting))
    if not count["enrolled"]:
        return
    cost = "for a price that --dry-run gives"
    if priced:
        # Keys are hashes, so the first few are a random sample.
        sample = snapshot.rows(Query(f"{behind} ORDER BY key LIMIT {_PRICED}"))
        if (each := _cost_of_one(runtime, [row["key"] for row in sample])) is not None:
            cost = f"for about {dollars(each * count['stored'])}"
    message = (
        f"This experiment started with judge version {experiment.retired_judge}, which Assay has retired, and now "
        f"counts verdicts of {experiment.judge_version}. That leaves out {plural(count['enrolled'], 'conversation')}. "
        f"`{command_for(runtime.host.name, 'conversations rejudge')}` brings them along: it judges "
        f"{plural(count['stored'], 'stored conversation')} again, {cost}."
    )
    results.warn("retired_judge", message)


def _cost_of_one(runtime: Runtime, keys: list[str]) -> float | None:
    pipeline = Pipeline(runtime)
    transcripts = [transcript for key in keys if (transcript := pipeline.store.state(key).transcript)]
    runs = (run for transcript in transcripts for run in transcript.runs()[:1] if run.messages)
    cost = runtime.gateway.estimate(request for run in runs for request in pipeline.judge.requests(run)).cost_usd
    return cost / len(transcripts) if cost is not None and transcripts else None
