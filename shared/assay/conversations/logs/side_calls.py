"""Tells a conversation from the calls that an application makes beside it, under the same id."""

from collections import defaultdict
from collections.abc import Sequence

from assay.conversations.logs.excerpts import Excerpt
from assay.conversations.logs.views import CallSetup

_SHORTEST_BRIEF = 30


def without_sub_agents(excerpts: list[Excerpt]) -> list[Excerpt]:
    """Leave out the calls whose "user" is the agent: they open with what it passed to a tool."""
    calls = [each for each in excerpts if each.view.call and each.roles.startswith("u")]
    if len({each.keys[0] for each in calls}) < 2:
        return excerpts
    briefs = {
        value.strip(): each
        for each in calls
        for call in each.messages[-1].tool_calls
        if isinstance(call.arguments, dict)
        for value in call.arguments.values()
        if isinstance(value, str) and len(value) >= _SHORTEST_BRIEF
    }

    def is_briefed(each: Excerpt) -> bool:
        caller = briefs.get(next(message for message in each.messages if message.role == "user").content.strip())
        # An agent that searches for the user's own words has briefed nobody.
        return caller is not None and each.keys[0] not in caller.keys and caller.seconds <= each.seconds

    briefed = set(filter(is_briefed, calls))
    return [each for each in excerpts if each not in briefed]


def without_side_calls(excerpts: list[Excerpt], setups: Sequence[CallSetup]) -> list[Excerpt]:
    """Leave out the calls that an application made beside the conversation, as to classify or summarise it.

    Another system prompt alone is no evidence, since a router may hand each turn to another agent.
    """
    groups: dict[int | None, list[Excerpt]] = defaultdict(list)
    for each in excerpts:
        groups[each.view.setup].append(each)
    if len(groups) < 2:
        return excerpts
    helpers = {number for number, setup in enumerate(setups) if setup.sounds_like_a_helper}

    def rank(setup: int | None) -> tuple[bool, bool, bool, bool]:
        group = groups[setup]
        has_tools = setup is not None and bool(setups[setup].tools or any("t" in each.roles for each in group))
        return setup is None, any(each.has_earlier_turns for each in group), setup not in helpers, has_tools

    main = groups.pop(max(groups, key=rank))
    while joined := [setup for setup, group in groups.items() if _share_a_reply(main, group)]:
        main += [each for setup in joined for each in groups.pop(setup)]
    aside = {
        each
        for setup, group in groups.items()
        if setup in helpers or _is_beside(main, group)
        for each in group
        if "u" in each.roles
    }
    return [each for each in excerpts if each not in aside]


def _share_a_reply(main: list[Excerpt], group: list[Excerpt]) -> bool:
    """As when one agent hands the conversation to another."""

    def replies(excerpts: list[Excerpt]) -> set[str]:
        return {key for each in excerpts for key in (*each.keys_of("a"), *each.call_ids)}

    return not replies(main).isdisjoint(replies(group))


def _is_beside(main: list[Excerpt], group: list[Excerpt]) -> bool:
    if any(each.has_earlier_turns for each in group):
        return False
    if any(each.has_earlier_turns for each in main):
        return True  # The application sends the history with each turn, and these calls have none.
    traces = {each.view.call.trace for each in main if each.view.call} - {None}
    typed = {message.content.strip() for each in main for message in each.messages if message.role == "user"}

    def quotes(text: str) -> bool:
        return text in typed or any(len(words) > 20 and words in text for words in typed)

    return all(
        (each.view.call and each.view.call.trace in traces)
        or any(quotes(message.content.strip()) for message in each.messages if message.role == "user")
        for each in group
    )
