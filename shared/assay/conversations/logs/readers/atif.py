"""The Agent Trajectory Interchange Format, which Harbor and others write."""

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.calls import exchange
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.values import Json, amount


def recognises(record: Json) -> bool:
    return str(record.get("schema_version")).startswith("ATIF")


def read(record: Json, context: ReadContext) -> Reads:
    agent, totals = record.get("agent") or {}, record.get("final_metrics") or {}
    if (agent.get("extra") or {}).get("parent_session_id"):
        yield SetAside("sub_agent")
        return
    steps = [step for step in record["steps"] if not step.get("is_copied_context")]
    yield SetAside("copied", len(record["steps"]) - len(steps))
    yield SetAside("sub_agent", len(record.get("subagent_trajectories") or []))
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
    yield context.found(fields | labels(record.get("extra")) | labels(record), record)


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
