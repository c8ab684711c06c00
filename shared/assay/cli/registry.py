"""`assay registry`: use what was promoted."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assay.cli.common import (
    By,
    JsonFlag,
    MaxCost,
    command,
    group,
    note,
    open_runtime,
    print_json,
    print_table,
    say,
)
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.core.fields import SpecField

ItemArgument = Annotated[str, typer.Argument(metavar="ID", help="As in support/ticket-triage.")]
Number = Annotated[int | None, typer.Option("--version", metavar="N", help="The default is the current version.")]

registry_app = group("Show, run, publish and roll back what was promoted.")


def register(app: typer.Typer) -> None:
    app.add_typer(registry_app, name="registry")


@registry_app.command("list")
def list_entries(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List every promoted item at its current version."""
    from assay.factory.gate import shown
    from assay.factory.summary import SMALL_MODEL
    from assay.services.registry import list_versions

    with open_runtime(context) as runtime:
        rows = list_versions(runtime)
    if as_json:
        return print_json(rows)
    if not rows:
        return say(f"Nothing is promoted yet. Next: {command(context, 'factory run --only support/ticket-triage')}")
    print_table(
        ["item", "kind", "version", "overall", "cases", "runner", "note"],
        ([r.id, r.kind, r.version, shown(r.overall), r.cases, r.models["runner"], r.note] for r in rows),
        right=["version", "overall", "cases"],
    )
    return say(f"\n{SMALL_MODEL}") if any(row.small_model for row in rows) else None


@registry_app.command()
def show(
    context: typer.Context,
    item_id: ItemArgument,
    number: Number = None,
    cases: Annotated[bool, typer.Option("--cases", help="Also show the cases, outputs and critiques.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show a version with its lineage. A workflow is drawn as Mermaid."""
    from assay.cli.trials import print_body, print_cases, print_scores
    from assay.factory.workflows.diagram import mermaid
    from assay.services.registry import show_version

    with open_runtime(context) as runtime:
        detail = show_version(runtime, item_id, number)
    row, entry, version, body = detail.summary, detail.entry, detail.version, detail.version.trial.body
    if as_json:
        drawn = (
            body.model_dump(include={"system", "messages", "template", "tools"})
            if body.kind == "recipe"
            else {"mermaid": mermaid(body)}
        )
        schemas = {"input_schema": body.input_schema, "output_schema": body.output_schema}
        return print_json({**row.model_dump(), **drawn, **schemas, "history": entry.history, **version.model_dump()})
    say(f"{entry.id}, version {row.version} of {len(entry.versions)}: {version.spec.title}")
    print_scores(version.trial)
    if row.note:
        say(f"Note: {row.note}")
    print_body(body)
    if cases:
        print_cases(version.trial)
    say("\nHistory")
    for change in entry.history:
        action = "rolled back to" if change.action == "rolled back" else change.action
        say(
            f"  {change.at:%Y-%m-%d %H:%M} {action} version {change.version}, by {change.by}: {change.why}".rstrip(": ")
        )
    if not body.words.template:  # A chat prompt needs a conversation.
        return None
    return say(f"\nNext: {command(context, f'registry run {entry.id} --set {body.inputs[0].name}=...')}")


@registry_app.command()
def run(
    context: typer.Context,
    item_id: ItemArgument,
    given: Annotated[
        str | None, typer.Option("--input", metavar="JSON|FILE|-", help="The input: JSON, or a JSON or YAML file.")
    ] = None,
    pairs: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="One input; may be repeated.")
    ] = None,
    number: Number = None,
    max_cost: MaxCost = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a promoted recipe or workflow on your own input, and print its output. Neither is stored."""
    from assay.cli.progress import show_progress
    from assay.llm.prices import dollars
    from assay.services.registry import run_version, show_version

    with open_runtime(context, max_cost=max_cost) as runtime:
        version = show_version(runtime, item_id, number).version
        values = _input(given, pairs or [], version.trial.body.inputs)
        with show_progress(runtime, ["runner"]) as progress:
            ran = run_version(runtime, version, values, progress)
    result = ran.run
    if as_json:
        print_json({"id": ran.id, "valid": result.valid, **result.model_dump(exclude={"case"})})
    elif not result.failure:
        say(
            json.dumps(result.output, indent=2, ensure_ascii=False)
            if isinstance(result.output, dict)
            else result.answer
        )
        tokens = f"{result.input_tokens:,} tokens in, {result.output_tokens:,} out"
        note(f"{ran.model}: {tokens}, {dollars(result.cost_usd)}")
    if ran.error:
        raise ran.error


@registry_app.command()
def rollback(
    context: typer.Context,
    item_id: ItemArgument,
    to: Annotated[int | None, typer.Option(metavar="N", help="The default is the version before the current.")] = None,
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why, for the history.")] = "",
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Make an earlier version current. A rerun does not undo this."""
    from assay.services.registry import roll_back, sign

    with open_runtime(context) as runtime:
        entry = roll_back(runtime, item_id, sign(by, why), to=to)
    return (
        print_json({"id": entry.id, "version": entry.current})
        if as_json
        else say(f"{entry.id} is at version {entry.current}.")
    )


@registry_app.command()
def publish(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Write the document that assay.Prompts reads. A factory run, an approval and a rollback do so too."""
    from assay.services.registry import publish_prompts

    with open_runtime(context) as runtime:
        address = publish_prompts(runtime)
    return print_json({"address": address}) if as_json else say(f"Published to {address}.")


def _input(given: str | None, pairs: list[str], fields: list["SpecField"]) -> dict[str, Any]:
    from assay.files.documents import MAX_BYTES, parse_documents, read_documents

    documents: list[Any] = [{}]
    if given == "-":
        documents = parse_documents(sys.stdin.buffer.read(MAX_BYTES), "standard input")
    elif given:
        inline = given.lstrip().startswith(("{", "["))
        documents = parse_documents(os.fsencode(given), "--input.json") if inline else read_documents(Path(given))
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise InputError('--input: should be one object, as in {"ticket": "I was charged twice."}')
    values, types = documents[0], {field.name: field.type for field in fields}
    for pair in pairs:
        name, equals, value = os.fsencode(pair).decode(errors="replace").partition("=")
        if not equals:
            raise InputError(f"--set {pair}: should be NAME=VALUE")
        try:
            values[name] = value if types.get(name, "string") == "string" else json.loads(value)
        except ValueError:
            raise InputError(f"--set {name}: should be {types[name]}, written as JSON") from None
    return {str(name): value for name, value in values.items()}
