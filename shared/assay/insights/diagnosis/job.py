"""A diagnosis from start to end. The model names and sorts; every count is made here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest

from pydantic import Field

from assay.conversations.judging.frozen import standard_for
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.store import ConversationStore
from assay.errors import AssayError
from assay.files.text import plural
from assay.insights.categories import Category
from assay.insights.diagnosis import categories
from assay.insights.diagnosis.categories import SortedFinding
from assay.insights.diagnosis.draft import draft
from assay.insights.diagnosis.erasure import erase_expired, erase_forgotten
from assay.insights.diagnosis.gathering import Gathered, gather
from assay.insights.diagnosis.passages import Example, passage
from assay.insights.diagnosis.results import DIAGNOSES, INCOMPLETE, Complaint, Diagnosis, FindingRef, Trend
from assay.insights.diagnosis.sources import add_sources
from assay.insights.diagnosis.subject import Subject, subject_of
from assay.insights.diagnosis.tracing import trace, tracing_request
from assay.insights.inputs import InputId, PromptFile, SystemPrompt, get_input
from assay.insights.instructions import split
from assay.insights.selection import Selection
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job, JobInput
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.users import ErasedUsers

_PROMPTS_READ = 200
_EXAMPLES = 8
_WHEN_AND_JUDGE = {"since", "until", "judge_version"}


class DiagnoseInput(JobInput):
    selection: Selection = Selection()
    prompt: InputId | None = None
    top: int = Field(default=5, ge=1, le=50)


def diagnose(runtime: Runtime, given: DiagnoseInput, run: Job, session: Session) -> str:
    erase_expired(runtime)
    seen = gather(runtime, given.selection)
    subject = _subject(runtime, given, seen, run.concurrency)
    prompt, store = subject.instructions, ConversationStore(runtime.blobs, runtime.items)
    standard = standard_for(runtime, judge_version=seen.judge.version)
    failure = categories.categorise(runtime, session, seen.findings, run.concurrency)
    known = {each.id: each for each in categories.known_categories(runtime.items)}
    members: dict[str, list[SortedFinding]] = defaultdict(list)
    for found in seen.findings:
        if found.category in known:
            members[found.category].append(found)
        elif found.category:
            failure = "`conversations forget` erased a new category while findings were being sorted into it"
    complaints = [_counted(known[name], findings) for name, findings in members.items()]
    complaints.sort(key=lambda each: (-each.users, -each.conversations, each.id))
    _add_trends(runtime, given.selection, seen.judge, complaints)

    shown: dict[str, list[Example]] = {}
    current = {name: seen.under(subject.ref, findings) for name, findings in members.items()}
    top = [each.id for each in complaints if current[each.id]][: given.top]

    def explain(ranked: tuple[int, Complaint]) -> str | None:
        rank, complaint = ranked
        if complaint.conversations < 2:
            complaint.untraced = "one conversation is not a pattern"
        elif not current[complaint.id]:
            complaint.untraced = f"it was found only under other versions than {subject.ref}"
        elif complaint.id not in top:
            complaint.untraced = f"it is not among the top {given.top}"
        else:
            shown[complaint.id] = _with_passages(store, _examples(current[complaint.id]))
            try:
                complaint.hypothesis = trace(session, subject, standard, complaint, shown[complaint.id])
            except Unusable as error:
                complaint.untraced = str(error)
                return f"category {rank + 1} could not be traced: {error}"
        return None

    try:
        failures = list(filter(None, [failure, *in_order(explain, enumerate(complaints), run.concurrency)]))
        briefing = tracing_request(prompt, standard, "", []).system
        add_sources(store, complaints, seen.findings, prompt.text, briefing, shown)
        _inherit_sources(runtime, complaints)
        drafted, size = draft(subject, complaints, seen.activity, seen.arrivals)
        notes = [*(f"{INCOMPLETE}{each}." for each in failures), *seen.notes, *subject.notes]
        diagnosis = Diagnosis(
            run_id=run.run_id,
            notes=notes,
            selection=given.selection,
            judge_version=seen.judge.version,
            model=runtime.settings.model_for("author"),
            as_of=seen.as_of,
            sampled_from_users=seen.sampled_from.users if seen.sampled_from else None,
            users=seen.activity.users,
            conversations=seen.activity.conversations,
            unjudged=seen.activity.unjudged,
            findings=len(seen.findings),
            uncategorised=len(seen.findings) - sum(each.findings for each in complaints),
            prompt=prompt.text,
            prompt_source="file" if given.prompt else "registry" if subject.ref else "recorded",
            prompt_version=subject.ref,
            instructions=split(prompt.text),
            categories=complaints,
            draft=drafted,
            draft_size=size,
        )
        DIAGNOSES.save(runtime, diagnosis, prompt.folder)
    finally:
        # Somebody may have been forgotten during the run.
        owners = {prompt.folder, *(found.folder for found in seen.findings)}
        if any(map(ErasedUsers(runtime.items).own, owners)):
            erase_forgotten(runtime)
    if failures:
        raise AssayError(f"{failures[0]}. The same command tries that again")
    # A run's summary outlives `forget`, so it names only what holds no user's words.
    shared = [each for each in complaints[: given.top] if not each.owner and not each.sources]
    ranking = "; ".join(f"{each.id}: {plural(each.users, 'user')}" for each in shared)
    return f"{plural(len(seen.findings), 'finding')}. {ranking or plural(len(complaints), 'complaint')}."


def _calls(runtime: Runtime, given: DiagnoseInput) -> list[Request]:
    """One round of naming and sorting, and a trace for each of the top categories."""
    workers = runtime.settings.concurrency
    seen = gather(runtime, given.selection)
    prompt = _subject(runtime, given, seen, workers).instructions
    categoriser = categories.ComplaintCategoriser(runtime, workers)
    categories.recall(runtime, seen.findings, categoriser.known, workers)
    standard = standard_for(runtime, judge_version=seen.judge.version)
    requests = [categoriser.sorting_request(batch) for batch in categoriser.batches(seen.findings)]
    requests += [categoriser.naming_request(seen.findings)] if requests else []
    examples = _with_passages(ConversationStore(runtime.blobs, runtime.items), seen.findings[:_EXAMPLES])
    requests += [tracing_request(prompt, standard, "", examples)] * given.top
    return requests


def _subject(runtime: Runtime, given: DiagnoseInput, seen: Gathered, workers: int) -> Subject:
    if given.prompt:
        return Subject(SystemPrompt(get_input(runtime.blobs, given.prompt, PromptFile).text))
    store = ConversationStore(runtime.blobs, runtime.items)
    recent = in_order(store.load, [name for _, name in nlargest(_PROMPTS_READ, seen.conversations)], workers)
    return subject_of(runtime, [each for each in recent if each])


def _with_passages(store: ConversationStore, findings: Sequence[SortedFinding]) -> list[Example]:
    return [Example(found, passage(store.load(found.conversation_id), found.finding.message)) for found in findings]


def _counted(category: Category, findings: Sequence[SortedFinding]) -> Complaint:
    users = {found.folder for found in findings}
    return Complaint(
        **dict(category),
        users=len(users),
        owner=findings[0].folder if len(users) == 1 else None,
        conversations=len({found.conversation_id for found in findings}),
        findings=len(findings),
        dimensions=dict(Counter(found.finding.dimension for found in findings).most_common()),
        new=True,
        examples=list(map(_reference, _examples(findings))),
        members=list(map(_reference, {found.conversation_id: found for found in findings}.values())),
    )


def _reference(found: SortedFinding) -> FindingRef:
    finding = found.finding
    return FindingRef(conversation_id=found.conversation_id, dimension=finding.dimension, message=finding.message)


def _examples(findings: Sequence[SortedFinding]) -> list[SortedFinding]:
    """One from each of a few users, picked by hash so that a rerun picks the same."""
    by_user = {found.folder: found for found in sorted(findings, key=lambda found: digest(found.key))}
    return list(by_user.values())[:_EXAMPLES]


def _inherit_sources(runtime: Runtime, complaints: Sequence[Complaint]) -> None:
    """A category keeps the name and description of the run that first had it, which may have read other findings."""
    pending = {each.id: each for each in complaints if not each.new}
    for earlier in DIAGNOSES.all(runtime) if pending else ():
        for before in earlier.categories:
            if complaint := pending.pop(before.id, None):
                groups = {*map(tuple, complaint.sources or []), *map(tuple, before.sources or [])}
                complaint.sources = [list(group) for group in sorted(groups)]
        if not pending:
            return


def _add_trends(runtime: Runtime, selection: Selection, judge: JudgeVersion, complaints: Sequence[Complaint]) -> None:
    compared = False
    for earlier in DIAGNOSES.all(runtime):
        users = {each.id: each.users for each in earlier.categories}
        alike = earlier.selection.model_dump(exclude=_WHEN_AND_JUDGE) == selection.model_dump(exclude=_WHEN_AND_JUDGE)
        comparable = alike and earlier.judge_version == judge.version and earlier.is_complete and not compared
        for complaint in complaints:
            complaint.new &= complaint.id not in users
            if comparable:
                before = users.get(complaint.id, 0)
                complaint.previous = Trend(run_id=earlier.run_id, users=before, of_users=earlier.users)
        compared |= comparable
        if compared and not any(each.new for each in complaints):
            return


DIAGNOSE = JobKind(
    name="diagnose",
    input=DiagnoseInput,
    work=diagnose,
    calls=_calls,
    result=DIAGNOSES.get,
    roles=("author", "judge"),
    queries=True,
)
