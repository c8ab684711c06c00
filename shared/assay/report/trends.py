"""One judge version's rates over time, for all conversations and by cohort."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from markupsafe import Markup

from assay.conversations.judging import counts
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.scopes import Scope
from assay.core.assignment import CONTROL
from assay.report import charts, filters
from assay.report.conversations import checked
from assay.report.site import Page, Site
from assay.report.wording import label

MOST_EXPERIMENTS = 5
MOST_LINES = len(charts.SYMBOLS)


@dataclass(frozen=True)
class Period:
    name: str
    spelling: str
    longest: timedelta
    start: Callable[[date], date]


_DAY = Period("day", "%d %b", timedelta(days=1), lambda day: day)
_WEEK = Period("week", "%d %b", timedelta(days=7), lambda day: day - timedelta(days=day.weekday()))
_MONTH = Period("month", "%b %Y", timedelta(days=31), lambda day: day.replace(day=1))


@dataclass(frozen=True)
class TrendLine:
    """Both counts are by the start of a period, and then by signal or dimension."""

    name: str
    found: dict[date, Counter[str]]
    checked: dict[date, Counter[str]]

    def count(self, metric: str, period: date | None = None) -> tuple[int, int]:
        """How many had it, and of how many."""
        starts = [start for start in self.checked if period in (None, start)]
        return sum(self.found[at][metric] for at in starts), sum(self.checked[at][metric] for at in starts)


@dataclass(frozen=True)
class Split:
    """The cohorts of one experiment or, without one, all conversations as a single cohort."""

    experiment: str | None
    cohorts: list[TrendLine]
    drawn: int
    period: Period

    @property
    def periods(self) -> list[date]:
        return sorted({start for cohort in self.cohorts for start in cohort.checked})

    @property
    def _span(self) -> list[date]:
        """With the first of any periods in which nothing was judged, so that the line breaks there."""
        following = {self.period.start(start + self.period.longest) for start in self.periods[:-1]}
        return sorted({*self.periods, *following})

    def chart(self, metric: str, marks: Sequence[tuple[date, str]] = ()) -> Markup | None:
        """None when there is no trend to draw: one period, or nothing found. A period shows its last mark."""
        if len(self.periods) < 2 or not any(cohort.count(metric)[0] for cohort in self.cohorts):
            return None
        lines = tuple(
            tuple((at, round(line.found[at][metric] / of[metric], 4)) for at, of in line.checked.items() if of[metric])
            for line in self.cohorts[: self.drawn]
        )
        description = f"{label(metric)}, as a share of judged conversations by {self.period.name}."
        span, marked = self._span, {self.period.start(day): text for day, text in marks}
        events = tuple((at, text) for at, text in marked.items() if span[0] <= at <= span[-1])
        return charts.trend(lines, tuple(span), self.period.spelling, description, events)


def trend_page(site: Site, judge: JudgeVersion, metric: str, cache: dict[str, list[Split]]) -> Page:
    """`cache` lets the pages of one judge version share their counts."""
    scope, choices = filters.asked_for(site.query, filters.SCOPE), site.choices(judge)
    sizes = Counter[str]()
    for (experiment, _), conversations in choices.cohorts.items():
        sizes[experiment] += conversations
    charted = [name for name, _ in sizes.most_common(None if site.full else MOST_EXPERIMENTS)]
    chosen, uncharted = filters.verdict_filter(site, judge, scope), len(sizes) - len(charted)
    if chosen.cohort:
        charted, uncharted = [], 0  # A list is of one cohort, so it could not show a cohort within another.
    if judge.version not in cache:
        by_cohort = [split(site, chosen, name) for name in charted]
        cache[judge.version] = [split(site, site.scoped(chosen)), *by_cohort]
    splits = [each for each in cache[judge.version] if each.cohorts or each.experiment is None]
    values = {"splits": splits, "uncharted": uncharted, "symbols": charts.SYMBOLS}
    return Page("trend", {"judge": judge, "metric": metric, "scope": scope, **values})


def split(site: Site, chosen: Scope, experiment: str | None = None, *, by_version: bool = False) -> Split:
    counted = counts.daily(site.snapshot, chosen, experiment, by_version=by_version)
    daily = {at: rates for at, rates in counted.items() if rates.judged}
    days = [day for day, _ in daily]
    span = (max(days) - min(days)).days if days else 0
    period = _DAY if span <= 21 else _WEEK if span <= 200 else _MONTH
    lines: dict[str, TrendLine] = {}
    sizes = Counter[str]()
    for (day, variant), rates in daily.items():
        name, found = "All" if variant is None else variant, rates.signals | rates.dimensions
        line = lines.setdefault(name, TrendLine(name, defaultdict(Counter), defaultdict(Counter)))
        line.found[period.start(day)].update(found)
        line.checked[period.start(day)].update({metric: checked(chosen.judge, rates, metric) for metric in found})
        sizes[name] += rates.judged
    cohorts = sorted(lines.values(), key=lambda line: (line.name != CONTROL, -sizes[line.name], line.name))
    return Split(experiment, cohorts, len(cohorts) if site.full else min(len(cohorts), MOST_LINES), period)
