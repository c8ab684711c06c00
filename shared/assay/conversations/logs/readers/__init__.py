"""One module per log format.

A record format has `recognises(record)` and `read(record)`. A session format, whose lines make one conversation
together, has `recognises(line)`, `session_of(line)` and `add(session, line)`.
"""

from types import ModuleType

from assay.conversations.logs.readers import anthropic, bedrock, claude_code, codex, kiro, native, openai, otlp

# In the order in which they are tried.
FORMATS: dict[str, ModuleType] = {
    "assay": native,
    "anthropic": anthropic,
    "openai": openai,
    "claude-code": claude_code,
    "codex": codex,
    "kiro": kiro,
    "otlp": otlp,
    "bedrock": bedrock,
}
SESSION_FORMATS = (claude_code, codex)
