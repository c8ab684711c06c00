"""`assay diagnose`: recurring complaints, the instructions behind them, and a draft experiment."""

from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli import insights
from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, command, open_runtime, print_json, print_table, say
from assay.cli.insights import CohortOption, JudgeVersionOption, Since, Surface, Until, one_line
from assay.errors import AssayError
from assay.files.text import plural

if TYPE_CHECKING:
    from assay.conversations.judging.models import Finding
    from assay.insights.diagnosis.results import Complaint, Diagnosis

_QUOTES = 3


def register(app: typer.Typer) -> None:
    app.command()(diagnose)


def diagnose(
    context: typer.Context,
    prompt: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The system prompt. The default is the one recorded.")
    ] = None,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    judge_version: JudgeVersionOption = None,
    top: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="How many categories to trace.")] = 5,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The draft experiment. If it exists, a number is added.")
    ] = Path("draft-experiment.yaml"),
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    as_json: JsonFlag = False,
) -> None:
    """Group findings into complaints, trace them to the prompt, and draft an experiment."""
    from assay.cli.launch import launch
    from assay.insights.diagnosis.job import DiagnoseInput, estimate
    from assay.insights.diagnosis.results import DIAGNOSES, examples
    from assay.insights.jobs import DEFINITIONS

    chosen = insights.selection(since, until, cohort, surface, judge_version)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        given = DiagnoseInput(selection=chosen, prompt=insights.stored_prompt(runtime, prompt), top=top)
        if dry_run:
            return insights.print_estimate(estimate(runtime, given), as_json)
        run_id, error = launch(runtime, "diagnose", DEFINITIONS["diagnose"], given)
        if (result := DIAGNOSES.get(runtime, run_id)) is None:
            raise error or AssayError(f"the result of {run_id} has been erased")
        quotes = {each.id: list(islice(examples(runtime.items, result, each), _QUOTES)) for each in result.categories}
    written = _write(result.draft, out) if result.draft else None
    if as_json:
        shown = [
            {**dict(each), "examples": [{"conversation_id": name, **dict(found)} for name, found in quotes[each.id]]}
            for each in result.categories
        ]
        print_json({**dict(result), "categories": shown, "draft_file": written})
    else:
        _print(result, quotes)
        if written:
            say(f"\nWrote {written}. Edit it, then run: {command(context, f'experiment create {written}')}")
        else:
            say("\nNo hypothesis gave a change to test, so there is no draft experiment.")
        insights.print_ending(result)
    if error:
        raise error
    return None


def _write(draft: str, path: Path) -> Path:
    """A person may have edited an earlier draft, so nothing is overwritten."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    data = draft.encode()
    free = next(name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == data))
    free.parent.mkdir(parents=True, exist_ok=True)
    free.write_bytes(data)
    return free


def _print(result: "Diagnosis", quotes: dict[str, list[tuple[str, "Finding"]]]) -> None:
    say(
        f"{plural(result.findings, 'finding')} in {plural(result.conversations, 'judged conversation')} of "
        f"{plural(result.users, 'user')}{result.selection.describe()}. "
        f"In no category: {result.uncategorised:,}. Unjudged conversations: {result.unjudged:,}.\n"
    )
    if not result.categories:
        say("The model found no complaint that recurs. `assay conversations verdicts --flagged` lists the findings.")
        return
    rows = [
        [each.name, _share(each.users, result.users), f"{each.conversations:,}", f"{each.findings:,}", _trend(each)]
        for each in result.categories
    ]
    numbers = ["Users", "Conversations", "Findings"]
    print_table(["Complaint", *numbers, "Last time"], rows, right=numbers)
    for each in result.categories[:50]:
        say(f"\n{each.name}: {each.description}")
        if hypothesis := each.hypothesis:
            cause = {
                "contributing": f'instruction {hypothesis.instruction_id} contributes: "{hypothesis.quote}"',
                "missing": "an instruction is missing.",
                "neither": "the prompt is not the cause.",
            }
            say(f"  Hypothesis: {cause[hypothesis.relation]}\n  {one_line(hypothesis.explanation, 500)}")
            for change in hypothesis.candidate.changes if hypothesis.candidate else []:
                verb = "add" if change.add else "reword it to"
                say("  To test: " + ("remove it." if change.remove else f'{verb} "{change.add or change.to}"'))
        else:
            say(f"  Not traced: {each.untraced}.")
        for name, finding in quotes[each.id]:
            say(f'    {name}, message {finding.message}: "{one_line(finding.quote)}"')


def _share(users: int, of_users: int) -> str:
    return f"{users:,} of {of_users:,} ({users / of_users:.0%})"


def _trend(complaint: "Complaint") -> str:
    if complaint.new or not complaint.previous:
        return "new" if complaint.new else "-"
    return _share(complaint.previous.users, complaint.previous.of_users)
