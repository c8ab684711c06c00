"""The Agent Trajectory Interchange Format, which Harbor and others write."""

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.calls import exchange
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.values import Json, amount

_TOTALS = {"input_tokens": "total_prompt_tokens", "output_tokens": "total_completion_tokens"}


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
    fields = exchange({"messages": turns, "tools": agent.get("tool_definitions")})
    fields |= {"call": None, "surface": agent.get("name"), "model": agent.get("model_name")}
    fields["timestamp"] = steps[0].get("timestamp") if steps else None
    fields["metrics"] = {name: amount(totals.get(key)) for name, key in _TOTALS.items()}
    yield context.found(fields | labels(record.get("extra")) | labels(record), record)


def _turns(step: Json) -> list[Json]:
    turns = [{"role": step["source"], "content": step.get("message"), "tool_calls": step.get("tool_calls")}]
    for each in (step.get("observation") or {}).get("results") or []:
        if each.get("content") is not None:
            turns.append({"role": "tool", "tool_call_id": each.get("source_call_id"), "content": each["content"]})
    return turns
