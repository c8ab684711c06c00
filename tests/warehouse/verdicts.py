"""Made-up verdicts of every kind."""

import random
from datetime import timedelta

from assay.conversations.judging.models import Finding, JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.records import now

JUDGE = "judge-1"
DIMENSIONS = ["scope", "verification"]
START = now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=4)
ODD = 'it\'s "odd" ? $judge_version \\ -- é'
"""A name that would break a query which took it for SQL."""
QUOTE = "The user's own words"


def judge_version(judge=JUDGE, **fields):
    described = {"provider": "-", "model": "-", "rubric": "-", "dimensions": DIMENSIONS}
    return JudgeVersion(version=judge, last_used=now(), **described | fields)


def register(runtime, judge=JUDGE):
    VerdictStore(runtime.items).register(judge_version(judge))


def store(runtime, verdicts, expires=None):
    register(runtime)
    for each in verdicts:
        VerdictStore(runtime.items).put(each, expires=expires)


def verdict(name, user="u1", *, day=0, found=(), **fields):
    findings = [Finding(dimension=each, message=1, quote=QUOTE, summary=QUOTE) for each in found]
    judged = {
        "findings": findings,
        "dissatisfied": "dissatisfaction" in found,
        "quality_issue": bool(set(found) - {"dissatisfaction"}),
        "confirmed": False,
        "ambiguous": False,
    }
    given = {"status": "judged", "timestamp": START + timedelta(days=day), "judge_version": JUDGE} | fields
    flags = judged if given["status"] == "judged" else {}
    return Verdict(conversation_id=name, user_id=user, judge_model="-", **flags | given)


def varied(count, **fields):
    chance = random.Random(count)
    states = [{}, {}, {}, {"status": "pending"}, {"status": "unjudged", "reason": "no message bodies"}]
    return [
        verdict(
            f"c{number}",
            chance.choice([None, "u1", "u2", "u3"]),
            day=chance.randrange(12) / 4,
            found=chance.sample(["dissatisfaction", *DIMENSIONS], chance.randrange(3)),
            assignments=chance.choice([{}, {"winter": "control"}, {"winter": "act", ODD: ODD}]),
            surface=chance.choice([None, "IDE", "cli"]),
            model=chance.choice(["small", ODD]),
            discarded=chance.randrange(2),
            **chance.choice(states) | fields,
        )
        for number in range(count)
    ]
