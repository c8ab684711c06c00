"""From a revalidation's options to its cells, and the grid that fills them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import cast

from assay.conversations.judging.standard import shared_lines
from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.evaluation.agent import AgentTarget, CommandAgent
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.conversation import conversation_check
from assay.evaluation.grid import Grid
from assay.evaluation.own_code import OwnCode
from assay.evaluation.results import Output
from assay.evaluation.runs import user_page
from assay.evaluation.simulation.own_tools import own_tools
from assay.evaluation.targets import NamedTarget, PromptTarget, Target
from assay.insights.revalidation.cases import StoredCase, commonest
from assay.insights.revalidation.cells import Cell, Cells, plan
from assay.insights.revalidation.choosing import ChosenSet, choose_cases
from assay.insights.revalidation.controls import NamedPrompts, named_prompts, with_own_prompts
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.whole_cases import as_whole, one_for_each_conversation
from assay.insights.system_prompts import SystemPrompt, recorded_prompt
from assay.jobs.results import SHARED
from assay.jobs.store import Job
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.runtime import Runtime
from assay.settings import Effort, Settings

MAX_REPLAYS = 50_000


@dataclass(frozen=True)
class Setup:
    chosen: ChosenSet
    cases: list[StoredCase]
    """Those of the set that are run."""
    cells: Cells
    grid: Grid
    """It has those cases, and a target for each cell."""
    folder: str
    named: NamedPrompts

    def pages(self, run: Job) -> list[str]:
        return [user_page(each.folder, run.run_id) for each in self.cases]


@dataclass(frozen=True)
class _CellTarget:
    cell: Cell
    own_prompts: Mapping[str, Prompt]
    """By the id of a case."""
    seed: int
    agent: CommandAgent | None

    def run(self, session: Session, case: Case, sample: int) -> Output:
        target, case = self._for(case)
        return target.run(session, case, sample)

    def calls(self, case: Case, sample: int) -> Iterable[Request | PlannedCall]:
        target, case = self._for(case)
        return target.calls(case, sample)

    def _for(self, case: Case) -> tuple[Target, Case]:
        own = self.own_prompts[case.source]
        prompt = replace(self.cell.prompt or own, effort=self.cell.effort)
        if tools := prompt.tools or own.tools:
            case = case.model_copy(update={"tools": tools})
        model = PromptTarget(prompt, generation=self.seed).on(self.cell.model)
        return AgentTarget(self.agent, model.request) if self.agent else model, case


def set_up(
    runtime: Runtime, given: RevalidateInput, code: OwnCode, run: Job | None = None, session: Session | None = None
) -> Setup:
    """Only a `run` stores the regression set, and has the author describe the person of each whole conversation."""
    run_id, workers = (run.run_id, run.concurrency) if run else ("", runtime.settings.concurrency)
    agent = None if code.agent is None else CommandAgent(runtime, code.agent, code.agent_version or run_id)
    grid = Grid(samples=range(given.samples), references={0})
    grid.own_tools = own_tools(runtime.settings, code.tools, code.mcp) if run else None
    named = named_prompts(runtime, given)
    control, new = named.control, named.new
    chosen = choose_cases(runtime, given, named.prompt_id, run_id, workers)
    cases, notes = one_for_each_conversation(chosen.cases) if given.whole else chosen.cases, chosen.notes
    cases = with_own_prompts(runtime, given, named, cases, notes)
    own = {each.ref.id: each.prompt for each in cases}
    if control is None and (bare := sum(not each.system for each in own.values())):
        if bare == len(cases) and not (given.ablate and new):
            raise InputError(
                "these conversations record no system prompt, so the baseline cannot be replayed. "
                "Give the prompt that they ran under with --baseline-prompt FILE"
            )
        notes.append(f"{bare} of the cases record no system prompt, so their control has none; see --baseline-prompt.")
    baseline, model, efforts = _baseline_and_change(runtime.settings, given, own, control, new)
    new = new or control
    cells, folder = plan(baseline, model, new, efforts), SHARED
    if given.ablate:
        whole = SystemPrompt(new.system) if new else recorded_prompt((c.case.group, c.prompt.system) for c in cases)
        assert whole is not None
        only_that = Prompt(system=whole.text)
        alike = all(replace(each, tools=[], model=None, effort=None) == only_that for each in own.values())
        cells.ablate(Cell(model, new, efforts[0]), whole.text, as_it_is=bool(new) or alike)
        folder = whole.folder
        notes += [f"Prompts differ: {whole.share} cases recorded the one that was ablated."] if whole.share else []
    if (replays := len(cases) * len(cells.everything) * given.samples) > MAX_REPLAYS:
        raise InputError(f"that is {replays:,} replays, and the limit is {MAX_REPLAYS:,}; lower --cases or --samples")
    if not (cells.questions or cells.ablations):
        notes.append("Only the baseline was measured. To compare it, give --model, --prompt, --effort or --ablate.")
    if given.whole:
        cases = as_whole(session, cases, workers, notes)
    if run:
        chosen.store(runtime, run_id)
    grid.cases = [_judged(runtime, given, cells, each) for each in cases]
    for name, cell in cells.everything.items():
        grid.add_target(NamedTarget(prompt=name, model=cell.model, target=_CellTarget(cell, own, given.seed, agent)))
    return Setup(chosen, cases, cells, grid, folder, named)


def _judged(runtime: Runtime, given: RevalidateInput, cells: Cells, stored: StoredCase) -> Case:
    """The case with the check that judges it, by production's standard for its conversation."""
    judge_version, own = given.selection.judge_version, stored.prompt
    if stored.whole:
        prompts = [cell.prompt or own for cell in cells.compared.values()]
        standard = stored.standard(runtime, judge_version)
        check = conversation_check(standard.policy or shared_lines([each.system for each in prompts]), standard.rubric)
        # Every cell's tools can be served. Each cell offers its own.
        tools = {tool.name: tool for prompt in [own, *prompts] for tool in prompt.tools}
        return stored.for_test(check).model_copy(update={"tools": [*tools.values()] or None})
    # Its prompt may stand in for a policy, but not where prompts are compared: it would favour its own side.
    standard = stored.standard(runtime, judge_version, own_prompt=not given.about_prompts)
    return stored.for_test(Check(type="turn", value=standard.text))


def _baseline_and_change(
    settings: Settings, given: RevalidateInput, own: Mapping[str, Prompt], control: Prompt | None, new: Prompt | None
) -> tuple[Cell, str, list[Effort | None]]:
    """The baseline, and the new model and efforts. An option outranks a version, and a version the logs."""
    recorded = (control and control.model) or commonest(each.model for each in own.values())
    wanted = new and new.model
    if settings.provider_for("runner") == "local":  # A recorded name is none that it could fetch.
        recorded = wanted = None
    if not (given.about_prompts or given.efforts):
        wanted = settings.runner_model
    effort = control.effort if control else commonest(each.effort for each in own.values())
    baseline = Cell(
        model=given.baseline_model or recorded or settings.model_for("runner"),
        prompt=control,
        effort=given.baseline_effort or cast(Effort | None, effort) or settings.effort_for("runner"),
    )
    efforts: list[Effort | None] = [*dict.fromkeys(given.efforts)]
    efforts = efforts or [cast(Effort | None, new and new.effort) or baseline.effort]
    return baseline, given.model or wanted or baseline.model, efforts
