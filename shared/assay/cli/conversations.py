"""`assay conversations`: the commands and their options."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from assay.cli.commands import Command, JsonCommand, PaidCommand, app
from assay.cli.options import CohortOption, JudgeVersionOption, PromptIdOption
from assay.cli.terminal import Notes, note, print_json, say
from assay.errors import InputError
from assay.files.text import plural

if TYPE_CHECKING:
    from assay.conversations.logs.mapping import FieldMapping
    from assay.settings import Settings

group = app.group("conversations", "Judge real conversations, and read the verdicts.")

# What a terminal obeys and JSON leaves unescaped: U+007F to U+009F, line separators and changes of direction.
# Each is found by its first byte, which is many times faster than one pattern for all.
_CONTROLS = {
    pattern[0]: re.compile(pattern)
    for pattern in (b"\x7f", b"\xc2[\x80-\x9f]", b"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])")
}

BatchFlag = Annotated[bool, Option("--batch", help="Use Message Batches: half the price, and up to 24 hours.")]


@dataclass
class Reading:
    format: Annotated[
        str | None,
        Option(
            "--format", metavar="NAME", help="Such as openai, otlp or codex. By default each record's is recognised."
        ),
    ] = None
    field: Annotated[
        list[str] | None, Option("--field", metavar="NAME=PATH", help="Where records keep a field: messages=traj.")
    ] = None
    value: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A value for every record: assignments.winter=control."),
    ] = None

    def mapping(self, settings: "Settings") -> "FieldMapping":
        """What is given here, over the settings."""
        from assay.conversations.logs.mapping import FieldMapping

        own = settings.conversations
        given = {"format": self.format or own.format, "fields": own.fields | _pairs("--field", self.field)}
        return FieldMapping.of(own.model_copy(update=given), _pairs("--set", self.value))


@group.command()
def parse(
    cli: Command,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Logs, folders of them, or - for standard input.")],
    *,
    reading: Reading,
    as_json: Annotated[bool, Option("--json", help="The output is JSON Lines either way.")] = False,
) -> None:
    """Print canonical conversations, one a line. Nothing is judged, redacted or stored."""
    from assay.services.environments import find_settings
    from assay.services.logs import parse_logs

    for line in parse_logs(files, reading.mapping(find_settings(cli.env)), Notes()):
        _print_line(line)


def _print_line(line: bytes) -> None:
    """UTF-8 whatever the locale, since it is JSON."""
    for lead, control in _CONTROLS.items():
        if lead in line:
            line = control.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), line)
    sys.stdout.buffer.write(line + b"\n")


@group.command()
def ingest(
    cli: PaidCommand,
    files: Annotated[
        list[Path] | None, Argument(metavar="FILE...", help="Logs, folders of them, or - for standard input.")
    ] = None,
    samples: Annotated[bool, Option("--samples", help="Take the bundled, made-up conversations.")] = False,
    *,
    reading: Reading,
    batch: BatchFlag = False,
) -> None:
    """Redact, store and judge conversations.

    With --env they are queued for the deployed judge, unless --batch, --max-cost or --concurrency asks to run here.
    """
    from assay.cli.conversations_run import ingest_run
    from assay.conversations.intake.files import SAMPLES

    if not (paths := [*(files or []), *([SAMPLES] if samples else [])]):
        raise InputError("name a log file or a folder, or try --samples")
    with ingest_run(cli, batch=batch, scratch=cli.dry_run) as (run, progress):
        run.take_files(paths, reading.mapping(cli.runtime.settings), progress)


@group.command()
def rejudge(cli: PaidCommand, batch: BatchFlag = False) -> None:
    """Judge the stored conversations that the current rubric and model have not judged, or have failed on."""
    from assay.cli.conversations_run import ingest_run

    with ingest_run(cli, batch=batch) as (run, _):
        run.rejudge()


@group.command()
def verdicts(
    cli: JsonCommand,
    flagged: Annotated[bool, Option("--flagged", help="Only those with a finding.")] = False,
    cohort: CohortOption = None,
    prompt_id: PromptIdOption = None,
    judge_version: JudgeVersionOption = None,
) -> None:
    """List the current verdicts. With --json: all of them, one a line."""
    from assay.cli.conversations_view import print_verdicts
    from assay.services.conversations import list_verdicts

    assigned = _pairs("--cohort", [cohort] if cohort else [])
    listings = list_verdicts(cli.runtime, judge_version, prompt_id=prompt_id, flagged=flagged, cohort=assigned)
    if not listings:
        note("No verdicts yet. `assay conversations ingest --samples` makes a few.")
    elif cli.as_json:
        for listing in listings:
            for verdict in listing.verdicts:
                print_json(verdict, indent=None)
    else:
        print_verdicts(listings)


@group.command()
def show(
    cli: JsonCommand,
    conversation_id: str,
    full: Annotated[bool, Option("--full", help="Do not cut long tool output.")] = False,
    judge_version: JudgeVersionOption = None,
) -> None:
    """Print one conversation, redacted, with each finding under the message that it quotes."""
    from assay.cli.conversations_view import print_conversation
    from assay.services.conversations import show_conversation

    shown = show_conversation(cli.runtime, conversation_id, judge_version)
    tool_chars = None if full else cli.runtime.settings.conversations.tool_output_chars
    if cli.as_json:
        print_json(shown)
    else:
        print_conversation(shown.conversation, shown.verdict, tool_chars)
    for experiment, variants in shown.conflicts.items():
        note(f"warning: conflict: its records name {' and '.join(variants)} of {experiment}; `assign` settles that")


@group.command()
def assign(
    cli: Annotated[JsonCommand, "max_cost"],
    conversation_id: str,
    cohorts: Annotated[list[str], Argument(metavar="EXPERIMENT=VARIANT...")],
) -> None:
    """Correct a conversation's cohort, as when its records name two. No later record overrides this."""
    from assay.cli.conversations_run import ingest_run

    assignments = _pairs("the cohort", cohorts)
    with ingest_run(cli) as (run, progress):
        run.assign(conversation_id, assignments, progress)


@group.command()
def forget(
    cli: JsonCommand, user_id: Annotated[str, Argument(help="The id in your logs, or the pseudonym in a verdict.")]
) -> None:
    """Erase a user's transcripts, verdicts and all that came from them, and skip their records from now on."""
    from assay.services.conversations import forget_user

    erased = forget_user(cli.runtime, user_id)
    conversations = plural(erased.conversations, "conversation")
    records = plural(erased.quarantined, "quarantined record")
    cli.show(erased, f"Erased {conversations} and {records}. Records of this user are now skipped.")
    if not erased.conversations:
        note("No conversation was stored under this id. It must be spelt as in the logs.")


@group.command()
def quarantine(
    cli: Annotated[JsonCommand, "concurrency", "max_cost"],
    redrive: Annotated[bool, Option("--redrive", help="Read them again, and judge what can be read.")] = False,
    *,
    reading: Reading,
) -> None:
    """List the records that could not be read. With --json: one a line, with their redacted text."""
    from assay.cli.conversations_run import ingest_run
    from assay.services.conversations import list_quarantined

    if redrive:
        with ingest_run(cli) as (run, progress):
            run.redrive(reading.mapping(cli.runtime.settings), progress)
        return
    number = 0
    for record in list_quarantined(cli.runtime):
        number += 1
        if cli.as_json:
            print_json(record, indent=None)
        else:
            say(f"{record.at:%Y-%m-%d %H:%M}  {record.place}: {record.reason}")
    note(f"{plural(number, 'record')} in quarantine.")


@group.command()
def rubric(cli: Command) -> None:
    """Print the rubric in use, as a file to edit."""
    from assay.conversations.judging.rubric import rubric_path
    from assay.files.documents import read_text
    from assay.services.environments import find_settings

    say(read_text(rubric_path(find_settings(cli.env).conversations.rubric)).rstrip())


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    pairs = [each.partition("=") for each in given or []]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"{option} {name}: write a name, then =, then its value")
    return {name.strip(): value.strip() for name, _, value in pairs}
