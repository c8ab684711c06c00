"""Joins views into one conversation by their content.

A view may repeat the history, keep only its end, or be a single turn. Whatever it is, no typed message is lost.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import NamedTuple

from assay.conversations.logs.views import HUMAN_SECONDS, KeyedView
from assay.core.messages import Message

Match = tuple[int, int, int]
"""A place in the conversation so far, a place in the view, and how many messages agree from there."""

_TELLING_CHARS = 40
_SHORTEST_RESPELT = 20


class _Step(NamedTuple):
    key: str
    message: Message
    notes: list[Message]
    """The system messages that follow it."""


def join(keyed_views: Sequence[KeyedView]) -> list[Message]:
    if len(keyed_views) == 1:
        return keyed_views[0].messages
    preamble: list[Message] = []
    steps: list[_Step] = []
    keys, latest = "", 0.0
    for keyed in keyed_views:
        leading, new = _steps_of(keyed)
        is_new = _is_a_later_turn(keyed, latest) and keys.endswith(keyed.keys)
        matches = [] if is_new else _matches(keys, steps, keyed, later=keyed.seconds > latest)
        if not steps:
            preamble += [each for each in leading if each not in preamble]
        elif not matches and leading != preamble:
            steps[-1].notes.extend(leading)
        if matches:
            steps = _merged(steps, new, matches, is_call=bool(keyed.call))
            keys = "".join([step.key for step in steps])
        else:
            steps += new
            keys += keyed.keys
        latest = keyed.seconds
    return preamble + _messages(steps)


def _is_a_later_turn(keyed: KeyedView, latest: float) -> bool:
    """A record of one turn, long enough after the last for a person to have typed the same words again."""
    one_turn = keyed.roles.startswith("u") and not keyed.has_earlier_turns and not keyed.call
    return one_turn and latest > 0 and keyed.view.seconds - latest > HUMAN_SECONDS


def _steps_of(keyed: KeyedView) -> tuple[list[Message], list[_Step]]:
    leading: list[Message] = []
    steps: list[_Step] = []
    for message in keyed.messages:
        if message.role != "system":
            steps.append(_Step(keyed.keys[len(steps)], message, []))
        else:
            (steps[-1].notes if steps else leading).append(message)
    return leading, steps


def _matches(known: str, steps: list[_Step], keyed: KeyedView, *, later: bool) -> list[Match]:
    """Nothing, if the view is all new. A call's reply is always new, however like an earlier one it is."""
    new = keyed.keys
    if not known or not new:
        return []
    if known.endswith(new) and not (keyed.call and keyed.roles.endswith("a")):
        return [(len(known) - len(new), 0, len(new))]
    opening = len(commonprefix([known, new]))  # noqa: RUF071 (these are not paths)
    overlap = _overlap(known, new[:-1])
    if overlap and (overlap >= opening or overlap >= keyed.history):
        return [(len(known) - overlap, 0, overlap)]
    if not keyed.history:
        # Some applications keep the first message when they trim the rest.
        return [(0, 0, 1)] if opening == 1 and keyed.roles.startswith("uu") else []
    if not later:
        if new in known:
            return [(known.rindex(new), 0, len(new))]
        if (overlap := _overlap(new, known)) > 1:
            return [(0, len(new) - overlap, overlap)]
    return _aligned(known, steps, keyed, min(opening, keyed.history))


def _overlap(first: str, second: str) -> int:
    """The length of the longest end of `first` that `second` begins with."""
    at = first.find(second[:1], max(0, len(first) - len(second))) if second else -1
    while at >= 0 and not second.startswith(first[at:]):
        at = first.find(second[0], at + 1)
    return len(first) - at if at >= 0 else 0


def _aligned(known: str, steps: list[_Step], keyed: KeyedView, opening: int) -> list[Match]:
    """For a history that was edited or trimmed in the middle."""
    new, history = keyed.keys, keyed.history
    if not any(key in known for key in new[:history]):
        return []
    # Compared backwards, so that a repeated message is taken for its latest occurrence.
    matcher = SequenceMatcher(None, known[opening:][::-1], new[opening:history][::-1], autojunk=False)
    matches = [(0, 0, opening)] + [
        (len(known) - at - size, history - own - size, size)
        for at, own, size in reversed(matcher.get_matching_blocks()[:-1])
    ]
    shared = sum(keyed.roles.count("a", own, own + size) for _, own, size in matches)
    replies = min(keyed.roles.count("a", 0, history), _count(steps, "assistant"))
    # Any conversation says "Done." twice. That is no sign of a shared history.
    matched = (step.message for at, _, size in matches for step in steps[at : at + size])
    telling = keyed.call or sum(len(each.content) for each in matched) >= _TELLING_CHARS
    if not shared or not (opening or (telling and 2 * shared >= replies)):
        return [(0, 0, 1)] if opening and keyed.roles.startswith("uu") else []
    at, own, size = matches.pop()
    size += len(commonprefix([known[at + size :], new[own + size :]]))  # noqa: RUF071
    return [match for match in (*matches, (at, own, size)) if match[2]]


def _merged(old: list[_Step], new: list[_Step], matches: list[Match], *, is_call: bool) -> list[_Step]:
    def gap(known: list[_Step], around: list[_Step]) -> list[_Step]:
        return known if is_call else _still_typed(known, around)

    steps: list[_Step] = []
    at_old = at_new = 0
    for at, own, size in matches:
        steps += _between(gap(old[at_old:at], new[max(at_new - 1, 0) : own]), new[at_new:own], is_call=is_call)
        for before, now in zip(old[at : at + size], new[own : own + size], strict=True):
            # A call repeats what is known. Any other record is a newer reading of it.
            steps.append(now if len(now.notes) > len(before.notes) or not is_call else before)
        at_old, at_new = at + size, own + size
    return steps + _at_the_end(gap(old[at_old:], new[at_new - 1 :]), new[at_new:], is_call=is_call)


def _between(old: list[_Step], new: list[_Step], *, is_call: bool) -> list[_Step]:
    """What two records have between the same two messages."""
    if not old or not new:
        return old + new
    if is_call and _count(old, "tool") == len(old) and _count(new, "tool") == len(new):
        return old  # Applications clear old tool output to save tokens.
    replies = _count(old, "assistant")
    # A question that got another reply was edited, though "ok" is part of "not ok".
    least, same = _SHORTEST_RESPELT if replies else 1, _typed(new)
    keeps_typed = all(each in same or _is_respelt(each, _messages(new), least) for each in _typed(old))
    if keeps_typed and replies <= _count(new, "assistant"):
        return new
    return old + _without_respelt(new, _messages(old[-1:]), 1)


def _at_the_end(old: list[_Step], new: list[_Step], *, is_call: bool) -> list[_Step]:
    """Where the two part ways, as after an edited question, both branches stay. A second reply replaces the first."""
    backwards = ["".join(step.key for step in reversed(steps)) for steps in (old, new)]
    if not is_call and (shared := len(commonprefix(backwards))):  # noqa: RUF071
        return _between(old[:-shared], new[:-shared], is_call=False) + new[-shared:]
    return new if new and not _typed(old) and not _typed(new) else old + new


def _still_typed(old: list[_Step], new: list[_Step]) -> list[_Step]:
    """An older reader may have taken for the user's what is now known to be a tool's or the application's."""
    others = [each for each in _messages(new) if each.role in ("tool", "system")]
    return _without_respelt(old, others, _SHORTEST_RESPELT)


def _without_respelt(steps: list[_Step], messages: list[Message], least: int) -> list[_Step]:
    return [step for step in steps if step.message.role != "user" or not _is_respelt(step.message, messages, least)]


def _is_respelt(typed: Message, messages: list[Message], least: int) -> bool:
    """As a question is, when it is sent once with retrieved text around it and afterwards without."""
    text = typed.content.strip()
    others = (each.content.strip() for each in messages if each.role != "assistant")
    return any(min(len(text), len(other)) >= least and (text in other or other in text) for other in others)


def _messages(steps: list[_Step]) -> list[Message]:
    return [each for step in steps for each in (step.message, *step.notes)]


def _typed(steps: list[_Step]) -> list[Message]:
    return [step.message for step in steps if step.message.role == "user"]


def _count(steps: list[_Step], role: str) -> int:
    return sum(step.message.role == role for step in steps)
