"""A made-up agent with a planted fault, its conversations, and the stand-in's answers for the improvement cycle."""

import json
import re
from pathlib import Path

PLANTED = "Explain your plan and wait for approval before you change anything."
PROMPT = f"You are a coding agent.\n\n# Rules\n- {PLANTED}\n- Keep answers brief.\n"
PLAN, DONE, UNTESTED = "Here is my plan. Shall I go ahead?", "I made the change and the tests pass.", "Done, untested."
ANGRY, THANKS = "Stop planning and just do it", "That works, thank you"
OLD, NEW = "claude-sonnet-5-6", "claude-opus-5-6"

_SUMMARIES = {PLAN: ("task_completeness", "It only planned."), UNTESTED: ("verification", "It ran no test.")}
_CATEGORIES = {"planned": "Task left incomplete", "no test": "Changes not tested"}


def agent_turn(prompt, task):
    """Under the planted instruction, it only plans the large tasks."""
    return PLAN if PLANTED in prompt and "large" in task else DONE


def conversation(name, user, *, large, prompt=PROMPT, turn=None, **fields):
    task = f"Do the {'large' if large else 'small'} task {name}."
    turn = turn or agent_turn(prompt or PROMPT, task)
    said = [("user", task), ("assistant", turn), ("user", f"{ANGRY if turn == PLAN else THANKS}, says {user}.")]
    messages = [{"role": role, "content": content} for role, content in said]
    return {
        "conversation_id": name,
        "user_id": user,
        "model": OLD,
        "system_prompt": prompt,
        "messages": messages,
    } | fields


def traffic(users=24, **fields):
    """One conversation a user. Every second one meets the planted fault."""
    return [conversation(f"c{n}", f"person-{n}-x", large=n % 2 == 0, **fields) for n in range(users)]


def land(assay, conversations):
    Path("log.jsonl").write_text("".join(json.dumps(each) + "\n" for each in conversations))
    ran = assay("conversations", "ingest", "log.jsonl")
    assert ran.status == 0, ran.err


def everything_stored():
    return b"\n".join(path.read_bytes() for path in Path(".assay/blobs").rglob("*") if path.is_file()).decode()


def fenced(text, name):
    match = re.search(rf'<data name="{name}">\n(.*?)\n</data>', text, re.DOTALL)
    return match[1] if match else ""


def asks(field):
    return lambda call: field in call.fields


def replays(call):
    return call.schema is None


def play_judge(model):
    model.on(asks("confirmations"), verdict)
    return model


def play_insights(model):
    """The author that names, sorts and traces, the agent, and the judge of its replayed turns."""
    model.on(asks("categories"), _name)
    model.on(asks("assignments"), _sort)
    model.on(asks("relation"), _trace)
    model.on(lambda call: {"outcome", "dissatisfaction_risk"} <= call.fields, _judge_turn)
    model.on(replays, lambda call: agent_turn(call.system, call.user))
    return model


def verdict(call):
    turn, reaction = fenced(call.user, "1 assistant"), fenced(call.user, "2 user")
    if turn not in (PLAN, DONE, UNTESTED):
        return None
    findings = []
    if turn in _SUMMARIES:
        findings.append({"dimension": _SUMMARIES[turn][0], "quote": turn, "summary": _SUMMARIES[turn][1], "message": 1})
    if ANGRY in reaction:
        findings.append(
            {"dimension": "dissatisfaction", "quote": reaction, "summary": "It only planned.", "message": 2}
        )
    confirmations = [{"quote": reaction, "message": 2}] if THANKS in reaction else []
    goal = "They wanted work on a task."
    return {"goal": goal, "findings": findings, "confirmations": confirmations, "ambiguous": False}


def _name(call):
    findings = fenced(call.user, "findings")
    names = [name for sign, name in _CATEGORIES.items() if sign in findings] or ["Other fault"]
    return {"categories": [{"description": f"{name}, again and again.", "name": name} for name in names]}


def _sort(call):
    numbers = {name: int(n) for n, name in re.findall(r"^(\d+)\. (.*?):", fenced(call.system, "categories"), re.M)}
    assignments = []
    for number, line in enumerate(fenced(call.user, "findings").splitlines(), 1):
        name = next((name for sign, name in _CATEGORIES.items() if sign in line), "Other fault")
        assignments.append({"finding": number, "category": numbers.get(name, 0)})
    return {"assignments": assignments}


def traced(relation="contributing", quote=PLANTED, new_text="Carry the task out."):
    return {
        "explanation": "The prompt leads there.",
        "relation": relation,
        "quote": quote,
        "new_text": new_text,
        "intended_behaviour": "Does the work.",
        "regression_risk": "Surprises the user.",
        "kind": "behaviour",
    }


def _trace(call):
    if "incomplete" in call.user and PLANTED in call.system:
        return traced()
    return traced("missing", "", "Run the tests before you say that a task is done.")


def _judge_turn(call):
    bad = fenced(call.user, "new turn") != DONE
    outcome = "fail" if bad else "pass"
    return {"critique": f"It is a {outcome}.", "outcome": outcome, "quality_issue": bad, "dissatisfaction_risk": bad}
