"""An experiment's conversations, in the warehouse."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from assay.experiments.design.goals import OUTCOME, OWN
from assay.experiments.design.models import Design
from assay.experiments.sources.sql import SqlOutcomes, capped_sql
from assay.experiments.stats.metrics import MAX_SLICE_VALUES, Metric
from assay.experiments.store import Experiment
from assay.registry.splits import Pause
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, flag, in_cohort, in_experiment, literal, metric

_WEIGHT = "CASE screen WHEN 'cleared' THEN 0e0 WHEN 'audited' THEN 1e0 / audit_share ELSE 1e0 END"


@dataclass(kw_only=True)
class VerdictOutcomes(SqlOutcomes):
    since: datetime
    """A record that arrived before this cannot be one of the experiment's."""
    served: dict[str, frozenset[int]]
    """For each cohort that was ever paused, the periods in which it was served."""
    left_out: Counter[str]
    """Conversations, by the reason."""


def _served_periods(pauses: list[Pause], edges: list[datetime]) -> dict[str, frozenset[int]]:
    """Periods are numbered from 0, and divided by `edges`: the times at which a cohort stopped or resumed."""
    every, served = frozenset(range(len(edges) + 1)), dict[str, frozenset[int]]()
    for pause in pauses:
        end = bisect_right(edges, pause.until) if pause.until else len(every)
        served[pause.cohort] = served.get(pause.cohort, every).difference(range(bisect_right(edges, pause.since), end))
    return served


def verdict_outcomes(
    snapshot: Snapshot, experiment: Experiment, design: Design, metrics: Sequence[Metric], dimensions: Sequence[Metric]
) -> VerdictOutcomes:
    edges = sorted({time for pause in experiment.pauses for time in (pause.since, pause.until) if time})
    every_metric, served = [*metrics, *dimensions], _served_periods(experiment.pauses, edges)
    period = " + ".join(f"CASE WHEN timestamp >= {literal(edge)} THEN 1 ELSE 0 END" for edge in edges) or "0"
    of_judge = f"judge_version = {literal(experiment.judge_version)}"
    # A variant that the experiment does not have gets the number 0.
    numbers = {name: number for number, name in enumerate(design.weights, 1)}
    names = {number: name for name, number in numbers.items()}
    cohort = " + ".join(f"{at} * CAST({in_cohort(experiment.id, name)} AS INTEGER)" for name, at in numbers.items())
    sql = f"""
        SELECT {in_experiment(experiment.id)} AS enrolled, {cohort} AS variant, period, has_user, surface, model,
            topic, sum(size) AS conversations, min(earliest) AS earliest, max(weight) AS weight,
            max(screen) AS screen
        FROM (
            SELECT cohorts, {period} AS period, user_number IS NOT NULL AS has_user, surface, model, topic, screen,
                count(*) AS size, min(timestamp) AS earliest, max({_WEIGHT}) AS weight
            FROM verdicts WHERE {of_judge} GROUP BY 1, 2, 3, 4, 5, 6, 7
        ) AS grouped
        GROUP BY 1, 2, 3, 4, 5, 6, 7
    """
    groups = snapshot.rows(Query(sql))
    enrolled, slice_rows = [row for row in groups if row["enrolled"]], []
    left_out, without_user = Counter[str](), Counter[str]()
    for row in enrolled:
        name = names.get(row["variant"])
        if not row["has_user"]:
            left_out["with no user"] += row["conversations"]
            without_user[name or ""] += row["conversations"]
        elif name is None:
            left_out["recorded under a variant that this experiment does not have"] += row["conversations"]
        elif name in served and row["period"] not in served[name]:
            left_out[f"that began in {name} while it was paused"] += row["conversations"]
        else:
            slice_rows.append(row)
    # Logs may be loaded after the fact, so the experiment may have touched users before it was started here.
    began = min([experiment.started, *(row["earliest"] for row in enrolled)])

    values = ", ".join(f"{_value(each, experiment)} AS v{number}" for number, each in enumerate(every_metric))
    counted = ["variant > 0"]
    for name, periods in served.items():
        counted.append(f"(variant <> {numbers[name]} OR period IN ({', '.join(map(str, periods or [-1]))}))")
    conversations = f"""
        SELECT * FROM (
            SELECT user_number AS user_id, {cohort} AS variant, {period} AS period, timestamp AS began,
                conversation_id, surface, model, topic, status,
                coalesce(ambiguous, false) AS ambiguous, discarded > 0 AS discarded, findings > 0 AS flagged,
                screen, {_WEIGHT} AS weight, {values}
            FROM verdicts WHERE {of_judge} AND day >= {literal(began.date())} AND user_number IS NOT NULL
        ) AS of_judge
        WHERE {" AND ".join(counted)}
    """
    earlier = None
    if design.history_days and any(not row["enrolled"] and row["earliest"] < began for row in groups):
        start = began - timedelta(days=design.history_days)
        earlier = f"""
            SELECT user_number AS user_id, {_WEIGHT} AS weight, {values} FROM verdicts
            WHERE {of_judge} AND user_number IS NOT NULL
                AND timestamp >= {literal(start)} AND timestamp < {literal(began)}
        """
    # A log with no times is dated as it is loaded, which may be just after its unreadable records were put aside.
    since = began if began == experiment.started else began.replace(hour=0, minute=0, second=0, microsecond=0)
    return VerdictOutcomes(
        run=snapshot.rows,
        metrics=metrics,
        exploratory=dimensions,
        conversations=conversations,
        variants=list(numbers),
        without_user=without_user,
        earlier=earlier,
        weighted=[each for each in every_metric if each.judged],
        always_given=dimensions,
        slice_rows=_with_commonest_topics(slice_rows),
        since=since,
        served=served,
        left_out=left_out,
    )


def _with_commonest_topics(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Under a screen there are none, since what it cleared has no goal, and a topic would lack its denominator."""
    sizes: Counter[str] = Counter()
    for row in rows:
        sizes[row["topic"]] += row["conversations"]
    ranked = sorted(filter(None, sizes), key=lambda name: (-sizes[name], name))
    kept = [] if any(row["screen"] for row in rows) else ranked[:MAX_SLICE_VALUES]
    return [row if row["topic"] in kept else row | {"topic": None} for row in rows]


def _value(of: Metric, experiment: Experiment) -> str:
    if not of.judged:
        return capped_sql(metric(experiment.questions.get(of.name, of.name.removeprefix(OWN))))
    holds = "(outcome = 'achieved')" if of.name == OUTCOME else flag(of.name)
    # What a screen cleared has no weight, and needs no value of its own to count as a conversation.
    return f"CASE WHEN screen = 'cleared' THEN 0e0 ELSE CAST(CAST({holds} AS INTEGER) AS DOUBLE) END"
