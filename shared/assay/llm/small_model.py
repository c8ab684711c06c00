"""The `local` provider: a small model on this machine, with the help that a small model needs."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from assay.core.prompts import Schema
from assay.llm.calls import Reply, Request
from assay.llm.chat_completions import ChatCompletions, body
from assay.llm.local_model.server import LocalServer
from assay.llm.schema import rewrite, types

# A small model that starts to repeat itself does not stop, and writes a few tokens a second.
MAX_TOKENS = 1500
MAX_STRING = {"runner": 200, "author": 160, "judge": 120, "user": 200, "ask": 120}
MAX_ITEMS = 3
_LONGEST_BOUND = 1500
_ONE_LINE = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
"""Left to itself it indents its JSON, which takes a fifth of its time."""
AUTHOR_TEMPERATURE = 0.7
"""At the server's low default it writes the same test case again and again."""


@dataclass
class SmallModel:
    cache: Path
    context_tokens: int
    _servers: dict[str, LocalServer] = field(default_factory=dict)

    def send(self, request: Request, timeout: float) -> Reply:
        model = request.to.model
        server = self._servers.setdefault(model, LocalServer(model, self.cache, self.context_tokens))
        system = request.system
        if request.schema:  # It copies a JSON Schema rather than fill it in, so it gets the fields as a list.
            guide = ["Reply briefly, in one line of JSON with these fields:", *_field_list(request.schema)]
            system = "\n\n".join(filter(None, [system, "\n".join(guide)]))
        request = replace(request, system=system, effort=None, max_tokens=min(request.max_tokens, MAX_TOKENS))
        payload = body(request, request.instructions(spell_out_schema=False), None)
        if request.schema:
            payload["grammar"] = _grammar(request.schema, MAX_STRING[request.role])
        for message in payload["messages"]:
            # llama.cpp reads the chat template's own marks wherever they stand, so a text could open a turn.
            message["content"] = message["content"].replace("<|", "< |")
        if request.role == "author":
            payload["temperature"] = AUTHOR_TEMPERATURE
        with closing(ChatCompletions(server.start(), server.api_key, trust_env=False)) as chat:
            return chat.post(payload, timeout)

    def close(self) -> None:
        for server in self._servers.values():
            server.stop()


def _grammar(schema: Schema, characters: int) -> str:
    from xllamacpp import json_schema_to_grammar

    bounded = rewrite(schema, lambda node: _bounded(node, characters))
    return str(json_schema_to_grammar(bounded | {"x-guidance": _ONE_LINE}))


def _bounded(node: Schema, characters: int) -> Schema:
    node = {key: value for key, value in node.items() if key not in ("description", "pattern", "format")}
    if "string" in types(node) and "enum" not in node:
        longest: int = node.get("maxLength") or max(characters, node.get("minLength", 0))
        node["maxLength"] = min(longest, _LONGEST_BOUND)
    if "array" in types(node):
        node.setdefault("maxItems", max(MAX_ITEMS, node.get("minItems", 0)))
    if "properties" in node:
        node["additionalProperties"] = False
    return node


def _field_list(schema: Schema, indent: str = "") -> list[str]:
    lines = []
    for name, child in schema.get("items", schema).get("properties", {}).items():
        lines += [f"{indent}- {name}: {child.get('description', '')}".rstrip(": "), *_field_list(child, indent + "  ")]
    return lines
