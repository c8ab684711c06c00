"""The Agent Trajectory Interchange Format, which Harbor and others write."""

from assay.conversations.logs.readers.calls import exchange
from assay.conversations.logs.readers.common import Aside, Found, Json, ReadContext, ReadFields, amount, labels


def recognises(record: Json) -> bool:
    return str(record.get("schema_version")).startswith("ATIF")


def read(record: Json, context: ReadContext) -> ReadFields:
    agent, totals = record.get("agent") or {}, record.get("final_metrics") or {}
    if (agent.get("extra") or {}).get("parent_session_id"):
        yield Aside("sub_agent")
        return
    steps = [step for step in record["steps"] if not step.get("is_copied_context")]
    if copied := len(record["steps"]) - len(steps):
        yield Aside("copied", copied)
    if embedded := record.get("subagent_trajectories"):
        yield Aside("sub_agent", len(embedded))
    turns = [turn for step in steps for turn in _turns(step)]
    fields = exchange({"messages": turns, "tools": agent.get("tool_definitions")}) | {
        "call": None,
        "timestamp": steps[0].get("timestamp") if steps else None,
        "surface": agent.get("name"),
        "model": agent.get("model_name"),
        "metrics": {
            "input_tokens": amount(totals.get("total_prompt_tokens")),
            "output_tokens": amount(totals.get("total_completion_tokens")),
        },
    }
    yield Found(fields | labels(record.get("extra")) | labels(record), record)


def _turns(step: Json) -> list[Json]:
    results = (step.get("observation") or {}).get("results") or []
    return [
        {"role": step["source"], "content": step.get("message"), "tool_calls": step.get("tool_calls")},
        *(
            {"role": "tool", "tool_call_id": each.get("source_call_id"), "content": each["content"]}
            for each in results
            if each.get("content") is not None
        ),
    ]
