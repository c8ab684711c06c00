"""A run of `assay test` for a pull request: JUnit XML, and a summary in Markdown."""

from collections.abc import Iterator
from pathlib import Path

from assay.evaluation.runs import Evaluation
from assay.files.text import one_line
from assay.report.junit import Fault, JunitCase, suite
from assay.report.markdown import markdown
from assay.report.views.evaluation import whole

_HEADINGS = {"passed": "passed", "failed": "failed", "error": "not passed, because of errors"}


def write_exports(evaluation: Evaluation, junit: Path | None, summary: Path | None) -> None:
    if junit:
        _write(junit, suite("assay.test", _junit_cases(evaluation)))
    if summary:
        title = f"Assay test: {_HEADINGS[evaluation.status]}"
        _write(summary, markdown(title, [evaluation.summary, *whole(evaluation)]))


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
