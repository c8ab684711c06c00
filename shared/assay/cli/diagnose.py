"""`assay diagnose`: recurring complaints, the instructions behind them, and a draft experiment."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli import insights
from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, command, open_runtime, print_json, print_table, say
from assay.cli.insights import CohortOption, JudgeVersionOption, Since, Surface, Until
from assay.files.text import one_line, plural

if TYPE_CHECKING:
    from assay.conversations.judging.models import Finding
    from assay.insights.diagnosis.results import Complaint, Diagnosis, Hypothesis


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
    from assay.cli.progress import show_progress
    from assay.insights.selection import parse_selection
    from assay.services import diagnosis as service

    chosen = parse_selection(since, until, cohort, surface, judge_version)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        if dry_run:
            return insights.print_estimate(service.estimate_diagnosis(runtime, chosen, prompt, top), as_json)
        with show_progress(runtime, ["author"]) as progress:
            ran = service.diagnose(runtime, chosen, prompt, top, progress)
    result, quotes = ran.diagnosis, ran.quotes
    written = service.save_draft(result.draft, out) if result.draft else None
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
    if ran.error:
        raise ran.error
    return None


def _print(result: "Diagnosis", quotes: dict[str, list[tuple[str, "Finding"]]]) -> None:
    say(
        f"{plural(result.findings, 'finding')} in {plural(result.conversations, 'judged conversation')} of "
        f"{plural(result.users, 'user')}{result.selection.describe()}. "
        f"In no category: {result.uncategorised:,}. Unjudged conversations: {result.unjudged:,}.\n"
    )
    if result.as_of:
        say(f"Verdicts as of {result.as_of:%Y-%m-%d %H:%M} UTC.\n")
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
            _print_hypothesis(hypothesis)
        else:
            say(f"  Not traced: {each.untraced}.")
        for name, finding in quotes[each.id]:
            say(f'    {name}, message {finding.message}: "{one_line(finding.quote)}"')


def _print_hypothesis(hypothesis: "Hypothesis") -> None:
    under = f' under "{hypothesis.section}"' if hypothesis.section else ""
    cause = {
        "contributing": f'instruction {hypothesis.instruction_id}{under} contributes: "{hypothesis.quote}"',
        "missing": f"an instruction is missing{under}.",
        "neither": "the prompt is not the cause.",
    }
    say(f"  Hypothesis: {cause[hypothesis.relation]}\n  {one_line(hypothesis.explanation, 500)}")
    if hypothesis.candidate:
        verb = "add" if hypothesis.relation == "missing" else "reword it to"
        say(f'  To test: {verb} "{hypothesis.new_text}"' if hypothesis.new_text else "  To test: remove it.")


def _share(users: int, of_users: int) -> str:
    return f"{users:,} of {of_users:,} ({users / of_users:.0%})"


def _trend(complaint: "Complaint") -> str:
    if complaint.new or not complaint.previous:
        return "new" if complaint.new else "-"
    return _share(complaint.previous.users, complaint.previous.of_users)
