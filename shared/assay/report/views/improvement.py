"""An improvement: the gain on the sealed set, the edits with their reasons, and the cases that changed."""

from collections.abc import Iterator

from assay.core.changes import PromptChange
from assay.files.text import one_line, plural
from assay.insights.improvement.results import Improvement
from assay.jobs.results import SMALL_MODEL
from assay.report.diffs import Diff
from assay.report.view import Block, Bullets, Notice, Section, Text, first

_MOST_CASES = 10


def improvement(result: Improvement, *, on_page: bool = False) -> Iterator[Block]:
    """A page lists every case, and has a button for the next step."""
    yield Text(result.summary, "strong")
    tried = f"{plural(len(result.attempts), 'edit')} on {plural(result.searched, 'case')}"
    yield f"{result.id} on {result.model}. The search tried {tried}."
    if result.held_out:
        if result.held_out.look > 1:
            yield f"This is measurement {result.held_out.look} of this prompt or these cases, so its interval is wider."
        yield Diff({"What it changes": result.before.text}, {"What it changes": result.after.text})
        kept = (each.edit for each in result.kept)
        yield Bullets(
            "Edits", [[_worded(each.change), f"Should fix: {each.fixes}", f"Might break: {each.risk}"] for each in kept]
        )
    others = (each for each in result.attempts if each.outcome != "kept")
    yield Bullets("Not kept", [[f"{_worded(each.edit.change)}: {each.reason}"] for each in others])
    for change in ("broken", "fixed"):
        cases = [[f"case {each.case + 1}: {each.name}"] for each in result.changed_cases if each.change == change]
        title = f"Sealed cases {change} ({len(cases):,})"
        if on_page and cases:
            yield Section(title, [Bullets("", cases)], folded=True)
        else:
            yield Bullets(title, first(cases, _MOST_CASES, "--json"))
    if result.version and not on_page:
        yield (
            f"It is stored as {result.id}@{result.version}. To try it on users, give an experiment a candidate with "
            f"`registry: {{id: {result.id}, version: {result.version}}}`."
        )
    if on_page:
        yield from map(Notice, [*result.notes, *([SMALL_MODEL] if result.small_model else [])])


def _worded(change: PromptChange) -> str:
    action = "Add" if change.add else "Remove" if change.remove else "Reword"
    words = one_line(change.add or change.remove or change.reword or change.to or "", 70)
    return f'{action} "{words}"' + (f" in the description of {change.tool}" if change.tool else "")
