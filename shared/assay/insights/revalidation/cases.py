"""Regression cases, which are frozen in their users' folders, and those of them that a person chose to keep."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from assay.conversations.judging.current import standard_for
from assay.conversations.judging.models import Finding, Quote
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.standard import Standard
from assay.conversations.models import Conversation
from assay.conversations.store import KEPT_CASES, ConversationStore
from assay.core.prompts import Prompt
from assay.evaluation.cases import Case, CaseOrigin, Check, RecordedTurn
from assay.evaluation.sources import case_folder
from assay.evaluation.turns import conversation_fields, message_fields
from assay.insights.calibration.label_store import Dispute
from assay.parallel import in_order
from assay.records import ID_SALT, Record, digest, now
from assay.runtime import Runtime
from assay.storage.ports import Partition, load_blob, store_once
from assay.storage.users import conversation_key

MAX_CASES = 400
_REMOVED = Partition("insights/removed-cases", Record)


class CaseRef(BaseModel):
    id: str
    conversation_id: str
    kind: CaseOrigin

    def folder(self, runtime: Runtime) -> str | None:
        """None once its conversation has been erased or has expired."""
        return case_folder(runtime.blobs, runtime.items, conversation_key(self.conversation_id), self.id)


class RegressionCase(Case, Record):
    """A logged conversation up to the turn in question. It is frozen in its user's folder, which is its `group`."""

    recorded: RecordedTurn
    system_prompt: str | None = None
    model: str | None = None
    message: int | None = None
    """Where the recorded quote is in the conversation."""

    @property
    def request(self) -> str:
        """What the user last said before the turn in question."""
        return next((each.content for each in reversed(self.messages) if each.role == "user" and each.content), "")

    @property
    def recorded_text(self) -> str:
        return message_text(self.recorded.turn)

    @property
    def evidence(self) -> Quote | None:
        return None if self.message is None else Quote(message=self.message, quote=self.recorded.quote)

    def as_logged(self) -> dict[str, Any]:
        """What its id is made from. Paid replies are kept under that, so nothing here may change."""
        return {
            **self.recorded.model_dump(include={"kind", "summary", "quote"}),
            **conversation_fields(self.messages, self.tools or []),
            "system_prompt": self.system_prompt,
            "model": self.model,
            "original": message_fields(self.recorded.turn),
        }

    def id_in(self, conversation_id: str) -> str:
        return digest(conversation_id, self.as_logged() | ID_SALT)[:16]


class KeptCase(Record):
    """A case that a person chose. Every later set has it, for as long as its conversation is stored."""

    ref: CaseRef
    by: str
    created: datetime = Field(default_factory=now)


_KEPT = Partition(KEPT_CASES, KeptCase)


@dataclass(frozen=True)
class StoredCase:
    ref: CaseRef
    case: RegressionCase
    conversation: Conversation
    """The whole of it, with what came after the turn in question."""
    prompt: Prompt = field(default_factory=Prompt)
    """What answers it where no prompt is named: the logged one or, if that `is_superseded`, the live version."""
    is_superseded: bool = False
    whole: Case | None = None
    """With one, it is rerun from its opening."""

    @property
    def folder(self) -> str:
        return f"{self.case.group}/cases/{self.ref.id}"

    def freeze(self, runtime: Runtime) -> None:
        store_once(runtime.blobs, f"{self.folder}/case.json", self.case)

    def for_test(self, *checks: Check) -> Case:
        return (self.whole or self.case).model_copy(update={"checks": list(checks)}).stored_in(self.folder)

    def standard(self, runtime: Runtime, judge_version: str | None, *, own_prompt: bool = False) -> Standard:
        """Production's for its conversation. Only with `own_prompt` may that stand in for a policy."""
        system = self.prompt.system if self.is_superseded else self.conversation.system_prompt
        conversation = self.conversation.model_copy(update={"system_prompt": system if own_prompt else None})
        return standard_for(runtime, conversation, judge_version)


def commonest(values: Iterable[str | None]) -> str | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def frozen_case(runtime: Runtime, folder: str) -> RegressionCase | None:
    return load_blob(runtime.blobs, f"{folder}/case.json", RegressionCase)


def load_cases(runtime: Runtime, refs: Iterable[CaseRef], workers: int = 1) -> list[StoredCase]:
    """Those that have not been erased or expired."""
    conversations = ConversationStore(runtime.blobs, runtime.items)

    def one(ref: CaseRef) -> StoredCase | None:
        folder = ref.folder(runtime)
        case = frozen_case(runtime, folder) if folder else None
        conversation = conversations.load(ref.conversation_id) if case else None
        return StoredCase(ref, case, conversation) if case and conversation else None

    return list(filter(None, in_order(one, refs, workers)))


def keep(runtime: Runtime, stored: StoredCase, by: str) -> KeptCase:
    """A conversation has one kept case, so this replaces any other."""
    kept, key = KeptCase(ref=stored.ref, by=by), conversation_key(stored.ref.conversation_id)
    head = ConversationStore(runtime.blobs, runtime.items).head(key)
    stored.freeze(runtime)
    if (earlier := _KEPT.get(runtime.items, key)) and earlier.ref != kept.ref:
        remove_kept(runtime, earlier)
    expires = head.expires if head else None
    _KEPT.update(runtime.items, key, lambda old: None if old and old.ref == kept.ref else kept, expires)
    return _KEPT.get(runtime.items, key) or kept


def remove_kept(runtime: Runtime, kept: KeptCase) -> None:
    """The sets that have it stay as they are, and the next revalidation builds one without it."""
    key = conversation_key(kept.ref.conversation_id)
    head = ConversationStore(runtime.blobs, runtime.items).head(key)
    _REMOVED.add(runtime.items, kept.ref.id, Record(), expires=head.expires if head else None)
    _KEPT.delete(runtime.items, key)


def removed_ids(runtime: Runtime) -> set[str]:
    """Of the cases that were kept once. One that has been kept again is among them."""
    return set(_REMOVED.keys(runtime.items))


@dataclass(frozen=True)
class KeptTest:
    kept: KeptCase
    case: RegressionCase

    def checks(self, finding: Finding | Dispute) -> bool:
        recorded = self.case.recorded
        is_there = (recorded.kind, self.case.message, recorded.quote) == ("complaint", finding.message, finding.quote)
        return is_there and recorded.summary.startswith(f"{finding.dimension}: ")


def kept_test(runtime: Runtime, conversation_id: str) -> KeptTest | None:
    kept = _KEPT.get(runtime.items, conversation_key(conversation_id))
    return next((KeptTest(kept, each.case) for each in load_cases(runtime, [kept.ref])), None) if kept else None


def kept_refs(runtime: Runtime) -> list[CaseRef]:
    """The newest first, and no more than a set can hold."""
    kept = sorted(_KEPT.all(runtime.items), key=lambda each: each.created)
    return [each.ref for each in reversed(kept)][:MAX_CASES]
