"""What people come for, and how it goes for them."""

from collections.abc import Callable

from assay.files.numerals import percent
from assay.files.text import plural
from assay.insights.topics.counts import TREND_DAYS, TopicCounts, TopicsReport
from assay.insights.topics.naming import FEWEST_USERS
from assay.report.view import Bullets, Line, Notice, Section, Table, Text, View

_COLUMNS = (
    *("Topic", "Commonest fault", "Users harmed", "Conversations", "Trend"),
    *("Achieved", "Failed", "Quality issue", "Dissatisfied"),
)


def topics(report: TopicsReport, link: Callable[[str], str | None] = lambda _: None, *, failed: bool = False) -> View:
    """`link` leads from a topic's name to its conversations. `failed`: the sorting ended in an error."""
    shown = [*report.topics, *([report.other] if report.other else [])]
    sorted_count = plural(sum(each.conversations for each in shown), "conversation")
    about = report.selection
    if shown:
        yield f"{plural(len(report.topics), 'topic')} in {sorted_count}{about.describe()}, by users harmed."
        yield Table("Topics", _COLUMNS, [_row(each, link(each.name)) for each in shown], left=2)
        yield (
            "Harmed: met a quality issue, or was dissatisfied. Rates are of the topic's conversations. The trend is "
            f"its share of conversations in the {TREND_DAYS} days to {report.through}, after the {TREND_DAYS} before."
        )
        described = [[f"{each.name}: {each.description}"] for each in report.topics if each.description]
        yield Section("What each topic covers", [Bullets("", described)], folded=True)
    else:
        why = "An error stopped the sorting." if failed else f"A topic takes {FEWEST_USERS} users who wanted the same."
        yield f"No topic{about.describe()}, with {plural(report.not_sorted, 'conversation')} to sort. {why}"
    if report.not_sorted and shown:
        yield Notice(f"Not sorted yet: {plural(report.not_sorted, 'conversation')}. `assay topics` sorts more.")
    if report.without_goal:
        yield (
            f"Left out {plural(report.without_goal, 'conversation')} with no goal: not judged, cleared by a screen, "
            "or judged by the narrow method."
        )
    if report.judge.screen_model:
        yield "Rates and trends are weighted to stand for what the screen cleared. Counts are of what the judge read."


def most_harmful(report: TopicsReport, link: Callable[[str], str | None]) -> Table:
    """The top left corner of the whole table."""
    return Table("Topics", _COLUMNS[:4], [_row(each, link(each.name))[:4] for each in report.topics[:5]], left=2)


def _row(topic: TopicCounts, link: str | None) -> list[Line]:
    fault, rate = max(topic.dimensions.items(), key=lambda pair: pair[1], default=("", 0.0))
    trend = f"{percent(topic.share_before)} to {percent(topic.share_now)}"
    return [
        Text(topic.name, link=link),
        Text(fault, "term", percent(rate)) if rate else "-",
        f"{topic.users_harmed:,} of {topic.users:,}",
        f"{topic.conversations:,}",
        percent(topic.share_now) if topic.share_before is None else trend,
        *map(percent, (topic.outcomes["achieved"], topic.outcomes["failed"], topic.quality_issue, topic.dissatisfied)),
    ]
