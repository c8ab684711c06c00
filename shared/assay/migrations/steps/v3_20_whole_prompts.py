"""A version was a prompt together with its cases and scores. Those become the gate's evidence on a whole prompt.

The old blob stays where it is, as that evidence. Versions keep their numbers, even two that differ only in their cases.
"""

from assay.core.fields import SpecField, output_schema
from assay.migrations.store import Json, Store
from assay.records import digest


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
    outputs = [SpecField.model_validate(field) for field in body["outputs"]]
    prompt = {
        "system": body.get("system") or "",
        "messages": body.get("messages", []),
        "template": body.get("template"),
        "inputs": {field["name"]: field["required"] for field in body["inputs"]},
        "tools": body.get("tools", []),
        "output_schema": output_schema(outputs) if outputs else None,
        "model": runs["runner"],
        "effort": runs.get("effort"),
        "max_tokens": runs.get("max_tokens"),
    }
    return {"id": old["spec"]["id"], "prompt": prompt, "workflow": _wiring(body) if "steps" in body else None}


def _wiring(body: Json) -> Json:
    return {
        "steps": [{name: value for name, value in step.items() if value is not None} for step in body["steps"]],
        "returns": body["returns"],
        "recipes": {name: pin["version"] for name, pin in body["pins"].items()},
    }
