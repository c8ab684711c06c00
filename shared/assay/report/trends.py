"""One judge version's rates over time, for all conversations and by cohort."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from markupsafe import Markup

from assay.conversations.judging import counts
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.rates import Rates
from assay.conversations.judging.scopes import Scope
from assay.core.assignment import CONTROL
from assay.report import charts, filters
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
    name: str
    days: dict[date, list[Rates]]
    """By the start of their period."""

    def count(self, metric: str, period: date | None = None) -> tuple[int, int]:
        """How many had it, and of how many."""
        counted = [day.count(metric) for start, days in self.days.items() if period in (None, start) for day in days]
        return sum(found for found, _ in counted), sum(checked for _, checked in counted)

    def points(self, metric: str) -> tuple[tuple[date, float], ...]:
        counted = {start: self.count(metric, start) for start in self.days}
        return tuple((start, round(found / checked, 4)) for start, (found, checked) in counted.items() if checked)


@dataclass(frozen=True)
class Split:
    """The cohorts of one experiment or, without one, all conversations as a single cohort."""

    experiment: str | None
    cohorts: list[TrendLine]
    drawn: int
    period: Period

    @property
    def periods(self) -> list[date]:
        return sorted({start for cohort in self.cohorts for start in cohort.days})

    @property
    def _span(self) -> list[date]:
        """With the first of any periods in which nothing was judged, so that the line breaks there."""
        following = {self.period.start(start + self.period.longest) for start in self.periods[:-1]}
        return sorted({*self.periods, *following})

    def chart(self, metric: str, marks: Sequence[tuple[date, str]] = ()) -> Markup | None:
        """None when there is no trend to draw: one period, or nothing found. A period shows its last mark."""
        if len(self.periods) < 2 or not any(cohort.count(metric)[0] for cohort in self.cohorts):
            return None
        lines = tuple(line.points(metric) for line in self.cohorts[: self.drawn])
        description = f"{label(metric)}, as a share of judged conversations by {self.period.name}."
        span, marked = self._span, {self.period.start(day): text for day, text in marks}
        events = tuple((at, text) for at, text in marked.items() if span[0] <= at <= span[-1])
        return charts.trend(lines, tuple(span), self.period.spelling, description, events)


def trend_page(site: Site, judge: JudgeVersion, metric: str) -> Page:
    scope, choices = filters.asked_for(site.query, filters.SCOPE), site.choices(judge)
    sizes = Counter[str]()
    for (experiment, _), conversations in choices.cohorts.items():
        sizes[experiment] += conversations
    charted = [name for name, _ in sizes.most_common(None if site.full else MOST_EXPERIMENTS)]
    chosen, uncharted = filters.verdict_filter(site, judge, scope), len(sizes) - len(charted)
    if chosen.cohort:
        charted, uncharted = [], 0  # A list is of one cohort, so it could not show a cohort within another.
    counted = site.once(  # The pages of one judge version share their counts.
        ("trends", judge.version),
        lambda: [split(site, site.scoped(chosen)), *(split(site, chosen, name) for name in charted)],
    )
    splits = [each for each in counted if each.cohorts or each.experiment is None]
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
        name = "All" if variant is None else variant
        lines.setdefault(name, TrendLine(name, {})).days.setdefault(period.start(day), []).append(rates)
        sizes[name] += rates.judged
    cohorts = sorted(lines.values(), key=lambda line: (line.name != CONTROL, -sizes[line.name], line.name))
    return Split(experiment, cohorts, len(cohorts) if site.full else min(len(cohorts), MOST_LINES), period)
