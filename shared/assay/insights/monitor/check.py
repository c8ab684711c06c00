"""One look at everything that is watched."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import islice

from assay.conversations.judging.counts import choices, size
from assay.conversations.judging.scopes import Scope, scopes
from assay.files.text import command_for
from assay.insights.monitor import detection
from assay.insights.monitor.detection import Detector, Shift
from assay.insights.monitor.results import Alert, MonitorCheck
from assay.insights.monitor.series import Watch, WatchedSeries, midnight
from assay.records import now
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import literal, metric

OPEN_DAYS = 28
"""After this long, a change is the new normal."""
SAME_CHANGE = timedelta(days=3)
"""Two estimates of a first day that are this close are taken for one change."""
_MOST_ALERTS = 50
_MOST_CHANGES = 6
_NOTABLE_SHARE = 0.1
_NOTHING_JUDGED = "No conversation up to today has been judged, so nothing is watched."
_COMPARED = timedelta(days=3)


def check(runtime: Runtime, judge_version: str | None = None, prompt_id: str | None = None) -> MonitorCheck:
    """It stores nothing and tells nobody. Each standard is watched apart, and all share the year's false alerts."""
    snapshot = Snapshot(runtime)
    watches = [Watch(snapshot, scope, runtime.settings.monitor) for scope in scopes(runtime, prompt_id, judge_version)]
    primary = [each.measure.kind == "signal" and not each.slice for watch in watches for each in watch.series]
    shares = iter(detection.false_alert_shares(primary))
    found = MonitorCheck(watched=len(primary), notes=[] if watches else [_NOTHING_JUDGED])
    for watch in watches:
        notes = [_NOTHING_JUDGED, *watch.notes]
        if watch.last:
            alerts = _alerts(runtime, watch, watch.last, list(islice(shares, len(watch.series))))
            notes = [*watch.notes, *_cautions(watch.last, watch.series, alerts)]
            found.alerts += alerts
            found.as_of, found.through = snapshot.as_of, max(watch.last, found.through or watch.last)
            found.judge_version = watch.scope.judge.version if len(watches) == 1 else None
        whose = watch.scope.title(len(watches))
        found.notes += [f"{whose}: {note}" if whose else note for note in notes]
    return found


def _alerts(runtime: Runtime, watch: Watch, last: date, shares: Sequence[float]) -> list[Alert]:
    alerts, smallest = [], runtime.settings.monitor.smallest_change
    for series, share in zip(watch.series, shares, strict=True):
        shift = Detector(series.measure.is_rate, series.measure.worse, share, smallest).worsening(series.days)
        if shift and (last - shift.after[0].day).days < OPEN_DAYS:
            alerts.append(_alert(watch.scope, series, shift))
    alerts = _without_repeats(alerts)[:_MOST_ALERTS]
    changes = cache(lambda since: _what_else_changed(runtime, watch, since))
    for alert in alerts:
        alert.also_changed = changes(alert.since)
        alert.command = command_for(runtime.host.name, f"query {_for_shell(_listing(alert, watch.scope))}")
    return alerts


def _cautions(last: date, watched: Sequence[WatchedSeries], alerts: Sequence[Alert]) -> Iterator[str]:
    if not watched:
        yield (
            f"Nothing is watched yet. That takes conversations on {detection.MIN_BASELINE_DAYS + 1} days from at least "
            f"{detection.MIN_USERS} users, all judged by one judge version."
        )
    if (now().date() - last).days > 2:
        yield f"No conversation since {last} has been judged."
    names = {each.measure.name for each in watched if not each.measure.worse}
    for name in sorted(names & {each.metric for each in alerts}):
        yield f"{name} alerts both ways until you list it in monitor.higher_is_better or monitor.lower_is_better."


def _alert(scope: Scope, series: WatchedSeries, shift: Shift) -> Alert:
    before, after = shift.sums
    return Alert(
        prompt_id=scope.prompt_id,
        judge_version=scope.judge.version,
        metric=series.measure.name,
        kind=series.measure.kind,
        slice=series.slice,
        value=series.value,
        since=shift.after[0].day,
        direction="rose" if shift.direction > 0 else "fell",
        is_rate=series.measure.is_rate,
        baseline=before.as_logged / before.size,
        rate=after.as_logged / after.size,
        baseline_conversations=before.size,
        conversations=after.size,
    )


def _without_repeats(alerts: Sequence[Alert]) -> list[Alert]:
    """A slice that shows the overall change is named in that alert, and gets none of its own."""
    overall = {(each.kind, each.metric, each.direction): each for each in alerts if not each.slice}
    kept = []
    for each in alerts:
        whole = overall.get((each.kind, each.metric, each.direction))
        if each.slice and whole and abs(whole.since - each.since) <= SAME_CHANGE:
            whole.also_in.append(f"{each.slice.replace('_', ' ')} {each.value}")
        else:
            kept.append(each)
    return sorted(kept, key=lambda each: (each.kind != "signal", each.slice is not None))


def _what_else_changed(runtime: Runtime, watch: Watch, since: date) -> list[str]:
    start = midnight(since)
    before = _traffic_shares(watch.snapshot, replace(watch.scope, since=start - 2 * _COMPARED, until=start))
    after = _traffic_shares(watch.snapshot, replace(watch.scope, since=start, until=start + _COMPARED))
    gains = {name: share - before.get(name, 0) for name, share in after.items()} if before else {}
    grown = [
        f"{name} went from {before.get(name, 0):.0%} to {after[name]:.0%} of conversations."
        for name in sorted(gains, key=lambda name: -gains[name])
        if gains[name] >= _NOTABLE_SHARE
    ]
    released = [
        f"{entry.id} was {change.action} to version {change.version} on {change.at:%Y-%m-%d}."
        for entry in Registry(runtime).entries()
        for change in entry.history
        if abs((change.at.date() - since).days) <= 1
    ]
    return [*grown[:_MOST_CHANGES], *released[:_MOST_CHANGES]]


def _traffic_shares(snapshot: Snapshot, period: Scope) -> dict[str, float]:
    conversations, found = size(snapshot, period), choices(snapshot, period)
    kinds = {"prompt version": found.prompt_versions, "model": found.models, "surface": found.surfaces}
    kinds["topic"] = found.topics
    counts = {f"{kind} {value}": count for kind, values in kinds.items() for value, count in values.items()}
    counts |= {f"cohort {experiment}={name}": count for (experiment, name), count in found.cohorts.items()}
    return {name: count / conversations for name, count in counts.items()}


def _listing(alert: Alert, scope: Scope) -> str:
    """SQL for the conversations that show the change."""
    tests = [scope.condition, f"day >= DATE '{alert.since}'"]
    if alert.slice:
        tests.append(f"{alert.slice} = {literal(alert.value)}")
    order = "timestamp DESC"
    if alert.kind == "metric":
        order = f"{metric(alert.metric)} {'DESC' if alert.direction == 'rose' else 'ASC'}"
    else:
        tests.append(alert.metric if alert.kind == "signal" else f"contains(dimensions, {literal(alert.metric)})")
    return f"SELECT conversation_id FROM verdicts WHERE {' AND '.join(tests)} ORDER BY {order} LIMIT 20"


def _for_shell(text: str) -> str:
    """SQL is full of single quotes, so double ones read better where they are safe."""
    return shlex.quote(text) if set(text) & set('"$`\\!') else f'"{text}"'
