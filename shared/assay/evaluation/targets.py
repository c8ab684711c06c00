"""A target: whatever answers a case. It is a prompt on a model, a team's own agent, or outputs that exist already."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Protocol, Self, cast

from assay.core.messages import Message
from assay.core.prompts import Prompt
from assay.evaluation.cases import Case
from assay.evaluation.results import Output
from assay.evaluation.turns import turns
from assay.llm.calls import STOP_REASONS, PlannedCall, Reply, Request
from assay.llm.errors import Overflow, Unusable
from assay.llm.gateway import Session
from assay.llm.schema import read_json, violations
from assay.registry.models import Version
from assay.settings import Effort, ProviderName, split_model

TURN_TOKENS = 16_000
"""For a turn of a conversation, which may hold a whole file."""


class Unsupported(Unusable):
    """The file asks for something that Assay cannot do, so no rerun will cure it."""


class Target(Protocol):
    def run(self, session: Session, case: Case, sample: int) -> Output:
        """Raises `Unusable` when there is no output through no fault of the target's."""

    def calls(self, case: Case, sample: int) -> Iterable[Request | PlannedCall]:
        """The model calls that `run` would make, for an estimate."""


@dataclass(frozen=True)
class PromptTarget:
    """A prompt on a model. What it leaves open comes from the runner's settings."""

    prompt: Prompt
    provider: ProviderName | None = None
    generation: int | str = 0
    """Another value asks afresh."""
    stores_replies: bool = True
    """Off for a user's own input, which is neither kept nor answered from storage."""

    def on(self, model: str | None) -> Self:
        """`model` may name its provider, as in `openai:gpt-5`."""
        provider, name = split_model(model) if model else (self.provider, self.prompt.model)
        return replace(self, prompt=replace(self.prompt, model=name), provider=provider)

    def asking(self, prompt: Prompt) -> Self:
        """Another prompt on this one's model and effort."""
        own = self.prompt
        settings = replace(prompt, model=own.model, effort=own.effort, max_tokens=prompt.max_tokens or own.max_tokens)
        return replace(self, prompt=settings)

    def request(self, case: Case, sample: int) -> Request:
        prompt = self.prompt
        system, filled = prompt.filled(case.input)
        history = [Message.model_validate(turn) for turn in filled]
        user = history.pop().content if prompt.template else ""
        if case.user and user:
            raise Unsupported(
                "a case with a `user` writes the user's turns; give the prompt `system` and no `template`"
            )
        if case.messages:
            last = [Message(role="user", content=user)] if user else []
            history, user = turns([*history, *case.messages, *last]), ""
        elif not user:
            raise Unsupported("the prompt has no template, so each case needs `messages` or a `user`")
        return Request(
            role="runner",
            system=system,
            history=history,
            user=user,
            tools=case.offered(prompt.tools),
            schema=prompt.output_schema,
            max_tokens=prompt.max_tokens or TURN_TOKENS,
            provider=self.provider,
            model=prompt.model,
            effort=cast(Effort | None, prompt.effort),
            sample=self._sample(case, sample),
            scope=case.replies,
            is_continued=case.user is not None,
        )

    def _sample(self, case: Case, number: int) -> int | str:
        """It is part of a paid reply's key, so each kind of case keeps its spelling."""
        if case.recorded or (number and (self.generation or not case.messages)):
            return f"{self.generation}-{number}"
        return number or self.generation

    def calls(self, case: Case, sample: int) -> list[Request]:
        return [self.request(case, sample)]

    def run(self, session: Session, case: Case, sample: int) -> Output:
        request = self.request(case, sample)
        reply = session.reply(request) if self.stores_replies else session.reply_uncached(request)
        if reply.stop == "overflow" and case.recorded:  # The conversation is too long, whatever the prompt.
            raise Overflow(STOP_REASONS["overflow"])
        return self.output(reply)

    def output(self, reply: Reply) -> Output:
        made, schema = Output.of(reply), self.prompt.output_schema
        if made.failure:
            return made
        if schema is None:
            made.output = made.text
        elif not made.tool_calls:  # A turn that calls a tool is not yet the answer that the schema describes.
            try:
                made.output = read_json(made.text, schema)
            except ValueError as error:
                made.failure = str(error)
            else:
                made.violations = violations(made.output, schema)
        return made


@dataclass(frozen=True)
class Recorded:
    """Outputs that need no model."""

    output: Callable[[Case], Output]

    def run(self, session: Session, case: Case, sample: int) -> Output:
        return self.output(case)

    def calls(self, case: Case, sample: int) -> list[Request]:
        return []


@dataclass(frozen=True, kw_only=True)
class NamedTarget:
    """A column of the grid."""

    prompt: str
    model: str
    target: Target
    words: Prompt = field(default_factory=Prompt)
    """The prompt itself, for the checks that need its facts, tools or schema."""
    request: Callable[[Case, int], Request] | None = None
    """The prompt as it is sent, for a team's own agent. A workflow has none."""
    takes: Callable[[Case], bool] = lambda case: True
    version: Version | None = None
    """What its result is evidence about."""

    @property
    def name(self) -> str:
        return f"{self.prompt} on {self.model}"
