"""From a revalidation's options to its cells, and the grid that fills them."""

from collections import Counter
from dataclasses import dataclass
from typing import cast

from assay.conversations.judging.frozen import standard_for
from assay.conversations.judging.shared_policy import shared_lines
from assay.conversations.judging.standard import Standard
from assay.core.prompts import Prompt, PromptRef
from assay.errors import AssayError, InputError
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.conversation import conversation_check
from assay.evaluation.grid import Grid
from assay.evaluation.targets import NamedTarget
from assay.files.text import plural
from assay.insights.history import SHARED
from assay.insights.inputs import SystemPrompt, recorded_prompt
from assay.insights.revalidation.cases import RegressionSet, StoredCase
from assay.insights.revalidation.cells import Cells, Configuration, plan
from assay.insights.revalidation.choosing import choose_cases
from assay.insights.revalidation.options import RevalidateInput, prompts_of
from assay.insights.revalidation.targets import CellTarget, OwnCode, logged_prompts
from assay.insights.revalidation.whole_cases import Person, whole_case, whole_cases
from assay.llm.errors import Overflow, Rejected, Unusable
from assay.llm.gateway import Session
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.settings import Effort

MAX_REPLAYS = 50_000
_UNKNOWN_PERSON = Person(goal="(not described yet)", knows=[], style="", insists=[])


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
    superseded: set[str]
    """The ids of the cases that were logged under another version than the live one, if that is the control."""


def set_up(
    runtime: Runtime, given: RevalidateInput, run_id: str, workers: int, own: OwnCode, session: Session | None = None
) -> Setup:
    """With a `session`, the author describes the person of each whole conversation. Nothing else is stored here."""
    stored, chosen, notes = choose_cases(runtime, given, run_id, workers)
    cases = one_for_each_conversation(chosen) if given.whole else chosen
    logged = logged_prompts(runtime, cases)
    control, new, version = prompts_of(runtime, given)
    superseded: set[str] = set()
    if control is None and new and given.names_prompts and not given.ablate:
        control, superseded = _live_control(runtime, cases, new, notes)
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
    return Setup(stored, chosen, cases, cells, grid, folder, notes, version, superseded)


def _live_control(
    runtime: Runtime, cases: list[StoredCase], new: Prompt, notes: list[str]
) -> tuple[Prompt | None, set[str]]:
    """The live version, where cases were logged under others. Against those, undoing a shipped fix would not show."""
    named = {each.ref.id: ref for each in cases if (ref := PromptRef.parse(each.conversation.prompt_version or ""))}
    registry, ids = Registry(runtime), {ref.id for ref in named.values()}
    entry = registry.find(ids.pop()) if len(ids) == 1 else None
    if entry is None or entry.current is None:
        return None, set()
    live = registry.read(entry, entry.current)
    superseded = {name for name, ref in named.items() if ref.version != entry.current}
    is_under_test = new in (live.prompt, Prompt(system=live.prompt.system))
    if not superseded or is_under_test or live.workflow or live.prompt.template or live.prompt.inputs:
        return None, set()
    notes.append(
        f"The control is {entry.id}@{entry.current}, which is live. {len(superseded):,} of {len(cases):,} cases were "
        "logged under another version."
    )
    return live.prompt, superseded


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
    kept = [(each, case) for each, case in zip(cases, made, strict=True) if isinstance(case, Case)]
    if not kept:
        advice = "" if isinstance(made[0], Rejected | Overflow) else "; try a stronger model"
        raise AssayError(f"the author described no conversation's person: {made[0]}{advice}")
    if errors := [each for each in made if not isinstance(each, Case)]:
        lost, causes = plural(len(errors), "conversation"), "; ".join(sorted(set(map(_cause, errors))))
        notes.append(f"Left out: {lost} whose person the author could not describe ({causes}).")
    return [each for each, _ in kept], [case for _, case in kept]


def _cause(error: Unusable) -> str:
    """An error's own words may quote the person, and `forget` does not reach a result's notes."""
    if isinstance(error, Overflow):
        return "too long for the model"
    return "the provider rejected the request" if isinstance(error, Rejected) else "the model gave no usable reply"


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
