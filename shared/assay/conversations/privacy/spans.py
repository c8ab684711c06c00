"""What the finders of secrets and personal data share.

Each looks only where one of its anchors occurs, since one pattern run over all text would cost more than the rest of
ingest together. Every pattern is bounded or possessive, so time is linear in the text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

SECRET = "SECRET"
PLACEHOLDER = re.compile(r"\[(?P<kind>SECRET|EMAIL|CARD|IBAN|ID|PHONE|REDACTED)(?::(?P<tag>[0-9a-f]{4}))?\]")

WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
"""In text that is still JSON, a word may follow an escape such as \\n."""

_TEMPLATE = re.compile(
    r"\$[{(]|\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_]+)\W*$|\{\{|\{[\w.]*(?:[}\[(]|$)|<[\w -]*(?:>|$)|%(?:\(|[sr]\W*$|\w+%$)"
    r"|[*x.•…_-]+\W*$|[\^~]?\d{1,3}\.\d{1,3}\.\d{1,3}"  # The last is a version, as of "jsonwebtoken".
)


class Sensitive(NamedTuple):
    start: int
    end: int
    kind: str = SECRET


def stands_for_a_value(text: str) -> bool:
    """A variable, a template or a mask, where a secret would be."""
    return bool(_TEMPLATE.match(text[:200]) or PLACEHOLDER.match(text))


def occurrences(text: str, part: str, start: int = 0) -> Iterator[int]:
    at = text.find(part, start)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)
