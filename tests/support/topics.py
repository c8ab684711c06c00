"""Verdicts with goals, and the stand-in's answers that name and sort topics."""

import re

from assay.conversations.judging.models import Finding, JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.records import now
from tests.support.insights import fenced

JUDGE = "goal-judge"
NAMES = {
    "refund": "Get a refund",
    "parcel": "Track a parcel",
    "password": "Reset a password",
    "voucher": "Use vouchers",
}


def store_goals(runtime, goal, users, *, harmed=0, judge=JUDGE, **fields):
    """One verdict for each of `users`. The first `harmed` of them have a quality issue."""
    store = VerdictStore(runtime.items)
    if judge not in [each.version for each in store.versions()]:
        store.register(
            JudgeVersion(version=judge, provider="-", model="-", rubric="-", dimensions=["scope"], last_used=now())
        )
    first = sum(1 for _ in store.read(judge))
    for number, user in enumerate(users):
        bad = number < harmed
        given = {
            "conversation_id": f"c{first + number}",
            "user_id": user,
            "timestamp": now(),
            "status": "judged",
            "goal": goal and goal.format(n=first + number),
            "outcome": "failed" if bad else "achieved",
            "quality_issue": bad,
            "dissatisfied": False,
            "findings": [Finding(dimension="scope", message=1, quote="No.", summary="It refused.")] * bad,
        }
        store.put(Verdict(**given | fields, judge_version=judge, judge_model="-"))


def people(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


def names_topics(call):
    return "categories" in call.fields and bool(fenced(call.user, "goals"))


def sorts_goals(call):
    return "assignments" in call.fields and bool(fenced(call.user, "goals"))


def play_topics(model, names=NAMES):
    """A goal belongs to the topic whose key in `names` it holds. The topic's description repeats that key."""

    def name(call):
        goals = fenced(call.user, "goals")
        return {
            "categories": [{"description": f"On {key}.", "name": name} for key, name in names.items() if key in goals]
        }

    def sort(call):
        listed = fenced(call.system, "categories").splitlines()
        numbers = {key: n for n, line in enumerate(listed, 1) for key in re.findall(r"On (\w+)\.", line)}
        goals = enumerate(fenced(call.user, "goals").splitlines(), 1)
        chosen = {n: next((number for key, number in numbers.items() if key in goal), 0) for n, goal in goals}
        return {"assignments": [{"goal": n, "category": category} for n, category in chosen.items()]}

    model.on(names_topics, name)
    model.on(sorts_goals, sort)
    return model
