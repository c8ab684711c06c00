"""Recognises a message that is stored already, although the rules of redaction have changed since.

A record often repeats its conversation's history. Redacted by other rules, that history would look like new messages.
"""

from collections.abc import Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from assay.conversations.logs.views import MessagePool
from assay.conversations.models import Conversation
from assay.conversations.privacy.answers import requested_kinds
from assay.conversations.privacy.redaction import Redactor, addresses_in
from assay.conversations.privacy.spans import PLACEHOLDER, SECRET, occurrences
from assay.core.messages import Message

_TRIES = 20
"""Places where the text after a placeholder may resume, since that text can occur inside the value too."""


def as_stored(
    redactor: Redactor, raw: Conversation | None, record: Conversation, pool: MessagePool, prompts: Sequence[str]
) -> Conversation:
    """`record`, which is `raw` redacted, with the stored form of each message and prompt that it repeats.

    There is no `raw` once a record has waited somewhere. It may then hide more than the stored form does.
    """
    messages, marked, has_waited, raw = pool.messages, pool.redacted, raw is None, raw or record

    def stored_form(original: Message, redacted: Message) -> Message:
        if redacted in pool:
            return redacted
        sources = (each for each in (*pool.alike(original), *marked) if _came_from(redactor, each, original))
        plainer = (each for each in messages if has_waited and _came_from(redactor, redacted, each))
        return next(chain(sources, plainer), redacted)

    prompt = record.system_prompt
    if raw.system_prompt and prompt not in prompts:
        prompt = next((each for each in prompts if _text_came_from(redactor, each, raw.system_prompt)), prompt)
    repeated = list(map(stored_form, raw.messages, record.messages))
    if repeated and repeated[0].role == "user" and repeated[0] not in pool:
        # It may answer a request for a password that came in an earlier record.
        earlier = (each.content for each in reversed(messages[: raw.offset or None]) if each.role == "assistant")
        if requested_kinds(request := next(filter(None, earlier), "")):
            repeated = list(map(stored_form, raw.messages, redactor.messages(raw.messages, after=request)))
    if any(f"[{SECRET}:" in each.content for each in marked) and (answered := _answered(messages)):
        repeated = [each if each in pool else redactor.without_echoes(each, answered) for each in repeated]
    return record.model_copy(update={"messages": repeated, "system_prompt": prompt})


def _answered(messages: Sequence[Message]) -> set[str]:
    """The placeholders of the secrets that the user gave when asked."""
    found, request = set[str](), ""
    for message in messages:
        if message.role == "assistant":
            request = message.content or request
        elif message.role == "user" and f"[{SECRET}:" in message.content and SECRET in requested_kinds(request):
            found.update(mark[0] for mark in PLACEHOLDER.finditer(message.content) if mark["tag"])
    return found


def _came_from(redactor: Redactor, stored: Message, raw: Message) -> bool:
    if (stored.role, stored.tool_call_id, stored.is_error) != (raw.role, raw.tool_call_id, raw.is_error):
        return False
    if not _text_came_from(redactor, stored.content, raw.content):
        return False
    calls = ([[call.id, call.name, call.arguments] for call in each.tool_calls] for each in (stored, raw))
    return _value_came_from(redactor, *calls)


def _value_came_from(redactor: Redactor, stored: Any, raw: Any) -> bool:
    if isinstance(stored, dict) and isinstance(raw, dict):
        stored, raw = ([list(item) for item in each.items()] for each in (stored, raw))
    if isinstance(stored, list) and isinstance(raw, list):
        return len(stored) == len(raw) and all(map(partial(_value_came_from, redactor), stored, raw))
    if isinstance(stored, str) and isinstance(raw, str | int):
        return stored == "[SECRET]" or _text_came_from(redactor, stored, str(raw))
    return bool(stored == raw)


def _text_came_from(redactor: Redactor, stored: str, raw: str) -> bool:
    if stored == raw:
        return True
    marks = list(PLACEHOLDER.finditer(stored)) if raw[:1] == stored[:1] or stored.startswith("[") else []
    if not marks or not raw.startswith(stored[: marks[0].start()]):
        return False
    at = marks[0].start()
    for mark, following in zip(marks, [*marks[1:], None], strict=True):
        text = stored[mark.end() : following.start() if following else None]
        at_the_end = [len(raw) - len(text)] if raw.endswith(text) else []
        ends = islice(occurrences(raw, text, at + 1), _TRIES) if following else at_the_end
        has_name = bool(stored[: mark.start()].strip())
        end = next((end for end in ends if _stands_for(redactor, mark[0], raw[at:end], has_name=has_name)), None)
        if end is None:
            return False
        at = end + len(text)
    return True


def _stands_for(redactor: Redactor, placeholder: str, value: str, *, has_name: bool) -> bool:
    """A tag proves it. A placeholder without one cannot be given one, as its value is gone, so it goes by shape.

    Then a plain word is a secret only if a name comes before it.
    """
    if not value or placeholder == value:
        return bool(value)
    kind, _, tag = placeholder.strip("[]").partition(":")
    if tag:
        return redactor.placeholder(kind, value) == placeholder
    if PLACEHOLDER.fullmatch(value):
        return value.startswith(f"[{kind}")
    if kind == "EMAIL":
        return "@" in value and len(value.split()) == 1 and len(addresses_in(value)) <= 1
    return (has_name and len(value.split()) == 1) or bool(PLACEHOLDER.fullmatch(redactor.text(value)))
