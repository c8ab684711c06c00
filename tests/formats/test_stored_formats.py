"""What a release stored opens, whole, in every later one."""

import json

import pytest

from assay.evaluation.cases import Case
from assay.evaluation.checks import criteria
from assay.evaluation.checks.kinds import SCORING
from assay.evaluation.results import SampleResult
from assay.factory.gate.rules import case_faults
from assay.records import FORMAT_VERSION
from tests.formats.stores import FOLDER, restore


def test_every_format_version_has_a_stored_sample():
    assert all((FOLDER / f"version-{number}.json.gz").exists() for number in range(1, FORMAT_VERSION + 1))


def values(printed):
    return [json.loads(line) for line in printed.splitlines()] if printed.startswith('{"') else json.loads(printed)


def graded_as_before(case, result):
    """A case of the gate and its result, in the two records that formats 1 and 2 printed for them."""
    trace, parts = result.get("trace") or {}, [each for each in result["checks"] if each.get("in_set")]
    run = {"violations": [], "failure": None, **result, "case": case, "text": result["output"]}
    run |= {"output": result.get("parsed", None if result.get("failure") else result["output"])}
    run |= {"trace": trace.get("steps", []), "branches": trace.get("branches", []), "failed_at": trace.get("failed_at")}
    by_type = {each["type"]: each for each in parts}
    invented = by_type.get("invented-fact")
    checks = [each for each in result["checks"] if each not in parts and each["type"] not in SCORING]
    scores = {each["type"]: {"score": each["score"], "critique": each["reason"]} for each in parts if "score" in each}
    if run["failure"]:
        scores = {name: {"score": 0, "critique": f"No output: {run['failure']}."} for name in criteria.SCORES}
    return run, {
        "scores": scores,
        "checks": checks[:-1] if run["violations"] else checks,
        "criteria": [
            {"criterion": each["about"], "met": each["status"] == "passed", "critique": each["reason"]}
            for each in parts
            if each["type"] == "criterion"
        ],
        "invented": invented and {"critique": invented["reason"], "quote": invented.get("about")},
        "broken_at": by_type.get("integrity", {}).get("about"),
        "quote": by_type.get("lost-fact", {}).get("about"),
    }


def trial_as_before(trial):
    """The changelog has this step. Every value that was printed must still be there."""
    runs, judged = zip(*map(graded_as_before, trial["cases"], trial["results"]), strict=True)
    runner, judge, stamp = trial["runner"], trial["judge"], {"format_version": FORMAT_VERSION}
    return trial | {
        "runs": trial | runner | {"runner": runner["model"], "runs": runs},
        "judgement": stamp | judge | {"judge": judge["model"], "cases": judged, "consistency": trial["consistency"]},
        "decision": trial["decision"] | {"case_scores": [each["score"] for each in trial["results"]]},
    }


def comparison_as_before(comparison):
    [compared], count = comparison["comparisons"], len(comparison["cases"])

    def faults(at, result):
        return case_faults(Case.model_validate(comparison["cases"][at]), SampleResult.model_validate(result))

    def broken(at):
        live, draft = (faults(at, comparison["results"][start + at]) for start in (0, count))
        return [fault for name, fault in draft.items() if name not in live]

    def graded(at, result):
        run, scores = graded_as_before(comparison["cases"][at], result)
        return {"run": run, "scores": scores, "score": result["score"], "faults": list(faults(at, result).values())}

    cases = [
        {
            "origin": "live" if str(at) in comparison["inherited"] else "draft",
            "number": comparison["inherited"].get(str(at), at + 1),
            "live": graded(at, comparison["results"][at]),
            "draft": graded(at, comparison["results"][count + at]),
            "change": "broken" if at in compared["broken_cases"] else "same",
            "broken": broken(at),
        }
        for at in range(count)
    ]
    return comparison | {"cases": cases, "paired": compared["failure_rate"]}


def still_holds(now, then):
    """JSON output may gain keys, and nothing else may change."""
    if isinstance(then, dict):
        now = trial_as_before(now) if "judgement" in then else comparison_as_before(now) if "paired" in then else now
        if then.get("text") == "" and then.get("output"):  # Format 1 left out the text of a parsed reply.
            then = then | {"text": json.dumps(then["output"], ensure_ascii=False)}
        if then.get("format_version") and now.get("format_version") == FORMAT_VERSION:  # A step rewrote it.
            then = then | {"format_version": FORMAT_VERSION}
        return all(key in now and still_holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(still_holds, now, then))
    return now == then


@pytest.mark.parametrize("path", sorted(FOLDER.glob("version-*.json.gz")), ids=lambda path: path.name)
def test_a_store_of_each_format_version_opens_whole(assay, model, path):
    snapshot = restore(path)
    for line, printed in snapshot["printed"].items():
        assert still_holds(values(assay(*line.split(), "--json").out), values(printed)), line
    # The report reads every other kind of record: outcomes, spending, diagnoses, revalidations and calibrations.
    assert assay("report", "--out", "site").status == 0
    assert assay("registry", "run", "support/ticket-triage", "--set", "ticket=Help").status == 0


def test_every_fault_that_the_gate_stored_is_still_there(assay):
    snapshot = restore(FOLDER / "faulty-2.json.gz")
    for line, printed in snapshot["printed"].items():
        assert still_holds(assay(*line.split(), "--json").json, json.loads(printed)), line
    assert "Case 4 of the live version (typical) is broken" in assay("review", "show", "support/edited").out
    assert assay("report", "--out", "site").status == 0
