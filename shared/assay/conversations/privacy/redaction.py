"""Removes secrets and personal data before anything is stored or sent to a model."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from assay.conversations.models import SLICES, Conversation
from assay.conversations.privacy.answers import answers, possible_answers, requested_kinds, stated_passwords
from assay.conversations.privacy.assignments import is_secret_text, name_kind, secrets_by_name
from assay.conversations.privacy.personal import AT_SIGN, addresses, is_named_phone, personal_numbers
from assay.conversations.privacy.shapes import secrets_by_shape
from assay.conversations.privacy.spans import PLACEHOLDER, SECRET, Sensitive
from assay.core.messages import Message, ToolCall
from assay.errors import InputError
from assay.files.documents import leaves
from assay.settings.redaction import RedactionSettings

_PATTERN_SECONDS = 5
_MOST_ANSWERS = 20
"""The latest so many answers are looked for in later messages."""
_NUMBER_NAME = re.compile(r"(?:(?<![A-Za-z])(?i:cv[vc]2?|pin)|(?<=[a-z])Pin)(?i:[ _-]?(?:code|number))?$")


class Redactor:
    def __init__(self, settings: RedactionSettings, keyed_hash: Callable[[str], str] | None = None) -> None:
        """With a hash, a placeholder is like `[EMAIL:3fa9]`, so that the judge can tell two addresses apart."""
        self._settings = settings
        self._hash = keyed_hash
        self._phone_region = settings.phone_region if settings.phone_numbers else None
        self._answer_kinds = {SECRET, "PHONE"} if settings.phone_numbers else {SECRET}

    def placeholder(self, kind: str, value: str) -> str:
        """Four digits tell the values of one conversation apart, and are too few to follow a person by."""
        if self._hash is None:
            return f"[{kind}]"
        if kind in ("CARD", "IBAN", "ID", "PHONE"):
            value = "".join(filter(str.isalnum, value))
        elif kind == "EMAIL":
            value = AT_SIGN.sub("@", value)
        return f"[{kind}:{self._hash(f'placeholder {value if kind == SECRET else value.lower()}')[:4]}]"

    def text(self, text: str) -> str:
        found = [each for each in self._find(text) if not self._is_kept(text[each.start : each.end])]
        return _replace(text, found, self.placeholder)

    def json(self, value: Any, *, by_name: bool = True) -> Any:
        """Every string inside a value and, with `by_name`, whatever is kept under a name such as `password`."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.json(each, by_name=by_name) for each in self._without_answers_in_json(value)]
        if isinstance(value, int) and 10**12 < value < 10**19:  # It may be a card's number.
            return value if (text := self.text(str(value))) == str(value) else text
        if not isinstance(value, dict):
            return value
        redacted = {}
        for key, each in value.items():
            name = value["name"] if key == "value" and isinstance(value.get("name"), str) else key
            if by_name and _is_named_secret(name, each) and not self._is_kept(str(each)):
                redacted[self.text(key)] = self.placeholder(SECRET, str(each))
            elif by_name and self._is_phone(name, each):
                redacted[self.text(key)] = self.placeholder("PHONE", str(each))
            else:
                redacted[self.text(key)] = self.json(each, by_name=by_name)
        return redacted

    def conversation(self, conversation: Conversation) -> Conversation:
        """Everything but the two ids, which are for `Pseudonyms`."""
        changes = {
            **{name: redact_label(text) for name in SLICES if (text := getattr(conversation, name))},
            "assignments": {redact_label(k): redact_label(v) for k, v in conversation.assignments.items()},
            "system_prompt": conversation.system_prompt and self.text(conversation.system_prompt),
            "tools": self.json(conversation.tools, by_name=False),
            "messages": self.messages(conversation.messages),
        }
        return conversation.model_copy(update=changes)

    def messages(self, messages: Sequence[Message], *, after: str = "") -> list[Message]:
        """`after` is what the assistant said just before them."""
        return list(self._without_answers(map(self._message, messages), after))

    def _without_answers(self, messages: Iterable[Message], request: str = "") -> Iterator[Message]:
        """A secret that the user gave when asked also goes from later messages and tool calls, which may repeat it."""
        given: dict[str, str] = {}
        for message in messages:
            if message.role == "assistant":
                request = message.content or request
            elif message.role == "user" and (kinds := requested_kinds(request) & self._answer_kinds):
                text = message.content
                found = [each for each in answers(text, kinds) if not self._is_kept(text[each.start : each.end])]
                given |= {text[start:end]: self.placeholder(kind, text[start:end]) for start, end, kind in found}
                given = dict(list(given.items())[-_MOST_ANSWERS:])
                message = message.model_copy(update={"content": _replace(text, found, self.placeholder)})
            yield _message_without(given, message) if given else message

    def without_echoes(self, message: Message, answered: Set[str]) -> Message:
        """Removes the secrets that an earlier record gave as answers. Only their placeholders are left to go by."""
        said = leaves([message.content, *(each.arguments for each in message.tool_calls)])
        words = possible_answers("\n".join(map(str, said)))
        given = {word: mark for word in words if (mark := self.placeholder(SECRET, word)) in answered}
        return _message_without(given, message) if given else message

    def _without_answers_in_json(self, values: list[Any]) -> list[Any]:
        """For messages in a record that could not be read."""
        turns = {
            at: Message(role=each["role"], content=each["content"])
            for at, each in enumerate(values)
            if isinstance(each, dict)
            and each.get("role") in ("user", "assistant", "tool")
            and isinstance(each.get("content"), str)
        }
        if not turns:
            return values
        redacted = dict(zip(turns, self.messages(list(turns.values())), strict=True))
        return [each | {"content": redacted[at].content} if at in turns else each for at, each in enumerate(values)]

    def _is_phone(self, name: str, value: object) -> bool:
        wanted = self._settings.phone_numbers and isinstance(value, str | int)
        return wanted and is_named_phone(name, str(value)) and not self._is_kept(str(value))

    def _message(self, message: Message) -> Message:
        content = self.text(message.content)
        if content is message.content and not message.tool_calls:
            return message
        calls = [ToolCall(id=it.id, name=it.name, arguments=self.json(it.arguments)) for it in message.tool_calls]
        return message.model_copy(update={"content": content, "tool_calls": calls})

    def _find(self, text: str) -> Iterator[Sensitive]:
        lowered = _lowered(text)
        yield from _in_any_text(text, lowered)
        yield from stated_passwords(text, lowered)
        yield from personal_numbers(text, lowered, self._phone_region)
        for pattern in self._settings.compiled_patterns:
            marked = {at for each in PLACEHOLDER.finditer(text) for at in range(*each.span())}
            try:
                matches = list(pattern.finditer(text, timeout=_PATTERN_SECONDS))
            except TimeoutError:
                raise _too_slow(pattern.pattern) from None
            spans = (Sensitive(*each.span(1 if pattern.groups else 0), "REDACTED") for each in matches)
            yield from (each for each in spans if each.start < each.end and each.start not in marked)

    def _is_kept(self, value: str) -> bool:
        for pattern in self._settings.compiled_keep:
            try:
                if pattern.fullmatch(value, timeout=_PATTERN_SECONDS):
                    return True
            except TimeoutError:
                raise _too_slow(pattern.pattern) from None
        return False


def redact_label(text: str) -> str:
    """For an id, a name or a place, which no setting may change. A number in it is never taken for a card."""
    return _replace(text, _in_any_text(text, _lowered(text)), lambda kind, _: f"[{kind}]")


def addresses_in(text: str) -> set[str]:
    return {AT_SIGN.sub("@", text[start:end]) for start, end, _ in addresses(text)}


def _lowered(text: str) -> str:
    return text.replace("İ", "I").lower()  # The one letter whose lower case is longer.


def _in_any_text(text: str, lowered: str) -> list[Sensitive]:
    if len(text) <= len("a@b.c"):
        return []
    return [*secrets_by_shape(text, lowered), *secrets_by_name(text, lowered), *addresses(text)]


def _is_named_secret(name: str, value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int):
        return False
    if _NUMBER_NAME.search(name):
        return str(value).isdigit() and len(str(value)) >= (3 if "cv" in name.lower() else 4)
    kind = "password" if name.lower().endswith(("authorization", "cookie")) else name_kind(name)
    return kind is not None and is_secret_text(kind, str(value))


def _message_without(given: Mapping[str, str], message: Message) -> Message:
    calls = [each.model_copy(update={"arguments": _without(given, each.arguments)}) for each in message.tool_calls]
    return message.model_copy(update={"content": _without(given, message.content), "tool_calls": calls})


def _without(placeholders: Mapping[str, str], value: Any) -> Any:
    """A JSON value, with a placeholder wherever one of these texts is a whole word or a whole number."""
    if isinstance(value, dict):
        return {key: _without(placeholders, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(placeholders, each) for each in value]
    if not isinstance(value, str):
        return placeholders.get(str(value), value) if type(value) is int else value
    if present := sorted((each for each in placeholders if each in value), key=len, reverse=True):
        whole = rf"{PLACEHOLDER.pattern}|(?<!\w)(?<!\d[.-])(?:{'|'.join(map(re.escape, present))})(?!\w|[.-]\d)"
        return re.sub(whole, lambda match: placeholders.get(match[0], match[0]), value)
    return value


def _replace(text: str, spans: Iterable[Sensitive], placeholder: Callable[[str, str], str]) -> str:
    """Spans that overlap become one, of the first's kind."""
    joined: list[Sensitive] = []
    for span in sorted(spans):
        if not joined or span.start >= joined[-1].end:
            joined.append(span)
        elif not (span.kind == "EMAIL" and text.startswith("@", joined[-1].end)):  # A URL's password, and its host.
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
    if not joined:
        return text
    pieces, done = [], 0
    for start, end, kind in joined:
        pieces += [text[done:start], placeholder(kind, text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _too_slow(pattern: str) -> InputError:
    return InputError(f"conversations.redaction: the pattern {pattern} took over {_PATTERN_SECONDS} s; simplify it")
