"""Runs a case that has a `user` to its end. Every step is a stored reply, so a second run retraces it for free."""

import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import count

from assay.core.messages import Message
from assay.core.prompts import Tool
from assay.evaluation.cases import Case
from assay.evaluation.results import Output
from assay.evaluation.simulation.tools import OwnTools, Toolbox, ToolProvider
from assay.evaluation.simulation.user import SimulatedUser
from assay.evaluation.targets import Recorded, Target
from assay.evaluation.turns import tools
from assay.files.text import prompt_file
from assay.llm import prices
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.settings import Role

MAX_CALLS_IN_A_TURN = 30
_CALL_TIMEOUTS = 15
"""A conversation may last as long as this many calls that each take all their time."""
_ROLES: tuple[Role, ...] = ("runner", "user")
_LIKELY_TURNS, _TURN_TOKENS = 6, 150


@dataclass(frozen=True)
class ConversationTarget:
    """`agent` writes one turn at a time. Tokens, cost and latency are the agent's alone, summed over its turns."""

    agent: Target
    prompt_tools: Sequence[Tool] = ()
    own_tools: ToolProvider | None = None

    def run(self, session: Session, case: Case, sample: int) -> Output:
        assert case.user is not None
        user = SimulatedUser(session, case.user, sample, case.replies)
        with self.own_tools() if self.own_tools else nullcontext() as own:
            conversation = _Conversation(self.agent, session, self._with_tools(case, own), sample, own)
            failure = conversation.run(user)
            ending = {"failure": failure, "simulator_faults": user.faults, "state": own.state() if own else None}
            return conversation.output().model_copy(update=ending)

    def opened(self, case: Case) -> Case:
        """The case as the agent first meets it."""
        assert case.user is not None
        first = Message(role="user", content=next(iter(case.user.script), case.user.opening or case.user.goal))
        messages = case.messages if _awaits_agent(case.messages) else [*case.messages, first]
        return self._with_tools(case, None).model_copy(update={"messages": messages})

    def calls(self, case: Case, sample: int) -> Iterator[Request | PlannedCall]:
        """A guess, since nobody knows how long a conversation will be."""
        assert case.user is not None
        turns = len(case.user.script) or min(_LIKELY_TURNS, case.user.max_turns)
        results = sum(prices.tokens(each.text) for each in case.tool_results)
        steps = turns + len(case.tool_results)
        for first in self.agent.calls(self.opened(case), sample):
            size = prices.request_tokens(first) if isinstance(first, Request) else first.input_tokens
            planned = partial(PlannedCall, role="runner", provider=first.provider, model=first.model)
            for step in range(steps):
                yield planned(input_tokens=size + step * (_TURN_TOKENS + results // steps), output_tokens=_TURN_TOKENS)
        for turn in range(0 if case.user.script else turns):
            size = prices.tokens(prompt_file(__package__, "user") + case.user.model_dump_json()) + turn * _TURN_TOKENS
            yield PlannedCall(role="user", input_tokens=size, output_tokens=_TURN_TOKENS)

    def _with_tools(self, case: Case, own: OwnTools | None) -> Case:
        """Where neither the case nor the prompt defines any, the team's own tools and the recording say which exist."""
        defined, known = list(self.prompt_tools if case.tools is None else case.tools), case.known_tools
        if not defined:
            defined, known = own.definitions if own else [], [*known, *(each.name for each in case.tool_results)]
        return case.model_copy(update={"tools": tools(defined, case.messages, known)})


def target_for(agent: Target, case: Case, prompt_tools: Sequence[Tool], own: ToolProvider | None = None) -> Target:
    """Whatever answers one turn also holds a whole conversation, when the case has a user."""
    return agent if case.user is None or isinstance(agent, Recorded) else ConversationTarget(agent, prompt_tools, own)


def _awaits_agent(messages: Sequence[Message]) -> bool:
    return bool(messages) and messages[-1].role in ("user", "tool")


class _Conversation:
    def __init__(self, agent: Target, session: Session, case: Case, sample: int, own: OwnTools | None) -> None:
        self._agent, self._session, self._case, self._sample = agent, session, case, sample
        self._toolbox = Toolbox(session, case, own, sample)
        self._messages = list(case.messages)
        self._replies: list[Output] = []
        self._call_numbers = count(1 + sum(len(each.tool_calls) for each in case.messages))
        settings = session.gateway.settings
        self._seconds = _CALL_TIMEOUTS * max(settings.timeout_of(settings.provider_for(role)) for role in _ROLES)
        self._started = time.monotonic()

    def run(self, user: SimulatedUser) -> str | None:
        """Returns how the agent failed to get to the end, if it did."""
        most = len(user.part.script) or user.part.max_turns
        if _awaits_agent(self._messages) and (failure := self._agent_turn()):
            return failure
        for turn in count():
            unanswered = bool(self._replies) and not self._replies[-1].text.strip()
            said = None if turn == most and user.part.leaves_at_max_turns else user.say(self._messages, turn)
            if said is None:
                break
            if unanswered:
                return "the reply is empty"
            if turn == most:
                return f"the user was still not done after {most} turns"
            self._messages.append(Message(role="user", content=said))
            if failure := self._agent_turn():
                return failure
        if not self._replies:
            raise Unusable("the simulated user left before the agent had said anything")
        return None if any(reply.text.strip() or reply.tool_calls for reply in self._replies) else "the reply is empty"

    def _agent_turn(self) -> str | None:
        """Until it has something to say to the user and calls no more tools."""
        made = 0
        while True:
            if time.monotonic() - self._started > self._seconds:
                raise Unusable(f"the conversation took over {self._seconds:g} s; the same command continues it")
            so_far = self._case.model_copy(update={"messages": self._messages})
            reply = self._agent.run(self._session, so_far, self._sample)
            if reply.session_id:
                self._case = self._case.model_copy(update={"input": so_far.input | {"sessionId": reply.session_id}})
            calls = [call.model_copy(update={"id": f"call_{next(self._call_numbers)}"}) for call in reply.tool_calls]
            self._replies.append(reply)
            self._messages.append(Message(role="assistant", content=reply.text, tool_calls=calls))
            if reply.violations:
                return f"the reply breaks the output schema: {reply.violations[0]}"
            if reply.failure or not calls:
                return reply.failure
            if (made := made + len(calls)) > MAX_CALLS_IN_A_TURN:
                return f"the agent made over {MAX_CALLS_IN_A_TURN} tool calls without answering the user"
            self._messages += map(self._toolbox.answer, calls)

    def output(self) -> Output:
        *earlier, last = self._messages[len(self._case.messages) :]
        replies = self._replies
        costs, latencies = [each.cost_usd for each in replies], [each.latency_ms for each in replies]
        return Output(
            earlier=earlier,
            text=last.content,
            tool_calls=last.tool_calls,
            output=replies[-1].output,
            input_tokens=sum(each.input_tokens for each in replies),
            output_tokens=sum(each.output_tokens for each in replies),
            latency_ms=None if None in latencies else sum(filter(None, latencies)),
            cost_usd=None if None in costs else round(sum(filter(None, costs)), 10),
        )
