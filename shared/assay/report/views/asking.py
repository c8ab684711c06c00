"""The answers to questions, and the questions that are saved."""

from collections.abc import Sequence

from assay.conversations.questions.saved import SavedQuestion
from assay.files.numerals import percent, span, when
from assay.files.text import one_line, plural
from assay.insights.asking.results import Asked, QuestionResult, Tally
from assay.report.view import Bullets, Line, Table, Text, View, first

_MATCHES, _GROUPS = 10, 20


def answers(result: Asked, *, with_matches: bool = True) -> View:
    """A page lists the matches itself, each under its person's goal."""
    selected = f"{plural(result.conversations, 'conversation')}{result.selection.describe()}"
    if result.sampled < result.conversations:
        price = f"take about {result.rest.describe()}"
        yield f"Read a random {result.sampled:,} of {selected}. The others{' (--all)' * with_matches} would {price}."
    else:
        yield f"Read all of {selected}."
    if result.as_of:
        yield f"Conversations as of {when(result.as_of)}."
    for each in result.questions:
        yield from _question(each)
        if with_matches:
            yield _matches(each)


def _question(result: QuestionResult) -> View:
    lines: list[list[Line]] = [["No answer was a yes or a no."]]
    if result.rate is not None and result.interval:
        of_users = f"{plural(result.yes + result.no, 'conversation')} of {plural(result.users, 'user')}"
        lines = [
            [f"Yes in {result.yes:,} of {of_users}: {percent(result.rate)} (95% interval {span(result.interval)})."]
        ]
    if corrected := result.corrected:
        lines.append([f"Corrected by your labels: {percent(corrected.rate)} ({span(corrected.interval)})."])
    lines.append([f"Unclear, and left out: {result.unclear:,}. Answered by {result.model}."])
    yield Bullets(Text(result.question, "strong", result.metric or ""), lines)
    for kind, groups in result.splits.items():
        if len(groups) > 1:
            largest = sorted(groups, key=lambda name: -groups[name].yes - groups[name].no)[:_GROUPS]
            rows: list[list[Line]] = [
                [Text(name, "name"), *_figures(groups[name])] for name in groups if name in largest
            ]
            heading = kind.replace("_", " ").capitalize()
            heading += f" (the largest {_GROUPS})" if len(groups) > _GROUPS else ""
            yield Table(heading, [heading, "Yes", "Rate", "95% interval", "Unclear"], rows)


def _matches(result: QuestionResult) -> Bullets:
    matches: list[Sequence[Line]] = [
        [(f"{each.conversation_id}, message {each.message}: ", Text(one_line(each.quote), "quote"))]
        for each in result.matches
    ]
    return Bullets("Matches", first(matches, _MATCHES, "--json"))


def _figures(tally: Tally) -> list[str]:
    rate = ["-", "-"] if tally.interval is None else [percent(tally.rate), span(tally.interval)]
    return [f"{tally.yes:,} of {tally.yes + tally.no:,}", *rate, f"{tally.unclear:,}"]


def saved_questions(questions: Sequence[SavedQuestion]) -> View:
    if not questions:
        yield 'No question is saved. Save one with `assay ask "QUESTION" --save NAME`.'
        return
    rows = [
        [
            each.metric + (" (retired)" if each.retired else ""),
            each.current.question.text,
            each.current.prompt_id or "all",
            each.current.question.endpoint.model,
        ]
        for each in questions
    ]
    yield Table("Saved questions", ["Metric", "Question", "Prompt", "Model"], rows, left=4)
