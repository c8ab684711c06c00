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
    person,
    print_json,
    print_table,
    say,
)
from assay.errors import AssayError, InputError

if TYPE_CHECKING:
    from assay.factory.fields import SpecField
    from assay.factory.registry import Registry, RegistryEntry, Version

ItemId = Annotated[str, typer.Argument(metavar="ID", help="As in support/ticket-triage.")]
Number = Annotated[int | None, typer.Option("--version", metavar="N", help="The default is the current version.")]

registry_app = group("Show, run and roll back what was promoted.")


def register(app: typer.Typer) -> None:
    app.add_typer(registry_app, name="registry")


@registry_app.command("list")
def list_entries(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List every promoted item at its current version."""
    from assay.factory.gate import shown
    from assay.factory.registry import Registry
    from assay.factory.summary import SMALL_MODEL

    with open_runtime(context) as runtime:
        registry = Registry(runtime)
        rows = [_row(registry, entry, entry.current, registry.read(entry)) for entry in registry.entries()]
    if as_json:
        return print_json(rows)
    if not rows:
        return say(f"Nothing is promoted yet. Next: {command(context, 'factory run --only support/ticket-triage')}")
    print_table(
        ["item", "kind", "version", "overall", "cases", "runner", "note"],
        (
            [r["id"], r["kind"], r["version"], shown(r["overall"]), r["cases"], r["models"]["runner"], _note(r)]
            for r in rows
        ),
        right=["version", "overall", "cases"],
    )
    return say(f"\n{SMALL_MODEL}") if any(row["small_model"] for row in rows) else None


@registry_app.command()
def show(
    context: typer.Context,
    item_id: ItemId,
    number: Number = None,
    cases: Annotated[bool, typer.Option("--cases", help="Also show the cases, outputs and critiques.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show a version with its lineage. A workflow is drawn as Mermaid."""
    from assay.cli.trials import print_body, print_cases, print_scores
    from assay.factory.registry import Registry
    from assay.factory.workflows.diagram import mermaid

    with open_runtime(context) as runtime:
        registry = Registry(runtime)
        entry = registry.entry(item_id)
        version = registry.read(entry, number)
        row, body = _row(registry, entry, number or entry.current, version), version.trial.body
    if as_json:
        drawn = {"template": body.template} if body.kind == "recipe" else {"mermaid": mermaid(body)}
        schemas = {"input_schema": body.input_schema, "output_schema": body.output_schema}
        return print_json({**row, **drawn, **schemas, "history": entry.history, **version.model_dump()})
    say(f"{entry.id}, version {row['version']} of {len(entry.versions)}: {version.spec.title}")
    print_scores(version.trial)
    if said := _note(row):
        say(f"Note: {said}")
    print_body(body)
    if cases:
        print_cases(version.trial)
    say("\nHistory")
    for change in entry.history:
        action = "rolled back to" if change.action == "rolled back" else change.action
        say(
            f"  {change.at:%Y-%m-%d %H:%M} {action} version {change.version}, by {change.by}: {change.why}".rstrip(": ")
        )
    return say(f"\nNext: {command(context, f'registry run {entry.id} --set {body.inputs[0].name}=...')}")


@registry_app.command()
def run(
    context: typer.Context,
    item_id: ItemId,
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
    from assay.factory.registry import Registry
    from assay.factory.specs import Case
    from assay.factory.stages import run_case
    from assay.factory.work import Work
    from assay.llm.prices import dollars
    from assay.llm.schema import violations
    from assay.records import new_run_id

    with open_runtime(context, max_cost=max_cost) as runtime:
        version = Registry(runtime).version(item_id, number)
        body, model = version.trial.body, runtime.settings.model_for("runner")
        case = Case(input=_input(given, pairs or [], body.inputs))
        if faults := violations(case.input, body.input_schema):
            names = ", ".join(field.name + "?" * (not field.required) for field in body.inputs)
            raise InputError(f"input: {'; '.join(faults)}. It takes {names}, through --input or --set NAME=VALUE")
        if model != version.trial.runs.runner:
            note(f"warning: it was tested on {version.trial.runs.runner}, and now runs on {model}")
        session = runtime.gateway.session(new_run_id("registry"), max_cost=runtime.settings.max_cost)
        result = run_case(Work(session, stores_replies=False), body, case)
    if as_json:
        print_json({"id": version.spec.id, "valid": result.valid, **result.model_dump(exclude={"case"})})
    elif not result.failure:
        say(json.dumps(result.output, indent=2, ensure_ascii=False))
        note(f"{model}: {result.input_tokens:,} tokens in, {result.output_tokens:,} out, {dollars(result.cost_usd)}")
    if not result.valid:
        failure = result.failure or f"the output breaks its schema: {result.violations[0]}"
        raise AssayError(failure) if result.trace or not result.failed_at else InputError(failure)


@registry_app.command()
def rollback(
    context: typer.Context,
    item_id: ItemId,
    to: Annotated[int | None, typer.Option(metavar="N", help="The default is the version before the current.")] = None,
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why, for the history.")] = "",
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Make an earlier version current. A rerun does not undo this."""
    from assay.factory.registry import Registry, Signed
    from assay.files.documents import validate

    with open_runtime(context) as runtime:
        entry = Registry(runtime).rollback(item_id, to, validate(Signed, {"by": person(by), "why": why}, "option"))
    return (
        print_json({"id": entry.id, "version": entry.current})
        if as_json
        else say(f"{entry.id} is at version {entry.current}.")
    )


def _row(registry: "Registry", entry: "RegistryEntry", number: int, version: "Version") -> dict[str, Any]:
    trial, outdated = version.trial, registry.outdated_pins(version)
    return {
        "id": entry.id,
        "kind": entry.kind,
        "version": number,
        "current": entry.current,
        "overall": trial.decision.overall,
        "scores": trial.decision.scores,
        "cases": len(trial.runs.runs),
        "models": trial.models,
        "small_model": trial.small_model,
        "approval": version.approval,
        "needs_retest": bool(outdated),
        "outdated_recipes": outdated,
    }


def _note(row: dict[str, Any]) -> str:
    notes = [f"failed the gate; approved by {row['approval'].by}"] if row["approval"] else []
    notes += [f"needs retesting: {', '.join(row['outdated_recipes'])} changed"] if row["needs_retest"] else []
    return "; ".join(notes)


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
