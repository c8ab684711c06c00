"""A model reads a conversation once for several questions, and code decides which of its yeses stand."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel

from assay.conversations.judging.budget import MAX_TOKENS, shown_blocks, smaller_window, window_for
from assay.conversations.judging.evidence import find_quote
from assay.conversations.judging.rendering import windows
from assay.conversations.questions.models import Answer
from assay.core.messages import Message
from assay.files.text import prompt_file
from assay.llm.calls import Request
from assay.llm.errors import Overflow, Unusable
from assay.llm.gateway import Session, schema_of
from assay.settings import AnyCase, Endpoint

_TRANSCRIPT_CHARS, _TOOL_OUTPUT_CHARS = 60_000, 600
_LARGEST_WINDOW = 180_000
"""In bytes. Past it, Haiku's price is five times as high."""


class _Field(BaseModel):
    question: int
    note: str
    message: int | None
    quote: str | None
    answer: Annotated[Literal["yes", "no", "unclear"], AnyCase]


class _Form(BaseModel):
    answers: list[_Field]


def _prompt(name: str) -> str:
    return prompt_file("assay.conversations.questions", name)


class Reading:
    def __init__(self, endpoint: Endpoint, messages: Sequence[Message], scope: str) -> None:
        self._endpoint, self._messages, self._scope = endpoint, messages, scope

    def answer(self, session: Session, questions: Sequence[str]) -> list[Answer]:
        window = self._window(questions)
        while True:
            requests = self.requests(questions, window)
            try:
                parts = [self._read(session, request, len(questions)) for request in requests]
            except Overflow as overflow:
                window = smaller_window(window, requests, overflow)
            else:
                return [_combined(answers) for answers in zip(*parts, strict=True)]

    def _window(self, questions: Sequence[str]) -> int:
        return min(window_for(self._endpoint, "".join([_prompt("ask"), *questions])), _LARGEST_WINDOW)

    def requests(self, questions: Sequence[str], window: int | None = None) -> list[Request]:
        window = window or self._window(questions)
        texts = windows(shown_blocks(self._messages, window, _TRANSCRIPT_CHARS, _TOOL_OUTPUT_CHARS).values(), window)
        listed = "\n".join(f"{number}. {question}" for number, question in enumerate(questions, 1))
        closing = f"{_prompt('whole' if len(texts) == 1 else 'window')}\n{listed}"
        blank = Request(role="ask", endpoint=self._endpoint, schema=schema_of(_Form), max_tokens=MAX_TOKENS)
        return [replace(blank, system=_prompt("ask"), user=f"{text}\n\n{closing}", scope=self._scope) for text in texts]

    def _read(self, session: Session, request: Request, questions: int) -> list[Answer]:
        """A yes whose quote is not there is asked about once more, and is otherwise unclear."""
        first = second = self._checked(session, request, questions)
        if None in first:
            again = replace(request, user=f"{request.user}\n\n{_prompt('again')}")
            with suppress(Unusable):
                second = self._checked(session, again, questions)
        # A model that first said yes and then no has not given a no.
        return [one or (two if two and two.yes else Answer()) for one, two in zip(first, second, strict=True)]

    def _checked(self, session: Session, request: Request, questions: int) -> list[Answer | None]:
        """None stands for a yes without evidence."""

        def checked(field: _Field) -> Answer | None:
            if field.answer != "yes":
                return Answer(yes=False if field.answer == "no" else None)
            quote = find_quote(self._messages, -1 if field.message is None else field.message, field.quote or "")
            return Answer(yes=True, evidence=quote) if quote else None

        def read(value: object) -> list[_Field]:
            fields = sorted(_Form.model_validate(value).answers, key=lambda field: field.question)
            if [field.question for field in fields] != list(range(1, questions + 1)):
                raise ValueError(f"give exactly one answer to each question, numbered 1 to {questions}")
            return fields

        return list(map(checked, session.reply_json(request, read).value))


def _combined(parts: Sequence[Answer]) -> Answer:
    """One part can prove a yes, but a no needs them all."""
    proved = next((each for each in parts if each.yes), None)
    return proved or Answer(yes=False if all(each.yes is False for each in parts) else None)
