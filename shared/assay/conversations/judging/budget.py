"""Fits a transcript to a model: the largest tool outputs are cut first, down to what the agent went on to use."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from assay.conversations.judging.rendering import WITHHELD, Block, block_name, message_text
from assay.core.messages import Message
from assay.llm.calls import Request
from assay.llm.errors import Overflow
from assay.settings import Endpoint

_PASSAGE = re.compile(r"[^\n]{1,240}(?:\n|\Z)|.{60,240}(?:[}\]], |\. )|.{1,240}[ ,]|.{1,240}|\n")
"""A line or, where lines are long, a record of JSON, a sentence, or a run of words."""
_TERM = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}|\d+(?:[.,]\d+)+|[^\W\u3040-\u9fff\uac00-\ud7af]{3,}")
_CUT_NOTE = 40
"""About the length of the note that marks a cut."""
MAX_TOKENS = 4000
"""Of a reply about a transcript."""
_BYTES_PER_TOKEN = 2
"""Fewer than English or code has, so that most other scripts fit too. An overflow shrinks the window."""
_SMALLEST_WINDOW = 1000


def window_for(endpoint: Endpoint, instructions: str) -> int:
    """How many bytes of transcript one request may hold beside these instructions."""
    room = (endpoint.context - min(MAX_TOKENS, endpoint.context // 4)) * _BYTES_PER_TOKEN
    return max(room - len(instructions.encode()), _SMALLEST_WINDOW)


def smaller_window(window: int | None, requests: Sequence[Request], overflow: Overflow) -> int:
    """The next to try after one of these overflowed. It raises `overflow` if none is left."""
    longest = max(len(request.user.encode()) for request in requests)
    if (smaller := min(window or longest, longest) * 2 // 3) < _SMALLEST_WINDOW:
        raise overflow
    return smaller


def shown_blocks(messages: Sequence[Message], window: int, budget: int, floor: int) -> dict[int, Block]:
    """By number, the messages that a model may see, cut to leave some room in the window."""
    blocks = within_budget(messages, min(budget, window * 4 // 5), floor)
    return {at: block for at, block in enumerate(blocks) if messages[at] is not WITHHELD}


def within_budget(messages: Sequence[Message], budget: int, floor: int) -> list[Block]:
    """Every message, whole if all fit in `budget` characters. No output is cut to less than `floor`."""
    whole = [message_text(message) for message in messages]
    if (excess := sum(map(len, whole)) - budget) > 0:
        limit = _limit(messages, excess, floor)
        by_agent = (at for at, each in enumerate(messages) if each.role == "assistant")
        last_use = {term: at for at in by_agent for term in _terms(whole[at])}
        whole = [message_text(each, limit, partial(_excerpt, last_use, at)) for at, each in enumerate(messages)]
    return [(block_name(number, message), whole[number]) for number, message in enumerate(messages)]


def _limit(messages: Sequence[Message], excess: int, floor: int) -> int:
    """The highest limit on an output that saves `excess` characters."""
    outputs = [len(each.content) for each in messages if each.role in ("tool", "system")]
    arguments = [len(message_text(each)) - len(each.content) for each in messages if each.tool_calls]

    def saved(limit: int) -> int:
        return sum(max(size - limit, 0) for size in outputs) + sum(max(size - 2 * limit, 0) for size in arguments)

    higher = range(floor + 1, max([floor, *outputs, *arguments]) + 1)
    return floor + bisect_left(higher, True, key=lambda limit: saved(limit) < excess)


def _terms(text: str) -> set[str]:
    return set(_TERM.findall(text.casefold()))


def _excerpt(last_use: dict[str, int], number: int, text: str, limit: int | None) -> str:
    """About `limit` characters: the first and last passage, then those the agent drew on after message `number`."""
    if limit is None or len(text) <= limit + _CUT_NOTE:
        return text
    passages = _PASSAGE.findall(text)
    used = [[term for term in _terms(each) if last_use.get(term, -1) > number] for each in passages]
    spread = Counter(term for terms in used for term in terms)
    last = len(passages) - 1

    def priority(at: int) -> tuple[bool, float, int]:
        # A term that one passage alone has, such as an id or a price, points at it; a field's name is in all of them.
        rarity = sum(1 / spread[term] for term in sorted(used[at]) if spread[term] <= max(3, last // 4))
        return at not in (0, last), -rarity, min(at, last - at)

    kept, room = set[int](), limit
    for at in sorted(range(len(passages)), key=priority):
        cost = len(passages[at]) + (0 if at in (0, last) or {at - 1, at + 1} & kept else _CUT_NOTE)
        if cost > room and at not in (0, last):
            break
        kept.add(at)
        room -= cost
    parts = []
    for is_kept, run in groupby(range(len(passages)), key=lambda at: at in kept):
        part = "".join(passages[at] for at in run)
        parts.append(part if is_kept else f"\n[... {len(part):,} characters cut ...]\n")
    return "".join(parts)
