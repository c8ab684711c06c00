"""`assay ask` and `assay questions`: a yes-or-no question about conversations, and those that are saved as metrics."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli import insights
from assay.cli.common import (
    By,
    Concurrency,
    DryRun,
    JsonFlag,
    MaxCost,
    command,
    group,
    note,
    open_runtime,
    print_json,
    say,
)
from assay.cli.insights import CohortOption, JudgeVersionOption, PromptIdOption, Since, Surface, TopicOption, Until
from assay.cli.jobs import Detach, estimate_or_start
from assay.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(ask)
    questions = group("List and retire the questions that are saved as metrics.")
    questions.command("list")(list_questions)
    questions.command()(retire)
    app.add_typer(questions, name="questions")


def ask(
    context: typer.Context,
    questions: Annotated[
        list[str] | None, typer.Argument(metavar="QUESTION...", help="Each in quotes, or a saved one's name.")
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many to read; 400 by default.")] = None,
    whole: Annotated[bool, typer.Option("--all", help="Read the whole selection.")] = False,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep it as the metric answers.NAME.")] = None,
    complaint: Annotated[
        str | None, typer.Option(metavar="ID", help="Save a diagnosed complaint as a question; draft its experiment.")
    ] = None,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    prompt_id: PromptIdOption = None,
    topic: TopicOption = None,
    judge_version: JudgeVersionOption = None,
    by: By = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    as_json: JsonFlag = False,
) -> None:
    """Ask a yes-or-no question of the conversations: how often, with an interval and checked quotes."""
    from assay.cli.progress import show_progress
    from assay.cli.terminal import show
    from assay.insights.asking.job import ASK
    from assay.insights.selection import NothingJudged, parse_selection
    from assay.report.views.asking import answers
    from assay.services import asking as service
    from assay.services.diagnosis import save_draft
    from assay.services.jobs import run_job

    typed = questions or []
    if (save or complaint) and len(typed) > 1:
        raise InputError("only one question can be saved at a time; put it in quotes")
    if by and not (save or complaint):
        raise InputError("--by names who saves a question. The splits by prompt version, cohort and topic need no flag")
    chosen = parse_selection(since, until, cohort, surface, judge_version, prompt_id=prompt_id, topic=topic)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        if complaint:
            text, save, chosen = service.from_complaint(runtime, complaint, next(iter(typed), None), save, chosen)
            typed = [text]
        given = service.ask_input(runtime, typed, chosen, sample, whole=whole)
        if save and not dry_run:
            saved = service.save_question(runtime, save, typed[0], chosen.prompt_id, by=by)
            note(f"Saved as {saved.metric}. It is answered for each new conversation.")
            given = service.ask_input(runtime, [saved.name], chosen, sample, whole=whole)
            try:
                chosen.judge(runtime)
            except NothingJudged:
                return print_json({"metric": saved.metric}) if as_json else None
        if dry_run or detach:
            return estimate_or_start(context, runtime, ASK, given)
        with show_progress(runtime, ["ask"]) as progress:
            ran = run_job(runtime, ASK, given, progress, by=by)
        result = ran.result
        draft = service.complaint_experiment(runtime, complaint, result.questions[0]) if complaint else None
    written = save_draft(draft, Path("draft-experiment.yaml")) if draft else None
    if as_json:
        shown = [each.model_dump(exclude={"yeses"}) for each in result.questions]
        alone = shown[0] if len(shown) == 1 else {}
        print_json({**alone, **dict(result), "questions": shown, **({"draft_file": written} if complaint else {})})
    else:
        show(answers(result))
        if written:
            say(f"\nWrote {written}. Edit it, then run: {command(context, f'experiment create {written}')}")
        insights.print_ending(result)
    if ran.error:
        raise ran.error
    return None


def list_questions(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the saved questions; with --json, every version."""
    from assay.cli.terminal import show
    from assay.report.views.asking import saved_questions
    from assay.services import asking as service

    with open_runtime(context) as runtime:
        found = service.list_questions(runtime)
    if as_json:
        print_json([{"metric": each.metric, **dict(each)} for each in found])
    else:
        show(saved_questions(found))


def retire(context: typer.Context, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Stop asking a saved question of new conversations. Its answers stay, and a running experiment keeps it."""
    from assay.services.asking import retire_question

    with open_runtime(context) as runtime:
        say(f"Retired {retire_question(runtime, name).metric}.")
