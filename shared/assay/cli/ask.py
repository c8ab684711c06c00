"""`assay ask` and `assay questions`: a yes-or-no question about conversations, and those that are saved as metrics."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from assay.cli.commands import Command, JobCommand, JsonCommand, app
from assay.cli.options import SelectionOptions
from assay.cli.terminal import note, print_json, say
from assay.errors import InputError

group = app.group("questions", "List and retire the questions that are saved as metrics.")


@app.command()
def ask(
    cli: Annotated[JobCommand, "by"],
    questions: Annotated[
        list[str] | None, Argument(metavar="QUESTION...", help="Each in quotes, or a saved one's name.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, metavar="N", help="How many to read; 400 by default.")] = None,
    whole: Annotated[bool, Option("--all", help="Read the whole selection.")] = False,
    save: Annotated[str | None, Option(metavar="NAME", help="Keep it as the metric answers.NAME.")] = None,
    complaint: Annotated[
        str | None, Option(metavar="ID", help="Save a diagnosed complaint as a question; draft its experiment.")
    ] = None,
    *,
    selection: SelectionOptions,
) -> None:
    """Ask a yes-or-no question of the conversations: how often, with an interval and checked quotes."""
    from assay.cli import job_runs
    from assay.insights.asking.job import ASK
    from assay.insights.selection import NothingJudged
    from assay.report.views.asking import answers
    from assay.services import asking as service
    from assay.services.diagnosis import save_draft

    typed = questions or []
    if (save or complaint) and len(typed) > 1:
        raise InputError("only one question can be saved at a time; put it in quotes")
    if cli.by and not (save or complaint):
        raise InputError("--by names who saves a question. The splits by prompt version, cohort and topic need no flag")
    chosen = selection.parse()
    if complaint:
        text, save, chosen = service.from_complaint(cli.runtime, complaint, next(iter(typed), None), save, chosen)
        typed = [text]
    given = service.ask_input(cli.runtime, typed, chosen, sample, whole=whole)
    if save and not cli.dry_run:
        saved = service.save_question(cli.runtime, save, typed[0], chosen.prompt_id)
        note(f"Saved as {saved.metric}. It is answered for each new conversation.")
        given = service.ask_input(cli.runtime, [saved.name], chosen, sample, whole=whole)
        try:
            chosen.judge(cli.runtime)
        except NothingJudged:
            if cli.as_json:
                print_json({"metric": saved.metric})
            return
    result = job_runs.run(cli, ASK, given, ["ask"])
    draft = service.complaint_experiment(cli.runtime, complaint, result.questions[0]) if complaint else None
    written = save_draft(draft, Path("draft-experiment.yaml")) if draft else None
    shown = [each.model_dump(exclude={"yeses"}) for each in result.questions]
    alone = shown[0] if len(shown) == 1 else {}
    data = {**alone, **dict(result), "questions": shown, **({"draft_file": written} if complaint else {})}
    following = f"\nWrote {written}. Edit it, then run: {cli.command(f'experiment create {written}')}"
    cli.show(data, *answers(result), following if written else "", *job_runs.ending(result))


@group.command("list")
def list_questions(cli: JsonCommand) -> None:
    """List the saved questions; with --json, every version."""
    from assay.conversations.questions.saved import SavedQuestions
    from assay.report.views.asking import saved_questions

    found = SavedQuestions(cli.runtime.items).all()
    cli.show([{"metric": each.metric, **dict(each)} for each in found], *saved_questions(found))


@group.command()
def retire(cli: Command, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Stop asking a saved question of new conversations. Its answers stay, and a running experiment keeps it."""
    from assay.services.asking import retire_question

    say(f"Retired {retire_question(cli.runtime, name).metric}.")
