"""Counts of one judge version's verdicts by cohort and period, with their charts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from markupsafe import Markup

from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.rates import Rates, count
from assay.experiments.assignment import CONTROL
from assay.report import charts
from assay.report.wording import label

MOST_EXPERIMENTS = 5
MOST_LINES = len(charts.SYMBOLS)


@dataclass(frozen=True)
class Period:
    name: str
    spelling: str
    start: Callable[[date], date]


_DAY = Period("day", "%d %b", lambda day: day)
_WEEK = Period("week", "%d %b", lambda day: day - timedelta(days=day.weekday()))
_MONTH = Period("month", "%b %Y", lambda day: day.replace(day=1))


@dataclass(frozen=True)
class TrendLine:
    name: str
    periods: dict[date, Rates]

    @property
    def judged(self) -> int:
        return sum(rates.judged for rates in self.periods.values())

    def flagged(self, metric: str, period: date | None = None) -> int:
        counted = [self.periods[period]] if period else self.periods.values()
        return sum((rates.signals | rates.dimensions)[metric] for rates in counted)


@dataclass(frozen=True)
class Split:
    """The cohorts of one experiment or, without one, all conversations as a single cohort."""

    experiment: str | None
    cohorts: list[TrendLine]
    drawn: int
    period: Period

    @property
    def periods(self) -> list[date]:
        return sorted({start for cohort in self.cohorts for start, rates in cohort.periods.items() if rates.judged})

    def chart(self, metric: str, *, wide: bool = False) -> Markup | None:
        """None when there is no trend to draw: one period, or nothing found."""
        if len(self.periods) < 2 or not any(cohort.flagged(metric) for cohort in self.cohorts):
            return None
        lines = [
            {
                start: cohort.flagged(metric, start) / each.judged
                for start, each in cohort.periods.items()
                if each.judged
            }
            for cohort in self.cohorts[: self.drawn]
        ]
        description = f"{label(metric)}, as a share of judged conversations by {self.period.name}. The counts follow."
        return charts.trend(lines, self.periods, self.period.spelling, description, wide=wide)


def experiments_of(verdicts: Sequence[Verdict]) -> list[str]:
    """The one with the most conversations first."""
    return [name for name, _ in Counter(name for each in verdicts for name in each.assignments).most_common()]


def split(verdicts: Sequence[Verdict], judge: JudgeVersion, experiment: str | None, *, full: bool) -> Split:
    members = [each for each in verdicts if experiment is None or experiment in each.assignments]
    days = {each.timestamp.date() for each in members}
    span = (max(days) - min(days)).days
    period = _DAY if span <= 21 else _WEEK if span <= 200 else _MONTH
    starts = {day: period.start(day) for day in days}
    groups: dict[str, dict[date, list[Verdict]]] = defaultdict(lambda: defaultdict(list))
    for each in members:
        name = "All" if experiment is None else each.assignments[experiment]
        groups[name][starts[each.timestamp.date()]].append(each)
    cohorts = [
        TrendLine(name, {start: count(group, judge.dimensions) for start, group in periods.items()})
        for name, periods in groups.items()
    ]
    cohorts.sort(key=lambda cohort: (cohort.name != CONTROL, -cohort.judged, cohort.name))
    return Split(experiment, cohorts, len(cohorts) if full else min(len(cohorts), MOST_LINES), period)
