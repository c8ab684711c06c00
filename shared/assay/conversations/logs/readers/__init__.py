"""One module for each producer of logs. `messages`, `calls` and `spans` hold the shapes that they share.

A record format has `recognises(record)` and `read(record, context)`. A session format, whose lines make one
conversation together, has `recognises(line)`, `session_of(line, session)`, `add(session, line)` and `finish(session)`.
"""

from types import ModuleType

from assay.conversations.logs.readers import (
    atif,
    bedrock,
    chat,
    claude_code,
    codex,
    jaeger,
    kiro,
    langfuse,
    langsmith,
    native,
    otlp,
    rows,
)

# In the order in which they are tried.
FORMATS: dict[str, ModuleType] = {
    "assay": native,
    "langfuse": langfuse,
    "langsmith": langsmith,
    **dict.fromkeys(("anthropic", "openai", "responses", "gemini", "vercel", "langchain", "sharegpt", "cline"), chat),
    "claude-code": claude_code,
    "codex": codex,
    "kiro": kiro,
    "atif": atif,
    "otlp": otlp,
    "tempo": otlp,
    "jaeger": jaeger,
    "bedrock": bedrock,
    "table": rows,
}
READERS = tuple(dict.fromkeys(FORMATS.values()))
SESSION_FORMATS = (claude_code, codex)
