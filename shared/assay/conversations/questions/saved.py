"""The questions that a team has saved. Each is the metric `answers.NAME`, and is answered as conversations land."""

import re
from collections.abc import Iterable
from datetime import datetime

from pydantic import BaseModel, Field

from assay.conversations.models import Conversation
from assay.conversations.questions.models import Question
from assay.errors import InputError
from assay.files.text import did_you_mean, snake_case
from assay.records import Record, now
from assay.registry.splits import open_experiments
from assay.storage.ports import Items, Partition
from assay.warehouse.answers import ANSWERS

MOST_SAVED = 20
_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")


class QuestionVersion(BaseModel):
    question: Question
    prompt_id: str | None = None
    """If set, it is asked only of the conversations that name this prompt."""
    by: str
    saved: datetime = Field(default_factory=now)


class SavedQuestion(Record):
    name: str
    versions: list[QuestionVersion]
    """Numbered from 1. None is ever changed or dropped, so a number always means one wording and model."""
    retired: bool = False

    @property
    def current(self) -> QuestionVersion:
        return self.versions[-1]

    @property
    def metric(self) -> str:
        """The name under which verdicts hold the current version's answers."""
        return self.metric_of(len(self.versions))

    def metric_of(self, version: int) -> str:
        return f"{ANSWERS}{self.name}@{version}"


_QUESTIONS = Partition("questions", SavedQuestion)


def question_name(typed: str) -> str:
    name = snake_case(typed).removeprefix(ANSWERS)
    if not _NAME.fullmatch(name):
        raise InputError(f"{typed!r} cannot name a question: use up to 60 of a-z, 0-9 and _, beginning with a letter")
    return name


class SavedQuestions:
    def __init__(self, items: Items) -> None:
        self._items = items

    def all(self) -> list[SavedQuestion]:
        return list(_QUESTIONS.all(self._items))

    def active(self, prompt_id: str | None = None) -> list[SavedQuestion]:
        """With `prompt_id`, without those about another prompt."""
        found = [each for each in self.all() if not each.retired]
        return [each for each in found if prompt_id is None or each.current.prompt_id in (None, prompt_id)]

    def get(self, name: str) -> SavedQuestion:
        saved = _QUESTIONS.get(self._items, question_name(name))
        if saved is None:
            hint = did_you_mean(question_name(name), [each.name for each in self.all()])
            raise InputError(f'no saved question is named {name}{hint}; save one with `assay ask "…" --save NAME`')
        return saved

    def save(self, name: str, version: QuestionVersion) -> SavedQuestion:
        """The same wording, model and prompt again make no new version."""
        name = question_name(name)
        if len([each for each in self.active() if each.name != name]) >= MOST_SAVED:
            raise InputError(f"{MOST_SAVED} questions are saved, which is the most; `assay questions retire` one")

        def added(saved: SavedQuestion | None) -> SavedQuestion:
            same = saved and (saved.current.question, saved.current.prompt_id) == (version.question, version.prompt_id)
            return SavedQuestion(name=name, versions=[*(saved.versions if saved else []), *([] if same else [version])])

        _QUESTIONS.update(self._items, name, added)
        return self.get(name)

    def retire(self, name: str) -> SavedQuestion:
        """Its answers stay, and a running experiment still gets new ones."""
        name = self.get(name).name
        _QUESTIONS.update(self._items, name, lambda it: it and it.model_copy(update={"retired": True}))
        return self.get(name)

    def version(self, typed: str) -> tuple[str, QuestionVersion]:
        """The metric and the version that `NAME`, `NAME@2` or `answers.NAME` means."""
        name, at, number = typed.strip().partition("@")
        saved = self.get(name)
        if at and number not in (str(each + 1) for each in range(len(saved.versions))):
            raise InputError(f"{saved.name} has no version {number}; its latest is {len(saved.versions)}")
        chosen = int(number) if at else len(saved.versions)
        return saved.metric_of(chosen), saved.versions[chosen - 1]

    def wordings(self, prompt_id: str | None = None) -> dict[str, str]:
        """By metric, those that are being asked."""
        return {each.metric: each.current.question.text for each in self.active(prompt_id)}

    def current_metrics(self, names: Iterable[str]) -> dict[str, str]:
        """For those metrics that are `answers.NAME`, the name with its version. It refuses an unknown one."""
        return {name: self.version(name)[0] for name in names if name.startswith(ANSWERS)}

    def due(self, conversation: Conversation) -> dict[str, Question]:
        """By metric: the current versions, and any other that a running experiment of this conversation froze."""
        if not (saved := self.all()):
            return {}
        own = (None, conversation.prompt_id)
        metrics = [each.metric for each in saved if not each.retired and each.current.prompt_id in own]
        for experiment in open_experiments(self._items, conversation.assignments):
            metrics += experiment.questions.values()
        versions = {each.metric_of(number): one for each in saved for number, one in enumerate(each.versions, 1)}
        return {metric: versions[metric].question for metric in metrics}
