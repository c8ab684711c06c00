"""From judged conversations to regression cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from assay.conversations.judging.models import DISSATISFACTION, Finding, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.core.messages import Message
from assay.insights.diagnosis.results import DIAGNOSES, FindingRef
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.identity import case_id
from assay.insights.revalidation.results import CaseOrigin, CaseRef, RegressionCase
from assay.insights.selection import Selection
from assay.llm.calls import Tool
from assay.runtime import Runtime
from assay.storage.ports import load_blob
from assay.storage.users import user_folder

_SEARCHED_FOR_TOOLS = 100


def pick_cases(runtime: Runtime, selection: Selection, most: int, first: Mapping[str, FindingRef]) -> list[StoredCase]:
    """Complaints and successes in turn, from as many users as there are, the newest first. Nothing is stored.

    The conversations in `first` come before any other complaint.
    """
    judge = selection.judge(runtime)
    newest_first = sorted(
        (
            (verdict.timestamp, verdict.conversation_id, verdict.user_id, _origin(verdict))
            for verdict in selection.verdicts(runtime.items, judge)
        ),
        key=lambda each: each[:2],
        reverse=True,
    )
    ranked: dict[CaseOrigin, list[tuple[bool, int, str]]] = {"complaint": [], "success": []}
    taken: Counter[str] = Counter()
    for _, name, user, origin in newest_first:
        if origin:
            taken[user or name] += 1
            ranked[origin].append((name not in first, taken[user or name], name))
    queues = (sorted(queue, key=lambda each: each[:2]) for queue in ranked.values())
    conversations, verdicts = ConversationStore(runtime.blobs, runtime.items), VerdictStore(runtime.items)
    picked: list[StoredCase] = []
    for _, _, name in filter(None, chain.from_iterable(zip_longest(*queues))):
        if len(picked) >= most:
            break
        conversation, verdict = conversations.load(name), verdicts.get(judge.version, name)
        if conversation and verdict:
            findings = _by_interest(verdict.findings, first.get(name))
            picked += filter(None, [case_from(conversation, verdict, findings)])
    others = (conversations.load(each[1]) for each in newest_first[:_SEARCHED_FOR_TOOLS])
    known = tools_by_surface(filter(None, others)) if any(not each.case.tools for each in picked) else {}
    return [_frozen_or_new(runtime, each, known.get(each.conversation.surface, set())) for each in picked]


def complaint_of(runtime: Runtime, candidates: Sequence[str]) -> dict[str, FindingRef]:
    """By conversation, the findings of the diagnosed complaints that these candidates were drafted to fix."""
    found: dict[str, FindingRef] = {}
    for diagnosis in DIAGNOSES.all(runtime) if candidates else []:
        for complaint in diagnosis.categories:
            drafted = complaint.hypothesis.candidate if complaint.hypothesis else None
            if complaint.id in candidates or (drafted and drafted.name in candidates):
                found = {ref.conversation_id: ref for ref in complaint.members or complaint.examples} | found
    return found


def case_from(conversation: Conversation, verdict: Verdict, findings: Sequence[Finding]) -> StoredCase | None:
    """The turn that the first usable finding is about or, with no findings, the one that the user confirmed."""
    messages = conversation.messages
    said = [(each.message, each.quote, f"{each.dimension}: {each.summary}") for each in findings]
    if not said and verdict.confirmation:
        said = [(verdict.confirmation.message, verdict.confirmation.quote, "The user confirmed success.")]
    for number, quote, summary in [] if conversation.offset else said:
        turn = max((at for at, each in enumerate(messages[: number + 1]) if each.role == "assistant"), default=0)
        # Some logs write one turn as several messages, and a model cannot be asked to continue its own.
        start = turn
        while start and messages[start - 1].role == "assistant":
            start -= 1
        if any(each.role == "user" and each.content.strip() for each in messages[:start]):
            parts = messages[start : turn + 1]
            case = RegressionCase(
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
                message=number,
            )
            name = verdict.conversation_id
            ref = CaseRef(id=case_id(name, case), conversation_id=name, kind=case.kind)
            return StoredCase(ref, f"{user_folder(verdict.user_id, name)}/cases/{ref.id}", case, conversation)
    return None


def _by_interest(findings: Iterable[Finding], wanted: FindingRef | None = None) -> list[Finding]:
    """A named failure says more than the frustration that followed it."""
    place = (wanted.dimension, wanted.message) if wanted else None
    return sorted(
        findings, key=lambda f: ((f.dimension, f.message) != place, f.dimension == DISSATISFACTION, f.message)
    )


def case_of_verdict(conversation: Conversation, verdict: Verdict, finding: Finding | None) -> StoredCase | None:
    """For a conversation that a person chose. Its minor findings will do when it has nothing else."""
    findings = verdict.findings or ([] if verdict.confirmation else verdict.minor)
    return case_from(conversation, verdict, [finding] if finding else _by_interest(findings))


def tools_by_surface(conversations: Iterable[Conversation]) -> dict[str | None, set[str]]:
    """The names that an agent is known to have, since it was given them or called them."""
    known: dict[str | None, set[str]] = defaultdict(set)
    for conversation in conversations:
        known[conversation.surface].update(_tool_names(conversation))
    return known


def with_known_tools(cases: list[StoredCase]) -> list[StoredCase]:
    """Without its tools a model can only say that it cannot act. A log that defines them is taken to have them all."""
    known = tools_by_surface(each.conversation for each in cases)
    return [
        replace(each, other_tools=sorted(known[each.conversation.surface] | set(each.case.known_tools)))
        if not each.case.tools
        else replace(each, other_tools=sorted(_tool_names(each.conversation)))
        for each in cases
    ]


def _tool_names(conversation: Conversation) -> Iterator[str]:
    yield from (tool["name"] for tool in conversation.tools if _is_tool(tool))
    yield from (call.name for message in conversation.messages for call in message.tool_calls)


def _frozen_or_new(runtime: Runtime, stored: StoredCase, known_tools: set[str]) -> StoredCase:
    """A case that an earlier set froze stays as it was, so that its replies are found again."""
    frozen = load_blob(runtime.blobs, f"{stored.folder}/case.json", RegressionCase)
    return replace(stored, case=frozen or stored.case.model_copy(update={"known_tools": sorted(known_tools)}))


def _origin(verdict: Verdict) -> CaseOrigin | None:
    return "complaint" if verdict.findings else "success" if verdict.confirmation else None


def _is_tool(tool: dict[str, object]) -> bool:
    shapes = {"name": str, "description": str, "parameters": dict}
    return "name" in tool and all(isinstance(tool[name], kind) for name, kind in shapes.items() if name in tool)
