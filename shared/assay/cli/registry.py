"""`assay registry`: the versions of your prompts."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from assay.cli import terminal
from assay.cli.commands import JsonCommand, SignedCommand, app
from assay.cli.terminal import note, print_json, print_table, say
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.core.fields import SpecField

ItemArgument = Annotated[str, Argument(metavar="ID", help="As in support/ticket-triage.")]
Number = Annotated[int | None, Option("--version", metavar="N", help="The default is the live version.")]

group = app.group("registry", "Add, promote, show, export and roll back versions of prompts.")


@group.command()
def add(
    cli: SignedCommand,
    file: Annotated[Path, Argument(metavar="FILE", help="A spec that has your prompt.")],
    why: Annotated[str, Option("--reason", metavar="TEXT", help="What it changes, for the history.")] = "",
) -> None:
    """Store a prompt as a version, without making it live."""
    from assay.services.registry import add_version, read_one_spec, show_version

    ref = add_version(cli.runtime, read_one_spec(cli.runtime, file), why)
    row = show_version(cli.runtime, ref.id, ref.version).summary
    following = cli.command(f"registry promote {ref.id} --version {ref.version} --reason ...")
    state = f"on {row.models['runner']}. It is not live.\nNext: {following}"
    said = f"This is version {ref.version} of {ref.id}, {'which is live.' if row.current == ref.version else state}"
    cli.show({"id": ref.id, "version": ref.version}, said)


@group.command()
def promote(
    cli: SignedCommand,
    item_id: ItemArgument,
    number: Annotated[int, Option("--version", metavar="N", help="The version to make live.")],
    why: Annotated[str, Option("--reason", metavar="TEXT", help="Why it may ship, for the history.")],
) -> None:
    """Make a version live for every user, and record who did, why, and on what evidence."""
    from assay.report.views.versions import evidence_in_brief
    from assay.services.registry import promote_version, stalled_experiments

    entry = promote_version(cli.runtime, item_id, number, why)
    for stalled in stalled_experiments(cli.runtime, entry):
        note(stalled)
    evidence = list(entry.evidence.get(number, {}).values())
    cli.show(
        {"id": entry.id, "version": number, "evidence": evidence},
        f"Version {number} of {entry.id} is live. Evidence: {evidence_in_brief(evidence)}.",
    )


@group.command()
def export(
    cli: JsonCommand,
    item_id: ItemArgument,
    out: Annotated[Path, Option(metavar="FILE", help="The spec to write.")],
    number: Number = None,
    force: Annotated[bool, Option("--force", help="Overwrite a file that differs.")] = False,
) -> None:
    """Write a version as a spec, with its cases."""
    from assay.services.registry import export_version

    ref, files = export_version(cli.runtime, item_id, number, out, overwrite=force)
    cli.show(
        {"id": ref.id, "version": ref.version, "files": files}, f"Wrote version {ref.version} of {ref.id} to {out}."
    )


@group.command("list")
def list_entries(cli: JsonCommand) -> None:
    """List every prompt at its live version, with its evidence."""
    from assay.factory.gate.rules import shown
    from assay.jobs.results import SMALL_MODEL
    from assay.report.views.versions import evidence_in_brief
    from assay.services.registry import list_versions

    rows = list_versions(cli.runtime)
    if cli.as_json:
        return print_json(rows)
    if not rows:
        return say(f"Nothing is promoted or added yet. Next: {cli.command('registry add FILE')}")
    cells = []
    for row in rows:
        figures = [row.version, "-" if row.overall is None else shown(row.overall), row.cases]
        by, evidence = row.made_live.by if row.made_live else "-", evidence_in_brief(row.evidence)
        cells.append([row.id, row.kind, *figures, row.models["runner"], by, evidence, row.note])
    right = ["version", "overall", "cases"]
    print_table(["item", "kind", *right, "runner", "made live by", "evidence", "note"], cells, right=right)
    return say(f"\n{SMALL_MODEL}") if any(row.small_model for row in rows) else None


@group.command()
def show(
    cli: JsonCommand,
    item_id: ItemArgument,
    number: Number = None,
    cases: Annotated[bool, Option("--cases", help="Also show the cases, outputs and critiques.")] = False,
) -> None:
    """Show a version: what it changes, who made it live, and its evidence. A workflow is drawn as Mermaid."""
    from assay.factory.workflows.diagram import mermaid
    from assay.report.views import trials
    from assay.report.views import versions as view
    from assay.services.registry import show_version

    detail = show_version(cli.runtime, item_id, number)
    before = detail.before()
    row, entry, stored, body = detail.summary, detail.entry, detail.stored, detail.stored.body
    if cli.as_json:
        drawn = (
            body.model_dump(include={"system", "messages", "template", "tools"})
            if body.kind == "recipe"
            else {"mermaid": mermaid(body)}
        )
        schemas = {"input_schema": body.input_schema, "output_schema": body.output_schema}
        runner = {name: getattr(stored.version.prompt, name) for name in ("model", "effort", "max_tokens")}
        standard = stored.version.model_dump(include={"policy", "rubric"})
        lines = list(view.changes(before, stored).lines()) if before else []
        past = {"history": entry.history, "changed_from": before and before.number, "changes": lines}
        tested = stored.gate.model_dump() if stored.gate else {"spec": stored.spec}
        return print_json(row.model_dump() | drawn | schemas | runner | standard | past | tested)
    say(f"{entry.id}, version {row.version} of {row.latest}: {stored.spec.title} ({view.state(entry, row.version)})")
    terminal.show([*view.about(stored), *view.provenance(entry, row.version)])
    if row.approval or row.needs_retest:
        say(f"Note: {row.note}")
    if before:
        terminal.show([f"What changed from version {before.number}", view.changes(before, stored)])
    terminal.show(trials.prompt(body))
    if cases and stored.gate:
        terminal.show(trials.graded(stored.gate.trial))
    elif cases:
        say(f"\nCases\n{view.parts(stored)['Cases'] or 'none'}")
    if row.latest > 1:
        terminal.show([*view.versions(entry), *view.history(entry)])
    if not body.words.template:  # A chat prompt needs a conversation.
        return None
    return say(f"\nNext: {cli.command(f'registry run {entry.id} --set {body.inputs[0].name}=...')}")


@group.command()
def run(
    cli: Annotated[JsonCommand, "max_cost"],
    item_id: ItemArgument,
    given: Annotated[
        str | None, Option("--input", metavar="JSON|FILE|-", help="The input: JSON, or a JSON or YAML file.")
    ] = None,
    pairs: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="One input; may be repeated.")
    ] = None,
    number: Number = None,
) -> None:
    """Run a version on your own input, and print its output. Neither is stored."""
    from assay.cli.progress import show_progress
    from assay.evaluation.results import WorkflowTrace
    from assay.llm.prices import dollars
    from assay.services.registry import run_version, show_version

    version = show_version(cli.runtime, item_id, number).stored
    values = _input(given, pairs or [], version.body.inputs)
    with show_progress(cli.runtime, ["runner"]) as progress:
        ran = run_version(cli.runtime, version, values, progress)
    result = ran.run
    if cli.as_json:
        dumped, trace = result.model_dump(), (result.trace or WorkflowTrace()).model_dump()
        print_json({"id": version.spec.id, "valid": result.valid, **dumped, "trace": trace.pop("steps"), **trace})
    elif not result.failure:
        say(
            json.dumps(result.output, indent=2, ensure_ascii=False)
            if isinstance(result.output, dict)
            else result.answer
        )
        tokens = f"{result.input_tokens:,} tokens in, {result.output_tokens:,} out"
        note(f"{ran.model}: {tokens}, {dollars(result.cost_usd)}")
    cli.error = ran.error


@group.command()
def rollback(
    cli: SignedCommand,
    item_id: ItemArgument,
    to: Annotated[int | None, Option(metavar="N", help="The default is the one live before.")] = None,
    why: Annotated[str, Option("--reason", metavar="TEXT", help="Why, for the history.")] = "",
) -> None:
    """Make an earlier version current. A rerun does not undo this."""
    from assay.services.registry import roll_back, stalled_experiments

    entry = roll_back(cli.runtime, item_id, why, to=to)
    for stalled in stalled_experiments(cli.runtime, entry):
        note(stalled)
    cli.show({"id": entry.id, "version": entry.current}, f"{entry.id} is at version {entry.current}.")


@group.command()
def publish(cli: JsonCommand) -> None:
    """Write the document that assay.Prompts reads. Every change of a live version does so too."""
    from assay.services.registry import publish_prompts

    address = publish_prompts(cli.runtime)
    cli.show({"address": address}, f"Published to {address}.")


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
