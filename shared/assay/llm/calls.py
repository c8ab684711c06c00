"""A request to a model and its reply, in no provider's terms."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool, as_text
from assay.core.request_parts import schema_instruction
from assay.records import Record
from assay.settings import Effort, Endpoint, ProviderName, Role

OWN_USER = "prompt-assay"
"""The end user that every request names, outside its prompt, so that Assay knows its own calls in a log."""
OWN_CALL_MARK = "[request sent by prompt-assay]"
"""Ends the author's and the judge's system prompts too, for logs that keep no user. The runner's is left as it is."""


Stop = Literal["complete", "truncated", "refused", "overflow", "interrupted"]
STOP_REASONS: dict[Stop, str] = {
    "truncated": "the reply was cut short at the token limit",
    "refused": "the model refused",
    "overflow": "the prompt overflows the model's context",
    "interrupted": "the provider ended the reply early",
}


@dataclass(frozen=True, kw_only=True)
class Request:
    role: Role
    system: str = ""
    """The part that many requests share. Providers that can, cache it."""
    history: list[Message] = field(default_factory=list)
    user: str = ""
    """The last turn, after any history."""
    tools: list[Tool] = field(default_factory=list)
    schema: dict[str, Any] | None = None
    """The full JSON Schema of the reply. Each provider is sent the part that it can enforce."""
    json_object: bool = False
    """Without a schema, asks for OpenAI's JSON mode. The prompt is left as it is."""
    temperature: float | None = None
    """The gateway drops it for a model that takes none."""
    max_tokens: int = 8000
    """Thinking counts toward it."""
    provider: ProviderName | None = None
    model: str | None = None
    effort: Effort | None = None
    """Like `provider` and `model`, it defaults to the role's setting."""
    endpoint: Endpoint | None = None
    """All three at once, whatever the role's settings say. The gateway fills it in before a provider sees it."""
    top_tokens: int = 0
    """How many of the likeliest first tokens the reply should give, with their probabilities."""
    sample: int | str = 0
    """Requests that are alike in all else share one stored reply unless this differs."""
    is_continued: bool = False
    """The next request will begin with all of this one, so a provider that can, caches the history too."""
    scope: str = "replies"
    """The blob folder that stores the reply, so that it can be erased with what it came from."""

    @property
    def turns(self) -> list[Message]:
        return [*self.history, Message(role="user", content=self.user)] if self.user else self.history

    @property
    def to(self) -> Endpoint:
        """The endpoint of a request that the gateway has resolved."""
        assert self.endpoint is not None
        return self.endpoint

    def identity(self) -> dict[str, object]:
        """All that determines the reply of a resolved request, but for the server.

        Paid replies are stored under its hash. A new field must enter only when it is set.
        """
        fields: dict[str, object] = {
            "model": self.model,
            "effort": self.effort,
            "system": self.system,
            "history": [turn.identity() for turn in self.history],
            "user": self.user,
            "tools": [tool.identity() for tool in self.tools],
            "schema": self.schema,
            "max_tokens": self.max_tokens,
            "sample": self.sample,
        }
        if self.top_tokens:
            fields["top_tokens"] = self.top_tokens
        if self.json_object:
            fields["json_object"] = True
        if self.temperature is not None:
            fields["temperature"] = float(self.temperature)
        return fields

    def instructions(self, *, spell_out_schema: bool) -> str:
        """The system prompt as sent. A schema that the provider does not show the model has to be in it."""
        parts = [self.system]
        if self.schema and spell_out_schema:
            parts.append(schema_instruction(self.schema))
        if self.role != "runner":
            parts.append(OWN_CALL_MARK)
        return "\n\n".join(filter(None, parts))

    def size(self) -> int:
        """Bytes of everything that the model reads. No tokenizer makes more tokens than there are bytes."""
        parts = [self.instructions(spell_out_schema=True), self.user]
        parts += [as_text([each.identity() for each in some]) for some in (self.history, self.tools) if some]
        return sum(len(part.encode(errors="replace")) for part in parts)


@dataclass(frozen=True, kw_only=True)
class PlannedCall:
    """For an estimate: a call whose text is not known yet, because it depends on another's reply."""

    role: Role
    input_tokens: int
    output_tokens: int
    provider: ProviderName | None = None
    model: str | None = None


class Usage(BaseModel):
    input_tokens: int = 0
    """All input, cached or not."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class Reply(Record):
    text: str = ""
    tool_calls: list[ToolCall] = []
    first_token: dict[str, float] = {}
    """Probabilities by token, for a request with `top_tokens`."""
    stop: Stop
    usage: Usage = Usage()
    provider: str = ""
    model: str = ""
    latency_ms: int = 0
    cost_usd: float | None = None
    """None when the model's price is not known."""


class Provider(Protocol):
    def send(self, request: Request, timeout: float) -> Reply:
        """Make one attempt. A failure is one of `assay.llm.errors`."""

    def close(self) -> None: ...
