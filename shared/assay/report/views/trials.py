"""A recipe or workflow in a terminal, and how it did on its cases. A page draws these as a picture and side by side."""

from collections import Counter
from collections.abc import Iterator

from assay.core.fields import describe
from assay.core.messages import Message
from assay.core.prompts import as_text
from assay.evaluation.results import SampleResult, reply_text
from assay.factory.gate.rules import shown
from assay.factory.results import Body, LiveComparison, Recipe, Trial
from assay.factory.workflows.diagram import mermaid
from assay.files.text import one_line, plural
from assay.llm.schema import to_json
from assay.report import cases
from assay.report.cases import CaseRow
from assay.report.diffs import Diff
from assay.report.view import Bullets, Line, Section, Verbatim, View
from assay.report.views.evaluation import rulings
from assay.report.views.versions import body_parts


def prompt(body: Body) -> View:
    if isinstance(body, Recipe):
        yield Section("Template" if body.text == body.template else "Prompt", [Verbatim(body.text)])
    else:
        wires = [(f"{step.id}.{name}", value) for step in body.steps for name, value in step.inputs.items()]
        wires += [(f"returns.{name}", value) for name, value in body.returns.items()]
        yield f"\n```mermaid\n{mermaid(body)}\n```"
        yield Bullets("Wiring", [[f"{name} = {value}"] for name, value in wires])
    yield Bullets("Inputs", [[describe(body.inputs)]])
    yield Bullets("Outputs", [[describe(body.outputs)]])


def graded(trial: Trial) -> View:
    """Of a large set, those that did worst."""
    table = cases.alone(trial, "", [], full=False)
    yield from map(_case, table.rows)
    if table.left_out:
        yield f"\nThese are the worst {len(table.rows)} of {len(trial.results):,} cases; --json has them all."
    yield f"\n{consistency(trial)}"


def consistency(trial: Trial) -> str:
    return f"Consistency across cases, {trial.consistency.score} of 100. {trial.consistency.critique}"


def against_live(comparison: LiveComparison, live: Body, draft: Body) -> View:
    rows = cases.compared(comparison, "", [], full=True).rows
    counts = Counter(state for row in rows for state in row.states or ["same"])
    changes = ", ".join(f"{counts[name]:,} {name}" for name in ("broken", "fixed", "worse", "better", "same"))
    edit = Diff(body_parts(live), body_parts(draft))
    yield Section(f"Against version {comparison.version}, on {plural(len(rows), 'case')}: {changes}", [edit])
    telling = ("broken", "worse") if comparison.comparisons[0].conclusion == "worse" else ("broken",)
    yield from map(_case, [row for row in rows if set(row.states) & set(telling)][: cases.MOST_CASES])


def _case(row: CaseRow) -> Bullets:
    case, scores = row.case, " to ".join(shown(each.score or 0) for each in row.sides.shown)
    lines: list[Line] = [f"Input: {to_json(case.input)}"] if case.input or not case.is_chat else []
    lines += [_turn(turn, 300) for turn in case.messages[-1:]]
    lines += [f"Expected: {as_text(case.expected)}"] if case.expected is not None else []
    for heading, [result] in row.sides.columns:
        lines += _output(heading, result)
    title = f"{row.name} ({case.kind}){''.join(f' is {state}' for state in row.states)}: {scores}"
    return Bullets(title, [[line] for line in (case.description, *lines, *rulings(row.result)) if line])


def _turn(turn: Message, limit: int = 5000) -> str:
    return f"{turn.role.capitalize()}: {one_line(reply_text(turn.content, turn.tool_calls), limit)}"


def _output(heading: str, result: SampleResult) -> Iterator[str]:
    yield from (f"Step {step.step}: {to_json(step.output)}" for step in (result.trace.steps if result.trace else []))
    output = result.as_output()
    yield from [f"{heading}:", *map(_turn, output.messages)] if output.earlier else [f"{heading}: {output.answer}"]
