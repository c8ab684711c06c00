"""Prints a revalidation, and one of its cases."""

import shlex
from collections import Counter
from textwrap import indent

from assay.cli.job_runs import ending
from assay.cli.terminal import print_json, say
from assay.conversations.judging.rendering import message_text
from assay.core.messages import Message
from assay.evaluation.results import SampleResult
from assay.files.text import one_line, plural
from assay.insights.revalidation.conclusions import summary
from assay.insights.revalidation.results import ReplayedCase, Revalidation
from assay.report.cases import Sides
from assay.report.view import Bullets, View
from assay.report.views import revalidation as view
from assay.services.revalidation import ExportedCases


def revalidation(result: Revalidation, causes: Counter[str]) -> View:
    reasons = [[f"{count}: {reason}"] for reason, count in causes.most_common(3)]
    unjudged = Bullets(f"{plural(causes.total(), 'sample')} unjudged, and in no rate:", reasons)
    yield from (*view.promoted_items(view.worst_first(result)), *view.cells(result), *view.comparisons(result))
    yield from (*view.trust(result), unjudged, *ending(result), summary(result))


def print_case(found: ReplayedCase, as_json: bool) -> None:
    ref, case, replays = found.ref, found.case, found.replays
    if as_json:
        cells = {name: [_replay_json(each) for each in samples] for name, samples in replays.items()}
        more = {"message": case.message, "known_tools": case.known_tools}
        print_json({"run_id": found.run_id, "case": case.as_logged() | more, "cells": cells})
        return
    say(f'{ref.conversation_id} in {found.run_id}\n{case.recorded.summary}\nEvidence: "{case.recorded.quote}"')
    if (sides := Sides(replays.items())).are_conversations:
        say(f"\nIn every cell\n{_transcript(sides.shared)}")
        for (cell, _), each in zip(sides.columns, sides.shown, strict=True):
            rest = _transcript(each.messages[len(sides.shared) :])
            say(f"\n{cell}, sample {each.sample + 1}\n  {_outcome(each)}\n{rest}")
        return
    say(f"\nThe recorded turn, message {len(case.messages)}\n{indent(case.recorded_text, '    ')}")
    for cell, samples in replays.items():
        say(f"\n{cell}")
        for each in samples:
            say(f"  {_outcome(each)}\n{indent(each.reply, '    ')}")


def _outcome(sample: SampleResult) -> str:
    return f"{'unjudged' if sample.status == 'error' else sample.status}: {one_line(sample.critique, 500)}"


def _transcript(messages: list[Message]) -> str:
    lines = (f"{each.role}{f' ({each.source})' if each.source else ''}: {message_text(each, 500)}" for each in messages)
    return indent("\n".join(lines), "    ")


def _replay_json(sample: SampleResult) -> dict[str, object]:
    flags = {name: sample.failed(name) for name in ("quality_issue", "dissatisfaction_risk")}
    text = message_text(Message(role="assistant", content=sample.output.strip(), tool_calls=sample.tool_calls))
    use = sample.model_dump(include={"input_tokens", "output_tokens", "cost_usd"}) | {
        "latency_ms": sample.latency_ms or 0
    }
    state = {"failed": sample.failed(), "retry": sample.retry, "answered": sample.error is None}
    transcript = sample.model_dump(include={"messages"})
    return {"text": text, "critique": sample.critique, **state, **flags, **use, **transcript}


def exported_cases(exported: ExportedCases) -> View:
    yield from exported.notes
    yield f"Wrote {plural(exported.cases, 'case')} to {exported.file}. Read them before you commit them."
    yield f"Run them with: assay test {shlex.quote(str(exported.file))}"
