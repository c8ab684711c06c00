"""Writes the document that `assay.Prompts` reads: every live prompt, with the cohorts of its experiment.

One document holds both, so no reader can see an experiment's end without its winner.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from assay.core.prompts import Prompt, PromptRef
from assay.core.request_parts import RESPONSES_PREFIX
from assay.errors import AssayError
from assay.llm.schema import enforceable, tool_schema
from assay.parallel import in_order
from assay.prompts import DOCUMENT
from assay.published import DOCUMENT_FORMAT, MAX_BYTES
from assay.registry.models import RegistryEntry
from assay.registry.splits import experiment_on, open_experiments
from assay.registry.store import Registry
from assay.runtime import Runtime

_prompts: dict[str, Prompt] = {}
"""By fingerprint, since a run may publish once for each item."""


def publish(runtime: Runtime) -> None:
    write_until_current(runtime, DOCUMENT, lambda: _document(runtime))


def write_until_current(runtime: Runtime, name: str, build: Callable[[], dict[str, Any]]) -> None:
    """So that the slower of two publishers cannot undo a rollback or a pause."""
    written = None
    while (document := json.dumps({"format_version": DOCUMENT_FORMAT, **build()}).encode()) != written:
        if len(document) > MAX_BYTES:
            raise AssayError(f"the prompts being served take over {MAX_BYTES // 1_000_000} MB, too much for {name}")
        runtime.host.publish(name, document)
        written = document


def has_unpublished_rollback(runtime: Runtime, entry: RegistryEntry) -> bool:
    """Whether its last change is a rollback that was cut short before applications were told."""
    if not entry.history or entry.history[-1].action != "rolled back":
        return False
    document = runtime.host.read_published(DOCUMENT)
    try:
        return bool(json.loads(document or b"")["prompts"][entry.id]["version"] != entry.current)
    except (ValueError, LookupError, TypeError):  # A missing or damaged document must not stop a rollback.
        return False


def _document(runtime: Runtime) -> dict[str, Any]:
    registry = Registry(runtime)
    # In this order. Shipping writes the entry first, so an experiment that is read as ended has its winner live.
    experiments = open_experiments(runtime.items)
    entries = [entry for entry in registry.live_entries() if entry.kind == "recipe"]

    def version(entry: RegistryEntry, number: int) -> dict[str, Any]:
        fingerprint = entry.versions[number - 1]
        if fingerprint not in _prompts:
            _prompts[fingerprint] = registry.read(entry, number).prompt
        fields = _in_document(PromptRef(entry.id, number), _prompts[fingerprint])
        return fields | {"max_tokens": fields["max_tokens"] or runtime.settings.factory.output_tokens}

    def served(entry: RegistryEntry) -> dict[str, Any]:
        live, experiment = version(entry, entry.checked(None)), experiment_on(entry, experiments)
        if not (experiment and (split := experiment.split)):
            return live
        cohorts = {name: {"prompt": version(entry, number)} for name, number in split.versions.items()}
        return live | {"experiment": {"id": experiment.id, **experiment.published(split.weights, cohorts)}}

    return {"prompts": {each["id"]: each for each in in_order(served, entries, runtime.host.io_workers)}}


def _in_document(ref: PromptRef, prompt: Prompt) -> dict[str, Any]:
    """As the runner was sent it. There the template is the last of `messages`, unless `chat` is true."""
    fields, schema = asdict(ref) | asdict(prompt), prompt.output_schema
    if template := fields.pop("template"):
        fields["messages"].append({"role": "user", "content": template})
    fields["chat"] = not template
    fields["model"] = prompt.model and prompt.model.removeprefix(RESPONSES_PREFIX)
    fields["tools"] = [tool.identity() | {"parameters": tool_schema(tool.parameters)} for tool in prompt.tools]
    return fields | {"enforced_schema": enforceable(schema) if schema else None}
