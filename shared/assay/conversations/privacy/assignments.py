"""Secrets that only a name gives away, as in `DB_PASS=…`. Code that merely handles one is left for the judge to see."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from assay.conversations.privacy.spans import PLACEHOLDER, Sensitive, occurrences, stands_for_a_value

NameKind = Literal["password", "secret", "maybe"]
"""A password may be any word. A secret is no plain word. Under a name that only may be one, it must look random."""


def _words(text: str) -> set[str]:
    return set(text.split())


_ANCHORS = ("pass", "pw", "secret", "token", "key", "credential", "sessionid")
_LONGEST_NAME = 64
_NAME_END = re.compile(rf"[\w-]{{0,{_LONGEST_NAME}}}", re.ASCII)
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORDS = ("password", "passwd", "passphrase", "passwort", "passcode")
_QUALIFIERS = _words("prod production dev development staging stage test live local qa old new v value base plain")
_OF_A_SECRET = _words(
    "api access account admin app auth bearer bot client encryption license master private refresh secret service "
    "session signing subscription"
)
_OF_NO_SECRET = _words("max min num next page eos bos pad unk cls sep mask start end stop public primary cache")

_SPACE = r"[ \t]{0,8}"
_QUOTE = r"""(?:\\?["'`])?"""
_VALUE = (
    r"""(?:[bfru]?\\?"(?P<double>[^"\\\n]{1,4096}+)|[bfru]?'(?P<single>[^'\n]{1,4096}+)|`(?P<ticks>[^`\n]{1,4096}+)"""
    # A password may hold ; or &, which otherwise begin the next setting.
    r"""|(?P<bare>[^\s"'`,;&\\]{1,512}+(?:[;&](?=\w{0,32}\d)[\w!#%*@]{1,32}+(?![=(\[.])){0,3}))"""
)
_AFTER_NAME = re.compile(
    rf"""(?:
        {_QUOTE},?(?:\s|\\n){{1,40}}{_QUOTE}value(?:{_QUOTE}:{_SPACE}|=(?=\\?"))(?P<pair>)  # A name, then its value
      | {_QUOTE}\]?\*{{0,2}}(?P<gap>{_SPACE})
        (?::{_SPACE}[A-Za-z&][\w.\[\]| ]{{0,40}}?[ ](?==))?                      # A type
        (?P<operator>:=|=>|={{1,3}}|[:：](?!:))(?:\*\*(?=[ ]))?{_SPACE}
      | (?:{_QUOTE},[ ]?|\()(?=\\?["'])(?P<argument>)
      | (?:['’]s|(?:[ ](?:for|of|on|to)(?:[ ][\w.@-]{{1,40}}){{1,4}}?)?[ ](?:is|was):?)[ ](?P<said>)
      | (?:[ ](?:to|-|\|)[ ]|:(?:\r?\n|\\n){{1,2}})(?P<near>)
      | [ ](?P<option>)
    ){_VALUE}
    | >(?P<element>[^<\n]{{1,512}}+)</""",
    re.VERBOSE,
)
_REST_OF_BARE = re.compile(r"""[^\s"'`,;&\\]*+""")

_EXPRESSION = re.compile(
    r"[(\[{/~-]|[*@]+[a-z_]+\W*$|[A-Za-z_][\w.:]{0,100}[(\[<]|[A-Za-z_]\w{0,64}(?:(?:\.|->|::)[A-Za-z_]+\d?){1,8}\W*$"
)
_IDENTIFIER = re.compile(r"!?(?P<word>[A-Za-z_]+)[\W]*")
_ABOUT_SECRETS = re.compile(
    r"(?i:passw|pwd|credential|(?:api|access|auth)(?:key|token)|(?<![a-z])(?:secret|token|key))|Secret|Token|Key"
)
"""A "monkey" is not."""
_TECHNICAL = re.compile(
    r"(?i)(?:sha|md|base|utf|latin|argon|pbkdf|pkcs|aes|rfc|oauth|ipv|u?int)[_-]?\d|x509|\d+-[a-z]+\W*$|.*(?:_|\.[a-z]|://)"
)
_BASE64 = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z].*[A-Z])[\w+/-]{10,}=*$")
_PIN = re.compile(r"\d{4,}\W*$")
_LONG = 20
_NO_VALUE = _words(
    "any anystr await bool boolean bytes char false field function hidden input int lambda must never none null object "
    "option options optional flag argument requires please prompt required self should str string text that this true "
    "typeof undefined unicode unknown used user value varchar when will with yield your "
    "again changed click correct enter expired incorrect invalid missing reset wrong"
)
_RANDOM = re.compile(
    r"""(?=\S{0,64}\d)(?=\S{0,64}[A-Za-z])\S{6,}$                          # Letters and digits
      | \d{9,}$
      | (?=\S{0,64}[a-z])(?=\S{0,64}[A-Z])(?=\S{0,64}[!#%*^])\S{8,}$      # Both cases and a symbol
      | (?=.{0,64}[a-z])(?=.{0,64}[A-Z]{2})[A-Za-z+/]{20,}=*$             # Base64""",
    re.VERBOSE,
)
_SHORTEST = 4


@lru_cache(maxsize=4096)
def name_kind(name: str) -> NameKind | None:
    words = [word.lower() for word in _WORDS.findall(name[-_LONGEST_NAME:])]
    while len(words) > 1 and words[-1] in _QUALIFIERS:
        words.pop()
    last, before = "".join(words[-1:]), "".join(words[-2:-1])
    if last.endswith(_PASSWORDS) or (last in ("pass", "pwd") and (name.isupper() or before in ("db", "smtp"))):
        return "password"
    if last.endswith(("secret", "apikey")) or (last in ("key", "token") and before in _OF_A_SECRET):
        return "secret"
    if before in _OF_NO_SECRET:
        return None
    if last.endswith("token") or last in ("pass", "pwd", "pw", "credential", "credentials", "sessionid"):
        return "maybe"
    return "maybe" if last == "key" and before and name.isupper() else None


def is_secret_text(kind: NameKind, value: str) -> bool:
    """For a value that is certainly text, such as a quoted one."""
    if len(value) < _SHORTEST or stands_for_a_value(value) or value.lower() in ("true", "false", "null", "none"):
        return False
    if value[0] in " ,)":  # The quote before it closed a prompt, as in input("Password: ", …).
        return False
    if _RANDOM.match(value[:200]):
        return True
    # A label, or the name of a field.
    if _ABOUT_SECRETS.search(value) and not any(each.isdigit() for each in value):
        return False
    return kind == "password" or (kind == "secret" and " " not in value and value.lower() not in _NO_VALUE)


def secrets_by_name(text: str, lowered: str) -> Iterator[Sensitive]:
    done = 0
    for at in sorted(at for anchor in _ANCHORS if anchor in lowered for at in occurrences(lowered, anchor)):
        is_in_an_arn = at > 0 and text.startswith(":secret:", at - 1)
        if at < done or is_in_an_arn or PLACEHOLDER.match(text, at - 1):
            continue
        start, done = _name_around(text, at)
        name = text[start:done]
        # People write "API key" as two words.
        follows = lowered.endswith(("api ", "access ", "secret "), 0, start)
        kind = name_kind(f"api_{name}" if follows else name)
        if kind and (match := _AFTER_NAME.match(text, done)) and _is_secret(match, kind, name, start):
            group = match.lastgroup or 0
            rest = _REST_OF_BARE.match(text, match.end(group)) if group == "bare" else None
            done = rest.end() if rest else match.end(group)
            yield Sensitive(match.start(group), done)


def _name_around(text: str, at: int) -> tuple[int, int]:
    backwards = _NAME_END.match(text[max(at - _LONGEST_NAME, 0) : at][::-1])
    forwards = _NAME_END.match(text, at)
    assert backwards and forwards
    start = at - backwards.end()
    follows_an_escape = start < at and text[start - 1 : start] == "\\"
    return start + 1 if follows_an_escape else start, forwards.end()


def _is_secret(match: re.Match[str], kind: NameKind, name: str, start: int) -> bool:
    value, is_bare = match[match.lastgroup or 0], match.lastgroup == "bare"
    is_option = match["option"] is not None and name.startswith("--")
    if not is_option and any(match[form] is not None for form in ("argument", "said", "near", "option")):
        return _stands_out(match, value[:200], kind, name) and is_secret_text(kind, value)
    if not is_bare:
        return is_secret_text(kind, value)
    if len(value) < _SHORTEST or stands_for_a_value(value) or _is_expression(value):
        return False
    if identifier := _IDENTIFIER.fullmatch(value):
        return _is_secret_word(match, identifier["word"], kind, name, start)
    return kind == "password" or bool(_RANDOM.match(value[:200]))


def _is_expression(value: str) -> bool:
    return bool(_EXPRESSION.match(value)) and not _BASE64.match(value)


def _stands_out(match: re.Match[str], value: str, kind: NameKind, name: str) -> bool:
    """For a name that is mostly followed by another name, or by the rest of a sentence."""
    is_said, is_bare = match["said"] is not None, match.lastgroup == "bare"
    if is_said and kind == "password" and (not is_bare or _PIN.match(value)):
        return True
    is_set = name == "PASSWORD" if match["argument"] is None else name.startswith("set")  # In SQL, or by a method.
    if kind == "password" and is_set and not is_bare:
        return True
    if not _RANDOM.match(value) or _is_expression(value) or " " in value:
        return False
    if kind != "maybe" and (is_said or name.isupper()) and match["option"] is None:
        return not value[0].isdigit() or not _TECHNICAL.match(value)
    return not _TECHNICAL.match(value) and (kind == "password" or (len(value) >= _LONG and bool(_BASE64.match(value))))


def _is_secret_word(match: re.Match[str], word: str, kind: NameKind, name: str, start: int) -> bool:
    """A bare word is a secret in a settings file, a command or a message, and a variable or a type in code."""
    text, value = match.string, match["bare"]
    if word.lower() in _NO_VALUE or _ABOUT_SECRETS.search(word) or word.lower() == name.lower():
        return False
    following = text[match.end() : match.end() + 2]
    if match["operator"] == "=" and not match["gap"] and name in ("Password", "Pwd") and text.endswith(";", 0, start):
        return word == value  # A connection string.
    if any(mark in value for mark in ")]}:") or following.startswith((",", ";")):
        return False
    if match["pair"] is not None or (name.isupper() and match["operator"] == "=" and not match["gap"]):
        return True
    if name.startswith("--"):
        return not word.isupper()
    if kind != "password":
        return bool(_RANDOM.match(word))
    before = text[max(start - 7, 0) : start]
    if "_" in word or before.endswith((".", ":param ")):
        return False
    if match["gap"]:  # As in an INI file, where no line is indented.
        begins_line = not before or before.endswith(("\n", "\\n"))
        return match["operator"] == "=" and begins_line and not following.startswith(" ")
    # A description in a docstring is indented, and goes on.
    return not (before.endswith("  ") and following.startswith(" "))
