"""Secrets that only the dialogue gives away: the answer to "What is your password?", and "my password is …"."""

import re
from collections.abc import Iterator

from assay.conversations.privacy.spans import PLACEHOLDER, SECRET, Sensitive, stands_for_a_value

_SECRETS = (
    r"pass(?:word|code|phrase)|pin|cv[vc]|otp|(?:security|verification|one-time|\w+-digit|2fa) code|security answer"
)
_PHONES = r"(?:phone|telephone|mobile|cell|contact|callback) number"
_WANTED = re.compile(
    rf"\b(?:(?P<SECRET>{_SECRETS})|(?P<PHONE>{_PHONES}))\b"
    r"(?! (?:reset|field|hash|manager|polic|requirement|valid|change|page|form|the\b|it\b))"
)
_ASKS = re.compile(
    r"\b(?:what(?:['’]s| is| was| would)|enter|type|provide|share|send me|give|tell me|confirm|verify|read|choose|"
    r"need|(?:i|we) (?:please )?(?:have|get))\b[^.?!]{0,80}$|^\W*(?:and |now )?(?:(?:your|the|new|current) )*$"
)
_WARNS = re.compile(r"\b(?:never|not|don['’]t)\b[^,;]{0,60}$")
_SENTENCE_END = re.compile(r"[.?!\n]")
_REQUEST_CHARS, _ANSWER_CHARS = 600, 300
"""A request comes near the end of a turn, and its answer near the start of the next."""

_WHOLE_ANSWER = re.compile(
    r"(?i)\s*(?:(?:sure|ok|okay|yes|yeah|of course)\W{1,3})?(?:(?:it['’]?s|it is|that['’]s|use|try):? )?(\S+)"
    r"(?: (?:thanks|thank you|please)\W?)?\s*"
)
_AFTER_LEAD_IN = re.compile(r"(?i)\b(?:it['’]?s|it is) (\S+?)(?:[.,!](?:\s|$)|$)")
_TOKEN = re.compile(r"\d{3}[ -]\d{3}(?!\S?\w)|\d(?: \d){3,7}(?!\w)|\S+")
_LOOKS_SECRET = re.compile(r"[\d -]{3,15}$|(?=.*[^\W\d_])(?=.*[\d!#$%*^&+]).{6,}")
_IS_SOMETHING_ELSE = re.compile(
    r"(?i)\b(?:order|booking|ticket|invoice|reference|zip|account|id|user(?:name)?|error)(?: number| code| id)?"
    r"(?: is|:)? ?$"
)
_PHONE = re.compile(r"(?<![\w#-])[+(]{0,2}\d(?:[ ./()-]{0,2}\d){6,14}(?!\w)")
_STATED = re.compile(r"(?i)\bmy (?:\w{1,12} )?pass(?:word|code|phrase) is:? ([^\W\d_]{4,40})(?=[.,!;\n\"]|\\n|$| and )")
_ORDINARY = re.compile(
    r"(?i)\w+(?:ed|ing|less|ble|ly|ful)$|(?:"
    r"yes|yeah|yep|nope|nah|okay|sure|fine|done|thanks|why|what|which|how|huh|wait|sorry|stop|skip|cancel|help|hello|"
    r"agent|human|person|never|none|nothing|forgot|forgotten|dunno|unknown|unsure|later|again|continue|proceed|reset|"
    r"wrong|right|correct|incorrect|valid|invalid|broken|gone|lost|stolen|blank|empty|weak|strong|long|short|old|new|"
    r"safe|secure|private|secret|good|bad|same|different|ridiculous|stupid|absurd|nonsense|urgent|not|the|there|here"
    r")$"
)
"""What people say in place of a password, or about one. The judge needs to see these."""


def requested_kinds(turn: str) -> set[str]:
    """What an assistant's turn asks the user for: `SECRET`, `PHONE`, both or neither."""
    return {
        wanted.lastgroup or SECRET
        for sentence in _SENTENCE_END.split(turn[-_REQUEST_CHARS:].lower())
        for wanted in _WANTED.finditer(sentence)
        if _ASKS.search(before := sentence[: wanted.start()]) and not _WARNS.search(before)
    }


def answers(reply: str, kinds: set[str]) -> Iterator[Sensitive]:
    """The parts of a user's reply that give what was requested."""
    if "PHONE" in kinds:
        for number in _PHONE.finditer(reply, 0, _ANSWER_CHARS):
            if not _IS_SOMETHING_ELSE.search(reply, 0, number.start()):
                yield Sensitive(*number.span(), "PHONE")
    if SECRET not in kinds:
        return
    alone = _WHOLE_ANSWER.fullmatch(reply) or _AFTER_LEAD_IN.search(reply, 0, _ANSWER_CHARS)
    for token in _TOKEN.finditer(reply, 0, 2 * _ANSWER_CHARS):
        if token.start() > _ANSWER_CHARS:
            return
        value = _unquoted(token[0])
        word = value.rstrip("!")
        start = token.start() + token[0].index(value)
        if len(word) < 3 or PLACEHOLDER.search(value) or stands_for_a_value(value) or _ORDINARY.match(word):
            continue
        is_all_of_it = alone and token.start() == alone.start(1) and not token[0].endswith("?")
        stands_out = _LOOKS_SECRET.match(word) and value[0] != "#" and not _IS_SOMETHING_ELSE.search(reply, 0, start)
        if is_all_of_it or stands_out:
            yield Sensitive(start, start + len(value))


def possible_answers(text: str) -> set[str]:
    """The words and numbers of a text that `answers` could have taken for a secret."""
    tokens = _TOKEN.findall(text)
    words = {*map(_unquoted, tokens), *(_unquoted(each.strip("*_")).strip("*_!:") for each in tokens)}
    return {each for each in words.union(re.findall(r"\w+", text)) if len(each) >= 3 and not _ORDINARY.match(each)}


def _unquoted(token: str) -> str:
    return token.lstrip("\"'`“(").rstrip("\"'`”).,;?")


def stated_passwords(text: str, lowered: str) -> Iterator[Sensitive]:
    """A plain word. A password with a digit or a symbol in it is found by its name."""
    for match in _STATED.finditer(text) if "pass" in lowered and "my " in lowered else ():
        if not _ORDINARY.match(match[1]):
            yield Sensitive(*match.span(1))
