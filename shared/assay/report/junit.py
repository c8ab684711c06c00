"""JUnit XML of the gate, the last revalidations and `assay test`, for a CI system's test view."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from assay.evaluation.runs import Evaluation
from assay.factory.gate.rules import shown
from assay.factory.outcomes import Outcome
from assay.files.numerals import percent, points, span
from assay.files.text import one_line, printable
from assay.insights.revalidation.results import Revalidation
from assay.jobs.results import SMALL_MODEL
from assay.report.factory import ItemRow

Fault = Literal["failure", "error", "skipped"]
_NOT_XML = re.compile("[\ufffe\uffff]")
_GATE: dict[str, Fault | None] = {"promoted": None, "approved": None, "review": "failure", "error": "error"}
_RERUN: dict[str, Fault | None] = {"passes": None, "no_longer_passes": "failure", "error": "error"}


class JunitCase(NamedTuple):
    group: str
    name: str
    fault: Fault | None
    message: str


def gate(rows: list[ItemRow]) -> str:
    """A test for each item's last run."""
    return suite("assay.gate", (_gate(row.outcome, row.last_run_state or "") for row in rows if row.outcome))


def revalidations(results: Iterable[Revalidation]) -> str:
    checks = (
        check._replace(message=f"{check.message} {SMALL_MODEL}") if result.small_model else check
        for result in results
        for check in _revalidation(result)
    )
    return suite("assay.revalidation", checks)


def tests(evaluation: Evaluation) -> str:
    return suite("assay.test", _evaluation(evaluation))


def suite(name: str, checks: Iterable[JunitCase]) -> str:
    root = Element("testsuites", name=name)
    cases = SubElement(root, "testsuite", name=name)
    for check in checks:
        case = SubElement(cases, "testcase", classname=_text(f"{name}.{check.group}"), name=_text(check.name))
        message = _text(check.message)
        SubElement(case, check.fault or "system-out", {"message": message} if check.fault else {}).text = message
    for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        for element in (root, cases):
            element.set(total, str(len(cases.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _text(text: str) -> str:
    return _NOT_XML.sub(lambda match: f"\\u{ord(match[0]):04x}", printable(text))


def _gate(outcome: Outcome, state: str) -> JunitCase:
    score = "" if outcome.overall is None else f", overall {shown(outcome.overall)} on {outcome.cases} cases"
    message = "; ".join([state + score, *outcome.reasons])
    if outcome.small_model:
        message += f". {SMALL_MODEL}"
    return JunitCase(outcome.department, outcome.id, _GATE.get(state, "skipped"), message)


def _revalidation(result: Revalidation) -> Iterator[JunitCase]:
    """One case may flip by chance, so it fails only where the paired test supports a regression."""
    if result.incomplete:
        yield JunitCase("run", result.run_id, "error", f"Incomplete: {result.incomplete}")
    for recipe in result.recipes:
        name = f"{recipe.id} v{recipe.version} on {recipe.runner}" + (f" ({recipe.effort})" if recipe.effort else "")
        message = "; ".join([recipe.status.replace("_", " "), *recipe.reasons])
        yield JunitCase("recipes", name, _RERUN.get(recipe.status, "skipped"), message)
    for each in result.comparisons:
        group = " to ".join(result.names(each))
        message = "; ".join(
            f"{name} {percent(test.before)} to {percent(test.after)} on {test.cases} cases, "
            f"{span(test.interval, points)} points: {test.conclusion}"
            for name, test in each.metrics.items()
        )
        yield JunitCase(group, each.title, "failure" if each.regression else None, message)
        faults: dict[str, Fault | None] = {"unjudged": "skipped", "regressed": "failure" if each.regression else None}
        for case in result.cases:
            change = case.change_in(each)
            yield JunitCase(group, f"{case.conversation_id} ({case.id})", faults.get(change), change.replace("_", " "))


def _evaluation(evaluation: Evaluation) -> Iterator[JunitCase]:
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
