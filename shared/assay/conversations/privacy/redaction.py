"""Removes secrets and mail addresses before anything is stored or sent to a model.

Each rule is tried only where its anchor occurs, since one pattern run over all text would cost more than the rest of
ingest together. No pattern can backtrack far.
"""

import re
from collections.abc import Iterator
from typing import Any

from assay.conversations.models import Conversation, Message, ToolCall

SECRET = "[SECRET]"
EMAIL = "[EMAIL]"

# The start of a word, which in text that is still JSON may follow an escape such as \n.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
_NAME_TAIL = r"(?:[_-]?(?:access[_-]?)?key(?:[_-]?base)?)?"
_ASSIGNED = (
    r"""(?:\\?["'])?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}"""
    r"""(?:\\?"(?P<double>[^"\\\n]{4,4096})|'(?P<single>[^'\n]{4,4096})|(?P<bare>[^\s"'`,;&\\]{4,}))"""
)
_PASSWORD_IS = r"|password is:? [\"'`]?(?P<said>(?=\S{0,64}\d)[^\s\"'`\\]{6,})"
# By anchor in lower case. The last group that matched is the secret; without groups, the whole match is.
_RULES = {
    anchor: re.compile(pattern)
    for anchor, pattern in {
        "sk-": _START + r"sk-(?:(?:ant|proj)-[\w-]{16,}|(?=[\w-]{0,64}[0-9A-Z])[\w-]{20,})",
        "k_live_": r"(?<=[sr])k_live_(\w{16,})",
        "k_test_": r"(?<=[sr])k_test_(\w{16,})",
        "akia": _START + r"AKIA[A-Z0-9]{16}",
        "asia": _START + r"ASIA[A-Z0-9]{16}",
        "aiza": _START + r"AIza[\w-]{35}",
        "gh": _START + r"gh[pousr]_[A-Za-z0-9]{20,}",
        "github_pat_": r"github_pat_\w{22,}",
        "glpat-": r"glpat-[\w-]{20,}",
        "xox": _START + r"xox[abeprs]-[\w-]{10,}",
        "hf_": _START + r"hf_[A-Za-z0-9]{30,}",
        "npm_": _START + r"npm_[A-Za-z0-9]{30,}",
        "eyj": r"(?:(?<![\w-])|(?<=\\[nrt]))eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
        "hooks.slack.com/": r"hooks\.slack\.com/services/([\w/]{20,})",
        "-----begin": r"-----BEGIN[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----)){0,12000}+-----END[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"|(?:(?:\s|\\[nr])*+[\w+/=]{16,})*)",
        "://": r"://[^\s/:@\"]{0,128}:([^\s/\"]{1,256})@",
        "bearer ": r"(?i)bearer +((?=[\w.~+/-]{0,64}\d|[\w.~+/-]{24})[\w.~+/-]{12,}=*)",
        "basic ": r"(?:(?<=: )|(?<=[\"']))(?i:basic) (?=.[a-z]{0,64}[A-Z0-9+/=])([A-Za-z0-9+/]{12,}=*)",
        "passw": rf"(?i)passw(?:or)?d{_ASSIGNED}{_PASSWORD_IS}",
        "secret": rf"(?i)secret{_NAME_TAIL}{_ASSIGNED}",
        "token": rf"(?i)token{_ASSIGNED}",
        "key": r"(?i)(?:(?<=api)|(?<=api[_ -])|(?<=access[_-])|(?<=account)|(?<=private[_-]))key" + _ASSIGNED,
    }.items()
}
_SECRET_NAME = re.compile(
    r"(?i)(passw(or)?d|secret|token|authorization|(api|access|secret|private)[_-]?key)$",
)
# `token = get_token()` and `password: string` are code, which the judge needs to see.
_CODE = re.compile(r"[$<{\[(%*]|[A-Za-z_][\w.]*[(\[<]|[A-Za-z_]+(\.[A-Za-z_]\w*)+\W*$")
_PLAIN_WORD = re.compile(r"[A-Za-z_]+[\W]*$")
_VERSION = re.compile(r"[\^~]?\d{1,3}\.\d{1,3}\.\d{1,3}")  # "jsonwebtoken": "^9.0.2"
_NOT_A_PASSWORD = re.compile(
    r"(?i)(\w*(password|passwd|pwd)[a-z_]*|string|none|null|undefined|true|false|bytes|optional|required)\W*"
)
_PLACEHOLDER = ("$", "{{", "<", "[SECRET", "[EMAIL")
_DOMAIN = re.compile(r"@(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_][A-Za-z]{1,23}(?![A-Za-z0-9])")
_MAILBOX_REVERSED = re.compile(r"[\w.%+'-]{1,64}")
_IMAGE_SCALE = re.compile(r"@\dx\.")


def redact(text: str) -> str:
    spans = sorted([*_secrets(text), *_addresses(text)]) if len(text) > 5 else []
    if not spans:
        return text
    pieces, done = [], 0
    for start, end, mark in spans:
        if start >= done:
            pieces += [text[done:start], mark]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def addresses_in(text: str) -> set[str]:
    return {text[start:end] for start, end, _ in _addresses(text)}


def _secrets(text: str) -> Iterator[tuple[int, int, str]]:
    lowered = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    for anchor in [anchor for anchor in _RULES if anchor in lowered]:
        at = lowered.find(anchor)
        while at >= 0:
            match = _RULES[anchor].match(text, at)
            if match and _is_secret(match):
                yield *match.span(match.lastindex or 0), SECRET
            at = lowered.find(anchor, match.end() if match else at + 1)


def _is_secret(match: re.Match[str]) -> bool:
    value = match[match.lastindex or 0]
    if value.startswith(_PLACEHOLDER) or _VERSION.fullmatch(value):
        return False
    if match.lastgroup != "bare":
        return True
    if match[0].lower().startswith("passw") and not _CODE.match(value):
        return not _NOT_A_PASSWORD.fullmatch(value)  # Unlike a key, a password is often a plain word.
    in_env_file = match.string[match.start("bare") - 1] == "=" and match[0][0].isupper()
    return not (_CODE.match(value) or (_PLAIN_WORD.match(value) and len(value) < 20 and not in_env_file))


def _addresses(text: str) -> Iterator[tuple[int, int, str]]:
    for domain in _DOMAIN.finditer(text) if "@" in text else ():
        at = domain.start()
        mailbox = _MAILBOX_REVERSED.match(text[max(at - 64, 0) : at][::-1])
        name = mailbox[0][::-1].lstrip("'.") if mailbox else ""
        if name == "git" or _IMAGE_SCALE.match(text, at):
            continue
        # Chinese and Japanese put no space before an address, so a Latin mailbox ends where they begin.
        latin = re.split("[\u2e80-\uffff]", name)[-1] or name
        start = at - len(latin)
        if latin:
            after_escape = text[start - 1 : start] == "\\" and latin[0] in "nrt"
            yield start + 1 if after_escape else start, domain.end(), EMAIL


def redact_json(value: Any, *, by_name: bool = True) -> Any:
    """Every string inside a value and, with `by_name`, whatever is kept under a name such as `password`."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [redact_json(each, by_name=by_name) for each in value]
    if isinstance(value, dict):
        return {
            redact(name): SECRET
            if by_name and each and isinstance(each, str | int) and _SECRET_NAME.search(name[-20:])
            else redact_json(each, by_name=by_name)
            for name, each in value.items()
        }
    return value


def redacted(conversation: Conversation) -> Conversation:
    """Everything but the two ids, which need the key: see `Pseudonyms`."""
    texts = ("surface", "model", "prompt_version", "system_prompt")
    changes = {name: redact(text) for name in texts if (text := getattr(conversation, name))}
    return conversation.model_copy(
        update={
            **changes,
            "assignments": redact_json(conversation.assignments, by_name=False),
            "tools": redact_json(conversation.tools, by_name=False),
            "messages": [_redacted(message) for message in conversation.messages],
        }
    )


def _redacted(message: Message) -> Message:
    content = redact(message.content)
    if content is message.content and not message.tool_calls:
        return message
    calls = [ToolCall(id=call.id, name=call.name, arguments=redact_json(call.arguments)) for call in message.tool_calls]
    return message.model_copy(update={"content": content, "tool_calls": calls})
