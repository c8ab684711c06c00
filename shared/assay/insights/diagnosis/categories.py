"""A model names categories and sorts findings into them, a batch at a time. Both are kept for later runs.

It reads the judge's summaries and never the quotes, since what it writes is shared between users.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from assay.conversations.judging.models import Finding
from assay.files.text import fence, prompt_file
from assay.insights.history import SHARED
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.records import Record, digest
from assay.runtime import Runtime
from assay.storage.ports import Items, load, load_blob, store_once, update

MIN_FINDINGS = 3
MAX_CATEGORIES = 200
BATCH = 40
_NAMING_SAMPLE = 80
_NAMING_ROUNDS = 3
_WHERE = ("insights/categories", "all")


class Category(BaseModel):
    id: str
    name: str
    description: str


class _Categories(Record):
    categories: list[Category] = []


class _Sorted(Record):
    category: str


@dataclass
class SortedFinding:
    """A finding, and whose it is."""

    folder: str
    conversation_id: str
    finding: Finding
    category: str | None = None

    @property
    def line(self) -> str:
        return f"{self.finding.dimension}: {' '.join(self.finding.summary.split())}"

    @property
    def key(self) -> str:
        identity = self.finding.model_dump(include={"dimension", "message", "quote", "summary"})
        return f"{self.folder}/complaints/{digest(self.conversation_id, identity)}.json"


class _Named(BaseModel):
    description: Annotated[str, Field(max_length=300)]
    name: Annotated[str, Field(min_length=3, max_length=60)]


class _Naming(BaseModel):
    categories: list[_Named] = Field(max_length=12, description="Each has a description and a short name")


class _Choice(BaseModel):
    finding: int
    category: int


class _Sorting(BaseModel):
    assignments: list[_Choice] = Field(max_length=BATCH, description="One for each finding")


def known_categories(items: Items) -> list[Category]:
    return (load(items, *_WHERE, _Categories) or _Categories()).categories


def keep_only(items: Items, ids: Container[str]) -> None:
    def keep(stored: _Categories | None) -> _Categories | None:
        return stored and _Categories(categories=[each for each in stored.categories if each.id in ids])

    update(items, *_WHERE, _Categories, keep)


def unsort(runtime: Runtime, folders: Iterable[str], ids: Container[str]) -> None:
    """Delete the record that these users' findings are in those categories, since an id is made from the name."""

    def one(folder: str) -> None:
        for key in list(runtime.blobs.keys(f"{folder}/complaints")):
            if (stored := load_blob(runtime.blobs, key, _Sorted)) and stored.category in ids:
                runtime.blobs.delete(key)

    in_order(one, folders, runtime.host.io_workers)


def replies_in(folder: str) -> str:
    """A reply may draw on any user's findings, so these are kept apart, to be erased when one is forgotten."""
    return f"{folder}/diagnose-replies"


def recall(runtime: Runtime, findings: Sequence[SortedFinding], known: Sequence[Category], workers: int) -> None:
    """Give each finding the category that an earlier run gave it, unless that has been erased."""
    ids = {each.id for each in known}

    def one(found: SortedFinding) -> None:
        stored = load_blob(runtime.blobs, found.key, _Sorted)
        found.category = stored.category if stored and stored.category in ids else None
        if stored and not found.category:
            runtime.blobs.delete(found.key)

    in_order(one, findings, workers)


def categorise(runtime: Runtime, session: Session, findings: Sequence[SortedFinding], workers: int) -> str | None:
    """Set `category` wherever one fits. Returns the model's failure, if that left some out."""
    known = known_categories(runtime.items)
    recall(runtime, findings, known, workers)
    failure = _sort(runtime, session, findings, known, workers) if known else None
    for _ in range(_NAMING_ROUNDS):
        left = [found for found in findings if found.category is None]
        if failure or len(left) < MIN_FINDINGS or len(known) >= MAX_CATEGORIES:
            break
        try:
            named = session.reply_as(naming_request(left, known), _Naming).value.categories
        except Unusable as error:
            return str(error)
        before, known = known, _remember(runtime.items, named)
        if known == before:
            break
        failure = _sort(runtime, session, left, known, workers)
    return failure


def naming_request(findings: Sequence[SortedFinding], known: Sequence[Category]) -> Request:
    sample = sorted({found.line for found in findings}, key=digest)[:_NAMING_SAMPLE]
    parts = [fence("known categories", "\n".join(each.name for each in known))] if known else []
    parts.append(fence("findings", "\n".join(sorted(sample))))
    system = prompt_file(__package__, "name")
    return Request(role="author", system=system, user="\n".join(parts), scope=replies_in(SHARED))


def batches(findings: Sequence[SortedFinding]) -> Iterator[list[list[SortedFinding]]]:
    """The findings without a category. Those that read alike are sorted as one."""
    alike: dict[str, list[SortedFinding]] = defaultdict(list)
    for found in findings:
        if found.category is None:
            alike[found.line].append(found)
    groups = [alike[line] for line in sorted(alike)]
    return (groups[at : at + BATCH] for at in range(0, len(groups), BATCH))


def sorting_request(batch: list[list[SortedFinding]], known: Sequence[Category]) -> Request:
    listed = "\n".join(f"{n}. {each.name}: {each.description}" for n, each in enumerate(known, 1))
    return Request(
        role="author",
        system=f"{prompt_file(__package__, 'assign')}\n{fence('categories', listed)}",
        user=fence("findings", "\n".join(f"{n}. {group[0].line}" for n, group in enumerate(batch, 1))),
        scope=replies_in(SHARED),
    )


def _sort(
    runtime: Runtime, session: Session, findings: Sequence[SortedFinding], known: list[Category], workers: int
) -> str | None:
    def one(batch: list[list[SortedFinding]]) -> str | None:
        try:
            form = session.reply_as(sorting_request(batch, known), _Sorting).value
        except Unusable as error:
            return str(error)
        chosen = {each.finding: each.category for each in form.assignments}
        for number, group in enumerate(batch, 1):
            if 1 <= chosen.get(number, 0) <= len(known):
                record = _Sorted(category=known[chosen[number] - 1].id)
                for found in group:
                    found.category = store_once(runtime.blobs, found.key, record).category
        return None

    return next(filter(None, in_order(one, batches(findings), workers)), None)


def _remember(items: Items, named: list[_Named]) -> list[Category]:
    def add(stored: _Categories | None) -> _Categories:
        by_id = {each.id: each for each in (stored.categories if stored else [])}
        for each in named:
            name, description = " ".join(each.name.split()), " ".join(each.description.split())
            slug = "-".join(re.findall(r"[a-z0-9]+", name.lower())) if name.isascii() else ""
            slug = slug if slug not in ("", "control") else f"complaint-{digest(name.casefold())[:8]}"
            by_id.setdefault(slug, Category(id=slug, name=name, description=description))
        return _Categories(categories=list(by_id.values())[:MAX_CATEGORIES])

    update(items, *_WHERE, _Categories, add)
    return known_categories(items)
