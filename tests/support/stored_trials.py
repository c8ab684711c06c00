"""A recipe and a workflow as the first release stored them, with every field in use."""

_INPUTS = [{"name": "ticket", "description": "Où"}, {"name": "plan", "required": False, "enum": ["free", "pro"]}]
_OUTPUTS = [
    {"name": "steps", "type": "array", "min_items": 1, "max_items": 3, "fields": [{"name": "task", "max_length": 80}]},
    {"name": "tags", "type": "array", "items": "string"},
    {"name": "risk", "type": "number", "minimum": 0, "maximum": 0.5},
]
_FIELDS = {"inputs": _INPUTS, "outputs": _OUTPUTS}
_CASE = {"kind": "long", "input": {"ticket": " Help! "}}
_SPEC = {**_FIELDS, "title": "T", "department": "hr", "description": "D", "criteria": ["C"], "cases": [_CASE]}
_RECIPE = {**_FIELDS, "kind": "recipe", "template": "Do {{ticket}}"}
_WIRING = {
    "steps": [
        {"id": "a", "recipe": "hr/r", "with": {"ticket": "input.ticket"}, "when": "input.plan"},
        {"id": "b", "recipe": "hr/r", "otherwise": "a", "for_each": "steps.a.tags", "max_items": 2},
    ],
    "returns": {"tags": "steps.a.tags"},
}
_WORKFLOW = {
    **_FIELDS,
    **_WIRING,
    "kind": "workflow",
    "pins": {"hr/r": {"version": 2, "description": "D", "recipe": _RECIPE}},
}
_RUNS = [
    {
        "case": _CASE,
        "output": {"tags": ["x"]},
        "violations": ["v"],
        "input_tokens": 1,
        "output_tokens": 2,
        "latency_ms": 3,
        "cost_usd": 0.0,
        "trace": [{"step": "a", "item": 0, "input": {"ticket": "t"}, "output": {"risk": 0.1}}],
        "branches": ["a: condition true"],
    },
    {"case": {"input": {"ticket": "x"}}, "text": "cut", "failure": "cut short", "failed_at": "a", "cost_usd": None},
]
_SCORES = {"scores": {"format": {"score": 80, "critique": "Fine."}}, "broken_at": "a", "quote": "q"}
_TRIAL = {
    "round": 1,
    "author": "author",
    "runs": {"runner": "runner", "provider": "anthropic", "runs": _RUNS, "fresh_from": 1, "coverage": {"a": True}},
    "judgement": {
        "judge": "judge",
        "provider": "anthropic",
        "cases": [_SCORES, _SCORES],
        "consistency": {"score": 70, "critique": "Drifts."},
    },
    "decision": {"overall": 80.5, "scores": {"format": 80}, "case_scores": [80, 0], "reasons": ["r"]},
}

VERSIONS = {
    "recipe": {
        "spec": {**_SPEC, **_RECIPE, "id": "hr/r", "starter": True},
        "trial": {**_TRIAL, "body": _RECIPE},
        "run_id": "run",
    },
    "workflow": {
        "spec": {**_SPEC, **_WIRING, "kind": "workflow", "id": "hr/w", "recipes": ["hr/r"]},
        "trial": {**_TRIAL, "body": _WORKFLOW},
        "run_id": "run",
    },
}
