"""Evidence or nothing: code, not the judge, decides whether a quote is really there."""

import unicodedata
from collections.abc import Sequence

from assay.conversations.judging.rendering import message_text
from assay.conversations.models import Message

MIN_QUOTE = 8
_WIDE_WEIGHT = 2


def squeeze(text: str) -> str:
    """Text without whitespace, in one Unicode form. `&lt;` is how a fence shows some `<` to the judge."""
    return "".join(unicodedata.normalize("NFKC", text).split()).replace("&lt;", "<")


def holds(messages: Sequence[Message], number: int, quote: str, *, by_user: bool = False) -> bool:
    """Whether message `number` has this quote, the quote is more than a fragment and, if asked, a person said it."""
    if not 0 <= number < len(messages) or (by_user and messages[number].role != "user"):
        return False
    needle, text = squeeze(quote), squeeze(message_text(messages[number]))
    if not needle or needle not in text:
        return False
    if not any(each.isalnum() or unicodedata.category(each) == "So" for each in needle):
        return False
    # "wtf" is evidence when it is all that was said. A Chinese or Korean character says more than a letter.
    weight = sum(_WIDE_WEIGHT if unicodedata.east_asian_width(each) == "W" else 1 for each in needle[:MIN_QUOTE])
    return weight >= MIN_QUOTE or needle == text


def locate(text: str, quote: str) -> tuple[int, int] | None:
    """Where a checked quote starts and ends in `message_text`, for highlighting."""
    if (at := text.find(quote)) >= 0:
        return at, at + len(quote)
    spelt, origins = [], []
    for position, character in enumerate(text):
        piece = "".join(unicodedata.normalize("NFKD", character).split())
        spelt.append(piece)
        origins += [position] * len(piece)
    needle = "".join(unicodedata.normalize("NFKD", quote).split())
    for candidate in filter(None, (needle, needle.replace("&lt;", "<"))):
        if (at := "".join(spelt).find(candidate)) >= 0:
            return origins[at], origins[at + len(candidate) - 1] + 1
    return None
