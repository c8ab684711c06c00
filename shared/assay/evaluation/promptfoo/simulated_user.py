"""A test whose provider is `promptfoo:simulated-user`, as a whole conversation with Assay's own played user."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from assay.core.messages import Message
from assay.evaluation.checks.structure import parse_json
from assay.evaluation.promptfoo.nunjucks import Variables, render, render_within
from assay.evaluation.simulation.scenario import MAX_TURNS, User
from assay.evaluation.targets import Unsupported
from assay.files.references import FILE, value_or_file

_ID = "promptfoo:simulated-user"


def user_config(provider: Any) -> dict[str, Any] | None:
    """None for any other provider."""
    fields = provider if isinstance(provider, dict) else {"id": provider}
    config = fields.get("config") or {}
    return config if fields.get("id") == _ID and isinstance(config, dict) else None


def conversation_fields(config: dict[str, Any], variables: Variables, folder: Path) -> dict[str, Any]:
    """Those of a `ConfigCase`."""
    goal = render(str(config.get("instructions") or "{{instructions}}"), variables).strip()
    if not goal:
        raise Unsupported("the simulated user has no instructions; give the test a variable of that name")
    turns = config.get("maxTurns", 10)
    if not isinstance(turns, int) or not 1 <= turns <= MAX_TURNS:
        raise Unsupported(f"the simulated user's maxTurns should be from 1 to {MAX_TURNS}")
    given = variables.get("initialMessages") or config.get("initialMessages") or []
    try:
        if isinstance(given, str):
            given = value_or_file(given, folder) if given.startswith(FILE) else parse_json(given)
        messages = [Message(role=each["role"], content=each["content"]) for each in render_within(given, variables)]
    except (ValueError, KeyError, TypeError):
        raise Unsupported("initialMessages should be a list of messages, each with a role and content") from None
    user = User(goal=goal, max_turns=turns, leaves_at_max_turns=True)
    return {"user": user, "messages": messages, "stateful": bool(config.get("stateful"))}


def as_transcript(messages: Sequence[Message]) -> str:
    """What promptfoo gives a check."""
    spoken = (each for each in messages if each.role != "tool" and each.content)
    return "\n---\n".join(f"{'Assistant' if each.role == 'assistant' else 'User'}: {each.content}" for each in spoken)
