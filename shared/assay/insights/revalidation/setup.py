"""What a revalidation is asked to do, and the cases and grid that follow from it."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Self, cast

from pydantic import Field, model_validator

from assay.conversations.judging.frozen import standard_for
from assay.conversations.judging.shared_policy import shared_lines
from assay.conversations.judging.standard import Standard
from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import Prompt, PromptRef
from assay.errors import AssayError, InputError
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.conversation import conversation_check
from assay.evaluation.grid import Grid
from assay.evaluation.targets import NamedTarget
from assay.experiments.store import ExperimentStore
from assay.files.text import did_you_mean, plural
from assay.insights.history import SHARED
from assay.insights.inputs import InputId, PromptFile, SystemPrompt, get_input, recorded_prompt
from assay.insights.revalidation.cases import MAX_CASES, RegressionSet, StoredCase, kept_refs, load_cases, stored_set
from assay.insights.revalidation.cells import Cells, Configuration, plan
from assay.insights.revalidation.picking import complaint_of, pick_cases, with_known_tools
from assay.insights.revalidation.targets import CellTarget, OwnCode, logged_prompts
from assay.insights.revalidation.whole_cases import Person, whole_case, whole_cases
from assay.insights.selection import NothingJudged, Selection
from assay.jobs.store import JobInput
from assay.llm.gateway import Session
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.settings import Effort

DEFAULT_CASES = 100
MAX_REPLAYS = 50_000
VersionLabel = Annotated[str, Field(pattern=r"^\S{1,120}@\d{1,9}$")]
_UNKNOWN_PERSON = Person(goal="(not described yet)", knows=[], style="", insists=[])


class RevalidateInput(JobInput):
    model: str | None = None
    baseline_model: str | None = None
    prompt: InputId | None = None
    baseline_prompt: InputId | None = None
    version: VersionLabel | None = None
    baseline_version: VersionLabel | None = None
    """A registered version such as `support/agent@3`, in place of a prompt's file."""
    whole: bool = False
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
        return self.names_prompts or bool(self.experiment or self.ablate)

    @property
    def names_prompts(self) -> bool:
        return bool(self.prompt or self.baseline_prompt or self.version or self.baseline_version)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.experiment) != bool(self.candidate):
            raise ValueError("give --experiment and --candidate together")
        if (self.prompt and self.version) or (self.baseline_prompt and self.baseline_version):
            raise ValueError("give a prompt as a file or as a version, not as both")
        if self.experiment and self.names_prompts:
            raise ValueError("an experiment gives both prompts; drop --prompt and --baseline-prompt")
        if self.regression_set and self.builds:
            raise ValueError("--set replays a set as it was built; drop it, or the options that build a new one")
        if self.ablate and len(set(self.efforts)) > 1:
            raise ValueError("--ablate takes one configuration; give --effort once")
        replays = (
            self.about_prompts or self.builds or self.regression_set or self.baseline_model or self.baseline_effort
        )
        if self.recipes and (replays or self.whole):
            raise ValueError(
                "--recipes reruns stored cases against the gate; it takes only --model, --effort and --seed"
            )
        return self


@dataclass(frozen=True)
class Setup:
    stored: RegressionSet | None
    """None when the cases were picked just now."""
    chosen: list[StoredCase]
    """What is left of the set."""
    cases: list[StoredCase]
    """Those that are run."""
    cells: Cells
    grid: Grid
    """It has those cases, and a target for each cell."""
    folder: str
    notes: list[str]
    version: PromptRef | None
    """The registered version that the new prompt is."""


def set_up(
    runtime: Runtime, given: RevalidateInput, run_id: str, workers: int, own: OwnCode, session: Session | None = None
) -> Setup:
    """With a `session`, the author describes the person of each whole conversation. Nothing else is stored here."""
    stored, chosen, notes = choose_cases(runtime, given, run_id, workers)
    cases = one_for_each_conversation(chosen) if given.whole else chosen
    logged = logged_prompts(runtime, cases)
    control, new, version = prompts_of(runtime, given)
    if control is None and (bare := sum(not each.system for each in logged.values())):
        if bare == len(cases) and not (given.ablate and new):
            raise InputError(
                "these conversations record no system prompt, so the baseline cannot be replayed. "
                "Give the prompt that they ran under with --baseline-prompt FILE"
            )
        notes.append(f"{bare} of the cases record no system prompt, so their control has none; see --baseline-prompt.")
    baseline_model, model = _models(runtime, given, cases, control, new)
    effort = given.baseline_effort or _effort(control) or runtime.settings.effort_for("runner")
    baseline = Configuration(baseline_model, control, effort)
    efforts: list[Effort | None] = [*dict.fromkeys(given.efforts)] or [_effort(new) or baseline.effort]
    new = control if new is None else new
    cells, folder = plan(baseline, model, new, efforts), SHARED
    if given.ablate:
        whole = SystemPrompt(new.system) if new else recorded_prompt((c.user, logged[c.ref.id].system) for c in cases)
        assert whole is not None
        alike = all(each.system == whole.text for each in logged.values())
        cells.ablate(Configuration(model, new, efforts[0]), whole.text, as_it_is=bool(new) or alike)
        folder = whole.folder
        notes += [f"Prompts differ: {whole.share} cases recorded the one that was ablated."] if whole.share else []
    if (replays := len(cases) * len(cells.everything) * given.samples) > MAX_REPLAYS:
        raise InputError(f"that is {replays:,} replays, and the limit is {MAX_REPLAYS:,}; lower --cases or --samples")
    if not (cells.questions or cells.ablations):
        notes.append("Only the baseline was measured. To compare it, give --model, --prompt, --effort or --ablate.")
    grid, judge_version = Grid(samples=range(given.samples), own_tools=own.tools), given.selection.judge_version
    if given.whole:
        cases, made = described(session, cases, workers, notes)
        for each, case in zip(cases, made, strict=True):
            prompts = [cell.prompt or logged[each.ref.id] for cell in cells.cells.values()]
            standard = standard_of(runtime, each, judge_version)
            check = conversation_check(standard.policy or shared_lines([p.system for p in prompts]), standard.rubric)
            # Every cell's tools can be served. Each cell offers its own.
            tools = {tool.name: tool for prompt in [logged[each.ref.id], *prompts] for tool in prompt.tools}
            grid.cases.append(case.model_copy(update={"checks": [check], "tools": [*tools.values()] or None}))
    else:
        # A recorded prompt may stand in for a policy, but not where prompts are compared: it would favour its own side.
        as_recorded = all(each.prompt is None for each in cells.everything.values())
        for each in cases:
            standard = standard_of(runtime, each, judge_version, own_prompt=as_recorded)
            grid.cases.append(each.for_test(Check(type="turn", value=standard.text)))
    for name, cell in cells.everything.items():
        grid.add_target(
            NamedTarget(prompt=name, model=cell.model, target=CellTarget(cell, logged, given.seed, own.agent))
        )
    return Setup(stored, chosen, cases, cells, grid, folder, notes, version)


def standard_of(runtime: Runtime, case: StoredCase, judge_version: str | None, *, own_prompt: bool = False) -> Standard:
    """Production's for that conversation. Only with `own_prompt` may its system prompt stand in for a policy."""
    conversation = case.conversation if own_prompt else case.conversation.model_copy(update={"system_prompt": None})
    return standard_for(runtime, conversation, judge_version)


def one_for_each_conversation(cases: list[StoredCase]) -> list[StoredCase]:
    """A set that was built for single turns may have two of one conversation."""
    return list({each.ref.conversation_id: each for each in cases}.values())


def described(
    session: Session | None, cases: list[StoredCase], workers: int, notes: list[str]
) -> tuple[list[StoredCase], list[Case]]:
    """Those that make a whole case, and those cases. An estimate has no `session`, and describes nobody."""
    made = whole_cases(session, cases, workers) if session else [whole_case(each, _UNKNOWN_PERSON) for each in cases]
    if not any(made):
        raise AssayError("the author gave no usable description of any conversation's person; try a stronger model")
    if lost := sum(case is None for case in made):
        notes.append(f"Left out: {plural(lost, 'conversation')} whose person the author could not describe.")
    return [each for each, case in zip(cases, made, strict=True) if case], list(filter(None, made))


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
        if not cases and not kept:
            raise InputError(
                f"every case of regression set {stored.version} has been erased or has expired; use --rebuild"
            )
        # A set of complaints alone, which the baseline fails too, has nothing that could regress.
        if not is_fixed and all(each.ref.kind == "complaint" for each in cases):
            cases += pick_cases(
                runtime, selection, min(len(cases), most - len(cases)), {}, complaints=False, whole=given.whole
            )
        if any(each.ref not in stored.cases for each in [*kept, *cases]):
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


def prompts_of(runtime: Runtime, given: RevalidateInput) -> tuple[Prompt | None, Prompt | None, PromptRef | None]:
    """The control, the new prompt, and the registered version that the new one is."""

    def one(file: str | None, label: str | None) -> Prompt | None:
        if (ref := PromptRef.parse(label or "")) is None:
            return Prompt(system=get_input(runtime.blobs, file, PromptFile).text) if file else None
        version = Registry(runtime).version(ref.id, ref.version)
        if version.workflow or version.prompt.template or version.prompt.inputs:
            raise InputError(f"{ref} takes inputs, which a logged conversation does not have; use `assay test`")
        return version.prompt

    if not (given.experiment and given.candidate):
        control = one(given.baseline_prompt, given.baseline_version)
        return control, one(given.prompt, given.version), PromptRef.parse(given.version or "")
    store = ExperimentStore(runtime)
    first, *others = store.definition(store.get(given.experiment)).variants
    variants = {each.name: each for each in others}
    if given.candidate not in variants:
        hint = did_you_mean(given.candidate, variants)
        raise InputError(f"{given.experiment} has no candidate {given.candidate}{hint}; it has {', '.join(variants)}")
    candidate = variants[given.candidate]
    control, new = (
        one(None, str(each.ref)) if each.ref else None if each.prompt is None else Prompt(system=each.prompt)
        for each in (first, candidate)
    )
    if _words(new) == _words(control):
        raise InputError(f"{given.candidate} does not change the prompt; compare models or efforts by their options")
    return control, new, candidate.ref


def _words(prompt: Prompt | None) -> str | None:
    return prompt.text if prompt else None


def _effort(prompt: Prompt | None) -> Effort | None:
    return cast(Effort | None, prompt.effort) if prompt else None


def _models(
    runtime: Runtime, given: RevalidateInput, cases: list[StoredCase], control: Prompt | None, new: Prompt | None
) -> tuple[str, str]:
    settings = runtime.settings
    # What a log or a version records is no name that the local provider could fetch.
    is_hosted = settings.provider_for("runner") != "local"
    before, after = (each.model if each and is_hosted else None for each in (control, new))
    recorded = Counter(each.case.model for each in cases if each.case.model and is_hosted)
    logged = recorded.most_common(1)[0][0] if recorded else settings.model_for("runner")
    baseline = given.baseline_model or before or logged
    if given.model or given.about_prompts or given.efforts:
        return baseline, given.model or after or baseline
    return baseline, settings.runner_model or baseline
