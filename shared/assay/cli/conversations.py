"""`assay conversations`: the commands and their options. The libraries are imported late, to keep `--help` quick."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import (
    Concurrency,
    DryRun,
    JsonFlag,
    MaxCost,
    group,
    note,
    open_runtime,
    print_json,
    say,
    settings_for,
)
from assay.cli.insights import JudgeVersionOption, PromptIdOption
from assay.cli.serve import Notes
from assay.errors import InputError
from assay.files.text import plural

if TYPE_CHECKING:
    from assay.conversations.logs.mapping import FieldMapping
    from assay.settings import Settings

app = group("Judge real conversations, and read the verdicts.")

# What a terminal obeys and JSON leaves unescaped: U+007F to U+009F, line separators and changes of direction.
# Each is found by its first byte, which is many times faster than one pattern for all.
_CONTROLS = {
    pattern[0]: re.compile(pattern)
    for pattern in (b"\x7f", b"\xc2[\x80-\x9f]", b"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])")
}

Format = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="NAME", help="Such as openai, otlp or codex. By default each record's is recognised."
    ),
]
FieldOption = Annotated[
    list[str] | None, typer.Option("--field", metavar="NAME=PATH", help="Where records keep a field: messages=traj.")
]
Values = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A value for every record: assignments.winter=control."),
]
BatchFlag = Annotated[bool, typer.Option("--batch", help="Use Message Batches: half the price, and up to 24 hours.")]


def register(root: typer.Typer) -> None:
    root.add_typer(app, name="conversations")


@app.command()
def parse(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Logs, folders of them, or - for standard input.")
    ],
    format: Format = None,
    field: FieldOption = None,
    value: Values = None,
    as_json: Annotated[bool, typer.Option("--json", help="The output is JSON Lines either way.")] = False,
) -> None:
    """Print canonical conversations, one a line. Nothing is judged, redacted or stored."""
    from assay.conversations.intake.bodies import body_fetcher
    from assay.services.logs import parse_logs

    settings = settings_for(context)
    mapping = _mapping(settings, format, field, value)
    for line in parse_logs(files, mapping, Notes(), body_fetcher(settings.conversations)):
        _print_line(line)


def _print_line(line: bytes) -> None:
    """UTF-8 whatever the locale, since it is JSON."""
    for lead, control in _CONTROLS.items():
        if lead in line:
            line = control.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), line)
    sys.stdout.buffer.write(line + b"\n")


@app.command()
def ingest(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Logs, folders of them, or - for standard input.")
    ] = None,
    samples: Annotated[bool, typer.Option("--samples", help="Take the bundled, made-up conversations.")] = False,
    format: Format = None,
    field: FieldOption = None,
    value: Values = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    batch: BatchFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Redact, store and judge conversations.

    With --env they are queued for the deployed judge, unless --batch, --max-cost or --concurrency asks to run here.
    """
    from assay.cli.conversations_run import run_and_show
    from assay.conversations.intake.files import SAMPLES
    from assay.services.ingest import ingest_files

    paths = list(files or [])
    if samples:
        paths.append(SAMPLES)
    if not paths:
        raise InputError("name a log file or a folder, or try --samples")
    run_and_show(
        context,
        lambda runtime, *how: ingest_files(runtime, paths, _mapping(runtime.settings, format, field, value), *how),
        concurrency=concurrency,
        max_cost=max_cost,
        dry_run=dry_run,
        batch=batch,
        as_json=as_json,
    )


@app.command()
def rejudge(
    context: typer.Context,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    batch: BatchFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Judge the stored conversations that the current rubric and model have not judged, or have failed on."""
    from assay.cli.conversations_run import run_and_show
    from assay.services.ingest import rejudge

    run_and_show(
        context, rejudge, concurrency=concurrency, max_cost=max_cost, dry_run=dry_run, batch=batch, as_json=as_json
    )


@app.command()
def verdicts(
    context: typer.Context,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only those with a finding.")] = False,
    cohort: Annotated[str | None, typer.Option(metavar="EXPERIMENT=VARIANT", help="Only one cohort.")] = None,
    prompt_id: PromptIdOption = None,
    judge_version: JudgeVersionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the current verdicts. With --json: all of them, one a line."""
    from assay.cli.conversations_view import print_verdicts
    from assay.services.conversations import list_verdicts

    assigned = _pairs("--cohort", [cohort] if cohort else [])
    with open_runtime(context) as runtime:
        listings = list_verdicts(runtime, judge_version, prompt_id=prompt_id, flagged=flagged, cohort=assigned)
        if not listings:
            note("No verdicts yet. `assay conversations ingest --samples` makes a few.")
        elif as_json:
            for listing in listings:
                for verdict in listing.verdicts:
                    print_json(verdict, indent=None)
        else:
            print_verdicts(listings)


@app.command()
def show(
    context: typer.Context,
    conversation_id: str,
    full: Annotated[bool, typer.Option("--full", help="Do not cut long tool output.")] = False,
    judge_version: JudgeVersionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print one conversation, redacted, with each finding under the message that it quotes."""
    from assay.cli.conversations_view import print_conversation
    from assay.services.conversations import show_conversation

    with open_runtime(context) as runtime:
        shown = show_conversation(runtime, conversation_id, judge_version)
        tool_chars = None if full else runtime.settings.conversations.tool_output_chars
    if as_json:
        print_json(shown)
    else:
        print_conversation(shown.conversation, shown.verdict, tool_chars)
    for experiment, variants in shown.conflicts.items():
        note(f"warning: conflict: its records name {' and '.join(variants)} of {experiment}; `assign` settles that")


@app.command()
def assign(
    context: typer.Context,
    conversation_id: str,
    cohorts: Annotated[list[str], typer.Argument(metavar="EXPERIMENT=VARIANT...")],
    max_cost: MaxCost = None,
    as_json: JsonFlag = False,
) -> None:
    """Correct a conversation's cohort, as when its records name two. No later record overrides this."""
    from assay.cli.conversations_run import run_and_show
    from assay.services.ingest import assign_cohort

    assignments = _pairs("the cohort", cohorts)
    run_and_show(
        context,
        lambda runtime, *how: assign_cohort(runtime, conversation_id, assignments, *how),
        concurrency=None,
        max_cost=max_cost,
        as_json=as_json,
    )


@app.command()
def forget(
    context: typer.Context,
    user_id: Annotated[str, typer.Argument(help="The id in your logs, or the pseudonym in a verdict.")],
    as_json: JsonFlag = False,
) -> None:
    """Erase a user's transcripts, verdicts and all that came from them, and skip their records from now on."""
    from assay.services.conversations import forget_user

    with open_runtime(context) as runtime:
        erased = forget_user(runtime, user_id)
    if as_json:
        print_json(erased)
        return
    conversations = plural(erased.conversations, "conversation")
    records = plural(erased.quarantined, "quarantined record")
    say(f"Erased {conversations} and {records}. Records of this user are now skipped.")
    if not erased.conversations:
        note("No conversation was stored under this id. It must be spelt as in the logs.")


@app.command()
def quarantine(
    context: typer.Context,
    redrive: Annotated[bool, typer.Option("--redrive", help="Read them again, and judge what can be read.")] = False,
    format: Format = None,
    field: FieldOption = None,
    value: Values = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    as_json: JsonFlag = False,
) -> None:
    """List the records that could not be read. With --json: one a line, with their redacted text."""
    from assay.cli.conversations_run import run_and_show
    from assay.services.conversations import list_quarantined
    from assay.services.ingest import redrive_quarantine

    if redrive:
        run_and_show(
            context,
            lambda runtime, *how: redrive_quarantine(runtime, _mapping(runtime.settings, format, field, value), *how),
            concurrency=concurrency,
            max_cost=max_cost,
            as_json=as_json,
        )
        return
    number = 0
    with open_runtime(context) as runtime:
        for record in list_quarantined(runtime):
            number += 1
            if as_json:
                print_json(record, indent=None)
            else:
                say(f"{record.at:%Y-%m-%d %H:%M}  {record.place}: {record.reason}")
    note(f"{plural(number, 'record')} in quarantine.")


@app.command()
def rubric(context: typer.Context) -> None:
    """Print the rubric in use, as a file to edit."""
    from assay.conversations.judging.rubric import rubric_path
    from assay.files.documents import read_text

    say(read_text(rubric_path(settings_for(context).conversations.rubric)).rstrip())


def _mapping(
    settings: "Settings", format: str | None, fields: list[str] | None, values: list[str] | None
) -> "FieldMapping":
    from assay.services.logs import field_mapping

    return field_mapping(settings, format, _pairs("--field", fields), _pairs("--set", values))


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    pairs = [each.partition("=") for each in given or []]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"{option} {name}: write a name, then =, then its value")
    return {name.strip(): value.strip() for name, _, value in pairs}
