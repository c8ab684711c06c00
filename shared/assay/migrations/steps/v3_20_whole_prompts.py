"""A version was a prompt together with its cases and scores. Those become the gate's evidence on a whole prompt.

The old blob stays where it is, as that evidence. Versions keep their numbers, even two that differ only in their cases.
"""

from assay.migrations.store import Json, Store
from assay.records import digest

_BOUNDS = {"max_length": "maxLength", "min_items": "minItems", "max_items": "maxItems"}


def upgrade(store: Store) -> None:
    for entry in store.walk_rows("registry"):
        if "evidence" in entry.data:
            continue
        fingerprints, evidence = [], {}
        for number, name in enumerate(entry.data["versions"], start=1):
            gate: Json = {"kind": "gate", "source": f"registry/{name}.json", "passed": False}
            if old := store.blob(gate["source"]):
                version = _version(old)
                prompt = {field: value for field, value in version["prompt"].items() if value}
                name = digest(version["id"], prompt, version["workflow"])
                store.add_blob(f"registry/versions/{name}.json", version)
                gate |= {"passed": old["approval"] is None, "at": old["created"]}
            fingerprints.append(name)
            evidence[str(number)] = {"gate": gate}
        store.replace_row(entry, entry.data | {"versions": fingerprints, "evidence": evidence})


def _version(old: Json) -> Json:
    body, runs = old["trial"]["body"], old["trial"]["runs"]
    prompt = {
        "system": body.get("system") or "",
        "messages": body.get("messages", []),
        "template": body.get("template"),
        "inputs": {field["name"]: field["required"] for field in body["inputs"]},
        "tools": body.get("tools", []),
        "output_schema": _object(body["outputs"]) if body["outputs"] else None,
        "model": runs["runner"],
        "effort": runs.get("effort"),
        "max_tokens": runs.get("max_tokens"),
    }
    return {"id": old["spec"]["id"], "prompt": prompt, "workflow": _wiring(body) if "steps" in body else None}


def _object(fields: list[Json]) -> Json:
    """The schema that formats 1 and 2 sent for these output fields."""
    properties = {field["name"]: _property(field) for field in fields}
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def _property(field: Json) -> Json:
    is_array = field["type"] == "array"
    schema: Json = {"type": field["items"] or "string" if is_array else field["type"]}
    if field["fields"]:
        schema = _object(field["fields"])
    if field["enum"]:
        schema["enum"] = field["enum"] + ([] if field["required"] or is_array else [None])
    if is_array:
        schema = {"type": "array", "items": schema}
    bounds = ("minimum", "maximum", *_BOUNDS)
    schema |= {_BOUNDS.get(name, name): field[name] for name in bounds if field[name] is not None}
    if field["description"]:
        schema["description"] = field["description"]
    return schema if field["required"] else schema | {"type": [schema["type"], "null"]}


def _wiring(body: Json) -> Json:
    return {
        "steps": [{name: value for name, value in step.items() if value is not None} for step in body["steps"]],
        "returns": body["returns"],
        "recipes": {name: pin["version"] for name, pin in body["pins"].items()},
    }
