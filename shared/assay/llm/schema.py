"""Structured output: the part of a schema that a provider enforces, and the check against the whole."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NoReturn

from pydantic_core import from_json

from assay.core.prompts import Schema
from assay.files.documents import place
from assay.files.text import clip

MAX_OPTIONAL = 24
MAX_UNIONS = 16
_MAX_NODES = 5000
"""A recursive schema has no end of them."""
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_ENFORCED = {"type", "description", "enum", "const", "properties", "required", "items", "anyOf"}
_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern")
_CODE_FENCE = re.compile(r"\A```(?:json)?\s*(.*)```\Z", re.DOTALL)


def inline(schema: Schema) -> Schema:
    """A pydantic model's schema with its `$defs` written out in place, and without titles."""
    expanded = _without_refs(schema)
    return rewrite(expanded, lambda node: {key: value for key, value in node.items() if key not in ("$defs", "title")})


def _without_refs(schema: Schema) -> Schema:
    """Raises `ValueError` for a `$ref` that leads outside the schema. A recursive one gives a cyclic result."""
    import jsonref

    def refuse(address: str) -> NoReturn:
        raise LookupError(address)

    try:
        return dict(jsonref.replace_refs(schema, loader=refuse, merge_props=True, proxies=False))
    except (jsonref.JsonRefError, RecursionError, TypeError):
        raise ValueError("a $ref cannot be followed") from None


def enforceable(schema: Schema) -> Schema | None:
    """What structured output accepts, with bounds moved into descriptions. None if that would change its shape."""
    try:
        schema = _without_refs(schema) if '"$ref"' in to_json(schema) else schema
        found = list(islice(_nodes(schema), _MAX_NODES))
        if len(found) == _MAX_NODES or not all(isinstance(node, dict) for node in found):
            return None
        schema = rewrite(schema, _with_implied_type)
    except (ValueError, RecursionError):
        return None
    nodes = list(_nodes(schema))
    if not all(map(_is_expressible, nodes)):
        return None
    objects = [node for node in nodes if "object" in types(node)]
    optional = sum(len(node.get("properties", {})) - len(node.get("required", [])) for node in objects)
    unions = sum("anyOf" in node or len(types(node)) > 1 for node in nodes)
    if optional > MAX_OPTIONAL or unions > MAX_UNIONS or not all(node.get("properties") for node in objects):
        return None
    return rewrite(schema, _reduce)


def _with_implied_type(node: Schema) -> Schema:
    """Name the type that a bare `enum`, `const` or `properties` implies."""
    if "type" in node or "anyOf" in node:
        return node
    values = [node["const"]] if "const" in node else node.get("enum", [])
    names = list(dict.fromkeys(_JSON_TYPES.get(type(value), "object") for value in values))
    if names := names or (["object"] if "properties" in node else []):
        return {**node, "type": names[0] if len(names) == 1 else names}
    return node


def _is_expressible(node: Schema) -> bool:
    """Whether leaving out the keywords that providers lack would keep the value's shape."""
    if node.keys() & {"oneOf", "allOf", "prefixItems"} or ("array" in types(node) and "items" not in node):
        return False
    return bool(node.get("anyOf")) != bool(types(node))


def _reduce(node: Schema) -> Schema:
    kept = {key: value for key, value in node.items() if key in _ENFORCED}
    if "properties" in kept:
        kept["additionalProperties"] = False
    if node.get("minItems"):
        kept["minItems"] = 1
    if bounds := ", ".join(f"{key}: {node[key]}" for key in _BOUNDS if key in node):
        kept["description"] = f"{node.get('description', '')} ({bounds})".strip()
    if len(types(node)) == 1 or "anyOf" in node:
        return kept
    # A nullable enum or object is only accepted as a choice between single types.
    shape = {key: value for key, value in kept.items() if key != "description"}
    choices = [choice for name in types(node) if (choice := _of_type(shape, name)).get("enum") != []]
    return {**{key: kept[key] for key in kept.keys() - shape.keys()}, "anyOf": choices}


def _of_type(shape: Schema, name: str) -> Schema:
    if name == "null":
        return {"type": name}
    if "enum" not in shape:
        return {**shape, "type": name}
    matching = ("integer", "number") if name == "number" else (name,)
    return {**shape, "type": name, "enum": [each for each in shape["enum"] if _JSON_TYPES.get(type(each)) in matching]}


def tool_schema(schema: Schema) -> Schema:
    """A tool's parameters as Claude and OpenAI take them: one object, with no choice of shapes at the top.

    The properties of every shape are offered, and the choice itself moves into the description.
    """
    choices = {key: schema[key] for key in ("anyOf", "oneOf", "allOf") if key in schema}
    flat = {key: value for key, value in schema.items() if key not in choices} | {"type": "object"}
    if not choices:
        return flat
    shapes = [shape for each in choices.values() if isinstance(each, list) for shape in each if isinstance(shape, dict)]
    variants: dict[str, list[Any]] = {}
    for shape in (schema, *shapes):
        for name, field in shape.get("properties", {}).items():
            if field not in variants.setdefault(name, []):
                variants[name].append(field)
    flat["properties"] = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in variants.items()}
    flat["description"] = f"{schema.get('description', '')} The arguments must match: {to_json(choices)}".strip()
    return flat


def rewrite(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Apply `change` to every subschema, innermost first."""
    node = dict(schema)
    if "properties" in node:
        node["properties"] = {name: rewrite(child, change) for name, child in node["properties"].items()}
    if "items" in node:
        node["items"] = rewrite(node["items"], change)
    if "anyOf" in node:
        node["anyOf"] = [rewrite(child, change) for child in node["anyOf"]]
    return change(node)


def types(node: Schema) -> list[str]:
    named = node.get("type", [])
    return [named] if isinstance(named, str) else list(named)


def _nodes(node: Schema) -> Iterator[Schema]:
    yield node
    if isinstance(node, dict):
        items = [node["items"]] if "items" in node else []
        for child in (*node.get("properties", {}).values(), *node.get("anyOf", []), *items):
            yield from _nodes(child)


def read_json(text: str, schema: Schema) -> Any:
    """The value in a reply. Raises `ValueError` unless the reply is JSON and nothing else."""
    text = text.strip()
    try:
        value = from_json(fenced[1] if (fenced := _CODE_FENCE.match(text)) else text, allow_inf_nan=False)
    except ValueError:
        raise ValueError("the reply is not JSON") from None
    return _fix_enum_case(value, schema)


def _fix_enum_case(value: Any, schema: Any) -> Any:
    """Restore the letter case of enum values, which constrained decoding does not always keep."""
    if not isinstance(schema, dict):
        return value
    for choice in schema.get("anyOf", []):
        value = _fix_enum_case(value, choice)
    if isinstance(value, dict):
        return {name: _fix_enum_case(each, schema.get("properties", {}).get(name, {})) for name, each in value.items()}
    if isinstance(value, list):
        return [_fix_enum_case(each, schema.get("items", {})) for each in value]
    if isinstance(value, str) and value not in schema.get("enum", [value]):
        return next((each for each in schema["enum"] if str(each).casefold() == value.casefold()), value)
    return value


def violations(value: Any, schema: Schema) -> list[str]:
    """How a value breaks a schema, one line each."""
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # Given an empty registry, jsonschema cannot fetch a remote $ref.
    errors = Draft202012Validator(schema, registry=Registry()).iter_errors(value)
    return [f"{place(error.absolute_path) or 'top level'}: {clip(error.message, 200)}" for error in errors]


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
