"""Test prompts on a team's own cases. It promotes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assay.errors import AssayError, InputError
from assay.evaluation.agent import AgentTarget, CommandAgent
from assay.evaluation.checks import allow_code
from assay.evaluation.evaluate import PassMark, evaluate
from assay.evaluation.grid import Grid
from assay.evaluation.job import TEST, EvaluationInput, needs_command, store_plan, store_result, summary_of
from assay.evaluation.outputs import with_outputs
from assay.evaluation.own_code import OwnCode
from assay.evaluation.preflight import refuse_before_buying, refuse_what_cannot_run
from assay.evaluation.programs import is_url
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import Evaluation
from assay.evaluation.session import ForgivingSession
from assay.evaluation.simulation.own_tools import own_tools
from assay.evaluation.sources import count_erased, in_users_folders
from assay.evaluation.suites import Suite, plan_grid
from assay.evaluation.targets import NamedTarget
from assay.files.text import plural
from assay.jobs.store import Job
from assay.jobs.tasks import check_not_cancelled, job_session
from assay.llm.prices import Spend
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.services.jobs import run_here, run_job, start_job
from assay.services.progress import SILENT, Progress
from assay.services.suites import VERSION, read_baselines, read_suites, stored_suite
from assay.settings import Role

MAX_RESULTS = 200_000
MAX_SAMPLES = 100


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(OwnCode):
    files: Sequence[Path] = ()
    version: str | None = None
    """In place of files: a registered id, or `id@3`."""
    models: Sequence[str] = ()
    against: str | None = None
    """`current`, a version's number, or a file."""
    samples: int | None = None
    min_pass_rate: float = 1
    allow_broken: int = 0
    """How many confirmed breaks against the baseline may pass."""
    outputs: Path | None = None
    """Replies that exist already, to be graded in place of a model's."""


@dataclass(frozen=True)
class PlannedEvaluation:
    run_id: str
    options: EvaluationOptions
    grid: Grid
    notes: list[str]

    @property
    def sources(self) -> list[str]:
        return [*map(str, self.options.files), *filter(None, [self.options.version])]

    @property
    def mark(self) -> PassMark:
        return PassMark(min_pass_rate=self.options.min_pass_rate, allow_broken=self.options.allow_broken)

    @property
    def roles(self) -> list[Role]:
        """Those whose configured models it will call."""
        options = self.options
        roles: list[Role] = ["judge"] if self.grid.asks_judge else []
        roles += ["user"] if any(case.user and case.user.goal for case in self.grid.cases) else []
        return roles if options.models or options.outputs or options.agent else [*roles, "runner"]


def plan_evaluation(runtime: Runtime, options: EvaluationOptions) -> PlannedEvaluation:
    """Reads and checks every file, before anything is paid for."""
    _check_options(options)
    run_id, models = new_run_id("test"), list(dict.fromkeys(options.models))
    own_outputs = options.outputs is not None or options.agent is not None
    by_file = [(path, read_suites(runtime, path, models, own_outputs=own_outputs)) for path in options.files]
    names = Counter(suite.name for _, suites in by_file for suite in suites)
    suites = [_from(suite, path) if names[suite.name] > 1 else suite for path, read in by_file for suite in read]
    if options.version is not None:
        suites.append(stored_suite(runtime, options.version, models))
    if options.outputs:
        if len(suites) != 1:
            raise InputError(f"--outputs belongs to one prompt, and there are {len(suites)}; give one spec")
        suites = [with_outputs(suites[0], options.outputs)]
    notes = [f"{suite.name} has no cases, so it was not tested." for suite in suites if not suite.cases]
    if len(notes) == len(suites):
        source = options.version or options.files[0]
        raise InputError(f"{source}: has no cases; list them under `cases`, or name a CSV file there")
    suites = [suite for suite in suites if suite.cases]
    suites = [replace(suite, cases=in_users_folders(runtime.blobs, runtime.items, suite.cases)) for suite in suites]
    if gone := sum(count_erased(runtime.items, suite.cases) for suite in suites):
        notes.append(f"Nothing was stored of {plural(gone, 'case')} of erased users. Export the file again.")
    baselines = None if options.against is None else read_baselines(runtime, options.against, suites, models)
    if options.agent is not None:
        agent = CommandAgent(runtime, options.agent, options.agent_version or run_id)
        suites = [_by_agent(suite, agent, named=bool(models)) for suite in suites]
        baselines = baselines and [other and _by_agent(other, agent, named=bool(models)) for other in baselines]
    grid = plan_grid(suites, baselines)
    grid.samples = range(1 if options.outputs else options.samples or max(suite.samples for suite in suites))
    if grid.size > MAX_RESULTS:
        raise InputError(f"that is {grid.size:,} results, and the limit is {MAX_RESULTS:,}; test fewer at once")
    if (options.tools or options.mcp) and not any(case.user for case in grid.cases):
        raise InputError("--tools and --mcp serve whole conversations, and no case has a `user`")
    grid.own_tools = own_tools(runtime.settings, options.tools, options.mcp)
    if options.mcp and is_url(options.mcp):
        notes.append("All conversations shared the MCP server's state. Give --mcp a command to start each afresh.")
    return PlannedEvaluation(run_id, options, grid, [*notes, *_notes(suites, baselines, grid)])


def estimate_evaluation(runtime: Runtime, planned: PlannedEvaluation) -> Spend:
    refuse_what_cannot_run(planned.grid)
    return runtime.gateway.estimate(planned.grid.calls(runtime.gateway))


def job_input(runtime: Runtime, planned: PlannedEvaluation) -> EvaluationInput:
    """For a test of prompts alone, which needs no code of the user's."""
    refuse_before_buying(planned.grid)
    return EvaluationInput(plan=store_plan(runtime, planned.grid, planned.sources, planned.notes), **dict(planned.mark))


def start_evaluation(runtime: Runtime, planned: PlannedEvaluation) -> Job:
    """Returns at once."""
    if runtime.deployment and planned.options.models:
        raise InputError("a deployment's functions call only its own models; drop --model, or --detach")
    return start_job(runtime, TEST, job_input(runtime, planned))


def run_evaluation(runtime: Runtime, planned: PlannedEvaluation, progress: Progress = SILENT) -> Evaluation:
    """The result is stored. Its `status` says whether the run passes."""
    grid, options, gateway = planned.grid, planned.options, runtime.gateway
    # Only whole conversations are worth a state machine, and its functions may call only the deployment's models.
    if runtime.deployment and any(case.user for case in grid.cases) and not (options.models or needs_command(grid)):
        return run_job(runtime, TEST, job_input(runtime, planned), progress).result
    refuse_before_buying(grid)
    finished: list[Evaluation] = []

    def work(job: Job) -> str:
        counts: Counter[str] = Counter()

        def seen(result: SampleResult) -> SampleResult:
            check_not_cancelled(job)  # An agent or a check in code may never call a model.
            counts[result.status] += 1
            job.progress = counts.total(), grid.size, f"{counts.total() - counts['passed']:,} not passed"
            progress.update(*job.progress)
            return result

        forgiving = ForgivingSession(gateway, job_session(runtime, job))
        with allow_code(check for case in grid.cases for check in case.checks if check.runs_code):
            results = map(seen, grid.run(forgiving, runtime.settings.concurrency))
            evaluation = evaluate(forgiving, job.run_id, grid, planned.mark, results)
        finished.append(store_result(runtime, evaluation, grid, planned.sources, planned.notes))
        return summary_of(evaluation)

    error = run_here(runtime, TEST.name, planned.run_id, work)
    if not finished:
        raise error or AssayError("the test did not run")
    if any(case.source for case in grid.cases):
        from assay.local.retention import expire  # Most runs need none of what it imports.

        expire(runtime)
    return finished[0]


def _check_options(options: EvaluationOptions) -> None:
    if bool(options.files) == (options.version is not None):
        raise InputError("give files to test, or a registered version")
    if options.version is not None and options.against is not None and not VERSION.fullmatch(options.against.strip()):
        raise InputError("a registered version is compared with `current`, or with another by its number")
    if not 0 <= options.min_pass_rate <= 1:
        raise InputError("--min-pass-rate is a share from 0 to 1; write 90% or 0.9")
    if options.allow_broken < 0 or (options.allow_broken and options.against is None):
        raise InputError("--allow-broken is a number of cases, 0 or more, and goes with --against")
    if options.samples is not None and not 1 <= options.samples <= MAX_SAMPLES:
        raise InputError(f"--samples should be from 1 to {MAX_SAMPLES}")
    if not all(name.strip() for name in options.models):
        raise InputError("--model is empty; give a model's name")
    if options.outputs and (options.agent is not None or (options.samples or 1) > 1):
        raise InputError("--outputs grades replies that exist; it does not go with --agent or --samples")
    if options.outputs and options.models and options.against is None:
        raise InputError("--outputs calls no model; drop --model, or add --against to compare them with one")


def _from(suite: Suite, path: Path) -> Suite:
    return replace(suite, targets=[replace(each, prompt=f"{each.prompt} ({path})") for each in suite.targets])


def _by_agent(suite: Suite, agent: CommandAgent, *, named: bool) -> Suite:
    """`named` says that the models come from the command line. Otherwise the agent runs once for each prompt."""
    targets: dict[str, NamedTarget] = {}
    for each in suite.targets:
        if each.request is None:
            raise InputError(f"--agent answers one prompt at a time, and {suite.name} is a workflow")
        model = f"your agent with {each.model}" if named else "your agent"
        made = replace(each, model=model, target=AgentTarget(agent, each.request))
        targets.setdefault(made.name, made)
    return replace(suite, targets=list(targets.values()))


def _notes(suites: list[Suite], baselines: list[Suite | None] | None, grid: Grid) -> Iterator[str]:
    for suite, other in zip(suites, baselines or [None] * len(suites), strict=True):
        yield from suite.notes
        own = suite.input_schema.get("properties", {})
        if other and (lacking := [name for name in other.input_schema.get("required", []) if name not in own]):
            yield f"The baseline of {suite.name} takes {', '.join(lacking)}, which these cases do not give it."
        if baselines and other is None:
            yield f"{suite.name} is not in the baseline's file, so it was compared with nothing."
    if bare := sum(not case.checks and case.expected is None for case in grid.cases):
        yield f"In {plural(bare, 'case')} there is no check and no `expected`, so any answer passes."
    if baselines is None and len(suites) > 1 and not grid.pairs:
        yield "The prompts share no case with the same checks, so they were not compared; see --against."
