"""Regression sets, which are numbered lists of references to cases, and which one a revalidation runs."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.insights.diagnosis.results import DIAGNOSES, FindingRef
from assay.insights.revalidation.cases import MAX_CASES, CaseRef, StoredCase, kept_refs, load_cases, removed_ids
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.picking import pick_cases, with_known_tools
from assay.insights.selection import NothingJudged, Selection
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import Partition, contended, tries

DEFAULT_CASES = 100


class RegressionSet(Record):
    version: int
    created: datetime = Field(default_factory=now)
    built_by: str
    cases: list[CaseRef]


REGRESSION_SETS = Partition("insights/regression-sets", RegressionSet)


@dataclass
class ChosenSet:
    stored: RegressionSet | None
    """None when the cases were picked just now."""
    cases: list[StoredCase]
    """Without those that have been erased or have expired."""
    notes: list[str]

    def store(self, runtime: Runtime, run_id: str) -> None:
        """As the next version, unless the newest has just these cases."""
        if self.stored:
            return
        for each in self.cases:
            each.freeze(runtime)
        refs = [each.ref for each in self.cases]
        for _ in tries():
            self.stored = newest = _stored_set(runtime)
            if newest and newest.cases == refs:
                return
            self.stored = RegressionSet(version=newest.version + 1 if newest else 1, built_by=run_id, cases=refs)
            if REGRESSION_SETS.add(runtime.items, f"{self.stored.version:08d}", self.stored):
                return
        raise contended("the regression set")


def _stored_set(runtime: Runtime, version: int | None = None) -> RegressionSet | None:
    """By default, the newest."""
    last = len(REGRESSION_SETS.keys(runtime.items))
    if version and version > last:
        raise InputError(f"there is no regression set {version}; " + (f"the last is {last}" if last else "omit --set"))
    return REGRESSION_SETS.get(runtime.items, f"{version or last:08d}")


def choose_cases(
    runtime: Runtime, given: RevalidateInput, prompt_id: str | None, run_id: str, workers: int
) -> ChosenSet:
    """`prompt_id` is that of the prompt under test. Nothing is stored."""
    stored, complaint = _stored_set(runtime, given.regression_set), _complaint_to_fix(runtime, given)
    # A run that is continued keeps the set that it built, whatever has arrived since.
    is_fixed = stored is not None and (given.regression_set is not None or stored.built_by == run_id)
    selection = given.selection if is_fixed else _of_one_agent(runtime, given.selection, prompt_id)

    def is_its(case: StoredCase) -> bool:
        return is_fixed or selection.prompt_id in (None, case.conversation.prompt_id)

    kept = [] if is_fixed else list(filter(is_its, load_cases(runtime, kept_refs(runtime), workers)))
    reused = stored if is_fixed or not given.builds else None
    cases = load_cases(runtime, reused.cases, workers) if reused else []
    if reused and all(map(is_its, cases)):
        most = MAX_CASES
        removed = set() if is_fixed else removed_ids(runtime) - {each.ref.id for each in kept}
        cases = [each for each in cases if each.ref.id not in removed]
        if not cases and not kept:
            raise InputError(
                f"every case of regression set {reused.version} has been removed, erased or has expired; use --rebuild"
            )
        # A set of complaints alone, which the baseline fails too, has nothing that could regress.
        if not is_fixed and all(each.ref.kind == "complaint" for each in cases):
            room = min(len(cases), most - len(cases))
            cases += pick_cases(runtime, selection, room, {}, complaints=False, whole=given.whole)
        has_new = any(each.ref not in reused.cases for each in [*kept, *cases])
        if has_new or any(ref.id in removed for ref in reused.cases):
            reused = None
    else:
        reused, most = None, given.cases or DEFAULT_CASES
        cases = pick_cases(runtime, selection, most, complaint, whole=given.whole)
    if reused is None:
        chosen = {each.ref.conversation_id for each in kept}
        others = [each for each in cases if each.ref.conversation_id not in chosen]
        cases = sorted([*kept, *others[: max(most - len(kept), 0)]], key=lambda each: each.ref.id)
    if not cases:
        raise NothingJudged(
            f"no judged conversation{given.selection.describe()} has a turn of the agent after a user's message, "
            "so there is nothing to replay. Ingest more, or widen the selection"
        )
    lacks_it = complaint and not any(each.ref.conversation_id in complaint for each in cases)
    note = f"No case is of the complaint that {given.candidate} is meant to fix; --rebuild takes those first."
    return ChosenSet(reused, with_known_tools(cases), [note] if lacks_it else [])


def is_logged(runtime: Runtime, prompt_id: str) -> bool:
    """Whether a judged conversation names this prompt."""
    store = VerdictStore(runtime.items)
    return any(each.prompt_id == prompt_id for judge in store.versions() for each in store.read(judge.version))


def _of_one_agent(runtime: Runtime, selection: Selection, prompt_id: str | None) -> Selection:
    """A version is tested on its own prompt's conversations, if any log names that prompt."""
    if selection.prompt_id or not VerdictStore(runtime.items).versions():
        return selection
    if not (prompt_id and is_logged(runtime, prompt_id)):
        prompt_id = selection.scope(runtime).judge.prompt_id
    return selection.model_copy(update={"prompt_id": prompt_id})


def _complaint_to_fix(runtime: Runtime, given: RevalidateInput) -> dict[str, FindingRef]:
    """By conversation, the diagnosed findings that the candidate, or a combined cohort's parts, were drafted to fix."""
    if not (given.experiment and given.candidate):
        return {}
    store, found = ExperimentStore(runtime), dict[str, FindingRef]()
    combined = store.definition(store.get(given.experiment)).design.combined
    names = {given.candidate}.union(*(each.candidates for each in combined if each.name == given.candidate))
    for complaint in (each for diagnosis in DIAGNOSES.all(runtime) for each in diagnosis.categories):
        if complaint.id in names or (complaint.candidate and complaint.candidate.name in names):
            found = {ref.conversation_id: ref for ref in complaint.members or complaint.examples} | found
    return found
