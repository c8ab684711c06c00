"""A revalidation from start to end."""

from collections import Counter, defaultdict
from itertools import compress

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import AssayError
from assay.evaluation.agent import CommandAgent
from assay.evaluation.grid import estimate as estimate_grid
from assay.evaluation.grid import run_grid
from assay.factory.work import Work
from assay.files.text import plural
from assay.insights.history import SHARED
from assay.insights.revalidation import analysis
from assay.insights.revalidation.cases import StoredCase, freeze
from assay.insights.revalidation.recipes import likely_requests, rerun
from assay.insights.revalidation.replay import ReplayJudge, ReplayTarget, as_replay
from assay.insights.revalidation.results import REVALIDATIONS, Replay, Replays, Revalidation
from assay.insights.revalidation.setup import RevalidateInput, Setup, set_up
from assay.jobs.runs import Run
from assay.llm.gateway import Session
from assay.llm.prices import Spend
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once

_FEW_USERS = 20
_NAMED = 5


def revalidate(
    runtime: Runtime, given: RevalidateInput, run: Run, session: Session, agent: CommandAgent | None = None
) -> str:
    result = Revalidation(run_id=run.run_id, judge_model=runtime.settings.model_for("judge"))
    folder = SHARED
    if _only_recipes(runtime, given):
        work = Work(session, runner_model=given.model, sample=f"revalidate-{given.seed}" if given.seed else 0)
        result.recipes = rerun(runtime, work, [*dict.fromkeys(given.efforts)] or [None], run.concurrency)
        if errors := [each for each in result.recipes if each.status == "error"]:
            result.incomplete = f"{plural(len(errors), 'item')} could not be scored: {errors[0].reasons[0]}"
    else:
        setup = set_up(runtime, given, run.run_id, run.concurrency)
        folder = setup.folder
        chosen = setup.stored or freeze(runtime, setup.cases, run.run_id)
        replayed = _replay_cases(runtime, given, run, session, setup, agent)
        result.regression_set, result.samples = chosen.version, given.samples
        result.gone, result.notes = len(chosen.cases) - len(replayed), setup.notes
        _analyse(result, setup, replayed)
    REVALIDATIONS.save(runtime, result, folder)
    if result.incomplete:
        raise AssayError(result.incomplete)
    return summary(result)


def summary(result: Revalidation) -> str:
    worse = [f"[{each.after}] is worse than [{each.before}]" for each in result.comparisons if each.regression]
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
    if result.comparisons:
        return "No case regressed. The intervals say how large a regression could have been missed."
    return f"Replayed {plural(len(result.cases), 'case')}."


def estimate(runtime: Runtime, given: RevalidateInput, agent: CommandAgent | None = None) -> Spend:
    gateway = runtime.gateway
    if _only_recipes(runtime, given):
        return gateway.estimate(list(likely_requests(runtime, given.model)) * max(len(set(given.efforts)), 1))
    setup = set_up(runtime, given, "", runtime.settings.concurrency)
    judge = ReplayJudge(gateway.session("estimate"), setup.standards)
    return estimate_grid(
        gateway, setup.cases, _targets(given, setup, agent), judge.planned_calls, samples=given.samples
    )


def _only_recipes(runtime: Runtime, given: RevalidateInput) -> bool:
    """A team that uses only the factory need not say so."""
    if given.recipes or given.about_prompts or given.builds or given.baseline_model or given.regression_set:
        return given.recipes
    return not VerdictStore(runtime.items).versions() and any(Registry(runtime).entries())


def _targets(given: RevalidateInput, setup: Setup, agent: CommandAgent | None) -> list[ReplayTarget]:
    return [ReplayTarget(configuration, given.seed, agent) for configuration in setup.grid.everything.values()]


def _replay_cases(
    runtime: Runtime, given: RevalidateInput, run: Run, session: Session, setup: Setup, agent: CommandAgent | None
) -> analysis.ReplayedCases:
    """A case's samples are stored as soon as it has them all, so a run that is continued goes on after it."""
    names = list(setup.grid.everything)

    def key(stored: StoredCase) -> str:
        return f"{stored.folder}/{run.run_id}.json"

    def finished(stored: StoredCase) -> Replays | None:
        replays = load_blob(runtime.blobs, key(stored), Replays)
        return replays if replays and replays.cells.keys() == set(names) else None

    done = dict(zip(map(key, setup.cases), in_order(finished, setup.cases, run.concurrency), strict=True))
    to_do = [stored for stored in setup.cases if done[key(stored)] is None]
    targets, judge = _targets(given, setup, agent), ReplayJudge(session, setup.standards)
    samples: dict[int, dict[tuple[int, int], Replay]] = defaultdict(dict)
    for result in run_grid(session, to_do, targets, judge.grade, samples=given.samples, workers=run.concurrency):
        made = samples[result.case]
        made[result.target, result.sample] = as_replay(result)
        if len(made) == len(names) * given.samples:
            cells = {name: [made[at, n] for n in range(given.samples)] for at, name in enumerate(names)}
            done[key(to_do[result.case])] = replays = Replays(cells=cells)
            store_once(runtime.blobs, key(to_do[result.case]), replays)
    # A case that was erased meanwhile counts as gone.
    present = in_order(
        lambda stored: runtime.blobs.get(f"{stored.folder}/case.json") is not None, setup.cases, run.concurrency
    )
    return [(stored, found) for stored in compress(setup.cases, present) if (found := done[key(stored)])]


def _analyse(result: Revalidation, setup: Setup, replayed: analysis.ReplayedCases) -> None:
    grid, baseline = setup.grid, next(iter(setup.grid.cells))
    result.cells = list(analysis.cells(grid, replayed))
    result.cases = list(analysis.case_results(grid, replayed))
    result.comparisons = list(analysis.comparisons(grid, replayed))
    result.ablations = list(analysis.ablations(grid, replayed))
    if (users := len({stored.user for stored, _ in replayed})) < _FEW_USERS:
        result.notes.append(f"The cases come from {plural(users, 'user')}, so only a gross change can show.")
    failed = Counter(name for _, each in replayed for name, cell in each.cells.items() for made in cell if made.retry)
    # The reasons may quote a conversation, so they stay with each case.
    if failed:
        result.incomplete = f"{plural(failed.total(), 'sample')} met an error; the same command tries them again"
    elif any(2 * each.judged < each.samples for each in result.cells) or not replayed:
        result.incomplete = "most samples of a cell are unjudged, so the run shows little; --case ID says why"
    elif not any(2 * each.cells[baseline].failed < each.cells[baseline].judged for each in result.cases):
        result.incomplete = (
            "the baseline passes no case, so none could regress; check its model and prompt, "
            "or ingest conversations that went well"
        )
