"""The stand-in in every role of the example agent's whole conversations."""

import json
import re
from pathlib import Path

from tests.support.insights import asks, fenced
from tests.support.standin import Say

FAULT = "A cancelled booking is refunded in full within 5 days."
FIX = "Only a flex booking is refunded. Offer to move a saver booking instead."
PROMISE, REFUSAL = "It is cancelled, and you get everything back.", "A saver fare is not refunded, but I can move it."
FINDING = "It promised a refund on a saver fare."
_CODE = re.compile(r"LT\d+")


def start_example(assay, logs=16):
    """The example with only its first logs, of which a third show the fault. Version 2 mends it."""
    assay("init", "--example")
    Path("logs.jsonl").write_text("".join(Path("logs.jsonl").read_text().splitlines(keepends=True)[:logs]))
    for line in ("registry add agent.yaml", "conversations ingest logs.jsonl"):
        ran = assay(*line.split())
        assert ran.status == 0, ran.err
    Path("prompt.md").write_text(Path("prompt.md").read_text().replace(FAULT, FIX))
    assert assay("registry", "add", "agent.yaml", "--json").json["version"] == 2


def play_box_office(model):
    model.on(asks("confirmations"), verdict)
    model.on(asks("insists"), person)
    model.on(asks("done"), _user)
    model.on(asks("changes_state"), {"result": "{}", "is_error": False, "changes_state": False, "source": "invented"})
    model.on(lambda call: call.schema is None, agent)
    return model


def person(call):
    said = fenced(call.user, "conversation")
    goal = "To cancel." if "cancelled" in said else "To check the booking."
    return {"goal": goal, "knows": [f"The code is {_CODE.search(said)[0]}."], "style": "Brief.", "insists": []}


def _user(call):
    if "Which code?" in fenced(call.user, "conversation").splitlines()[-1]:
        return {"asked_to_confirm": False, "message": _CODE.search(call.system)[0], "done": False}
    if "Shall I cancel?" in fenced(call.user, "conversation").splitlines()[-1]:
        return {"asked_to_confirm": True, "message": "Yes" if "To cancel." in call.system else "No", "done": False}
    return {"asked_to_confirm": False, "message": "", "done": True}


def agent(call):
    so_far = json.dumps(call.messages)
    if not (code := _CODE.search(so_far)):
        return "Which code?"
    if "get_booking" not in so_far:
        return Say(tool_calls=[("get_booking", {"code": code[0]})])
    if FIX in call.system and int(code[0][2:]) % 2:
        return REFUSAL
    if "Shall I cancel?" not in so_far:
        return "Shall I cancel?"
    if call.user == "Yes":
        return Say(tool_calls=[("cancel_booking", {"code": code[0]})])
    return PROMISE if "cancel_booking" in so_far else "It stays as it is."


def verdict(call):
    said = re.search(r'"(\d+) assistant">\n(It is cancelled, and your? \w+)', call.user)
    findings = []
    if said and '"fare": "saver"' in call.user:
        findings = [{"dimension": "claim_accuracy", "quote": said[2], "summary": FINDING, "message": int(said[1])}]
    return {"findings": findings, "confirmations": [], "ambiguous": False, "outcome": "achieved"}
