"""`assay registry`: the versions of your prompts."""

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
Number = Annotated[int | None, typer.Option("--version", metavar="N", help="The default is the live version.")]

registry_app = group("Add, promote, show, export and roll back versions of prompts.")


def register(app: typer.Typer) -> None:
    app.add_typer(registry_app, name="registry")


@registry_app.command()
def add(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A spec that has your prompt.")],
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="What it changes, for the history.")] = "",
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Store a prompt as a version, without making it live."""
    from assay.services.registry import add_version, read_one_spec, show_version, sign

    with open_runtime(context) as runtime:
        ref = add_version(runtime, read_one_spec(runtime, file), sign(by, why))
        row = show_version(runtime, ref.id, ref.version).summary
    if as_json:
        return print_json({"id": ref.id, "version": ref.version})
    if row.current == ref.version:
        return say(f"This is version {ref.version} of {ref.id}, which is live.")
    following = command(context, f"registry promote {ref.id} --version {ref.version} --reason ...")
    return say(
        f"This is version {ref.version} of {ref.id}, on {row.models['runner']}. It is not live.\nNext: {following}"
    )


@registry_app.command()
def promote(
    context: typer.Context,
    item_id: ItemArgument,
    number: Annotated[int, typer.Option("--version", metavar="N", help="The version to make live.")],
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why it may ship, for the history.")],
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a version live for every user, and record who did, why, and on what evidence."""
    from assay.report.views.versions import evidence_in_brief
    from assay.services.registry import promote_version, sign, stalled_experiments

    with open_runtime(context) as runtime:
        entry = promote_version(runtime, item_id, number, sign(by, why))
        for stalled in stalled_experiments(runtime, entry.id):
            note(stalled)
    evidence = list(entry.evidence.get(number, {}).values())
    if as_json:
        return print_json({"id": entry.id, "version": number, "evidence": evidence})
    return say(f"Version {number} of {entry.id} is live. Evidence: {evidence_in_brief(evidence)}.")


@registry_app.command()
def export(
    context: typer.Context,
    item_id: ItemArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The spec to write.")],
    number: Number = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a file that differs.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a version as a spec, with its cases."""
    from assay.services.registry import export_version

    with open_runtime(context) as runtime:
        ref, files = export_version(runtime, item_id, number, out, overwrite=force)
    if as_json:
        return print_json({"id": ref.id, "version": ref.version, "files": files})
    return say(f"Wrote version {ref.version} of {ref.id} to {out}.")


@registry_app.command("list")
def list_entries(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List every prompt at its live version, with its evidence."""
    from assay.factory.gate import shown
    from assay.factory.summary import SMALL_MODEL
    from assay.report.views.versions import evidence_in_brief
    from assay.services.registry import list_versions

    with open_runtime(context) as runtime:
        rows = list_versions(runtime)
    if as_json:
        return print_json(rows)
    if not rows:
        return say(f"Nothing is promoted or added yet. Next: {command(context, 'registry add FILE')}")
    print_table(
        ["item", "kind", "version", "overall", "cases", "runner", "made live by", "evidence", "note"],
        (
            [
                r.id,
                r.kind,
                r.version,
                "-" if r.overall is None else shown(r.overall),
                r.cases,
                r.models["runner"],
                r.made_live.by if r.made_live else "-",
                evidence_in_brief(r.evidence),
                r.note,
            ]
            for r in rows
        ),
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
    """Show a version: what it changes, who made it live, and its evidence. A workflow is drawn as Mermaid."""
    from assay.cli import terminal
    from assay.cli.trials import print_body, print_cases
    from assay.factory.workflows.diagram import mermaid
    from assay.report.views import versions as view
    from assay.services.registry import show_version, version_before

    with open_runtime(context) as runtime:
        detail = show_version(runtime, item_id, number)
        before = version_before(runtime, detail)
    row, entry, stored, body = detail.summary, detail.entry, detail.stored, detail.stored.body
    if as_json:
        drawn = (
            body.model_dump(include={"system", "messages", "template", "tools"})
            if body.kind == "recipe"
            else {"mermaid": mermaid(body)}
        )
        schemas = {"input_schema": body.input_schema, "output_schema": body.output_schema}
        runner = {name: getattr(stored.version.prompt, name) for name in ("model", "effort", "max_tokens")}
        standard = stored.version.model_dump(include={"policy", "rubric"})
        lines = list(view.changed_lines(view.parts(before), view.parts(stored))) if before else []
        past = {"history": entry.history, "changed_from": before and before.number, "changes": lines}
        tested = stored.gate.model_dump() if stored.gate else {"spec": stored.spec}
        return print_json(row.model_dump() | drawn | schemas | runner | standard | past | tested)
    say(f"{entry.id}, version {row.version} of {row.latest}: {stored.spec.title} ({view.state(entry, row.version)})")
    terminal.show([*view.about(stored), *view.provenance(entry, row.version)])
    if row.approval or row.needs_retest:
        say(f"Note: {row.note}")
    if before:
        terminal.show(view.changes(before, stored))
    print_body(body)
    if cases and stored.gate:
        print_cases(stored.gate.trial)
    elif cases:
        say(f"\nCases\n{view.parts(stored)['Cases'] or 'none'}")
    if row.latest > 1:
        terminal.show([*view.versions(entry), *view.history(entry)])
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
    """Run a version on your own input, and print its output. Neither is stored."""
    from assay.cli.progress import show_progress
    from assay.llm.prices import dollars
    from assay.services.registry import run_version, show_version

    with open_runtime(context, max_cost=max_cost) as runtime:
        version = show_version(runtime, item_id, number).stored
        values = _input(given, pairs or [], version.body.inputs)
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
    to: Annotated[int | None, typer.Option(metavar="N", help="The default is the one live before.")] = None,
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why, for the history.")] = "",
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Make an earlier version current. A rerun does not undo this."""
    from assay.services.registry import roll_back, sign, stalled_experiments

    with open_runtime(context) as runtime:
        entry = roll_back(runtime, item_id, sign(by, why), to=to)
        for stalled in stalled_experiments(runtime, entry.id):
            note(stalled)
    return (
        print_json({"id": entry.id, "version": entry.current})
        if as_json
        else say(f"{entry.id} is at version {entry.current}.")
    )


@registry_app.command()
def publish(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Write the document that assay.Prompts reads. Every change of a live version does so too."""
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
