"""A diagnosis from start to end. The model names and sorts; every count is made here."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pydantic import Field

from assay.conversations.store import ConversationStore
from assay.errors import AssayError
from assay.files.text import plural
from assay.insights.categories import Category
from assay.insights.diagnosis.categories import ComplaintCategoriser, SortedFinding, known_categories
from assay.insights.diagnosis.draft import draft
from assay.insights.diagnosis.erasure import erase_expired, erase_forgotten
from assay.insights.diagnosis.gathering import gather
from assay.insights.diagnosis.results import DIAGNOSES, Complaint, Diagnosis, FindingRef, Trend
from assay.insights.diagnosis.sources import add_sources
from assay.insights.diagnosis.tracing import trace, tracing_request, with_passages
from assay.insights.instructions import split
from assay.insights.references import erase_references
from assay.insights.selection import Selection
from assay.jobs.inputs import InputId
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job, JobInput
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.users import ErasedUsers

_EXAMPLES = 8
_WHEN_AND_JUDGE = {"since", "until", "judge_version"}


class DiagnoseInput(JobInput):
    selection: Selection = Selection()
    prompt: InputId | None = None
    top: int = Field(default=5, ge=1, le=50)


def diagnose(runtime: Runtime, given: DiagnoseInput, run: Job, session: Session) -> str:
    erase_expired(runtime)
    seen = gather(runtime, given.selection, given.prompt)
    subject, prompt, store = seen.subject, seen.subject.instructions, ConversationStore(runtime.blobs, runtime.items)
    categoriser = ComplaintCategoriser(runtime, seen.findings, run.concurrency)
    failure = categoriser.sort(session, seen.findings) or categoriser.discover(session, seen.findings)
    known = {each.id: each for each in known_categories(runtime.items)}
    members: dict[str, list[SortedFinding]] = defaultdict(list)
    for found in seen.findings:
        if found.category in known:
            members[found.category].append(found)
        elif found.category:
            failure = "`conversations forget` erased a new category while findings were being sorted into it"
    own = {name: [each for each in some if subject.covers(each.prompt_version)] for name, some in members.items()}
    complaints = [_counted(known[name], own[name], members[name]) for name in members]
    complaints.sort(key=lambda each: (-each.users, -each.conversations, -len(each.members), each.id))

    def explain(ranked: tuple[int, Complaint]) -> str | None:
        rank, complaint = ranked
        if len(complaint.members) < 2:
            complaint.untraced = "one conversation is not a pattern"
        elif not complaint.users:
            complaint.untraced = f"it was found only under other versions than {subject.ref}"
        elif rank > given.top:
            complaint.untraced = f"it is not among the top {given.top}"
        else:
            shown = with_passages(store, _examples(own[complaint.id]))
            try:
                complaint.hypothesis = trace(session, subject, complaint, shown)
            except Unusable as error:
                complaint.untraced = str(error)
                return f"category {rank} could not be traced: {error}"
        return None

    try:
        failures = list(filter(None, [failure, *in_order(explain, enumerate(complaints, 1), run.concurrency)]))
        add_sources(store, complaints, seen)
        drafted, size = draft(seen, complaints)
        findings = sum(subject.covers(each.prompt_version) for each in seen.findings)
        diagnosis = Diagnosis(
            run_id=run.run_id,
            notes=[*(f"Incomplete: {each}." for each in failures), *seen.notes, *subject.notes],
            selection=given.selection,
            judge_version=seen.judge.version,
            model=runtime.settings.model_for("author"),
            as_of=seen.as_of,
            sampled_from_users=seen.sampled_from_users,
            users=seen.activity.users,
            users_by_version=seen.users_by_version,
            conversations=seen.activity.conversations,
            unjudged=seen.activity.unjudged,
            findings=findings,
            uncategorised=findings - sum(each.findings for each in complaints),
            prompt=prompt.text,
            prompt_source="file" if given.prompt else "registry" if subject.ref else "recorded",
            prompt_version=subject.ref,
            instructions=split(prompt.text),
            categories=complaints,
            draft=drafted,
            draft_size=size,
            is_complete=not failures,
        )
        _compare_with_earlier(runtime, diagnosis)
        DIAGNOSES.save(runtime, diagnosis, prompt.folder)
    finally:
        # Somebody may have been forgotten during the run.
        owners = {prompt.folder, *(found.folder for found in seen.findings)}
        if any(map(ErasedUsers(runtime.items).own, owners)):
            erase_forgotten(runtime)
        erase_references(runtime)
    if failures:
        raise AssayError(f"{failures[0]}. The same command tries that again")
    # A run's summary outlives `forget`, so it names only what holds no user's words.
    shared = [each for each in complaints[: given.top] if not each.owner and not each.sources]
    ranking = "; ".join(f"{each.id}: {plural(each.users, 'user')}" for each in shared)
    return f"{plural(findings, 'finding')}. {ranking or plural(len(complaints), 'complaint')}."


def _calls(runtime: Runtime, given: DiagnoseInput) -> list[Request]:
    """One round of naming and sorting, and a trace for each of the top categories."""
    seen = gather(runtime, given.selection, given.prompt)
    categoriser = ComplaintCategoriser(runtime, seen.findings, runtime.host.io_workers)
    shown = with_passages(ConversationStore(runtime.blobs, runtime.items), seen.findings[:_EXAMPLES])
    return categoriser.planned_requests(seen.findings) + [tracing_request(seen.subject, examples=shown)] * given.top


def _counted(category: Category, own: Sequence[SortedFinding], every: Sequence[SortedFinding]) -> Complaint:
    """`own` are those of `every` that the traced version covers."""
    by_version = {(found.prompt_version, found.folder) for found in every}
    return Complaint(
        **dict(category),
        users=len({found.folder for found in own}),
        users_by_version=dict(Counter(sorted(version for version, _ in by_version if version))),
        owner=every[0].folder if len({found.folder for found in every}) == 1 else None,
        conversations=len({found.conversation_id for found in own}),
        findings=len(own),
        dimensions=dict(Counter(found.finding.dimension for found in own).most_common()),
        new=True,
        examples=list(map(_reference, _examples(own or every))),
        members=list(map(_reference, {found.conversation_id: found for found in (*own, *every)}.values())),
    )


def _reference(found: SortedFinding) -> FindingRef:
    return FindingRef(conversation_id=found.conversation_id, **dict(found.finding))


def _examples(findings: Sequence[SortedFinding]) -> list[SortedFinding]:
    """One from each of a few users, picked by hash so that a rerun picks the same."""
    by_user = {found.folder: found for found in sorted(findings, key=lambda found: digest(found.key))}
    return list(by_user.values())[:_EXAMPLES]


def _compare_with_earlier(runtime: Runtime, diagnosis: Diagnosis) -> None:
    """Sets each complaint's `new` and `previous`, and adds to its `sources`."""
    selected, compared = diagnosis.selection.model_dump(exclude=_WHEN_AND_JUDGE), False
    for earlier in DIAGNOSES.all(runtime):
        known = {each.id: each for each in earlier.categories}
        alike = earlier.selection.model_dump(exclude=_WHEN_AND_JUDGE) == selected
        comparable = alike and earlier.judge_version == diagnosis.judge_version and earlier.is_complete
        for complaint in diagnosis.categories:
            before = known.get(complaint.id)
            if before and complaint.new:
                # It keeps the name and description of the run that first had it, which may have read other findings.
                groups = {tuple(group) for each in (complaint, before) for group in each.sources or []}
                complaint.new, complaint.sources = False, [list(group) for group in sorted(groups)]
            if comparable and not compared:
                users = before.users if before else 0
                complaint.previous = Trend(run_id=earlier.run_id, users=users, of_users=earlier.users)
        compared |= comparable
        if compared and not any(each.new for each in diagnosis.categories):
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
