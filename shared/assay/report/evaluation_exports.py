"""A run of `assay test` for a pull request: JUnit XML, and a summary in Markdown."""

from collections.abc import Iterator
from pathlib import Path

from assay.evaluation.runs import SMALL_JUDGE, Evaluation
from assay.files.text import one_line
from assay.llm.prices import dollars
from assay.report.junit import Fault, JunitCase, suite
from assay.report.markdown import code

_LISTED = 10
_MOST_CHARACTERS = 60_000
"""A comment on GitHub may have 65,536."""
_HEADINGS = {"passed": "passed", "failed": "failed", "error": "not passed, because of errors"}


def write_exports(evaluation: Evaluation, junit: Path | None, markdown: Path | None) -> None:
    if junit:
        _write(junit, suite("assay.test", _junit_cases(evaluation)))
    if markdown:
        text = "\n".join(_markdown(evaluation))
        if len(text) > _MOST_CHARACTERS:
            text = text[:_MOST_CHARACTERS].rpartition("\n")[0] + "\n\nThe rest is left out."
        _write(markdown, text + "\n")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _junit_cases(evaluation: Evaluation) -> Iterator[JunitCase]:
    """A baseline's own failures are not the change's, so only its errors appear."""
    for (at, number), samples in evaluation.by_target_and_case().items():
        target, statuses = evaluation.targets[at], {each.status for each in samples}
        fault: Fault | None = "error" if "error" in statuses else None
        if "failed" in statuses and not target.reference:
            fault = "failure"
        if fault or not target.reference:
            reasons = dict.fromkeys(reason for each in samples for reason in each.reasons)
            replies = [f"Reply: {one_line(each.reply, 1000)}" for each in samples if each.status == "failed"]
            message = "\n".join([*reasons, *replies[:1]]) or "passed"
            yield JunitCase(target.name, evaluation.case_name(number), fault, message)
    for each in evaluation.comparisons:
        name = f"is no worse than {evaluation.targets[each.baseline].name}"
        fault = "failure" if evaluation.is_worse(each) else None
        yield JunitCase(evaluation.targets[each.target].name, name, fault, each.describe())


def _markdown(evaluation: Evaluation) -> Iterator[str]:
    targets, results = evaluation.targets, evaluation.by_target_and_case()
    columns = list(targets[0].figures())
    yield from (f"## Assay test: {_HEADINGS[evaluation.status]}", "", code(evaluation.summary, 1000), "")
    yield f"| Target | {' | '.join(columns)} |"
    yield f"| --- |{' ---: |' * len(columns)}"
    for target in targets:
        name = code(target.name).replace("|", "\\|")
        yield f"| {name} | {' | '.join(target.figures().values())} |"

    def listed(heading: str, target: int, numbers: list[int]) -> Iterator[str]:
        if numbers:
            yield from ("", f"{heading}:", "")
        for number in numbers[:_LISTED]:
            yield f"- {code(evaluation.case_name(number))}"
            for failed in [each for each in results[target, number] if each.status == "failed"][:1]:
                yield from (f"  - {code(text)}" for text in (f"reply: {failed.reply}", *failed.reasons[:3]))
        if len(numbers) > _LISTED:
            yield f"- and {len(numbers) - _LISTED:,} more"

    broken = set()
    for each in evaluation.comparisons:
        yield from ("", f"### {code(targets[each.target].name)} against {code(targets[each.baseline].name)}", "")
        yield each.describe()
        yield from listed("Broken", each.target, each.broken_cases)
        yield from listed("Fixed", each.target, each.fixed_cases)
        broken |= {(each.target, case) for case in each.broken_cases}
    for at, target in enumerate(targets):
        if not target.reference:
            failed = [case for case in evaluation.failed_cases(at) if (at, case) not in broken]
            steady = [case for case in failed if case not in target.unstable_cases]
            yield from listed(f"Failed on {code(target.name)}", at, steady)
            yield from listed(f"Unstable on {code(target.name)}", at, target.unstable_cases)
    if errors := evaluation.errors():
        yield from ("", "Errors, which are never a pass:", "")
        yield from (f"- {count:,} × {code(reason)}" for reason, count in errors.most_common(_LISTED))
    for note in evaluation.notes:
        yield from ("", code(note, 400))
    if evaluation.small_model:
        yield from ("", SMALL_JUDGE)
    yield from ("", f"Run {code(evaluation.run_id)}: {dollars(evaluation.cost_usd)}.")
