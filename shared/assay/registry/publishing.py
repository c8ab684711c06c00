"""Writes the document that `assay.Prompts` reads: the current version of every promoted recipe."""

import json
from dataclasses import asdict
from typing import Any

from assay.core.prompts import Prompt, PromptRef
from assay.core.request_parts import RESPONSES_PREFIX
from assay.errors import AssayError
from assay.llm.schema import enforceable, tool_schema
from assay.parallel import in_order
from assay.prompts import DOCUMENT, DOCUMENT_FORMAT
from assay.published import MAX_BYTES
from assay.registry.models import RegistryEntry
from assay.registry.store import Registry
from assay.runtime import Runtime

_prompts: dict[str, Prompt] = {}
"""By fingerprint, since a run may publish once for each item."""


def publish(runtime: Runtime) -> str:
    """Write until the registry stands still, so that the slower of two publishers cannot undo a rollback."""
    written = None
    while (document := _document(runtime)) != written:
        if len(document) > MAX_BYTES:
            raise AssayError(f"the promoted prompts take over {MAX_BYTES // 1_000_000} MB, too much for {DOCUMENT}")
        runtime.host.publish(DOCUMENT, document)
        written = document
    return runtime.host.published_address(DOCUMENT)


def _document(runtime: Runtime) -> bytes:
    registry = Registry(runtime)

    def served(entry: RegistryEntry) -> dict[str, Any]:
        fingerprint = entry.versions[entry.checked(None) - 1]
        if fingerprint not in _prompts:
            _prompts[fingerprint] = registry.read(entry).prompt
        fields = _in_document(PromptRef(entry.id, entry.checked(None)), _prompts[fingerprint])
        return fields | {"max_tokens": fields["max_tokens"] or runtime.settings.factory.output_tokens}

    entries = [entry for entry in registry.live_entries() if entry.kind == "recipe"]
    prompts = {each["id"]: each for each in in_order(served, entries, runtime.host.io_workers)}
    return json.dumps({"format_version": DOCUMENT_FORMAT, "prompts": prompts}).encode()


def _in_document(ref: PromptRef, prompt: Prompt) -> dict[str, Any]:
    """As the runner was sent it. There the template is the last of `messages`."""
    fields, schema = asdict(ref) | asdict(prompt), prompt.output_schema
    fields["messages"].append({"role": "user", "content": fields.pop("template")})
    fields["model"] = prompt.model and prompt.model.removeprefix(RESPONSES_PREFIX)
    fields["tools"] = [tool.identity() | {"parameters": tool_schema(tool.parameters)} for tool in prompt.tools]
    return fields | {"enforced_schema": enforceable(schema) if schema else None}
