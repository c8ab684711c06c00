"""Sorts findings into complaints. The categories, and each finding's, are kept for later runs.

The model reads the judge's summaries and never the quotes, since what it writes is shared between users.
"""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from assay.conversations.judging.models import Finding
from assay.insights.categories import MAX_CATEGORIES, Categoriser, Category, Proposal
from assay.parallel import in_order
from assay.records import Record, digest
from assay.runtime import Runtime
from assay.storage.ports import Items, Partition, load_blob, store_once

MIN_FINDINGS = 3


class _Categories(Record):
    categories: list[Category] = []


_CATEGORIES = Partition("insights/categories", _Categories)


class _Sorted(Record):
    category: str


@dataclass
class SortedFinding:
    """A finding, and whose it is."""

    folder: str
    conversation_id: str
    finding: Finding
    prompt_version: str | None = None
    category: str | None = None
    passage: str = ""
    """The messages around it, if the tracer is shown them."""

    @property
    def line(self) -> str:
        return f"{self.finding.dimension}: {' '.join(self.finding.summary.split())}"

    @property
    def key(self) -> str:
        identity = self.finding.model_dump(include={"dimension", "message", "quote", "summary"})
        return f"{self.folder}/complaints/{digest(self.conversation_id, identity)}.json"


def known_categories(items: Items) -> list[Category]:
    return (_CATEGORIES.get(items, "all") or _Categories()).categories


def keep_only(items: Items, ids: Container[str]) -> None:
    def keep(stored: _Categories | None) -> _Categories | None:
        return stored and _Categories(categories=[each for each in stored.categories if each.id in ids])

    _CATEGORIES.update(items, "all", keep)


def unsort(runtime: Runtime, folders: Iterable[str], ids: Container[str]) -> None:
    """Delete the record that these users' findings are in those categories, since an id is made from the name."""

    def one(folder: str) -> None:
        for key in list(runtime.blobs.keys(f"{folder}/complaints")):
            if (stored := load_blob(runtime.blobs, key, _Sorted)) and stored.category in ids:
                runtime.blobs.delete(key)

    in_order(one, folders, runtime.host.io_workers)


class ComplaintCategoriser(Categoriser[SortedFinding]):
    prompts = __package__
    noun = "finding"
    batch_size = 40
    naming_sample = 80
    most_named = 12
    fewest_members = MIN_FINDINGS

    def __init__(self, runtime: Runtime, findings: Sequence[SortedFinding], workers: int) -> None:
        """Gives each finding the category that an earlier run gave it, unless that has been erased."""
        super().__init__(known_categories(runtime.items), workers)
        self._runtime, ids = runtime, {each.id for each in self.known}

        def recall(found: SortedFinding) -> None:
            stored = load_blob(runtime.blobs, found.key, _Sorted)
            found.category = stored.category if stored and stored.category in ids else None
            if stored and not found.category:
                runtime.blobs.delete(found.key)

        in_order(recall, findings, workers)

    def place(self, member: SortedFinding, category: str) -> None:
        member.category = store_once(self._runtime.blobs, member.key, _Sorted(category=category)).category

    def admit(self, proposals: Sequence[Proposal]) -> list[Category]:
        def add(stored: _Categories | None) -> _Categories:
            by_id = {each.id: each for each in (stored.categories if stored else [])}
            for each in proposals:
                slug = "-".join(re.findall(r"[a-z0-9]+", each.name.lower())) if each.name.isascii() else ""
                slug = slug if slug not in ("", "control") else f"complaint-{digest(each.name.casefold())[:8]}"
                by_id.setdefault(slug, Category(id=slug, **dict(each)))
            return _Categories(categories=list(by_id.values())[:MAX_CATEGORIES])

        _CATEGORIES.update(self._runtime.items, "all", add)
        return known_categories(self._runtime.items)
