"""Specs for tests, and the stand-in's answers as the factory's author, runner and judge."""

import json
import re
from functools import cache
from pathlib import Path

import yaml

from assay.core.fields import output_schema
from assay.factory.specs.catalog import read_catalog
from tests.support.improvement import edits, is_proposal
from tests.support.made_up import made_up

TRIAGE = {
    "id": "support/triage",
    "title": "Ticket triage",
    "department": "support",
    "description": "Classify a ticket and say what to do next.",
    "inputs": [
        {"name": "ticket", "type": "string", "description": "The customer's message"},
        {"name": "plan", "type": "string", "description": "Their subscription", "required": False},
    ],
    "outputs": [
        {"name": "summary", "type": "string", "description": "The problem in one sentence"},
        {"name": "priority", "type": "string", "description": "Urgency", "enum": ["low", "normal", "high"]},
    ],
    "criteria": ["The priority follows from facts in the ticket."],
}
CASES = [{"input": {"ticket": text}} for text in ("I was charged twice.", "The site is down!", "How do I log out?")]


def spec(name="triage", **changes):
    return {**TRIAGE, "id": f"support/{name}", "title": f"Ticket {name}", **changes}


def write_catalog(*specs, path="specs.yaml"):
    Path(path).write_text(yaml.safe_dump(list(specs), sort_keys=False, allow_unicode=True), encoding="utf-8")
    return path


def kind_of(call):
    """Which of the factory's requests this is."""
    for field, kind in (
        ("template", "generate"),
        ("returns", "wire"),
        ("completeness", "judge"),
        ("integrity_critique", "trace"),
    ):
        if field in call.fields and call.system.startswith(("You write prompt", "You wire", "Grade")):
            return kind
    if is_proposal(call):
        return "generate"
    if "changed_facts" in call.fields:
        return "facts"
    if call.system.startswith("These outputs come from one prompt"):
        return "consistency"
    return "synthesize" if call.system.startswith("You write test inputs") else "execute"


def asks(*kinds, about=""):
    """A matcher for `model.on`."""
    return lambda call: kind_of(call) in kinds and about in call.user


def kinds(model):
    return [kind_of(call) for call in model.calls]


def graded(completeness=85, actionability=None, format=None, *, broken=(), invented=""):
    """`broken` holds the numbers of criteria, and `invented` is a quote. Fields beyond the form's are ignored."""
    scores = {"completeness": completeness, "actionability": actionability, "format": format}
    scores = {name: completeness if score is None else score for name, score in scores.items()}
    form = {"facts_critique": "Unsupported." if invented else "", "invented_quote": invented}
    form |= {"has_invented_fact": bool(invented), "critique": "In brief."}
    for number in range(1, 6):
        form[f"criterion_{number}_critique"] = "It is ignored." if number in broken else ""
        form[f"criterion_{number}_met"] = number not in broken
    return {**form, **{f"{name}_critique": f"The {name} is worth {score}." for name, score in scores.items()}, **scores}


def traced(integrity=90, step="", quote=""):
    critiques = {"integrity_critique": "A fact is lost." if step else "All survives.", "coherence_critique": "Agrees."}
    return {**critiques, "first_broken_step": step, "quoted_fact": quote, "integrity": integrity, "coherence": 85}


def play_factory(model):
    """Make the stand-in a good author and a content judge. Cases and outputs are made up from their schemas."""
    model.on(asks("generate"), _template)
    model.on(asks("wire"), _wiring)
    model.on(asks("judge"), graded())
    model.on(asks("facts"), {"changed_facts": []})
    model.on(asks("trace"), traced())
    model.on(asks("consistency"), {"critique": "Alike.", "consistency": 85})
    return model


def _template(call):
    if not is_proposal(call):
        return {"system": "Be helpful.", "template": f"Do this job: {call.user.partition(' (')[0]}.", "fields": []}
    prompt = call.user.partition('<data name="prompt">\n')[2].partition("\n</data>")[0]
    if earlier := re.search(r"Rewrite (\d)\.", prompt):
        return edits(("reword", earlier[0], f"Rewrite {int(earlier[1]) + 1}."))
    opening = prompt.rpartition("[user]\n")[2].partition("\n")[0]
    return edits(("add", "", "Rewrite 1.") if opening.startswith("[") else ("reword", opening, f"{opening} Rewrite 1."))


def _wiring(call):
    """For a bundled workflow: every recipe in turn, on made-up constants that wait for the step before."""
    specs = _bundled()
    workflow = next(each for each in specs.values() if call.user.startswith(each.task()))

    def fill(fields, after):
        values = made_up(output_schema(fields), call.user)
        return [{"name": name, "value": f"{after} && `{json.dumps(value)}`"} for name, value in values.items()]

    steps, after = [], "input"
    for number, name in enumerate(workflow.recipes):
        step = {"id": f"s{number}", "recipe": name, "inputs": fill(specs[name].inputs, after)}
        steps.append({**step, "when": "", "otherwise": "", "for_each": "", "max_items": 0})
        after = f"steps.s{number}"
    return {"steps": steps, "returns": fill(workflow.outputs, after)}


@cache
def _bundled():
    return {each.id: each for each in read_catalog()}
