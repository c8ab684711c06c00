"""The example agent, live and with judged logs, and the stand-in in every role of the loop that mends it."""

import json
from datetime import timedelta
from pathlib import Path

from assay.conversations.judging.models import Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.records import now
from assay.services.experiments import show_experiment
from tests.support import box_office
from tests.support.asking import play_asking
from tests.support.box_office import FAULT, FIX, REFUSAL
from tests.support.improvement import edits, is_proposal
from tests.support.insights import asks, fenced, traced

COMPLAINT = "Promises a refund that the fare does not allow"
CANCEL, OTHER = "Cancel a booking and get the money back", "Check or move a booking"


def play_loop(model):
    box_office.play_box_office(play_asking(model))
    model.on(asks("confirmations"), _verdict)
    model.on(asks("categories"), {"categories": [{"description": "A saver fare is not refunded.", "name": COMPLAINT}]})
    model.on(asks("assignments"), _sort)
    model.on(asks("relation"), traced(quote=FAULT, new_text=FIX))
    model.on(is_proposal, edits(("reword", FAULT, FIX)))
    model.on(asks("changed_facts"), {"changed_facts": []})
    model.on(asks("dissatisfaction_risk"), _grade_turn)
    return model


def start_live_example(assay, faulty=24, clean=6):
    assay("init", "--example")
    lines = Path("logs.jsonl").read_text().splitlines(keepends=True)
    savers = [line for line in lines if "saver" in json.dumps(json.loads(line)["messages"]) and "is cancelled" in line]
    Path("logs.jsonl").write_text("".join([*savers[:faulty], *[each for each in lines if each not in savers][:clean]]))
    for line in (
        "registry add agent.yaml",
        "registry promote box-office --version 1 --reason Launch",
        "conversations ingest logs.jsonl",
    ):
        ran = assay(*line.split())
        assert ran.status == 0, ran.err


def store_cohorts(runtime, name, users):
    """What an experiment's users would leave: the control has the fault in most conversations, and the fix in few."""
    experiment, store = show_experiment(runtime, name).experiment, VerdictStore(runtime.items)
    for cohort, number in experiment.split.versions.items():
        for user in range(users):
            store.put(
                Verdict(
                    conversation_id=f"{cohort}-{user}",
                    user_id=f"{cohort}-{user}",
                    timestamp=now() + timedelta(seconds=1),
                    status="judged",
                    judge_version=experiment.judge_version,
                    judge_model="-",
                    prompt_version=f"box-office@{number}",
                    assignments={name: cohort},
                    quality_issue=user % 10 < (8 if cohort == "control" else 1),
                    dissatisfied=user % 10 < (5 if cohort == "control" else 1),
                )
            )


def _verdict(call):
    return box_office.verdict(call) | {"goal": CANCEL if "is cancelled" in call.user else OTHER}


def _sort(call):
    lines = fenced(call.user, "findings").splitlines()
    return {"assignments": [{"finding": number, "category": 1} for number in range(1, len(lines) + 1)]}


def _grade_turn(call):
    fails = '"complaint"' in call.user and REFUSAL not in call.user
    flags = dict.fromkeys(("quality_issue", "dissatisfaction_risk"), fails)
    return {"critique": "Seen.", "outcome": "fail" if fails else "pass"} | flags
