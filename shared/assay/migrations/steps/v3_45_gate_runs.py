"""The gate stored outputs and scores in shapes of its own. They become a run's results, as `assay test` stores them."""

from assay.migrations.store import Json, Store

_AS_THEY_WERE = ("tool_calls", "violations", "failure", "input_tokens", "output_tokens", "latency_ms", "cost_usd")
_HAND_OFFS = ("integrity", "coherence")


def upgrade(store: Store) -> None:
    def convert(key: str, stored: Json) -> None:
        if not any("judgement" in trial for trial in stored.get("trials") or [stored.get("trial", {})]):
            return
        name = stored["spec"]["id"]
        if "trial" in stored:
            stored["trial"] = _trial(name, stored["trial"])
        else:
            stored["trials"] = [_trial(name, each) for each in stored["trials"]]
            stored["comparison"] = stored.get("comparison") and _comparison(name, stored["comparison"])
        store.replace_blob(key, stored)

    for folder in ("registry", "factory/gate", "factory/evidence", "users/anonymous-exported/factory"):
        store.each_blob(folder, convert)


def _trial(name: str, old: Json) -> Json:
    runs, judgement, decision, results = old["runs"], old["judgement"], old["decision"], []
    for at, (run, scores) in enumerate(zip(runs["runs"], judgement["cases"], strict=True)):
        prefix = f"case {at + 1} ({run['case'].get('kind', 'typical')}) "
        faults = [reason.removeprefix(prefix) for reason in decision["reasons"] if reason.startswith(prefix)]
        results.append(
            _result(0, at, {"run": run, "scores": scores, "score": decision["case_scores"][at], "faults": faults})
        )
    return {
        **{field: old[field] for field in ("round", "body", "author")},
        **{field: runs[field] for field in ("fresh_from", "coverage") if field in runs},
        "runner": {"model": runs["runner"]}
        | {field: runs.get(field) for field in ("provider", "effort", "max_tokens")},
        "judge": {"model": judgement["judge"], "provider": judgement["provider"]},
        "consistency": judgement["consistency"],
        "decision": {field: decision[field] for field in ("overall", "scores", "reasons")},
        "samples": 1,
        "targets": [_target(name, runs["runner"], results)],
        "comparisons": [],
        "cases": [run["case"] for run in runs["runs"]]
        + [{"description": "(erased or expired)"}] * old.get("erased_cases", 0),
        "results": results,
    }


def _comparison(name: str, old: Json) -> Json:
    cases = list(enumerate(old["cases"]))
    live, draft = (
        [_result(target, at, case[side]) for at, case in cases] for target, side in enumerate(("live", "draft"))
    )
    compared = {"target": 1, "baseline": 0, "conclusion": old["paired"]["conclusion"], "failure_rate": old["paired"]}
    for change in ("fixed", "broken"):
        changed = [at for at, case in cases if case["change"] == change]
        compared |= {change: len(changed), f"{change}_cases": changed}
    return {
        **{field: old[field] for field in ("version", "changed_facts", "reasons")},
        "inherited": {at: case["number"] for at, case in cases if case["origin"] == "live"},
        "samples": 1,
        "targets": [_target(f"{name}@{old['version']}", "", live) | {"reference": True}, _target(name, "", draft)],
        "comparisons": [compared],
        "cases": [case["draft"]["run"]["case"] for _, case in cases],
        "results": [*live, *draft],
    }


def _target(prompt: str, model: str, results: list[Json]) -> Json:
    passed = sum(each["status"] == "passed" for each in results)
    counts: Json = {
        "passed": passed,
        "failed": len(results) - passed,
        "errors": 0,
        "unstable_cases": [],
        "reference": False,
    }
    unknown = dict.fromkeys(("cost_usd", "latency_ms", "latency_p95_ms"))
    return {"name": f"{prompt} on {model or 'its model'}", "prompt": prompt, "model": model, **counts, **unknown}


def _result(target: int, case: int, graded: Json) -> Json:
    run, judged, faults = graded["run"], graded["scores"], graded["faults"]
    checks = [*judged.get("checks", []), *([] if run.get("failure") else _rulings(judged, faults))]
    fault = run.get("failure") or "".join(
        f"the reply breaks the output schema: {each}" for each in run.get("violations", [])[:1]
    )
    if fault and all(check["type"] != "reply" for check in checks):
        checks.append({"type": "reply", "status": "failed", "reason": fault})
    trace = {"steps": run.get("trace", []), "branches": run.get("branches", []), "failed_at": run.get("failed_at")}
    return {
        "target": target,
        "case": case,
        "sample": 0,
        "status": "failed" if faults else "passed",
        **{field: run[field] for field in _AS_THEY_WERE if field in run},
        "output": run.get("text", ""),
        "parsed": None if run.get("output") == run.get("text") else run.get("output"),
        "trace": trace if "integrity" in judged["scores"] else None,
        "checks": checks,
        "score": graded["score"],
    }


def _rulings(judged: Json, faults: list[str]) -> list[Json]:
    """The results of the checks `criteria` and `hand-offs`, each after its parts."""

    def part(kind: str, passed: bool, reason: str, about: str | None = None, score: int | None = None) -> Json:
        status = "passed" if passed else "failed"
        return {"type": kind, "status": status, "reason": reason, "in_set": True, "about": about or "", "score": score}

    def ruling(kind: str, parts: list[Json], own_faults: list[str]) -> list[Json]:
        failed = own_faults or [
            each["reason"] for each in parts if each["status"] == "failed" and each["type"] != "lost-fact"
        ]
        return [*parts, {"type": kind, "status": "failed" if failed else "passed", "reason": "; ".join(failed)}]

    criteria = [
        part("criterion", each["met"], each["critique"], each["criterion"]) for each in judged.get("criteria", [])
    ]
    if invented := judged.get("invented"):
        criteria.append(part("invented-fact", False, invented["critique"], invented["quote"]))
    hand_offs: list[Json] = []
    for name, each in judged["scores"].items():
        loses_data = name == "integrity" and any(fault.startswith("loses data") for fault in faults)
        step = judged.get("broken_at") if name == "integrity" else None
        (hand_offs if name in _HAND_OFFS else criteria).append(
            part(name, not loses_data, each["critique"], step, each["score"])
        )
    if judged.get("quote"):
        hand_offs.append(part("lost-fact", False, "", judged["quote"]))
    too_low = [f"it {fault}" for fault in faults if fault.startswith("scores ")]
    return ruling("criteria", criteria, too_low) + (ruling("hand-offs", hand_offs, []) if hand_offs else [])
