"""Format 2 summed up a revalidation in a shape of its own. It becomes an evaluation run, with the same figures."""

from assay.migrations.store import Json, Store

_RATES = ("failed", "quality_issue", "dissatisfaction_risk")
_USAGE = ("input_tokens", "output_tokens", "latency_ms", "cost_usd")


def upgrade(store: Store) -> None:
    for row in store.walk_rows("insights/revalidate"):
        run = store.blob(row.data["blob"])
        if run is None or "cells" not in run:
            continue
        cells, cases = run.pop("cells"), run["cases"]
        names = [cell["name"] for cell in cells]
        for case in cases:
            by_name = case.pop("cells")
            case["counts"] = [by_name[name] for name in names]
        run["targets"] = [_target(at, cell, [case["counts"][at] for case in cases]) for at, cell in enumerate(cells)]
        run["comparisons"] = [_comparison(each, names, [case["id"] for case in cases]) for each in run["comparisons"]]
        store.replace_blob(row.data["blob"], run)


def _target(position: int, cell: Json, counts: list[Json]) -> Json:
    failed = sum(each["failed"] for each in counts)
    return {
        **{name: cell.get(name) for name in ("name", "prompt", "model", "effort", "reruns")},
        **dict.fromkeys(("cost_usd", "latency_ms", "latency_p95_ms")),  # Only their means were kept.
        "reference": position == 0,
        "passed": cell["judged"] - failed,
        "failed": failed,
        "errors": cell["samples"] - cell["judged"],
        "unstable_cases": [at for at, each in enumerate(counts) if 0 < each["failed"] < each["judged"]],
        "failure_rates": {name: cell[name] for name in _RATES},
        "usage": {name: cell[name] for name in _USAGE},
    }


def _comparison(old: Json, names: list[str], ids: list[str]) -> Json:
    fixed, broken = ([at for at, id_ in enumerate(ids) if old["changes"][id_] == how] for how in ("fixed", "regressed"))
    failure_rate = old["metrics"].pop("failed")
    return {
        **{name: old[name] for name in ("question", "title", "regression")},
        "baseline": names.index(old["before"]),
        "target": names.index(old["after"]),
        "fixed": len(fixed),
        "broken": len(broken),
        "fixed_cases": fixed,
        "broken_cases": broken,
        "confirmed_cases": [ids.index(each) for each in old.get("confirmed_breaks", [])],
        "conclusion": failure_rate["conclusion"],
        "failure_rate": failure_rate,
        "other_rates": old["metrics"],
        "directional": old.get("directional", False),
    }
