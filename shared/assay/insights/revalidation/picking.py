"""From judged conversations to regression cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from assay.conversations.judging.models import DISSATISFACTION, Finding, Quote, Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.core.messages import Message
from assay.core.prompts import Tool
from assay.evaluation.cases import CaseOrigin, RecordedTurn
from assay.insights.diagnosis.results import FindingRef
from assay.insights.revalidation.cases import CaseRef, RegressionCase, StoredCase, frozen_case
from assay.insights.selection import Selection
from assay.runtime import Runtime
from assay.storage.users import user_folder
from assay.warehouse.topics import topic_list

_SEARCHED_FOR_TOOLS = 100
_QUOTED = 200
_TOOL_FIELDS = {"name": str, "description": str, "parameters": dict}


def pick_cases(
    runtime: Runtime,
    selection: Selection,
    most: int,
    first: Mapping[str, FindingRef],
    *,
    complaints: bool = True,
    whole: bool = False,
) -> list[StoredCase]:
    """Complaints and turns that went well, in turn, from as many users and topics as there are, the newest first.

    The conversations in `first` come before any other complaint. With `whole`, each gives one case. Nothing is stored.
    """
    scope, topics = selection.scope(runtime), topic_list(runtime.items).names_by_id()
    rows = ((v.timestamp, v.conversation_id, v.user_id, _origin(v), v.topic_id) for v in scope.verdicts(runtime.items))
    newest_first = sorted(rows, reverse=True)
    ranked: dict[CaseOrigin, list[tuple[bool, int, int, str]]] = defaultdict(list)
    taken: Counter[str] = Counter()
    of_topic: Counter[tuple[CaseOrigin, int, str | None]] = Counter()
    for _, name, user, origin, topic_id in newest_first:
        if origin:
            taken[user or name] += 1
            alike = origin, taken[user or name], topics.get(topic_id or "")
            of_topic[alike] += 1
            ranked[origin].append((name not in first, taken[user or name], of_topic[alike], name))
    conversations, verdicts = ConversationStore(runtime.blobs, runtime.items), VerdictStore(runtime.items)

    def cases(origin: CaseOrigin) -> Iterator[StoredCase]:
        """A conversation's second case waits until each has given one, since more users make a stronger test."""
        later: list[StoredCase] = []
        for number, (*_, name) in enumerate(sorted(ranked[origin], key=lambda each: each[:3])):
            conversation, verdict = conversations.load(name), verdicts.get(scope.judge.version, name)
            if conversation and verdict:
                findings = _by_interest(verdict.findings, first.get(name))
                if found := cases_from(conversation, findings, verdict.confirmation)[: 1 if whole else None]:
                    yield found.pop(number % len(found))
                    later += found
        yield from later

    went_well = _in_turn(cases("success"), cases("clean"))
    picked = list(islice(_in_turn(cases("complaint"), went_well) if complaints else went_well, most))
    others = (conversations.load(each[1]) for each in newest_first[:_SEARCHED_FOR_TOOLS])
    known = _tools_by_surface(filter(None, others)) if any(not each.case.tools for each in picked) else {}
    return [_frozen_or_new(runtime, each, known.get(each.conversation.surface, set())) for each in picked]


def _in_turn(*queues: Iterator[StoredCase]) -> Iterator[StoredCase]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def cases_from(conversation: Conversation, findings: Sequence[Finding], confirmation: Quote | None) -> list[StoredCase]:
    """The turn that the first usable finding is about.

    With no findings: the turn that the user confirmed, or else where the agent decided, and where it last acted.
    """
    if findings:
        made = (_case(conversation, "complaint", f.message, f.quote, f"{f.dimension}: {f.summary}") for f in findings)
        return list(islice(filter(None, made), 1))
    messages = conversation.messages
    opening = next((at for at, each in enumerate(messages) if each.role == "user"), len(messages))
    own = [at for at in range(opening, len(messages)) if messages[at].role == "assistant"]
    acted = [at for at in own if messages[at].tool_calls][-1:]
    found = [_case(conversation, "clean", at, "", "The agent acted, and the judge found no fault.") for at in acted]
    if confirmation:
        summary = "The user confirmed success."
        found.insert(0, _case(conversation, "success", confirmation.message, confirmation.quote, summary))
    # The last turn is mostly a farewell. The decision follows the last tool's result, or is the fullest reply.
    elif replies := [at for at in own if messages[at].content.strip() and at > max(acted, default=0)]:
        decided = replies[0] if acted else max(replies, key=lambda at: len(messages[at].content))
        found.append(_case(conversation, "clean", decided, "", "The agent decided, and the judge found no fault."))
    by_turn: dict[int, StoredCase] = {}
    for each in filter(None, found):
        by_turn.setdefault(len(each.case.messages), each)
    return list(by_turn.values())


def _case(conversation: Conversation, kind: CaseOrigin, number: int, quote: str, summary: str) -> StoredCase | None:
    """For the agent's last turn at or before message `number`. None unless a user has spoken before it."""
    messages, name = conversation.messages, conversation.conversation_id or ""
    turn = max((at for at, each in enumerate(messages[: number + 1]) if each.role == "assistant"), default=0)
    # Some logs write one turn as several messages, and a model cannot be asked to continue its own.
    start = turn
    while start and messages[start - 1].role == "assistant":
        start -= 1
    while kind == "clean" and turn + 1 < len(messages) and messages[turn + 1].role == "assistant":
        turn += 1
    if conversation.offset or not any(each.role == "user" and each.content.strip() for each in messages[:start]):
        return None
    parts, quote = messages[start : turn + 1], quote or message_text(messages[number])[:_QUOTED]
    said = Message(
        role="assistant",
        content="\n".join(each.content for each in parts if each.content),
        tool_calls=[call for each in parts for call in each.tool_calls],
    )
    case = RegressionCase(
        messages=messages[:start],
        tools=[Tool(**fields) for fields in _defined_tools(conversation)],
        recorded=RecordedTurn(kind=kind, turn=said, summary=summary, quote=quote),
        group=user_folder(conversation.user_id, name),
        system_prompt=conversation.system_prompt,
        model=conversation.model,
        message=number,
    )
    case.source = case.id_in(name)
    return StoredCase(CaseRef(id=case.source, conversation_id=name, kind=kind), case, conversation)


def _by_interest(findings: Iterable[Finding], wanted: FindingRef | None = None) -> list[Finding]:
    """A named failure says more than the frustration that followed it."""
    place = (wanted.dimension, wanted.message) if wanted else None
    return sorted(
        findings, key=lambda f: ((f.dimension, f.message) != place, f.dimension == DISSATISFACTION, f.message)
    )


def case_to_keep(conversation: Conversation, verdict: Verdict | None, finding: Finding | None) -> StoredCase | None:
    """For a conversation that a person chose, judged or not. Its minor findings will do when it has nothing else."""
    confirmation = verdict.confirmation if verdict else None
    findings = (verdict.findings or ([] if confirmation else verdict.minor)) if verdict else []
    return next(iter(cases_from(conversation, [finding] if finding else _by_interest(findings), confirmation)), None)


def _tools_by_surface(conversations: Iterable[Conversation]) -> dict[str | None, set[str]]:
    """The names that an agent is known to have, since it was given them or called them."""
    known: dict[str | None, set[str]] = defaultdict(set)
    for conversation in conversations:
        known[conversation.surface].update(_tool_names(conversation))
    return known


def with_known_tools(cases: list[StoredCase]) -> list[StoredCase]:
    """Without its tools a model can only say that it cannot act. A log that defines them is taken to have them all."""
    known = _tools_by_surface(each.conversation for each in cases)
    return [
        _knowing(each, _tool_names(each.conversation))
        if each.case.tools
        else _knowing(each, known[each.conversation.surface] | set(each.case.known_tools))
        for each in cases
    ]


def _knowing(stored: StoredCase, tools: Iterable[str]) -> StoredCase:
    return replace(stored, case=stored.case.model_copy(update={"known_tools": sorted(tools)}))


def _tool_names(conversation: Conversation) -> Iterator[str]:
    yield from (tool["name"] for tool in _defined_tools(conversation))
    yield from (call.name for message in conversation.messages for call in message.tool_calls)


def _frozen_or_new(runtime: Runtime, stored: StoredCase, known_tools: set[str]) -> StoredCase:
    """A case that an earlier set froze stays as it was, so that its replies are found again."""
    frozen = frozen_case(runtime, stored.folder)
    return replace(stored, case=frozen) if frozen else _knowing(stored, known_tools)


def _origin(verdict: Verdict) -> CaseOrigin | None:
    if verdict.findings or verdict.confirmation:
        return "complaint" if verdict.findings else "success"
    return "clean" if verdict.status == "judged" and verdict.outcome != "failed" else None


def _defined_tools(conversation: Conversation) -> Iterator[dict[str, Any]]:
    """The fields of each logged definition that is well formed."""
    for tool in conversation.tools:
        fields = {name: value for name, value in tool.items() if name in _TOOL_FIELDS}
        if "name" in fields and all(isinstance(value, _TOOL_FIELDS[name]) for name, value in fields.items()):
            yield fields
