"""One module for each producer of logs. `messages`, `calls` and `spans` hold the shapes that they share.

A record format has `recognises(record)` and `read(record, context)`. A session format, whose lines make one
conversation together, has `recognises(line)`, `session_of(line, session)`, `add(session, line)` and `finish(session)`.
"""

from types import ModuleType

from assay.conversations.logs.readers import (
    atif,
    bedrock,
    chat,
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    copilot_chat,
    copilot_chat_log,
    copilot_cli,
    cursor,
    flat_spans,
    gemini_cli,
    gemini_cli_log,
    jaeger,
    kiro,
    langfuse,
    langsmith,
    litellm,
    native,
    opencode,
    otlp,
    rows,
)

# In the order in which they are tried.
FORMATS: dict[str, ModuleType] = {
    "assay": native,
    "langfuse": langfuse,
    "langsmith": langsmith,
    "litellm": litellm,
    "opencode": opencode,
    "gemini-cli": gemini_cli,
    **dict.fromkeys(("anthropic", "openai", "responses", "gemini", "vercel", "langchain", "sharegpt", "cline"), chat),
    "claude-code": claude_code,
    "codex": codex,
    "cursor": cursor,
    "copilot-cli": copilot_cli,
    "copilot-chat": copilot_chat,
    "copilot-chat-log": copilot_chat_log,
    "gemini-cli-log": gemini_cli_log,
    "chatgpt": chatgpt,
    "claude-ai": claude_ai,
    "kiro": kiro,
    "atif": atif,
    "otlp": otlp,
    "tempo": otlp,
    "jaeger": jaeger,
    **dict.fromkeys(("phoenix", "spans"), flat_spans),
    "bedrock": bedrock,
    "table": rows,
}
READERS = tuple(dict.fromkeys(FORMATS.values()))
SESSION_FORMATS = (claude_code, codex, cursor, copilot_cli, copilot_chat_log, gemini_cli_log)
