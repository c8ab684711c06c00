"""One conversation's answers. Each is stored alone in its user's folder, so that it is bought only once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from assay.conversations.judging.narrow import suits
from assay.conversations.judging.rendering import visible_messages
from assay.conversations.models import Conversation
from assay.conversations.questions.models import Answer, Question
from assay.conversations.questions.narrow import NarrowReading
from assay.conversations.questions.reading import Reading
from assay.llm.calls import PlannedCall
from assay.llm.errors import Unusable
from assay.llm.gateway import Gateway, Session
from assay.llm.prices import request_tokens
from assay.records import digest
from assay.settings import Endpoint
from assay.storage.ports import Blobs, load_blob, store_once
from assay.storage.users import user_folder

_QUESTIONS_AT_ONCE = 10
_ANSWER_TOKENS = 60
"""About what a model writes for one question."""


class Answering:
    """The model sees only the messages, less any that would tell the cohort."""

    def __init__(self, gateway: Gateway, conversation: Conversation) -> None:
        self._gateway, self._id = gateway, conversation.conversation_id or ""
        self._messages = visible_messages(conversation)
        self._folder = user_folder(conversation.user_id, self._id)
        self._content = digest(self._id, [each.identity() for each in self._messages])

    def answer_id(self, question: Question) -> str:
        to = question.endpoint
        return digest(self._content, question.text, self._gateway.servers.name(to.provider), to.model, to.effort)

    def answers(self, session: Session, questions: Sequence[Question]) -> dict[Question, Answer]:
        """A question is left out if the model gave no usable reply, and is then asked again next time."""
        found = self._stored(questions)
        for reading, some in self._readings([each for each in questions if each not in found]):
            try:
                answers = reading.answer(session, [each.text for each in some])
            except Unusable:
                continue
            for question, answer in zip(some, answers, strict=True):
                own = answer.model_copy(update={"conversation_id": self._id})
                found[question] = store_once(self._gateway.blobs, _blob(self._folder, self.answer_id(question)), own)
        return found

    def planned_calls(self, questions: Sequence[Question], *, afresh: bool = False) -> Iterator[PlannedCall]:
        """With `afresh`, as if no answer were stored."""
        stored = {} if afresh else self._stored(questions)
        for reading, some in self._readings([each for each in questions if each not in stored]):
            for request in reading.requests([each.text for each in some]):
                yield PlannedCall(
                    role="ask",
                    provider=request.to.provider,
                    model=request.to.model,
                    input_tokens=request_tokens(request),
                    output_tokens=min(_ANSWER_TOKENS * len(some), request.max_tokens),
                )

    def _stored(self, questions: Sequence[Question]) -> dict[Question, Answer]:
        found = {each: load_answer(self._gateway.blobs, self._folder, self.answer_id(each)) for each in questions}
        return {question: answer for question, answer in found.items() if answer}

    def _readings(self, questions: Sequence[Question]) -> Iterator[tuple[Reading | NarrowReading, list[Question]]]:
        by_model: dict[Endpoint, list[Question]] = defaultdict(list)
        for question in dict.fromkeys(questions):
            by_model[question.endpoint].append(question)
        for endpoint, asked in by_model.items():
            reading = (NarrowReading if suits(endpoint) else Reading)(endpoint, self._messages, self._folder)
            for start in range(0, len(asked), _QUESTIONS_AT_ONCE):
                yield reading, asked[start : start + _QUESTIONS_AT_ONCE]


def load_answer(blobs: Blobs, folder: str, answer_id: str) -> Answer | None:
    return load_blob(blobs, _blob(folder, answer_id), Answer)


def _blob(folder: str, answer_id: str) -> str:
    return f"{folder}/answer-{answer_id}.json"
