"""Tells a conversation from the calls that an application makes beside it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from assay.conversations.logs.duplicates import superseded_calls, without_twins
from assay.conversations.logs.views import HUMAN_SECONDS, CallSetup, KeyedView, MessagePool, View, with_keys, with_setup
from assay.conversations.models import Conversation

_SHORTEST_BRIEF = 30
_QUOTED_CHARS = 60
_WRITE = r"(?:generate|write|create|give|suggest|produce|provide|make|return|come up with|summari[sz]e)"
_THIS_CHAT = r"(?:this|the|following|a|our) (?:(?:\w+ )?(?:chat|conversation)|(?:coding )?(?:thread|session))\b"
_TITLE = re.compile(
    rf"\btitle generator|(?:^(?:you )?|[.:,\n] ?|\b(?:please|will|is to) ){_WRITE} [^.?\n]{{0,60}}?"
    rf"(?:\btitle\b[^.\n]{{0,40}}\b{_THIS_CHAT}|\b{_THIS_CHAT}[^.\n]{{0,30}}\btitle\b|\b(?:chat|conversation) title)",
    re.IGNORECASE,
)
"""An order to write one. People talk about titles too."""
_HARNESS_REQUESTS = ("Your task is to create a detailed summary of the conversation", "[SUGGESTION MODE")
_OPENING_CHARS = 200
_LONGEST_TITLE = 120


def is_side_call(call: Conversation) -> bool:
    """An application asking for a title or a summary. Were it a person, their next call would repeat the message."""
    said = [each for each in call.messages[-2:] if each.role != "system"]
    asked = next((each.content[:_OPENING_CHARS] for each in said if each.role == "user"), None)
    if asked is None:
        return False
    if call.call and asked.startswith(_HARNESS_REQUESTS):
        return True
    if said[-1].role == "assistant" and (said[-1].tool_calls or len(said[-1].content) > _LONGEST_TITLE):
        return False
    alone = len(call.messages) <= 2 and not call.tools
    orders = (asked if call.call else "", (call.system_prompt or "")[:_OPENING_CHARS] if alone else "")
    return any("title" in text.lower() and _TITLE.search(text) for text in orders)


def without_sub_agents(keyed_views: list[KeyedView]) -> list[KeyedView]:
    """Leave out the calls whose "user" is the agent: they open with what it passed to a tool."""
    calls = [each for each in keyed_views if each.call and each.roles.startswith("u")]
    if len({each.keys[0] for each in calls}) < 2:
        return keyed_views
    briefs = {
        value.strip(): each
        for each in calls
        for call in each.messages[-1].tool_calls
        if isinstance(call.arguments, dict)
        for value in call.arguments.values()
        if isinstance(value, str) and len(value) >= _SHORTEST_BRIEF
    }

    def is_briefed(each: KeyedView) -> bool:
        caller = briefs.get(next(message for message in each.messages if message.role == "user").content.strip())
        # An agent that searches for the user's own words has briefed nobody.
        return caller is not None and each.keys[0] not in caller.keys and caller.seconds <= each.seconds

    briefed = set(filter(is_briefed, calls))
    return [each for each in keyed_views if each not in briefed]


def without_side_calls(keyed_views: list[KeyedView], setups: Sequence[CallSetup]) -> list[KeyedView]:
    """Leave out the calls that an application made beside the conversation, as to classify or summarise it.

    Another system prompt alone is no evidence, since a router may hand each turn to another agent.
    """
    groups: dict[int | None, list[KeyedView]] = defaultdict(list)
    for each in keyed_views:
        groups[each.view.setup].append(each)
    if len(groups) < 2:
        return keyed_views
    helpers = {number for number, setup in enumerate(setups) if setup.sounds_like_a_helper}

    def rank(setup: int | None) -> tuple[bool, bool, bool, bool]:
        group = groups[setup]
        has_tools = setup is not None and bool(setups[setup].tools or any("t" in each.roles for each in group))
        return setup is None, any(each.has_earlier_turns for each in group), setup not in helpers, has_tools

    main = groups.pop(max(groups, key=rank))
    # Calls that share a reply are one conversation, as when one agent hands it to another.
    while joined := [setup for setup, group in groups.items() if _replies(main) & _replies(group)]:
        main += [each for setup in joined for each in groups.pop(setup)]
    beside = (at for at in groups if _is_beside(main, groups[at], CallSetup() if at is None else setups[at]))
    aside = {each for at in beside for each in groups[at] if "u" in each.roles}
    return [each for each in keyed_views if each not in aside]


def _replies(keyed_views: list[KeyedView]) -> set[str]:
    return {key for each in keyed_views for key in (*each.keys_of("a"), *each.call_ids)}


def _is_beside(main: list[KeyedView], group: list[KeyedView], setup: CallSetup) -> bool:
    is_helper = setup.sounds_like_a_helper
    if any(each.has_earlier_turns for each in group):
        return is_helper
    traces = {each.call.trace for each in main if each.call} - {None}
    typed = {text[:_QUOTED_CHARS] for each in main for text in _texts(each, "user")}
    said = typed | {text[:_QUOTED_CHARS] for each in main for text in _texts(each, "assistant")}

    def quotes(text: str) -> bool:
        return text in typed or any((is_helper or len(words) > 20) and words in text for words in said)

    def serves_a_turn(each: KeyedView) -> bool:
        return bool(each.call and each.call.trace in traces) or any(map(quotes, _texts(each, "user")))

    if any(each.has_earlier_turns for each in main):
        # The application sends the history with each turn, and these calls have none. But it may have begun afresh.
        return is_helper or not all(_answers(main, each) and not serves_a_turn(each) for each in group)
    if is_helper:
        return any(map(serves_a_turn, group)) or any(words in (setup.system_prompt or "") for words in typed)
    return all(map(serves_a_turn, group))


def _texts(keyed: KeyedView, role: str) -> list[str]:
    return [text for message in keyed.messages if message.role == role and (text := message.content.strip())]


def _answers(main: list[KeyedView], keyed: KeyedView) -> bool:
    """It came while the agent was waiting for the person, and late enough for them to have typed it."""
    last = max((each for each in main if each.seconds < keyed.seconds), key=lambda each: each.seconds, default=None)
    if not last or not last.call or not last.roles.endswith("a") or last.messages[-1].tool_calls:
        return False
    return keyed.seconds - last.seconds - (last.call.latency_ms or 0) / 1000 > HUMAN_SECONDS


def reconcile_calls(records: Sequence[Conversation]) -> set[str | None]:
    """The id of each side call among those of one trace that name no conversation.

    Each would get an id from its own messages, so that a critic or a sub-agent became a conversation with software for
    its user. Seen together, they can be told apart. A call that another records more fully gets that one's messages.
    """
    traces: dict[tuple[str, str | None], list[Conversation]] = defaultdict(list)
    for record in records:
        if record.call and record.call.trace and record.messages and not record.conversation_id:
            traces[record.call.trace, record.user_id].append(record)
    return {name for calls in traces.values() if len(calls) > 1 for name in _side_calls(calls)}


def _side_calls(calls: list[Conversation]) -> set[str | None]:
    pool, views, setups = MessagePool(), [], list[CallSetup]()
    for call in calls:
        setups, setup = with_setup(setups, call)
        views.append(View.of(call, pool, setup))
    keyed_views = with_keys(pool.messages, views)
    by_id = {each.call.id: each for each in calls if each.call}
    fullest, recordings = without_twins(keyed_views)
    superseded = superseded_calls(fullest)
    twins = {each: kept for group in recordings for kept in group if kept in fullest for each in group if each != kept}
    for poorer, fuller in (twins | superseded).items():
        assert poorer.call
        by_id[poorer.call.id].messages = superseded.get(fuller, fuller).messages
    main = without_side_calls(without_sub_agents(keyed_views), setups)
    return by_id.keys() - {each.call.id for each in main if each.call and not _was_tried_again(each, main)}


def _was_tried_again(failed: KeyedView, others: list[KeyedView]) -> bool:
    """A call that got no reply holds nothing that its next try lacks."""
    if "a" in failed.roles or not failed.call or failed.call.kind != "model":
        return False
    return any(each.keys.startswith(failed.keys) and each.keys != failed.keys for each in others)
