"""Writes the document that `assay.Prompts` reads: the current version of every promoted recipe."""

import json
from typing import Any

from assay.errors import AssayError
from assay.factory.registry import Registry, RegistryEntry
from assay.llm.schema import enforceable
from assay.parallel import in_order
from assay.prompts import DOCUMENT, DOCUMENT_FORMAT, Prompt
from assay.published import MAX_BYTES
from assay.records import Record
from assay.runtime import Runtime

_PARTITION = "published"
_served: dict[str, tuple[object, dict[str, Any]]] = {}
"""By id, with the change that made it current. A version is large, and a run may publish once for each item."""


def publish(runtime: Runtime) -> str:
    """Write until the registry stands still, so that the slower of two publishers cannot undo a rollback."""
    written = None
    while (document := _document(runtime)) != written:
        if len(document) > MAX_BYTES:
            raise AssayError(f"the promoted prompts take over {MAX_BYTES // 1_000_000} MB, too much for {DOCUMENT}")
        runtime.host.publish(DOCUMENT, document)
        written = document
    runtime.items.put(_PARTITION, DOCUMENT, Record())
    return runtime.host.published_address(DOCUMENT)


def was_published(runtime: Runtime) -> bool:
    """False for a store from before there was such a document."""
    return runtime.items.get(_PARTITION, DOCUMENT) is not None


def _document(runtime: Runtime) -> bytes:
    registry = Registry(runtime)

    def served(entry: RegistryEntry) -> dict[str, Any]:
        change = entry.history[-1]
        if entry.id not in _served or _served[entry.id][0] != change:
            _served[entry.id] = change, _prompt(runtime, registry, entry)._asdict()
        return _served[entry.id][1]

    entries = [entry for entry in registry.entries() if entry.kind == "recipe"]
    prompts = {each["id"]: each for each in in_order(served, entries, runtime.host.io_workers)}
    return json.dumps({"format_version": DOCUMENT_FORMAT, "prompts": prompts}).encode()


def _prompt(runtime: Runtime, registry: Registry, entry: RegistryEntry) -> Prompt:
    version = registry.read(entry)
    recipe, runs, schema = version.recipe, version.trial.runs, version.recipe.output_schema
    return Prompt(
        id=entry.id,
        version=entry.current,
        model=runs.runner,
        max_tokens=runs.max_tokens or runtime.settings.factory.output_tokens,
        effort=runs.effort,
        system=recipe.system or "",
        messages=[*(each.model_dump() for each in recipe.messages), {"role": "user", "content": recipe.template}],
        inputs={field.name: field.required for field in recipe.inputs},
        tools=[tool.model_dump() for tool in recipe.tools],
        output_schema=schema,
        enforced_schema=enforceable(schema) if schema else None,
    )
