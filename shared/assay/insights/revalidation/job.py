"""A revalidation from start to end."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import PromptRef
from assay.errors import AssayError
from assay.evaluation.checkpoints import run_with_checkpoints
from assay.evaluation.evaluate import confirm
from assay.evaluation.own_code import NO_CODE, OwnCode
from assay.files.text import plural
from assay.insights.references import erase_references
from assay.insights.revalidation.analysis import Replayed
from assay.insights.revalidation.cases import frozen_case
from assay.insights.revalidation.conclusions import forecast, summary
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.recipes import recipe_calls, rerun_recipes
from assay.insights.revalidation.results import REVALIDATIONS, Revalidation
from assay.insights.revalidation.setup import Setup, set_up
from assay.insights.revalidation.whole_cases import person_request
from assay.jobs.kinds import FanOut, JobKind, Part
from assay.jobs.results import SHARED
from assay.jobs.store import Job
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.runtime import Runtime

_FEW_USERS = 20


def revalidate(runtime: Runtime, given: RevalidateInput, run: Job, session: Session, code: OwnCode = NO_CODE) -> str:
    result = Revalidation(run_id=run.run_id, judge_model=runtime.settings.model_for("judge"))
    folder = SHARED
    if _only_recipes(runtime, given, code):
        rerun_recipes(runtime, given, session, run.concurrency, result)
    else:
        setup = set_up(runtime, given, code, run, session)
        folder = setup.folder
        _fill_in(result, given, session, setup, _replay(runtime, run, session, setup))
    REVALIDATIONS.save(runtime, result, folder)
    if result.gone:
        erase_references(runtime)
    if result.incomplete:
        raise AssayError(result.incomplete)
    if result.whole and (version := PromptRef.parse(result.version)) and (evidence := forecast(result)):
        Registry(runtime).attach(version.id, version.version, evidence)
    return summary(result)


def calls(runtime: Runtime, given: RevalidateInput, code: OwnCode = NO_CODE) -> Iterable[Request | PlannedCall]:
    """What `revalidate` would ask, for an estimate."""
    if _only_recipes(runtime, given, code):
        return recipe_calls(runtime, given)
    setup = set_up(runtime, given, code)
    return chain(map(person_request, setup.cases if given.whole else []), setup.grid.calls(runtime.gateway))


def _only_recipes(runtime: Runtime, given: RevalidateInput, code: OwnCode) -> bool:
    """A team that uses only the factory need not say so."""
    if given.recipes or given.about_conversations or code.names_any:
        return given.recipes
    return not VerdictStore(runtime.items).versions() and any(Registry(runtime).entries())


def _prepare(runtime: Runtime, given: RevalidateInput, run: Job, session: Session) -> int:
    return 0 if _only_recipes(runtime, given, NO_CODE) else len(set_up(runtime, given, NO_CODE, run, session).cases)


def _run_part(runtime: Runtime, given: RevalidateInput, run: Job, session: Session, part: Part) -> None:
    setup = set_up(runtime, given, NO_CODE, run.model_copy(update={"concurrency": part.workers}), session)
    run_with_checkpoints(session, setup.grid, setup.pages(run), part.workers, part.share(len(setup.cases)))


def _replay(runtime: Runtime, run: Job, session: Session, setup: Setup) -> Replayed:
    """Without the cases that were erased meanwhile."""
    by_case = run_with_checkpoints(session, setup.grid, setup.pages(run), run.concurrency)
    frozen = in_order(lambda each: frozen_case(runtime, each.folder), setup.cases, run.concurrency)
    left = [at for at, case in enumerate(frozen) if case]
    results = (each.model_copy(update={"case": number}) for number, at in enumerate(left) for each in by_case[at])
    grid = replace(setup.grid, cases=[setup.grid.cases[at] for at in left])
    return Replayed(setup.cells, grid, [setup.cases[at].ref for at in left], grid.by_target(results))


def _fill_in(result: Revalidation, given: RevalidateInput, session: Session, setup: Setup, replayed: Replayed) -> None:
    result.samples, result.allow_broken, result.whole = given.samples, given.allow_broken, given.whole
    chosen = setup.chosen
    assert chosen.stored is not None
    result.regression_set, result.notes = chosen.stored.version, chosen.notes
    result.gone = len(chosen.stored.cases) - len(chosen.cases) + len(setup.cases) - len(replayed.refs)
    versions = setup.named.control_version, setup.named.new_version
    result.baseline_version, result.version = (str(ref) if ref else None for ref in versions)
    result.prompt_ids = sorted({name for each in setup.cases if (name := each.conversation.prompt_id)})
    result.targets, result.cases = list(replayed.summaries()), list(replayed.cases())
    result.comparisons, result.ablations = list(replayed.comparisons()), list(replayed.ablations())
    control = setup.named.control_version
    superseded = {
        each.ref.id
        for each in setup.cases
        if each.is_superseded or (control and PromptRef.parse(each.conversation.prompt_version) not in (None, control))
    }
    result.reproduction = replayed.reproduction(superseded) if given.whole else None
    result.incomplete = replayed.why_incomplete()
    if (users := len({case.group for case in replayed.grid.cases})) < _FEW_USERS:
        result.notes.append(f"The cases come from {plural(users, 'user')}, so only a gross change can show.")
    # Whole conversations are dear, so a set is often too small for the paired test to show even a plain harm.
    if given.whole and not (result.regression or result.incomplete):
        errors = confirm(session, replayed.grid, replayed.results, result.deciding, given.allow_broken)
        for each in result.deciding:
            each.regression = result.is_worse(each)
        if errors and not result.regression:
            result.incomplete = "a regressed case met an error when it was sampled again"


REVALIDATE = JobKind(
    name="revalidate",
    input=RevalidateInput,
    work=revalidate,
    queries=True,
    fan_out=FanOut(prepare=_prepare, work=_run_part),
    calls=calls,
    result=REVALIDATIONS.get,
    roles=("author", "runner", "user", "judge"),
)
