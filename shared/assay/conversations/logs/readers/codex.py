"""Codex rollouts. Each message is logged twice, so only `response_item` lines are read for them."""

import re
from typing import Any

from assay.conversations.logs.readers.messages import tool_call
from assay.conversations.logs.readers.sessions import Session
from assay.conversations.logs.readers.speakers import INTERRUPTED, REFUSED, user_text
from assay.conversations.logs.readers.values import Json, decoded, message, text_of, tokens

_LINES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_FAILED = re.compile(r"(?:Exit code:|Process exited with code) -?[1-9]")
_REFUSALS = ("exec command rejected by user", "patch rejected by user", "rejected by user")


class Codex(Session):
    @staticmethod
    def recognises(line: Json) -> bool:
        return line.get("type") in _LINES and isinstance(line.get("payload"), dict)

    def id_in(self, line: Json) -> Any:
        # A fork copies its ancestors' first lines, just after its own.
        is_copied = self.fields.get("forked_from") and not self.messages
        return line["payload"].get("id") if line.get("type") == "session_meta" and not is_copied else None

    def add(self, line: Json) -> str | None:
        if not self.recognises(line):
            return "bookkeeping"
        kind, payload, before = line["type"], line["payload"], len(self.messages)
        self.note(timestamp=line.get("timestamp"), surface="codex")
        if kind == "session_meta":
            self._begin(payload)
        elif kind == "turn_context":
            self.note(model=payload.get("model"))
        elif kind == "response_item":
            self.messages += _convert(payload)
        elif payload.get("type") == "turn_aborted" and payload.get("reason", "interrupted") == "interrupted":
            self.messages.append(message("user", INTERRUPTED))
        elif payload.get("type") == "token_count" and payload.get("info"):
            self.usage["total"] = tokens(payload["info"].get("total_token_usage"))
        return None if len(self.messages) > before else "bookkeeping"

    def _begin(self, meta: Json) -> None:
        source = meta.get("source")
        if meta.get("thread_source") == "subagent" or (isinstance(source, dict) and "subagent" in source):
            self.is_sub_agent |= meta.get("id") == self.fields.get("conversation_id")
        prompt = text_of(meta.get("base_instructions") or meta.get("instructions"))
        self.note(system_prompt=prompt, forked_from=meta.get("forked_from_id"))


def _convert(item: Json) -> list[Json]:
    kind = item.get("type", "")
    if kind == "message":
        role, text = item["role"], text_of(item["content"])
        return user_text(text) if role == "user" else [message(role if role == "assistant" else "system", text)]
    if kind.endswith("_call"):
        arguments = decoded(item["arguments"]) if "arguments" in item else item.get("input", item.get("action"))
        return [tool_call(item.get("call_id"), item.get("name") or kind, arguments)]
    if not kind.endswith("_call_output"):
        return []
    output = decoded(item.get("output"))
    if isinstance(output, dict) and "output" in output:
        text, failed = text_of(output["output"]), bool((output.get("metadata") or {}).get("exit_code"))
    else:
        text = text_of(item.get("output"))
        failed = text in _REFUSALS or bool(_FAILED.search(text, 0, 200))
    result = message("tool", text, tool_call_id=item.get("call_id"), is_error=failed)
    return [result, message("user", REFUSED)] if failed and text in _REFUSALS else [result]
