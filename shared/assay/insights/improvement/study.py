"""What an improvement is asked to do, and the prompt, cases and grids that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from pydantic import Field

from assay.conversations.judging.definition import define_judge
from assay.conversations.judging.standard import Standard
from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.conversation import conversation_check
from assay.evaluation.grid import Grid
from assay.evaluation.preflight import refuse_what_cannot_run
from assay.evaluation.simulation.tools import ToolProvider
from assay.evaluation.sources import count_erased, in_users_folders, note_source
from assay.factory.access import runner_of
from assay.factory.authoring.generate import supplied_recipe
from assay.factory.outcomes import StoredSpec
from assay.factory.results import Recipe
from assay.factory.specs.models import RecipeSpec
from assay.factory.targets import named_target
from assay.factory.user_cases import key_for
from assay.factory.versions import version_of
from assay.files.documents import validate
from assay.insights.improvement.results import Improvement
from assay.insights.improvement.sealed import CaseMemory, Split
from assay.insights.improvement.search import ROUNDS
from assay.insights.revalidation.cases import MAX_CASES, StoredCase
from assay.insights.revalidation.choosing import choose_cases
from assay.insights.revalidation.export import exported_cases
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.whole_cases import as_whole
from assay.insights.selection import Selection
from assay.jobs.inputs import InputId, get_input, put_input
from assay.jobs.results import SHARED
from assay.jobs.store import Job, JobInput
from assay.llm.gateway import Session
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once
from assay.storage.users import EXPORTED

_SEALED_SAMPLE = 1000
"""No other command draws this sample. A stored reply may be the very failure for which its case was chosen."""

Stage = Literal["finalist", "result"]


class ImproveInput(JobInput):
    spec: InputId
    version: int | None = Field(default=None, ge=1)
    """Where the registry has that spec's prompt."""
    model: str | None = Field(default=None, pattern=r"\S")
    whole: bool = False
    cases: int | None = Field(default=None, ge=1, le=MAX_CASES)
    selection: Selection = Selection()
    """These three choose among logged conversations, for a spec that has no cases."""
    rounds: int = Field(default=ROUNDS, ge=1, le=20)
    seed: int = 0


def store_spec(runtime: Runtime, spec: RecipeSpec) -> str:
    return put_input(runtime.blobs, StoredSpec(spec=spec), of_users=any(case.source for case in spec.cases))


def load_spec(runtime: Runtime, name: str) -> RecipeSpec:
    spec = get_input(runtime.blobs, name, StoredSpec).spec
    assert isinstance(spec, RecipeSpec)
    return spec


@dataclass(frozen=True)
class Study:
    runtime: Runtime
    given: ImproveInput
    spec: RecipeSpec
    recipe: Recipe
    model: str
    cases: list[Case]
    """Each with all of its checks."""
    logged: list[StoredCase]
    """The conversations behind `cases`, if they come from the regression set."""
    policy: str
    own_tools: ToolProvider | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def start(self) -> Prompt:
        return self.recipe.prompt

    @cached_property
    def name(self) -> str:
        """Equal for two runs of the same command on the same cases, in any order."""
        given, prompt = self.given, self.spec.model_dump(mode="json", exclude={"cases"})
        # A logged case is known by its id, since an estimate has yet to describe its person.
        cases = sorted((case.source if self.logged else case.fingerprint(), case.group) for case in self.cases)
        return digest(prompt, self.model, given.whole, given.rounds, given.seed, cases)

    @cached_property
    def folder(self) -> str:
        """For all that may quote a case."""
        return EXPORTED if any(case.source for case in self.cases) else SHARED

    @property
    def replies(self) -> str:
        return key_for("replies", self.cases)

    @cached_property
    def memory(self) -> CaseMemory:
        return CaseMemory(self.runtime.items, self.cases, [self.spec.id, self.start.text])

    @cached_property
    def split(self) -> Split:
        """Refuses, before anything is bought, what could never end in a measurement."""
        if self.memory.opened_for(self.name) and not self.stored("finalist"):
            raise InputError(
                "an earlier run used this sealed set, and its result is erased or has expired; add new cases"
            )
        split = self.memory.split(self.name)
        refuse_what_cannot_run(self.grid([self.start], [*split.search, *split.sealed]))
        return split

    def stored(self, stage: Stage) -> Improvement | None:
        return load_blob(self.runtime.blobs, self._key(stage), Improvement)

    def store(self, stage: Stage, made: Improvement) -> Improvement:
        return store_once(self.runtime.blobs, self._key(stage), made)

    def _key(self, stage: Stage) -> str:
        return f"{self.folder}/improve/studies/{self.name}/{stage}.json"

    def grid(self, prompts: Sequence[Prompt], cases: Sequence[int], *, sealed: bool = False) -> Grid:
        """The checks are told the starting prompt's words whichever prompt ran, so no edit reaches the judge."""
        first = _SEALED_SAMPLE if sealed else 0
        grid = Grid(self.cases, samples=range(first, first + 1), own_tools=self.own_tools)
        runner = runner_of(self.runtime.settings, self.spec.effort).on(self.model)
        for prompt in prompts:
            target = named_target(self.spec.id, self.model, runner, self.recipe.reworded(prompt))
            grid.add_target(replace(target, words=self.recipe.words), list(cases))
        return grid


def set_up(runtime: Runtime, given: ImproveInput, job: Job | None = None, session: Session | None = None) -> Study:
    """Only a `job` stores the regression set, and has the author describe each logged person."""
    spec, settings = load_spec(runtime, given.spec), runtime.settings
    if (recipe := supplied_recipe(spec)) is None:
        raise InputError(f"{spec.id} has no `system` or `template` to improve; `assay factory run` writes a first one")
    model = given.model or spec.runner_model(settings) or settings.model_for("runner")
    logged: list[StoredCase] = []
    notes: list[str] = []
    policy = spec.policy or ""
    if spec.cases or spec.template:
        _refuse_options_for_logs(spec, given)
        cases = in_users_folders(runtime.blobs, runtime.items, spec.to_grade(spec.cases, settings.gate))
    else:
        logged = _from_logs(runtime, spec.id, given, job, session, notes)
        standard = logged[0].standard(runtime, None)
        if spec.policy or spec.rubric:
            standard = define_judge(settings, version_of(settings, spec, recipe)).standard(None)
        spec, policy = _with_logged_cases(runtime, spec, standard, logged), standard.policy or ""
        graded = spec.to_grade(spec.cases, settings.gate)
        cases = [case.stored_in(each.folder) for case, each in zip(graded, logged, strict=True)]
    if count_erased(runtime.items, cases):
        raise InputError(f"{spec.id}: holds cases of erased users; export it again")
    cases = [_for_comparing(case) for case in cases]
    if not any(case.checks or case.expected is not None for case in cases) and not spec.outputs:
        raise InputError(f"{spec.id}: no case has a check or `expected`, so any answer passes and nothing can improve")
    return Study(runtime, given, spec, recipe, model, cases, logged, policy, notes=notes)


def _from_logs(
    runtime: Runtime, prompt_id: str, given: ImproveInput, job: Job | None, session: Session | None, notes: list[str]
) -> list[StoredCase]:
    asked = RevalidateInput(whole=given.whole, cases=given.cases, selection=given.selection)
    workers = runtime.settings.concurrency
    chosen = choose_cases(runtime, asked, prompt_id, job.run_id if job else "", workers)
    if job:
        chosen.store(runtime, job.run_id)
        for each in chosen.cases:
            note_source(runtime, each.ref.id, each.ref.conversation_id)
    return as_whole(session, chosen.cases, workers, notes) if given.whole else chosen.cases


def _with_logged_cases(runtime: Runtime, spec: RecipeSpec, standard: Standard, logged: list[StoredCase]) -> RecipeSpec:
    """They are redacted as in an export, so that the result can carry them."""
    # The prompt's own tools are sent, or an edit of a description would go untested.
    own_tools = {"tools": None} if spec.tools else {}
    cases = [validate(Case, row | own_tools, spec.id) for row in exported_cases(runtime, logged, spec.tools)]
    whole = conversation_check(standard.policy, standard.rubric)
    check = whole if logged[0].whole else Check(type="turn", value=standard.text)
    return spec.model_copy(update={"cases": cases, "checks": [*spec.checks, check]})


def _refuse_options_for_logs(spec: RecipeSpec, given: ImproveInput) -> None:
    if not spec.cases:
        raise InputError(f"{spec.id} has no cases; list them under `cases`, or name a CSV file there")
    if given.cases or given.selection != Selection():
        raise InputError(f"--cases and --since choose logged conversations, and {spec.id} has cases of its own")
    if given.whole and not any(case.user for case in spec.cases):
        raise InputError(f"--whole: no case of {spec.id} has a `user`; `assay revalidate --whole --export` writes such")


def _for_comparing(case: Case) -> Case:
    """A recorded prompt may stand in for a policy, but not here: the judge would hold every edit to the old words."""
    recorded = case.recorded and case.recorded.model_copy(update={"policy": ""})
    return case.model_copy(update={"recorded": recorded})
