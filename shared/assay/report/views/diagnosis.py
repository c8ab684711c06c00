"""Recurring complaints, and what in the prompt may cause them."""

from collections.abc import Mapping, Sequence

from assay.conversations.judging.models import Finding
from assay.files.text import one_line, plural
from assay.insights.diagnosis.results import Complaint, Diagnosis
from assay.report.view import Bullets, Line, Table, Text, View


def lead(result: Diagnosis) -> str:
    return (
        f"{plural(result.findings, 'finding')} in {plural(result.conversations, 'judged conversation')} of "
        f"{plural(result.users, 'user')}{result.selection.describe()}. "
        f"In no category: {result.uncategorised:,}. Unjudged conversations: {result.unjudged:,}."
        + (f" Traced to {result.prompt_version}." if result.prompt_version else "")
    )


def complaints(result: Diagnosis, quotes: Mapping[str, Sequence[tuple[str, Finding]]]) -> View:
    """A page sets each complaint beside the prompt."""
    if not result.categories:
        yield "No recurring complaint has been named. `assay conversations verdicts --flagged` lists the findings."
        return
    rows = [
        [each.name, users(each.users, result.users), f"{each.conversations:,}", f"{each.findings:,}", last_time(each)]
        for each in result.categories
    ]
    yield Table("Complaints", ["Complaint", "Users", "Conversations", "Findings", "Last time"], rows)
    for each in result.categories[:50]:
        examples = [
            (f"{name}, message {one.message}: ", Text(one_line(one.quote), "quote")) for name, one in quotes[each.id]
        ]
        *others, last = *by_version(result, each), *cause(each)
        yield Bullets(f"{each.name}: {each.description}", [*([line] for line in others), [last, *examples]])


def by_version(result: Diagnosis, complaint: Complaint) -> list[Line]:
    """For the five versions that most users had, unless there is only one."""
    shares = [
        f"{name}, {users(complaint.users_by_version.get(name, 0), of)}"
        for name, of in list(result.users_by_version.items())[:5]
    ]
    return [f"Users by version: {'; '.join(shares)}."] if len(shares) > 1 else []


def cause(complaint: Complaint, link: str | None = None) -> list[Line]:
    """`link` leads to the instruction."""
    if not (guess := complaint.hypothesis):
        return [f"Not traced{f': {complaint.untraced}' if complaint.untraced else ''}."]
    under = f' under "{guess.section}"' if guess.section else ""
    causes: dict[str, tuple[str | Text, ...]] = {
        "contributing": (
            f"instruction {guess.instruction_id}{under} contributes: ",
            Text(guess.quote or "", "quote", link=link),
        ),
        "missing": (f"an instruction is missing{under}.",),
        "neither": ("the prompt is not the cause.",),
    }
    lines: list[Line] = [(Text("Hypothesis: ", "strong"), *causes[guess.relation]), one_line(guess.explanation, 500)]
    for change in guess.candidate.changes[:1] if guess.candidate else []:
        verb = "add " if guess.relation == "missing" else "reword it to "
        text = guess.new_text or change.add or change.to
        lines.append((Text("To test: ", "strong"), *((verb, Text(text, "quote")) if text else ["remove it."])))
    return lines


def users(count: int, of: int) -> str:
    return f"{count:,} of {plural(of, 'user')} ({count / of:.0%})"


def last_time(complaint: Complaint) -> str:
    if complaint.new or not complaint.previous:
        return "new" if complaint.new else "-"
    return users(complaint.previous.users, complaint.previous.of_users)
