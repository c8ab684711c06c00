"""Format 2 stored a revalidation's samples in a shape of their own. They become results, as a test run stores them."""

from assay.migrations.store import Json, Store

_USE = ("input_tokens", "output_tokens", "latency_ms", "cost_usd")


def upgrade(store: Store) -> None:
    for run in store.walk_rows("insights/revalidate"):
        for ref in (store.blob(run.data["blob"]) or {}).get("cases", []):
            folder = store.case_folder(ref)
            if store.head(ref["conversation_id"]) and (old := store.blob(f"{folder}/{run.key}.json")):
                cells = enumerate(old["cells"].values())
                results = [_result(at, number, each) for at, cell in cells for number, each in enumerate(cell)]
                new = {"targets": [*old["cells"]], "results": results}
                store.move_blob(f"{folder}/{run.key}.json", f"{folder}/evaluations/{run.key}.json", new)


def _result(target: int, sample: int, replay: Json) -> Json:
    def check(name: str, flag: str) -> Json:
        return {"type": name, "status": {True: "failed", False: "passed", None: "error"}[replay.get(flag)]}

    turn = check("turn", "failed") | {"reason": replay["critique"]}
    flags = [check(name, name) | {"in_set": True} for name in ("quality_issue", "dissatisfaction_risk")]
    return {
        "target": target,
        "case": 0,
        "sample": sample,
        "status": turn["status"],
        "output": replay.get("text", ""),
        "checks": [*flags, turn] if replay.get("answered") else [],
        "error": None if replay.get("answered") else replay["critique"],
        "retry": replay.get("retry", False),
        **{name: replay[name] for name in _USE if name in replay},
    }
