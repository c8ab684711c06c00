"""The regression set: numbered lists of references, to cases that are frozen in their users' folders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pydantic import Field

from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.insights.revalidation.results import CaseRef, RegressionCase, case_folder
from assay.insights.revalidation.turns import tools, turns
from assay.llm.calls import Tool
from assay.parallel import in_order
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import contended, load, load_blob, store_once, tries, update
from assay.storage.users import USERS, conversation_key, owner_name

MAX_CASES = 400
_SETS = "insights/regression-sets"
_KEPT = "insights/kept-cases"
_SOURCES = "insights/exported-cases"


class RegressionSet(Record):
    version: int
    created: datetime = Field(default_factory=now)
    built_by: str
    cases: list[CaseRef]


class KeptCase(Record):
    """A case that a person chose. Every later set has it, for as long as its conversation is stored."""

    ref: CaseRef
    by: str
    created: datetime = Field(default_factory=now)


class _Source(Record):
    conversation: str
    """Its key."""


@dataclass(frozen=True)
class StoredCase:
    ref: CaseRef
    folder: str
    case: RegressionCase
    conversation: Conversation
    """The whole of it, with what came after the turn in question."""
    other_tools: Sequence[str] = ()

    @property
    def user(self) -> str:
        """The user's folder, which is also what tells users apart."""
        return self.folder.partition("/cases/")[0]

    @cached_property
    def tools(self) -> list[Tool]:
        return tools(self.case.tools, turns(self.case.messages), self.other_tools)


def stored_set(runtime: Runtime, version: int | None = None) -> RegressionSet | None:
    """By default, the newest."""
    keys = [item.key for item in runtime.items.query(_SETS)]
    if version is not None and _key(version) not in keys:
        raise InputError(
            f"there is no regression set {version}; " + (f"the last is {len(keys)}" if keys else "omit --set")
        )
    return load(runtime.items, _SETS, _key(version or len(keys)), RegressionSet)


def load_cases(runtime: Runtime, refs: Iterable[CaseRef], workers: int = 1) -> list[StoredCase]:
    """Those that have not been erased or expired."""
    conversations = ConversationStore(runtime.blobs, runtime.items)

    def one(ref: CaseRef) -> StoredCase | None:
        folder = case_folder(runtime, ref)
        case = load_blob(runtime.blobs, f"{folder}/case.json", RegressionCase) if folder else None
        conversation = conversations.load(ref.conversation_id) if case else None
        return StoredCase(ref, folder, case, conversation) if folder and case and conversation else None

    return list(filter(None, in_order(one, refs, workers)))


def freeze(runtime: Runtime, cases: list[StoredCase], run_id: str) -> RegressionSet:
    """Store the cases as the next version, unless the newest version has just these."""
    for each in cases:
        store_once(runtime.blobs, f"{each.folder}/case.json", each.case)
    refs = [each.ref for each in cases]
    for _ in tries():
        newest = stored_set(runtime)
        if newest and newest.cases == refs:
            return newest
        made = RegressionSet(version=newest.version + 1 if newest else 1, built_by=run_id, cases=refs)
        if runtime.items.put(_SETS, _key(made.version), made):
            return made
    raise contended("the regression set")


def keep(runtime: Runtime, stored: StoredCase, by: str) -> KeptCase:
    """A conversation has one kept case, so this replaces any other."""
    kept, key = KeptCase(ref=stored.ref, by=by), conversation_key(stored.ref.conversation_id)
    head = ConversationStore(runtime.blobs, runtime.items).head(key)
    store_once(runtime.blobs, f"{stored.folder}/case.json", stored.case)

    def unless_kept(old: KeptCase | None) -> KeptCase | None:
        return None if old and old.ref == kept.ref else kept

    update(runtime.items, _KEPT, key, KeptCase, unless_kept, head.expires if head else None)
    return kept_case(runtime, stored.ref.conversation_id) or kept


def kept_case(runtime: Runtime, conversation_id: str) -> KeptCase | None:
    kept = load(runtime.items, _KEPT, conversation_key(conversation_id), KeptCase)
    return kept if kept and case_folder(runtime, kept.ref) else None


def kept_refs(runtime: Runtime) -> list[CaseRef]:
    """The newest first, and no more than a set can hold."""
    kept = sorted((item.read(KeptCase) for item in runtime.items.query(_KEPT)), key=lambda each: each.created)
    return [each.ref for each in reversed(kept)][:MAX_CASES]


def note_exported(runtime: Runtime, refs: Iterable[CaseRef]) -> None:
    """An exported file names no user, so the store remembers whose each case is."""
    for ref in refs:
        runtime.items.put(_SOURCES, ref.id, _Source(conversation=conversation_key(ref.conversation_id)))


def in_users_folders(runtime: Runtime, cases: Iterable[Case]) -> list[Case]:
    """Each case that was exported from this store gets its user's folder, even if that user has been erased."""
    conversations = ConversationStore(runtime.blobs, runtime.items)

    def placed(case: Case) -> Case:
        source = load(runtime.items, _SOURCES, case.source, _Source)
        if not (source and (head := conversations.head(source.conversation))):
            return case
        return case.stored_in(f"{USERS}/{owner_name(head.user, source.conversation)}/cases/{case.source}")

    return [placed(case) if case.source else case for case in cases]


def _key(version: int) -> str:
    return f"{version:08d}"
