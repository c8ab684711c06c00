"""What a transcript's views add up to: its messages, what is missing, and what the calls used."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from assay.conversations.logs.duplicates import rank_of, superseded_calls, without_repeats, without_twins
from assay.conversations.logs.joining import join
from assay.conversations.logs.side_calls import without_side_calls, without_sub_agents
from assay.conversations.logs.views import CallSetup, KeyedView, MessagePool, View, with_keys
from assay.conversations.models import Incompleteness
from assay.core.messages import Message


@dataclass(frozen=True)
class Assembly:
    by_position: dict[int, Message]
    setup: CallSetup = field(default_factory=CallSetup)
    """That of the conversation's first call."""
    side_calls: int = 0
    incomplete: Incompleteness | None = None
    usage: dict[str, float] = field(default_factory=dict)


def assemble(pool: list[Message], views: Sequence[View], setups: Sequence[CallSetup], *, all_whole: bool) -> Assembly:
    if any(view.offset and view.ranges for view in views):
        # The sender numbers its messages, so their positions decide.
        numbered = [view for view in views if not view.call]
        placed = _by_offset(pool, numbered)
        lost = _incomplete([view for view in numbered if view.offset or not view.incomplete], [])
        if len(numbered) == len(views) or (placed and max(placed) >= len(placed)):
            return Assembly(placed, incomplete=lost or _incomplete(views, []))
        extended = MessagePool(pool)
        whole = View(ranges=extended.add(list(placed.values())), timestamp=numbered[0].timestamp, incomplete=lost)
        pool, views = extended.messages, [whole, *(view for view in views if view.call)]
    keyed_views, recordings = without_twins(with_keys(pool, views))
    main = without_side_calls(without_sub_agents(keyed_views), setups)
    superseded = superseded_calls(main)
    messages = join(without_repeats([each for each in main if each not in superseded], all_whole=all_whole))
    setup = next((setups[each.view.setup] for each in main if each.view.setup is not None), CallSetup())
    return Assembly(
        dict(enumerate(messages)), setup, len(keyed_views) - len(main), _incomplete(views, main), _usage(recordings)
    )


def _by_offset(pool: Sequence[Message], views: Sequence[View]) -> dict[int, Message]:
    by_end: dict[int, list[View]] = {}
    for view in views:
        by_end.setdefault(view.offset + view.prompt_messages + view.size, []).append(view)
    messages: dict[int, Message] = {}
    for _, rivals in sorted(by_end.items()):
        if len(rivals) > 1:
            rivals.sort(key=lambda view: rank_of(view, view.among(pool)))
        for view in rivals:
            messages.update(enumerate(view.among(pool), view.offset + view.prompt_messages))
    lifted = max((view.prompt_messages for view in views), default=0)
    return {position - lifted: messages[position] for position in sorted(messages) if position >= lifted}


def _incomplete(views: Sequence[View], main: Sequence[KeyedView]) -> Incompleteness | None:
    """Why messages are absent, unless another record has made up for them."""
    lacking = [view for view in views if view.incomplete not in (None, "no_bodies")]
    if not lacking:
        return None
    whole = [view for view in views if not view.incomplete]
    read_again = {view.call.id for view in whole if view.call and view.ranges} - {None}
    longest = max((view.size for view in whole if not view.call and not view.offset), default=0)
    reach = max((view.offset + view.size for view in whole if not view.call), default=0)
    # A later call that has the whole history holds what an earlier one lost.
    with_history = (each for each in main if each.history and each.keys[0] == main[0].keys[:1])
    latest = max((each.view.seconds for each in with_history if not each.view.incomplete), default=0)
    for view in lacking:
        if view.incomplete == "no_replies":
            made_up = any(each.roles == "a" for each in main)
        elif view.incomplete == "start_dropped" and _follows_on(view, main):
            made_up = True
        elif view.call:
            made_up = view.call.id in read_again or 0 < view.seconds < latest
        elif view.offset:
            made_up = reach >= view.offset + max(view.size, 1)
        else:
            made_up = longest >= max(view.size, 1)
        if not made_up:
            return view.incomplete
    return None


def _follows_on(view: View, main: Sequence[KeyedView]) -> bool:
    """Whether an earlier call reaches to where this one starts. A call that was left out lacks nothing."""
    at = next((number for number, each in enumerate(main) if each.view is view), None)
    if at is None:
        return True
    keys = main[at].keys
    return bool(keys) and any(keys[:2] in each.keys or each.keys.endswith(keys[0]) for each in main[:at])


def _usage(recordings: list[list[KeyedView]]) -> dict[str, float]:
    """Tokens are summed over the model calls, and latency is their mean."""
    usage = {}
    for name, combine in (("input_tokens", sum), ("output_tokens", sum), ("latency_ms", fmean)):
        stated = ([getattr(each.call, name) for each in group] for group in recordings)
        known = ([value for value in values if value is not None] for values in stated)
        if amounts := [max(values) for values in known if values]:
            usage[name] = round(float(combine(amounts)), 1)
    return usage
