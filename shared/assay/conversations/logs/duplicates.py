"""Finds the views that only repeat another: a call recorded twice, a retry, or a history that was sent again."""

from itertools import pairwise

from pydantic_core import to_json

from assay.conversations.logs.views import HUMAN_SECONDS, KeyedView, View
from assay.core.messages import Message

_SAME_MOMENT_SECONDS = 1


def without_twins(views: list[KeyedView]) -> tuple[list[KeyedView], list[list[KeyedView]]]:
    """One view for each call, however many instrumentations recorded it; and each call's recordings."""
    calls = [(each, each.call) for each in views if each.call]
    traces = {call.trace for _, call in calls if call.kind != "agent"}
    recordings: list[list[KeyedView]] = []
    for each, call in calls:
        if call.kind == "agent" and call.trace in traces:
            continue
        # Calls that run side by side may come between a call's two recordings.
        if group := next((group for group in recordings[-4:] if _are_twins(group[0], each)), None):
            group.append(each)
        else:
            recordings.append([each])
    fullest = {max(group, key=_fullness) if len(group) > 1 else group[0] for group in recordings}
    return [each for each in views if not each.call or each in fullest], recordings


def _are_twins(first: KeyedView, second: KeyedView) -> bool:
    one, other = first.call, second.call
    assert one and other
    if not (first.view.timestamp and second.view.timestamp):
        return first.keys == second.keys and (one.id == other.id or not (one.id and other.id))
    apart = second.seconds - first.seconds
    overlap = apart * 1000 < (one.latency_ms or 0) or bool(one.id and one.id == other.id)
    if first.keys == second.keys:
        return overlap or apart <= _SAME_MOMENT_SECONDS
    if not overlap or first.view.setup != second.view.setup:
        return False
    return first.roles.count("a") == second.roles.count("a") and first.keys_of("u") == second.keys_of("u")


def _fullness(keyed: KeyedView) -> tuple[int, int, int, bytes]:
    text = to_json(keyed.messages[-3:])
    return len(keyed.keys), len(keyed.call_ids), len(text), text


def superseded_calls(views: list[KeyedView]) -> dict[KeyedView, KeyedView]:
    """Calls whose turn the next call of their trace takes up again without their reply, each with its last form.

    That is a retry, or a framework that spells a reply in one way and the history in another.
    """
    latest: dict[tuple[str, str], KeyedView] = {}
    successors: dict[KeyedView, KeyedView] = {}
    for each in views:
        if not (each.call and each.call.trace and "u" in each.roles):
            continue
        turn = (each.call.trace, each.keys[each.roles.rindex("u")])
        if (earlier := latest.get(turn)) and _takes_up(earlier, each):
            successors[earlier] = each
        if not earlier or earlier in successors or earlier.view.setup == each.view.setup:
            latest[turn] = each
    for earlier in reversed(successors):
        successors[earlier] = successors.get(successors[earlier], successors[earlier])
    return successors


def _takes_up(earlier: KeyedView, later: KeyedView) -> bool:
    latency = earlier.call and earlier.call.latency_ms
    if not latency or len(later.keys) < len(earlier.keys) or earlier.keys[-1] in later.keys:
        return False
    if earlier.keys_of("u") != later.keys_of("u"):
        return False
    quick = later.seconds - earlier.seconds - latency / 1000 < HUMAN_SECONDS
    same_setup = earlier.view.setup == later.view.setup
    return (same_setup and (quick or later.roles.endswith("ta"))) or not earlier.call_ids.isdisjoint(later.call_ids)


def without_repeats(views: list[KeyedView], *, all_whole: bool) -> list[KeyedView]:
    """Leave out what another view holds too. `all_whole` says that each starts at the conversation's beginning."""
    if len(views) < 2:
        return views
    place = {each: number for number, each in enumerate(views)}
    repeats = set()
    for short, long in pairwise(sorted(views, key=lambda each: (each.keys, bool(each.call), each.view.size))):
        if not short.keys or not long.keys.startswith(short.keys):
            continue
        if short.keys == long.keys:
            # An exchange may really be repeated, word for word, when each record is one turn.
            repeated = all_whole or short.has_earlier_turns or bool(long.call and not short.call)
            repeated = repeated and (all_whole or not short.call or short.keys[0] == views[0].keys[:1])
        else:
            # A turn's first call stays, to show where the turn begins, unless it arrived out of order.
            late = place[short] > place[long] and short.seconds <= long.seconds
            repeated = all_whole or not short.call or late or (short.history > 0 and short.seconds <= long.seconds)
        if repeated:
            repeats.add(short)
    kept = [each for each in views if each not in repeats]
    longer = [each for each in kept if each.has_earlier_turns]
    logs = [each for each in longer if not each.call]

    def is_inside_another(short: KeyedView) -> bool:
        others = logs if short.call else longer
        return any(len(long.keys) > len(short.keys) > 1 and short.keys in long.keys for long in others)

    return _without_revised([each for each in kept if not is_inside_another(each)])


def _without_revised(views: list[KeyedView]) -> list[KeyedView]:
    """A conversation that is sent again replaces the earlier copy, provided that nothing typed is lost."""
    opening = next((each.keys[0] for each in views if each.keys), "")
    copies = [each for each in views if not each.call and each.keys[:1] == opening and each.keys]
    opens_otherwise = (not (each.call or each.history) and each.keys[:1] not in ("", opening) for each in views)
    if any(opens_otherwise) or _are_timed_turns(copies):
        # Each record is one turn, so one that opens like the first is the person repeating themselves.
        copies = [each for each in copies if each.history]
    if len(copies) < 2:
        return views
    copies.sort(key=lambda each: rank_of(each.view, each.messages), reverse=True)
    typed: list[str] = []
    revised = set()
    for each in copies:
        if any(other.startswith(each.keys_of("u")) for other in typed):
            revised.add(each)
        else:
            typed.append(each.keys_of("u"))
    return [each for each in views if each not in revised]


def _are_timed_turns(views: list[KeyedView]) -> bool:
    """Single exchanges, each with another reply, and far enough apart for a person to have typed them."""
    return not any(each.history or not each.view.timestamp for each in views) and all(
        later.seconds - earlier.seconds > HUMAN_SECONDS
        and earlier.roles.endswith("a")
        and not later.messages[-1].content.startswith(earlier.messages[-1].content)
        for earlier, later in pairwise(views)
    )


def rank_of(view: View, messages: list[Message]) -> tuple[int, float, int, bytes]:
    """Where records disagree, the one that reaches furthest is right; then the latest; then the fullest."""
    text = to_json(messages)
    return view.offset + len(messages), view.seconds, len(text), text
