"""What a revalidation is asked to do, and the cases and grid that follow from it."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from assay.conversations.judging.frozen import standard_for
from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.evaluation.agent import AgentTarget, CommandAgent
from assay.evaluation.cases import Check
from assay.evaluation.grid import Grid
from assay.evaluation.targets import NamedTarget, PromptTarget
from assay.experiments.store import ExperimentStore
from assay.files.text import did_you_mean
from assay.insights.history import SHARED
from assay.insights.inputs import InputId, PromptFile, SystemPrompt, get_input, recorded_prompt
from assay.insights.revalidation.cases import MAX_CASES, RegressionSet, StoredCase, kept_refs, load_cases, stored_set
from assay.insights.revalidation.cells import Cells, Configuration, plan
from assay.insights.revalidation.picking import complaint_of, pick_cases, with_known_tools
from assay.insights.selection import NothingJudged, Selection
from assay.jobs.store import JobInput
from assay.runtime import Runtime
from assay.settings import Effort

DEFAULT_CASES = 100
MAX_REPLAYS = 50_000


class RevalidateInput(JobInput):
    model: str | None = None
    baseline_model: str | None = None
    prompt: InputId | None = None
    baseline_prompt: InputId | None = None
    experiment: str | None = None
    candidate: str | None = None
    efforts: list[Effort] = []
    baseline_effort: Effort | None = None
    samples: int = Field(default=3, ge=1, le=20)
    seed: int = 0
    ablate: bool = False
    recipes: bool = False
    regression_set: int | None = Field(default=None, ge=1)
    rebuild: bool = False
    selection: Selection = Selection()
    cases: int | None = Field(default=None, ge=1, le=MAX_CASES)

    @property
    def builds(self) -> bool:
        return self.rebuild or self.cases is not None or self.selection != Selection()

    @property
    def about_prompts(self) -> bool:
        return bool(self.prompt or self.baseline_prompt or self.experiment or self.ablate)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.experiment) != bool(self.candidate):
            raise ValueError("give --experiment and --candidate together")
        if self.experiment and (self.prompt or self.baseline_prompt):
            raise ValueError("an experiment gives both prompts; drop --prompt and --baseline-prompt")
        if self.regression_set and self.builds:
            raise ValueError("--set replays a set as it was built; drop it, or the options that build a new one")
        if self.ablate and len(set(self.efforts)) > 1:
            raise ValueError("--ablate takes one configuration; give --effort once")
        replays = (
            self.about_prompts or self.builds or self.regression_set or self.baseline_model or self.baseline_effort
        )
        if self.recipes and replays:
            raise ValueError(
                "--recipes reruns stored cases against the gate; it takes only --model, --effort and --seed"
            )
        return self


@dataclass(frozen=True)
class Setup:
    stored: RegressionSet | None
    """None when the cases were picked just now."""
    cases: list[StoredCase]
    cells: Cells
    grid: Grid
    """It has those cases, and a target for each cell."""
    folder: str
    notes: list[str]


def set_up(runtime: Runtime, given: RevalidateInput, run_id: str, workers: int, agent: CommandAgent | None) -> Setup:
    """Nothing is stored here."""
    stored, cases, notes = choose_cases(runtime, given, run_id, workers)
    control, new = prompts_of(runtime, given)
    if control is None and (bare := sum(not each.case.system_prompt for each in cases)):
        if bare == len(cases) and not (given.ablate and new):
            raise InputError(
                "these conversations record no system prompt, so the baseline cannot be replayed. "
                "Give the prompt that they ran under with --baseline-prompt FILE"
            )
        notes.append(f"{bare} of the cases record no system prompt, so their control has none; see --baseline-prompt.")
    baseline_model, model = _models(runtime, given, cases)
    baseline = Configuration(baseline_model, control, given.baseline_effort or runtime.settings.effort_for("runner"))
    efforts: list[Effort | None] = [*dict.fromkeys(given.efforts)] or [baseline.effort]
    new = control if new is None else new
    cells, folder = plan(baseline, model, new, efforts), SHARED
    if given.ablate:
        whole = SystemPrompt(new) if new else recorded_prompt((each.user, each.case.system_prompt) for each in cases)
        assert whole is not None
        alike = all(each.case.system_prompt == whole.text for each in cases)
        cells.ablate(Configuration(model, new, efforts[0]), whole.text, as_it_is=bool(new) or alike)
        folder = whole.folder
        notes += [f"Prompts differ: {whole.share} cases recorded the one that was ablated."] if whole.share else []
    if (replays := len(cases) * len(cells.everything) * given.samples) > MAX_REPLAYS:
        raise InputError(f"that is {replays:,} replays, and the limit is {MAX_REPLAYS:,}; lower --cases or --samples")
    if not (cells.questions or cells.ablations):
        notes.append("Only the baseline was measured. To compare it, give --model, --prompt, --effort or --ablate.")
    # A recorded prompt may stand in for a policy, but not where prompts are compared: it would favour its own side.
    as_recorded = all(each.prompt is None for each in cells.everything.values())
    version = given.selection.judge_version
    grid = Grid(samples=range(given.samples))
    for each in cases:
        standard = standard_for(runtime, each.conversation if as_recorded else None, version)
        grid.cases.append(each.for_test(Check(type="turn", value=standard.text)))
    for name, cell in cells.everything.items():
        prompt = Prompt(system=cell.prompt or "", effort=cell.effort)
        target = PromptTarget(prompt, generation=given.seed, as_recorded=cell.prompt is None).on(cell.model)
        writer = AgentTarget(agent, target.request) if agent else target
        grid.add_target(NamedTarget(prompt=name, model=cell.model, target=writer))
    return Setup(stored, cases, cells, grid, folder, notes)


def choose_cases(
    runtime: Runtime, given: RevalidateInput, run_id: str, workers: int
) -> tuple[RegressionSet | None, list[StoredCase], list[str]]:
    """The stored set, or None for a new one; its cases; and notes on them."""
    stored = stored_set(runtime, given.regression_set)
    complaint = complaint_of(runtime, _candidates(runtime, given))
    # A run that is continued keeps the set that it built, whatever has arrived since.
    is_fixed = stored is not None and (given.regression_set is not None or stored.built_by == run_id)
    kept = [] if is_fixed else load_cases(runtime, kept_refs(runtime), workers)
    if stored and (is_fixed or not given.builds):
        cases, most = load_cases(runtime, stored.cases, workers), MAX_CASES
        if not cases and not kept:
            raise InputError(
                f"every case of regression set {stored.version} has been erased or has expired; use --rebuild"
            )
        # A set of complaints alone, which the baseline fails too, has nothing that could regress.
        if not is_fixed and all(each.ref.kind == "complaint" for each in cases):
            cases += pick_cases(runtime, given.selection, min(len(cases), most - len(cases)), {}, complaints=False)
        if any(each.ref not in stored.cases for each in [*kept, *cases]):
            stored = None
    else:
        stored, most = None, given.cases or DEFAULT_CASES
        cases = pick_cases(runtime, given.selection, most, complaint)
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


def prompts_of(runtime: Runtime, given: RevalidateInput) -> tuple[str | None, str | None]:
    def text(name: str | None) -> str | None:
        return get_input(runtime.blobs, name, PromptFile).text if name else None

    if not (given.experiment and given.candidate):
        return text(given.baseline_prompt), text(given.prompt)
    store = ExperimentStore(runtime)
    control, *others = store.definition(store.get(given.experiment)).variants
    prompts = {each.name: each.prompt for each in others}
    if given.candidate not in prompts:
        hint = did_you_mean(given.candidate, prompts)
        raise InputError(f"{given.experiment} has no candidate {given.candidate}{hint}; it has {', '.join(prompts)}")
    if prompts[given.candidate] == control.prompt:
        raise InputError(f"{given.candidate} does not change the prompt; compare models or efforts by their options")
    return control.prompt, prompts[given.candidate]


def _models(runtime: Runtime, given: RevalidateInput, cases: list[StoredCase]) -> tuple[str, str]:
    settings = runtime.settings
    # What a log records is no name that the local provider could fetch.
    recorded = Counter(
        each.case.model for each in cases if each.case.model and settings.provider_for("runner") != "local"
    )
    baseline = given.baseline_model or (recorded.most_common(1)[0][0] if recorded else settings.model_for("runner"))
    if given.model or given.about_prompts or given.efforts:
        return baseline, given.model or baseline
    return baseline, settings.runner_model or baseline
