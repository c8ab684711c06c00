"""Evidence or nothing: code, not the judge, decides whether a quote is really there.

A quote is matched on its words. Spacing, letter case, punctuation and Markdown may differ; a word or a number may not.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from assay.conversations.judging.models import Quote
from assay.conversations.judging.rendering import message_text
from assay.core.messages import Message

MIN_QUOTE = 8
_WIDE_WEIGHT = 2
_CLINGING = 5
_KEPT = "\ue000"
"""Stands for punctuation that changes the meaning, as in 1.5, -5 and !=."""
_MEANINGFUL = re.compile(r"(?<=\d)[.,:/–-](?=\d)|(?<![\w-])[−-](?=[$€£]?\d)|!(?==)")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_DECORATION = re.compile(r"(?<=\])\([^()\s]{1,2000}\)|</?(?:a|b|i|u|p|br|em|strong|code|span|li)\b[^<>]{0,500}>")
_MARKDOWN = "|~>"
_NEGATION = re.compile(r"['’]t\b")


def squeeze(text: str) -> str:
    """Text without whitespace, in one Unicode form. `&lt;` is how a fence shows some `<` to the judge."""
    return "".join(unicodedata.normalize("NFKC", text).split()).replace("&lt;", "<")


def _is_substantial(quote: str, text: str) -> bool:
    """Whether a quote is more than a fragment of its text. "wtf" is, when it is all that was said."""
    letters = squeeze(quote)[:MIN_QUOTE]
    # A Chinese or Korean character says more than a letter.
    weight = sum(_WIDE_WEIGHT if unicodedata.east_asian_width(each) == "W" else 1 for each in letters)
    return weight >= MIN_QUOTE or _words(quote, plain=False) == _words(text, plain=False)


def own_words(text: str, quote: str) -> str | None:
    """The text's own spelling of a quote, or None if it is not there or is a mere fragment."""
    found = text[slice(*span)] if (span := locate(text, quote)) else ""
    says_something = any(each.isalnum() or unicodedata.category(each) == "So" for each in found)
    return found if says_something and _is_substantial(found, text) else None


def find_quote(messages: Sequence[Message], number: int, quote: str, *, by_user: bool = False) -> Quote | None:
    """The quote in message `number` or, failing that, in the only message of the right speaker that has it."""

    def quoted(at: int) -> Quote | None:
        if by_user and messages[at].role != "user":
            return None
        words = own_words(message_text(messages[at]), quote)
        return Quote(message=at, quote=words) if words else None

    if 0 <= number < len(messages) and (found := quoted(number)):
        return found
    others = [found for at in range(len(messages)) if (found := quoted(at))]
    # Any speaker's words can show a fault of the agent, but its own are the likeliest to be meant.
    others = [each for each in others if messages[each.message].role == "assistant"] or others
    return others[0] if len(others) == 1 else None


def locate(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote starts and ends in a text."""
    if not (quote := quote.strip()):
        return None
    at = text.find(quote)
    if at >= 0 and _between_words(text, at, at + len(quote)):
        return at, at + len(quote)
    return _locate_words(text, quote, plain=False) or _locate_words(text, quote, plain=True)


def locate_selection(text: str, selected: str, occurrence: int | None) -> tuple[int, int] | None:
    """A person's selection may begin within a word. `occurrence` says which of several equal passages, from 0."""
    pattern = r"\s+".join(map(re.escape, selected.split()))
    spans = [match.span(1) for match in re.finditer(f"(?=({pattern}))", text)] if pattern else []
    if occurrence is not None and occurrence < len(spans):
        return spans[occurrence]
    return locate(text, selected) or next(iter(spans), None)


def _locate_words(text: str, quote: str, *, plain: bool) -> tuple[int, int] | None:
    needle, words = _words(quote, plain=plain), _words(text, plain=plain)
    at = words.find(needle) if needle else -1
    if at < 0:
        return None
    marked = _marked(text, plain=plain)
    origins = [position for position, character in enumerate(marked) for _ in _spelling(character, plain)]
    while at >= 0:
        start, end = origins[at], origins[at + len(needle) - 1] + 1
        if _between_words(marked, start, end):
            # Take in the marks that cling to the first and last word, so that the quote reads as it was written.
            before, after = text[max(start - _CLINGING, 0) : start][::-1], text[end : end + _CLINGING]
            return start - len(list(takewhile(_clings, before))), end + len(list(takewhile(_clings, after)))
        at = words.find(needle, at + 1)
    return None


def _words(text: str, *, plain: bool) -> str:
    """What is left to compare. `plain` also leaves out links' addresses, HTML tags and emoji."""
    marked = _marked(text, plain=plain)
    return marked.translate({ord(character): _spelling(character, plain) for character in set(marked)})


def _marked(text: str, *, plain: bool) -> str:
    """Every character keeps its position."""
    text = _ESCAPED_SPACE.sub("  ", text).replace("&lt;", "<   ")
    if plain:
        text = _DECORATION.sub(lambda match: " " * len(match[0]), text)
    return _MEANINGFUL.sub(_KEPT, text)


@cache
def _spelling(character: str, plain: bool) -> str:
    if character == _KEPT:
        return character
    if character in _MARKDOWN or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    kept = ("L", "N", "M", "Sc", "Sm") if plain else ("L", "N", "M", "Sc", "Sm", "So")
    if not unicodedata.category(character).startswith(kept):
        return ""
    return "".join(unicodedata.normalize("NFKD", character.casefold()).casefold().split())


def _clings(character: str) -> bool:
    is_punctuation = unicodedata.category(character).startswith("P") and character != "\\"
    return is_punctuation or character in "`~"


def _between_words(text: str, start: int, end: int) -> bool:
    """False for "possible" in "impossible", "we can" in "we can't" and "16" in "160"."""

    def inside_word(at: int) -> bool:
        # Scripts without letter case often have no spaces either, so there a word may end anywhere.
        around = text[at - 1 : at + 1]
        return 0 < at < len(text) and all(each.isdigit() or each.lower() != each.upper() for each in around)

    return not (inside_word(start) or inside_word(end) or _NEGATION.match(text, end))
