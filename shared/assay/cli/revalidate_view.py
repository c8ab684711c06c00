"""Prints a revalidation, and one of its cases."""

import shlex
from collections import Counter
from textwrap import indent

from assay.cli.common import print_json, print_table, say
from assay.cli.compare import change
from assay.cli.insights import print_ending
from assay.conversations.judging.rendering import message_text
from assay.core.messages import Message
from assay.evaluation.paired import Paired
from assay.evaluation.results import SampleResult
from assay.factory.gate import shown
from assay.files.text import one_line, plural
from assay.insights.revalidation.job import summary
from assay.insights.revalidation.results import CellComparison, Revalidation
from assay.services.revalidation import ExportedCases, ReplayedCase, RevalidationRun

_LISTED = 5
_METRICS = {
    "failed": "Failed",
    "failed_successes": "Failed, of what went well",
    "quality_issue": "Quality issue",
    "dissatisfaction_risk": "Dissatisfaction risk",
}
_PAIRED = ["Cases", "Users", "Before", "After", "Change, points", "p"]


def print_revalidation(ran: RevalidationRun) -> None:
    result = ran.revalidation
    if result.recipes:
        _print_recipes(result)
    else:
        _print_cells(result)
    for comparison in result.comparisons:
        _print_comparison(result, comparison)
    if result.ablations:
        say("\nFailures with each instruction (before) and without it (after):")
        ranked = sorted(result.ablations, key=lambda each: each.failed.difference or 0)
        rows = [
            [each.instruction_id, one_line(each.text, 60), *_paired(each.failed), each.effect.replace("_", " ")]
            for each in ranked
        ]
        print_table(["Id", "Instruction", *_PAIRED, "Effect"], rows, right=_PAIRED)
        say("No measurable use is about these cases only, and an instruction may guard against what they lack.")
    _print_unjudged(ran.unjudged)
    print_ending(result)
    say(summary(result))


def _print_cells(result: Revalidation) -> None:
    kinds = Counter(each.kind for each in result.cases)
    gone = f" Erased or expired: {result.gone}." if result.gone else ""
    say(
        f"Regression set {result.regression_set}: {plural(len(result.cases), 'case')} ({kinds['complaint']} of a "
        f"complaint, {kinds['success']} of a confirmed success, {kinds['clean']} of a clean conversation), "
        f"{plural(result.samples, 'sample')} a cell.{gone}\n"
    )
    numbers = ["Judged", "Failed", "Quality issue", "Dissat. risk", "Tokens in", "out", "ms", "$ a turn"]
    rows = [
        [
            each.name,
            f"{each.judged} of {each.samples}",
            *(_number(rate, ".0%") for rate in (each.failed, each.quality_issue, each.dissatisfaction_risk)),
            *(_number(use, ",.0f") for use in (each.input_tokens, each.output_tokens, each.latency_ms)),
            _number(each.cost_usd, ".5f"),
        ]
        for each in result.cells
    ]
    print_table(["Cell", *numbers], rows, right=numbers)


def _print_comparison(result: Revalidation, comparison: CellComparison) -> None:
    say(f"\n{comparison.title}{' REGRESSION' if comparison.regression else ''}")
    say(f"Before: {comparison.before}. After: {comparison.after}.")
    say("Cases: " + ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in comparison.counts.items()) + ".")
    rows = [[_METRICS[name], *_paired(each), each.conclusion] for name, each in comparison.metrics.items()]
    print_table(["", *_PAIRED, "Conclusion"], rows, right=_PAIRED)
    regressed = [*{each.conversation_id: 0 for each in result.cases if comparison.changes[each.id] == "regressed"}]
    if regressed:
        more = f" and {len(regressed) - _LISTED} more" if len(regressed) > _LISTED else ""
        say(f"Regressed: {', '.join(regressed[:_LISTED])}{more}. `assay revalidate --case ID` shows the turns.")


def _print_unjudged(reasons: Counter[str]) -> None:
    if reasons:
        say(f"\n{plural(reasons.total(), 'sample')} unjudged, and in no rate:")
    for reason, count in reasons.most_common(3):
        say(f"  {count}: {reason}")


def _print_recipes(result: Revalidation) -> None:
    rows = [
        [
            f"{each.id} v{each.version}",
            each.runner + (f", {each.effort} effort" if each.effort else ""),
            each.cases,
            shown(each.overall_before),
            "-" if each.overall is None else shown(each.overall),
            each.status.replace("_", " "),
            one_line("; ".join(each.reasons), 100),
        ]
        for each in sorted(result.recipes, key=lambda each: each.status == "passes")
    ]
    print_table(["Item", "Runner", "Cases", "Before", "Now", "Gate", "Why"], rows, right=["Cases", "Before", "Now"])


def print_case(found: ReplayedCase, as_json: bool) -> None:
    ref, case, replays = found.ref, found.case, found.replays
    if as_json:
        cells = {name: [_replay_json(each) for each in samples] for name, samples in replays.items()}
        print_json({"run_id": found.run_id, "case": case, "cells": cells})
        return
    say(f'{ref.conversation_id} in {found.run_id}\n{case.summary}\nEvidence: "{case.quote}"')
    say(f"\nThe recorded turn, message {len(case.messages)}\n{indent(message_text(case.original), '    ')}")
    for cell, samples in replays.items():
        say(f"\n{cell}")
        for each in samples:
            outcome = "unjudged" if each.status == "error" else each.status
            say(f"  {outcome}: {one_line(each.critique, 500)}\n{indent(each.reply, '    ')}")


def _replay_json(sample: SampleResult) -> dict[str, object]:
    flags = {name: sample.failed(name) for name in ("quality_issue", "dissatisfaction_risk")}
    text = message_text(Message(role="assistant", content=sample.output.strip(), tool_calls=sample.tool_calls))
    use = sample.model_dump(include={"input_tokens", "output_tokens", "cost_usd"}) | {
        "latency_ms": sample.latency_ms or 0
    }
    state = {"failed": sample.failed(), "retry": sample.retry, "answered": sample.error is None}
    return {"text": text, "critique": sample.critique, **state, **flags, **use}


def print_exported(exported: ExportedCases, as_json: bool) -> None:
    if as_json:
        print_json(exported)
        return
    for note in exported.notes:
        say(note)
    say(f"Wrote {plural(exported.cases, 'case')} to {exported.file}. Read them before you commit them.")
    say(f"Run them with: assay test {shlex.quote(str(exported.file))}")


def _paired(test: Paired) -> list[object]:
    rates = [_number(rate, ".0%") for rate in (test.before, test.after)]
    p_value = "<0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}"
    return [test.cases, test.users, *rates, change(test.difference, test.interval, "+.0f"), p_value]


def _number(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)
