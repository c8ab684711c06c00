"""A model names categories and sorts lines of text into them, a batch at a time. Complaints and topics are made so."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated, Any, Generic, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, Field, create_model

from assay.files.text import fence, prompt_file
from assay.jobs.results import SHARED
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.records import digest
from assay.settings import Role

MAX_CATEGORIES = 200
LONGEST_NAME = 60
_NAMING_ROUNDS = 3
_ON_ONE_LINE = AfterValidator(lambda text: " ".join(text.split()))
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


class Category(BaseModel):
    id: str
    name: str
    description: str


class Proposal(BaseModel):
    description: Annotated[str, Field(max_length=300), _ON_ONE_LINE]
    name: Annotated[str, Field(min_length=3, max_length=LONGEST_NAME), _ON_ONE_LINE]


class Sortable(Protocol):
    category: str | None

    @property
    def line(self) -> str: ...


Member = TypeVar("Member", bound=Sortable)


def replies_in(folder: str) -> str:
    """A reply may draw on any user's words, so these are kept apart, to be erased when one is forgotten."""
    return f"{folder}/diagnose-replies"


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


class Categoriser(ABC, Generic[Member]):
    """A subclass says what is sorted, and where categories are kept. `sort` and `discover` return a model's failure."""

    prompts: str
    """The package that has the prompts `name` and `assign`."""
    noun: str
    """What the prompts call one member."""
    batch_size: int
    naming_sample: int
    most_named: int
    """In one reply."""
    fewest_members: int
    """No category is looked for among fewer."""
    sorting_role: Role = "author"

    def __init__(self, known: Sequence[Category], workers: int) -> None:
        self.known = list(known)
        self.workers = workers

    @abstractmethod
    def admit(self, proposals: Sequence[Proposal]) -> list[Category]:
        """All categories, with the new ones."""

    def place(self, member: Member, category: str) -> None:
        member.category = category

    def check(self, chosen: dict[int, int], asked: int) -> None:
        """Raise `ValueError` to have a batch sorted again. By default, a member that a reply skips stays unsorted."""

    def naming_line(self, member: Member) -> str:
        return member.line

    def sort(self, session: Session, members: Sequence[Member]) -> str | None:
        """Set `category` wherever a known one fits."""
        form = _sorting_form(self.noun, self.batch_size)

        def choices(filled: BaseModel) -> dict[int, int]:
            return {each[self.noun]: each["category"] for each in filled.model_dump()["assignments"]}

        def one(batch: list[list[Member]]) -> str | None:
            try:
                request = self.sorting_request(batch)
                chosen = choices(session.reply_as(request, form, lambda it: self.check(choices(it), len(batch))).value)
            except Unusable as error:
                return str(error)
            for number, group in enumerate(batch, 1):
                if 1 <= chosen.get(number, 0) <= len(self.known):
                    for member in group:
                        self.place(member, self.known[chosen[number] - 1].id)
            return None

        return next(filter(None, in_order(one, self.batches(members), self.workers)), None) if self.known else None

    def discover(self, session: Session, members: Sequence[Member]) -> str | None:
        """Name new categories for the members that have none, and sort those again."""
        for _ in range(_NAMING_ROUNDS):
            left = [member for member in members if member.category is None]
            if len(left) < self.fewest_members or len(self.known) >= MAX_CATEGORIES:
                break
            try:
                named = session.reply_as(self.naming_request(left), _naming_form(self.most_named)).value
            except Unusable as error:
                return str(error)
            before, self.known = self.known, self.admit(dict(named)["categories"])
            if self.known == before:
                break
            if failure := self.sort(session, left):
                return failure
        return None

    def planned_requests(self, members: Sequence[Member]) -> list[Request]:
        """For an estimate: one round of sorting, and one of naming."""
        requests = [self.sorting_request(batch) for batch in self.batches(members)]
        return [*requests, self.naming_request(members)] if requests else []

    def naming_request(self, members: Sequence[Member]) -> Request:
        sample = sorted(set(map(self.naming_line, members)), key=digest)[: self.naming_sample]
        parts = [fence("known categories", "\n".join(each.name for each in self.known))] if self.known else []
        parts.append(fence(f"{self.noun}s", "\n".join(sorted(sample))))
        system = prompt_file(self.prompts, "name")
        return Request(role="author", system=system, user="\n".join(parts), scope=replies_in(SHARED))

    def batches(self, members: Sequence[Member]) -> Iterator[list[list[Member]]]:
        """The members without a category. Those that read alike are sorted as one."""
        alike: dict[str, list[Member]] = defaultdict(list)
        for member in members:
            if member.category is None:
                alike[member.line].append(member)
        groups = [alike[line] for line in sorted(alike)]
        return (groups[at : at + self.batch_size] for at in range(0, len(groups), self.batch_size))

    def sorting_request(self, batch: list[list[Member]]) -> Request:
        listed = "\n".join(f"{n}. {each.name}: {each.description}" for n, each in enumerate(self.known, 1))
        return Request(
            role=self.sorting_role,
            system=f"{prompt_file(self.prompts, 'assign')}\n{fence('categories', listed)}",
            user=fence(f"{self.noun}s", "\n".join(f"{n}. {group[0].line}" for n, group in enumerate(batch, 1))),
            scope=replies_in(SHARED),
        )


@cache
def _naming_form(most: int) -> type[BaseModel]:
    listed = Field(max_length=most, description="Each has a description and a short name")
    return create_model("Naming", categories=(list[Proposal], listed))


@cache
def _sorting_form(noun: str, most: int) -> type[BaseModel]:
    numbers: dict[str, Any] = dict.fromkeys((noun, "category"), (int, ...))
    choice = create_model("Choice", **numbers)
    listed = Field(max_length=most, description=f"One for each {noun}")
    return create_model("Sorting", assignments=(list[choice], listed))
