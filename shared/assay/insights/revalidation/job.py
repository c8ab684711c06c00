"""A revalidation from start to end."""

from collections.abc import Iterable
from itertools import chain, compress

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import AssayError
from assay.evaluation.breaks import confirm_breaks, resampling
from assay.evaluation.checkpoints import run_with_checkpoints
from assay.evaluation.checks import allow_code
from assay.evaluation.comparison import failure_rates
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import user_page
from assay.factory.work import Work
from assay.files.text import plural
from assay.insights.history import SHARED
from assay.insights.revalidation.analysis import Replayed
from assay.insights.revalidation.cases import freeze
from assay.insights.revalidation.forecast import attach_forecast
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.recipes import left_out, likely_requests, promoted, rerun
from assay.insights.revalidation.results import REVALIDATIONS, CellComparison, Revalidation
from assay.insights.revalidation.setup import Setup, set_up
from assay.insights.revalidation.targets import NO_CODE, OwnCode
from assay.insights.revalidation.whole_cases import person_request
from assay.jobs.kinds import FanOut, JobKind, Part
from assay.jobs.store import Job
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.settings import Effort

_FEW_USERS = 20
_NAMED = 5


def revalidate(runtime: Runtime, given: RevalidateInput, run: Job, session: Session, own: OwnCode = NO_CODE) -> str:
    result = Revalidation(run_id=run.run_id, judge_model=runtime.settings.model_for("judge"))
    folder, version = SHARED, None
    if only_recipes(runtime, given):
        work, efforts = _recipe_work(session, given)
        # Only `assay factory run` on this machine puts Python into a laptop's registry. A shared one is not trusted so.
        specs = [each.spec for _, each in promoted(runtime)] if runtime.host.runs_user_code else []
        with allow_code(check for spec in specs for check in spec.all_checks()):
            result.recipes = rerun(runtime, work, efforts, run.concurrency)
        result.notes += left_out(runtime)
        if errors := [each for each in result.recipes if each.status == "error"]:
            result.incomplete = f"{plural(len(errors), 'item')} could not be scored: {errors[0].reasons[0]}"
        elif all(each.status == "never_passed" for each in result.recipes):
            result.incomplete = "no item ever passed the gate, so none could regress"
    else:
        setup = set_up(runtime, given, run.run_id, run.concurrency, own, session)
        result.prompt_ids = sorted({name for each in setup.cases if (name := each.conversation.prompt_id)})
        folder, version, result.whole = setup.folder, setup.version, given.whole
        chosen = setup.stored or freeze(runtime, setup.chosen, run.run_id)
        replayed = _replay(runtime, run, session, setup)
        result.regression_set, result.samples = chosen.version, given.samples
        result.gone = len(chosen.cases) - len(setup.chosen) + len(setup.cases) - len(replayed.refs)
        result.notes = setup.notes
        _analyse(result, replayed, setup.superseded)
        if given.whole and not (result.regression or result.incomplete):
            _confirm_breaks(session, setup, result, replayed, given.allow_broken)
    REVALIDATIONS.save(runtime, result, folder)
    if result.incomplete:
        raise AssayError(result.incomplete)
    if version and result.whole:
        attach_forecast(runtime, version, result)
    return summary(result)


def summary(result: Revalidation) -> str:
    worse = [_regression(each) for each in result.comparisons if each.regression]
    worse += [f"{each.id} no longer passes" for each in result.recipes if each.status == "no_longer_passes"]
    if worse:
        more = [f"and {len(worse) - _NAMED} more"] if len(worse) > _NAMED else []
        return f"Regression: {'; '.join([*worse[:_NAMED], *more])}."
    if result.incomplete:
        return f"Incomplete, so a regression may have been missed: {result.incomplete}."
    if result.recipes:
        return f"Of {plural(len(result.recipes), 'rerun')}, none that passed the gate fails it now."
    for each in result.comparisons:
        if any(test.conclusion == "worse" for test in each.metrics.values()):
            return f"[{each.after}] is worse than [{each.before}], but the new configuration shows no regression."
    deciding = [each for each in result.comparisons if each.question != "prompt_before"]
    if regressed := {name for each in deciding for name, change in each.changes.items() if change == "regressed"}:
        return (
            f"{len(regressed):,} of {plural(len(result.cases), 'case')} regressed, which the paired test cannot tell "
            "from chance. Read them before you ship."
        )
    if better := [each for each in deciding if each.metrics["failed"].conclusion == "better" and result.whole]:
        return f"{_says(better[0], 'better')}, and no case regressed."
    if result.comparisons:
        return "No case regressed. The intervals say how large a regression could have been missed."
    return f"Replayed {plural(len(result.cases), 'case')}."


def _regression(compared: CellComparison) -> str:
    if not compared.confirmed_breaks:
        return _says(compared, "worse")
    broken = plural(len(compared.confirmed_breaks), "case")
    return (
        f"[{compared.after}] breaks {broken} that [{compared.before}] passes, and fresh samples confirm it"
        f"{' (directional)' * compared.directional}"
    )


def _says(compared: CellComparison, conclusion: str) -> str:
    return f"[{compared.after}] is {conclusion} than [{compared.before}]{' (directional)' * compared.directional}"


def calls(runtime: Runtime, given: RevalidateInput, own: OwnCode = NO_CODE) -> Iterable[Request | PlannedCall]:
    """What `revalidate` would ask, for an estimate."""
    if only_recipes(runtime, given):
        return list(likely_requests(runtime, *_recipe_work(runtime.gateway.session(""), given)))
    setup = set_up(runtime, given, "", runtime.settings.concurrency, own)
    return chain(map(person_request, setup.cases if given.whole else []), setup.grid.calls(runtime.gateway))


def _recipe_work(session: Session, given: RevalidateInput) -> tuple[Work, list[Effort | None]]:
    work = Work(session, runner_model=given.model, sample=f"revalidate-{given.seed}" if given.seed else 0)
    return work, [*dict.fromkeys(given.efforts)] or [None]


def only_recipes(runtime: Runtime, given: RevalidateInput) -> bool:
    """A team that uses only the factory need not say so."""
    if (
        given.whole
        or given.recipes
        or given.about_prompts
        or given.builds
        or given.baseline_model
        or given.regression_set
    ):
        return given.recipes
    return not VerdictStore(runtime.items).versions() and any(Registry(runtime).entries())


def _prepare(runtime: Runtime, given: RevalidateInput, run: Job, session: Session) -> int:
    if only_recipes(runtime, given):
        return 0
    setup = set_up(runtime, given, run.run_id, run.concurrency, NO_CODE, session)
    if setup.stored is None:
        freeze(runtime, setup.chosen, run.run_id)
    return len(setup.cases)


def _run_part(runtime: Runtime, given: RevalidateInput, run: Job, session: Session, part: Part) -> None:
    setup = set_up(runtime, given, run.run_id, part.workers, NO_CODE, session)
    run_with_checkpoints(session, setup.grid, _pages(setup, run), part.workers, part.share(len(setup.cases)))


def _pages(setup: Setup, run: Job) -> list[str]:
    return [user_page(each.folder, run.run_id) for each in setup.cases]


def _replay(runtime: Runtime, run: Job, session: Session, setup: Setup) -> Replayed:
    grid, names = setup.grid, list(setup.cells.everything)
    by_case = run_with_checkpoints(session, grid, _pages(setup, run), run.concurrency)
    # A case that was erased meanwhile counts as gone.
    present = in_order(lambda each: runtime.blobs.get(f"{each.folder}/case.json"), setup.cases, run.concurrency)
    replayed = Replayed(setup.cells, grid.cases, {}, {name: [] for name in names})
    for at in compress(range(len(setup.cases)), present):
        replayed.refs[at] = setup.cases[at].ref
        for result in by_case[at]:
            replayed.results[names[result.target]].append(result)
    return replayed


def _analyse(result: Revalidation, replayed: Replayed, superseded: set[str]) -> None:
    result.cells, result.cases = list(replayed.cells()), replayed.case_results()
    result.comparisons, result.ablations = list(replayed.comparisons()), list(replayed.ablations())
    result.reproduction = replayed.reproduction(superseded) if result.whole else None
    if (users := len({replayed.cases[at].group for at in replayed.refs})) < _FEW_USERS:
        result.notes.append(f"The cases come from {plural(users, 'user')}, so only a gross change can show.")
    failed = sum(each.retry for results in replayed.results.values() for each in results)
    baseline = failure_rates(replayed.results[result.cells[0].name])
    # The reasons may quote a conversation, so they stay with each case.
    if failed:
        result.incomplete = f"{plural(failed, 'sample')} met an error; the same command tries them again"
    elif any(2 * each.judged < each.samples for each in result.cells) or not replayed.refs:
        result.incomplete = "most samples of a cell are unjudged, so the run shows little; --case ID says why"
    elif all(rate >= 0.5 for rate in baseline.values()):
        result.incomplete = (
            "the baseline passes no case, so none could regress; check its model and prompt, "
            "or ingest conversations that went well"
        )


def _confirm_breaks(session: Session, setup: Setup, result: Revalidation, replayed: Replayed, allowed: int) -> None:
    """Whole conversations are dear, so a set is often too small for the paired test to show even a plain harm."""
    names, errors = list(setup.cells.everything), list[SampleResult]()
    deciding = [each for each in result.comparisons if each.question != "prompt_before"]
    tests = sum(each.counts["regressed"] for each in deciding)
    for each in deciding:
        suspects = [at for at, ref in replayed.refs.items() if each.changes[ref.id] == "regressed"]
        draw = resampling(session, setup.grid, (names.index(each.before), names.index(each.after)), errors)
        confirmed = confirm_breaks(suspects, draw, tests=tests, allowed=allowed)
        each.confirmed_breaks = [replayed.refs[at].id for at in confirmed]
        if len(confirmed) > allowed:
            samples = replayed.results[each.before] + replayed.results[each.after]
            invented = {sample.case for sample in samples if sample.used_invented_data}
            each.regression, each.directional = True, len(set(confirmed) - invented) <= allowed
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
