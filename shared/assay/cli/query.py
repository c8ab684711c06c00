"""`assay query` and `assay warehouse rebuild`."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice
from typing import Annotated, Any

from typer import Argument, Option

from assay.cli.commands import JsonCommand, app
from assay.cli.options import PromptIdOption
from assay.cli.terminal import note, print_table
from assay.errors import InputError
from assay.files.numerals import when
from assay.files.text import plural, printable

_TABLE_ROWS = 1000

group = app.group("warehouse", "The facts that reports, experiments and `assay query` count.")


@app.command()
def query(
    cli: JsonCommand,
    sql: Annotated[str, Argument(metavar="SQL", help="One SELECT, or - to read it from stdin.")],
    prompt_id: PromptIdOption = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV alone on stdout.")] = False,
) -> None:
    """Run read-only SQL on the views `verdicts`, `answers` and `spend`."""
    from assay.services.queries import run_query

    if as_csv and cli.as_json:
        raise InputError("give --csv or --json, not both")
    answer = run_query(cli.runtime, sys.stdin.read().removeprefix("\ufeff") if sql == "-" else sql, prompt_id)
    (_print_json if cli.as_json else _print_csv if as_csv else _print_table)(answer.columns, answer.rows)
    if answer.standards > 1:
        note(f"warning: these verdicts are by {answer.standards} standards; GROUP BY prompt_id, or give --prompt-id")
    if answer.as_of:
        note(f"As of {when(answer.as_of)}.")


@group.command()
def rebuild(cli: JsonCommand) -> None:
    """Make the warehouse again from the stored verdicts and spending."""
    from assay.services.queries import rebuild_warehouse

    rows = rebuild_warehouse(cli.runtime)
    held = f"{plural(rows['verdicts'], 'verdict')} and {plural(rows['spend'], 'row')} of spending"
    cli.show(rows, f"The warehouse holds {held}.")


def _print_json(columns: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """A row at a time, since there may be millions."""
    opening = "["
    for row in rows:
        print(f"{opening}\n  {json.dumps(_as_json(dict(zip(columns, row, strict=True))))}", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _print_csv(columns: list[str], rows: Iterable[Sequence[Any]]) -> None:
    from assay.files.tables import spreadsheet_text

    def cell(value: Any) -> str:
        return spreadsheet_text(value) if isinstance(value, str) else printable(_as_text(value))

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def _print_table(columns: list[str], rows: Iterable[Sequence[Any]]) -> None:
    shown = list(islice(rows, _TABLE_ROWS + 1))
    numbers = [name for at, name in enumerate(columns) if any(type(row[at]) in (int, float) for row in shown)]
    print_table(columns, ([_for_reading(value) for value in row] for row in shown[:_TABLE_ROWS]), right=numbers)
    if len(shown) > _TABLE_ROWS:
        note(f"These are the first {_TABLE_ROWS:,} rows. --csv and --json print them all.")


def _for_reading(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return f"{value:.10g}" if isinstance(value, float) else _as_text(value)


def _as_text(value: Any) -> str:
    plain = _as_json(value)
    if plain is None:
        return ""
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _as_json(value: Any) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, inf_nan_mode="null", bytes_mode="hex", fallback=str)
