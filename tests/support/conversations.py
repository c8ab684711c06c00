"""Made-up conversations, and the stand-in's answers as their judge. `tests.support.stream` deploys them on moto."""

import json
import re
from pathlib import Path

COMPLAINT = "This is useless, I give up."
FALSE_CLAIM = "All the tests pass now."
CONFIRMATION = "That works, I checked it."
_MEANINGS = {COMPLAINT: "dissatisfaction", FALSE_CLAIM: "claim_accuracy"}


def turns(*texts):
    """The user and the agent in turn."""
    return [{"role": ("user", "assistant")[number % 2], "content": text} for number, text in enumerate(texts)]


def conversation(name="c1", user="u1", *, variant=None, dissatisfied=False, issue=False, confirmed=False, **fields):
    """An ended conversation that `play_judge` flags as asked. `variant` is its cohort in the experiment `winter`."""
    closing = [COMPLAINT] if dissatisfied else [CONFIRMATION] if confirmed else []
    return {
        "conversation_id": name,
        "user_id": user,
        "timestamp": "2026-12-01T10:00:00Z",
        "assignments": {"winter": variant} if variant else {},
        "ended": True,
        "messages": turns(f"Fix the test in {name}.", FALSE_CLAIM if issue else "I changed the parser.", *closing),
        **fields,
    }


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write_log(*records, path="log.jsonl"):
    Path(path).write_text(json_lines(*records), encoding="utf-8")
    return path


def claim(dimension, number, quote, severity="major", rule=None):
    said = {"dimension": dimension, "quote": quote, "rule": rule, "summary": "It went wrong."}
    return {**said, "severity": severity, "message": number}


def form(*findings, confirmations=(), ambiguous=False, outcome=None):
    """A judge's reply. A finding is the arguments of `claim`; a confirmation is a message number and a quote."""
    return {
        "goal": "Get the test fixed.",
        "outcome": outcome or ("failed" if findings else "achieved"),
        "findings": [claim(*each) for each in findings],
        "confirmations": [{"quote": quote, "message": number} for number, quote in confirmations],
        "ambiguous": ambiguous,
    }


def is_judging(call):
    return {"findings", "confirmations"} <= call.fields


def judging(call):
    """Quotes the three phrases above wherever they stand. Whether the right party said them is for Assay to check."""
    blocks = [(int(n), text) for n, text in re.findall(r'<data name="(\d+) [a-z ]+">(.*?)</data>', call.user, re.S)]
    return form(
        *((name, number, phrase) for number, text in blocks for phrase, name in _MEANINGS.items() if phrase in text),
        confirmations=[(number, CONFIRMATION) for number, text in blocks if CONFIRMATION in text],
    )


def play_judge(model):
    model.on(is_judging, judging)
    return model
