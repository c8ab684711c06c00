"""Which regression set a revalidation runs: a stored one, or a new one."""

from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.insights.revalidation.cases import (
    MAX_CASES,
    RegressionSet,
    StoredCase,
    kept_refs,
    load_cases,
    removed_ids,
    stored_set,
)
from assay.insights.revalidation.options import RevalidateInput, prompts_of
from assay.insights.revalidation.picking import complaint_of, pick_cases, with_known_tools
from assay.insights.selection import NothingJudged, Selection
from assay.runtime import Runtime

DEFAULT_CASES = 100


def choose_cases(
    runtime: Runtime, given: RevalidateInput, run_id: str, workers: int
) -> tuple[RegressionSet | None, list[StoredCase], list[str]]:
    """The stored set, or None for a new one; its cases; and notes on them."""
    stored = stored_set(runtime, given.regression_set)
    complaint = complaint_of(runtime, _candidates(runtime, given))
    # A run that is continued keeps the set that it built, whatever has arrived since.
    is_fixed = stored is not None and (given.regression_set is not None or stored.built_by == run_id)
    selection = given.selection if is_fixed else _of_one_agent(runtime, given)

    def is_its(case: StoredCase) -> bool:
        return is_fixed or selection.prompt_id in (None, case.conversation.prompt_id)

    kept = [] if is_fixed else list(filter(is_its, load_cases(runtime, kept_refs(runtime), workers)))
    cases = load_cases(runtime, stored.cases, workers) if stored and (is_fixed or not given.builds) else []
    if stored and (is_fixed or not given.builds) and all(map(is_its, cases)):
        most = MAX_CASES
        removed = set() if is_fixed else removed_ids(runtime) - {each.ref.id for each in kept}
        cases = [each for each in cases if each.ref.id not in removed]
        if not cases and not kept:
            raise InputError(
                f"every case of regression set {stored.version} has been removed, erased or has expired; use --rebuild"
            )
        # A set of complaints alone, which the baseline fails too, has nothing that could regress.
        if not is_fixed and all(each.ref.kind == "complaint" for each in cases):
            cases += pick_cases(
                runtime, selection, min(len(cases), most - len(cases)), {}, complaints=False, whole=given.whole
            )
        has_new = any(each.ref not in stored.cases for each in [*kept, *cases])
        if has_new or any(ref.id in removed for ref in stored.cases):
            stored = None
    else:
        stored, most = None, given.cases or DEFAULT_CASES
        cases = pick_cases(runtime, selection, most, complaint, whole=given.whole)
    if stored is None:
        chosen = {each.ref.conversation_id for each in kept}
        others = [each for each in cases if each.ref.conversation_id not in chosen]
        cases = sorted([*kept, *others[: max(most - len(kept), 0)]], key=lambda each: each.ref.id)
    if not cases:
        raise NothingJudged(
            f"no judged conversation{given.selection.describe()} has a turn of the agent after a user's message, "
            "so there is nothing to replay. Ingest more, or widen the selection"
        )
    notes = []
    if complaint and not any(each.ref.conversation_id in complaint for each in cases):
        notes.append(
            f"No case is of the complaint that {given.candidate} is meant to fix; --rebuild takes those first."
        )
    return stored, with_known_tools(cases), notes


def _of_one_agent(runtime: Runtime, given: RevalidateInput) -> Selection:
    """A version is tested on its own prompt's conversations, if any log names that prompt."""
    selection, verdicts = given.selection, VerdictStore(runtime.items)
    ref = prompts_of(runtime, given)[2] or PromptRef.parse(given.baseline_version or "")
    if ref and not selection.prompt_id:
        judged = (each for judge in verdicts.versions() for each in verdicts.read(judge.version))
        if any(each.prompt_id == ref.id for each in judged):
            return selection.model_copy(update={"prompt_id": ref.id})
    if selection.prompt_id or not verdicts.versions():
        return selection
    return selection.model_copy(update={"prompt_id": selection.judge(runtime).prompt_id})


def _candidates(runtime: Runtime, given: RevalidateInput) -> list[str]:
    """The candidate under test and, for a combined cohort, its parts."""
    if not (given.experiment and given.candidate):
        return []
    store = ExperimentStore(runtime)
    combined = store.definition(store.get(given.experiment)).design.combined
    return [
        given.candidate,
        *(name for cohort in combined if cohort.name == given.candidate for name in cohort.candidates),
    ]
