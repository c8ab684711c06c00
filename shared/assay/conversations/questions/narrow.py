"""How a small model answers: one question at a time about a short stretch, by the probability of Yes.

It cannot copy a quote, so code asks again about each passage of the stretch, and quotes the likeliest.
"""

from collections.abc import Iterator, Sequence

from assay.conversations.judging.evidence import own_words
from assay.conversations.judging.models import Quote
from assay.conversations.judging.narrow import PASSAGE, probability_of_yes, yes_or_no
from assay.conversations.judging.rendering import message_text
from assay.conversations.questions.models import Answer
from assay.core.messages import Message
from assay.files.text import fence, prompt_file
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.settings import Endpoint

_YES = 0.5
_STRETCH_CHARS = 1500
_MOST_STRETCHES = 8
_TOOL_PASSAGES = 1
"""Of a tool's output, only the start is read."""


class NarrowReading:
    def __init__(self, endpoint: Endpoint, messages: Sequence[Message], scope: str) -> None:
        self._endpoint, self._messages, self._scope = endpoint, messages, scope
        self._stretches = list(_stretches(messages))

    def requests(self, questions: Sequence[str]) -> list[Request]:
        return [self._request(stretch, each) for stretch in self._stretches[:_MOST_STRETCHES] for each in questions]

    def answer(self, session: Session, questions: Sequence[str]) -> list[Answer]:
        found: dict[str, Answer] = {}
        # All the questions about one stretch in a row, so that the server reads it once.
        for stretch in self._stretches[:_MOST_STRETCHES]:
            unproved = [question for question in questions if question not in found]
            for question in [each for each in unproved if self._chance(session, stretch, each) >= _YES]:
                quote = self._likeliest(session, stretch, question)
                found[question] = Answer(yes=True, evidence=quote) if quote else Answer()
        # What was not read is not known to be a no.
        otherwise = Answer(yes=False if 0 < len(self._stretches) <= _MOST_STRETCHES else None)
        return [found.get(question, otherwise) for question in questions]

    def _likeliest(self, session: Session, stretch: Sequence[Quote], question: str) -> Quote | None:
        chances = []
        for passage in stretch:
            if own_words(message_text(self._messages[passage.message]), passage.quote):
                chances.append((self._chance(session, [passage], question), passage))
                if chances[-1][0] >= _YES:
                    break
        return max(chances, key=lambda each: each[0])[1] if chances else None

    def _chance(self, session: Session, passages: Sequence[Quote], question: str) -> float:
        return probability_of_yes(session, self._request(passages, question))

    def _request(self, passages: Sequence[Quote], question: str) -> Request:
        text = "\n".join(fence(self._messages[each.message].role, each.quote) for each in passages)
        system = prompt_file("assay.conversations.questions", "narrow")
        return yes_or_no("ask", self._endpoint, system, f"{text}\n\n{question}", self._scope)


def _stretches(messages: Sequence[Message]) -> Iterator[list[Quote]]:
    """Each begins with the last passage of the one before, so that a reply is seen with what it answers."""
    stretch: list[Quote] = []
    for number, message in enumerate(messages):
        passages = [] if message.role == "system" else PASSAGE.findall(message_text(message))
        for passage in passages[:_TOOL_PASSAGES] if message.role == "tool" else passages:
            if sum(len(each.quote) for each in stretch) + len(passage) > _STRETCH_CHARS:
                yield stretch
                stretch = stretch[-1:]
            stretch.append(Quote(message=number, quote=passage.rstrip()))
    if stretch:
        yield stretch
