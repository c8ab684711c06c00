"""A free-text prompt with a spreadsheet of cases, and a stand-in that answers from the prompt's own policy."""

import re
from pathlib import Path

from assay.files.documents import to_yaml
from tests.support.insights import fenced

RIGHT, WRONG = "5 to 7 business days", "90 days"


def write_faq(name="faq.yaml", days=RIGHT, questions=8, **fields):
    rows = [f"How long does refund {number} take?,{RIGHT}" for number in range(questions)]
    Path("cases.csv").write_text("\n".join(["question,expected", *rows]) + "\n")
    spec = {
        "id": "support/faq",
        "title": "FAQ reply",
        "department": "support",
        "description": "Answer from our policy.",
        "system": f"You answer for Acme Air. Refunds take {days}.",
        "template": "{{question}}",
        "checks": [{"type": "not-icontains", "value": "as an AI"}],
        "cases": "cases.csv",
    }
    Path(name).write_text(to_yaml(spec | fields))
    return name


def answers(call):
    return "Acme Air" in call.system and call.schema is None


def rules(call):
    return call.fields == {"critique", "result"}


def play_refunds(model):
    model.on(answers, lambda call: re.search(r"Refunds take .*\.", call.system)[0])
    model.on(rules, _ruling)
    return model


def _ruling(call):
    agrees = fenced(call.user, "reference") in fenced(call.user, "reply")
    return {"critique": "It agrees." if agrees else "It gives another time.", "result": "pass" if agrees else "fail"}
