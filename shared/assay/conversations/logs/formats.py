"""The formats that `--format` names, each with its reader."""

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
    copilot_cli,
    cursor,
    flat_spans,
    gemini_cli,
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
from assay.conversations.logs.readers.sessions import Session

Reader = ModuleType | type[Session]

# In the order in which they are tried.
FORMATS: dict[str, Reader] = {
    "assay": native,
    "langfuse": langfuse,
    "langsmith": langsmith,
    "litellm": litellm,
    "opencode": opencode,
    "gemini-cli": gemini_cli,
    **dict.fromkeys(("anthropic", "openai", "responses", "gemini", "vercel", "langchain", "sharegpt", "cline"), chat),
    "claude-code": claude_code.ClaudeCode,
    "codex": codex.Codex,
    "cursor": cursor.Cursor,
    "copilot-cli": copilot_cli.CopilotCli,
    "copilot-chat": copilot_chat,
    "copilot-chat-log": copilot_chat.ChatLog,
    "gemini-cli-log": gemini_cli.ChatLog,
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
