"""The regression set: numbered lists of references, to cases that are frozen in their users' folders."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, zip_longest

from pydantic import Field

from assay.conversations.judging.models import DISSATISFACTION, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation, Message
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.insights.revalidation.identity import case_id
from assay.insights.revalidation.results import CaseOrigin, CaseRef, RegressionCase, case_folder
from assay.insights.selection import NothingJudged, Selection
from assay.llm.calls import Tool
from assay.parallel import in_order
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import contended, load, load_blob, store_once, tries
from assay.storage.users import user_folder

MAX_CASES = 400
_PARTITION = "insights/regression-sets"


class RegressionSet(Record):
    version: int
    created: datetime = Field(default_factory=now)
    built_by: str
    cases: list[CaseRef]


@dataclass(frozen=True)
class StoredCase:
    ref: CaseRef
    folder: str
    case: RegressionCase

    @property
    def user(self) -> str:
        """The user's folder, which is also what tells users apart."""
        return self.folder.partition("/cases/")[0]


def stored_set(runtime: Runtime, version: int | None = None) -> RegressionSet | None:
    """By default, the newest."""
    keys = [item.key for item in runtime.items.query(_PARTITION)]
    if version is not None and _key(version) not in keys:
        raise InputError(
            f"there is no regression set {version}; " + (f"the last is {len(keys)}" if keys else "omit --set")
        )
    return load(runtime.items, _PARTITION, _key(version or len(keys)), RegressionSet)


def load_cases(runtime: Runtime, chosen: RegressionSet, workers: int) -> list[StoredCase]:
    """Those that have not been erased or expired."""

    def one(ref: CaseRef) -> StoredCase | None:
        folder = case_folder(runtime, ref)
        case = load_blob(runtime.blobs, f"{folder}/case.json", RegressionCase) if folder else None
        return StoredCase(ref, folder, case) if folder and case else None

    return list(filter(None, in_order(one, chosen.cases, workers)))


def pick_cases(runtime: Runtime, selection: Selection, most: int) -> list[StoredCase]:
    """Complaints and successes in turn, from as many users as there are, the newest first. Nothing is stored."""
    ranked: dict[CaseOrigin, list[tuple[int, str]]] = {"complaint": [], "success": []}
    judge = selection.judge(runtime.items)
    usable = [
        (verdict.timestamp, verdict.conversation_id, verdict.user_id, bool(verdict.findings))
        for verdict in selection.verdicts(runtime.items, judge)
        if verdict.findings or verdict.confirmation
    ]
    taken: Counter[str] = Counter()
    for _, name, user, complaint in sorted(usable, key=lambda each: each[:2], reverse=True):
        taken[user or name] += 1
        ranked["complaint" if complaint else "success"].append((taken[user or name], name))
    queues = (sorted(queue, key=lambda each: each[0]) for queue in ranked.values())
    conversations, verdicts = ConversationStore(runtime.blobs, runtime.items), VerdictStore(runtime.items)
    picked: list[StoredCase] = []
    for _, name in filter(None, chain.from_iterable(zip_longest(*queues))):
        conversation, verdict = conversations.load(name), verdicts.get(judge.version, name)
        if conversation and verdict and (case := _case(conversation, verdict)):
            ref = CaseRef(id=case_id(name, case), conversation_id=name, kind=case.kind)
            picked.append(StoredCase(ref, f"{user_folder(verdict.user_id, name)}/cases/{ref.id}", case))
            if len(picked) == most:
                break
    if not picked:
        raise NothingJudged(
            f"no judged conversation{selection.describe()} has a complaint about a turn of the agent, or a success "
            "that its user confirmed, so there is nothing to replay. Ingest more, or widen the selection"
        )
    return sorted(picked, key=lambda each: each.ref.id)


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
        if runtime.items.put(_PARTITION, _key(made.version), made):
            return made
    raise contended("the regression set")


def _case(conversation: Conversation, verdict: Verdict) -> RegressionCase | None:
    messages = conversation.messages
    if conversation.offset:
        return None
    # A named failure says more than the frustration that followed it.
    findings = sorted(verdict.findings, key=lambda each: (each.dimension == DISSATISFACTION, each.message))
    said = [(each.message, each.quote, f"{each.dimension}: {each.summary}") for each in findings]
    if not said and verdict.confirmation:
        said = [(verdict.confirmation.message, verdict.confirmation.quote, "The user confirmed success.")]
    for number, quote, summary in said:
        turn = max((at for at, each in enumerate(messages[: number + 1]) if each.role == "assistant"), default=0)
        # Some logs write one turn as several messages, and a model cannot be asked to continue its own.
        start = turn
        while start and messages[start - 1].role == "assistant":
            start -= 1
        if any(each.role == "user" and each.content.strip() for each in messages[:start]):
            parts = messages[start : turn + 1]
            return RegressionCase(
                kind="complaint" if findings else "success",
                messages=messages[:start],
                tools=[Tool(**tool) for tool in conversation.tools if _is_tool(tool)],
                system_prompt=conversation.system_prompt,
                model=conversation.model,
                original=Message(
                    role="assistant",
                    content="\n".join(each.content for each in parts if each.content),
                    tool_calls=[call for each in parts for call in each.tool_calls],
                ),
                summary=summary,
                quote=quote,
            )
    return None


def _is_tool(tool: dict[str, object]) -> bool:
    shapes = {"name": str, "description": str, "parameters": dict}
    return "name" in tool and all(isinstance(tool[name], kind) for name, kind in shapes.items() if name in tool)


def _key(version: int) -> str:
    return f"{version:08d}"
