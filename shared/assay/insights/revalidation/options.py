"""What a revalidation is asked to do, and the prompts that this names."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from assay.core.prompts import Prompt, PromptRef
from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.files.text import did_you_mean
from assay.insights.inputs import InputId, PromptFile, get_input
from assay.insights.revalidation.cases import MAX_CASES
from assay.insights.selection import Selection
from assay.jobs.store import JobInput
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.settings import Effort

VersionLabel = Annotated[str, Field(pattern=r"^\S{1,120}@\d{1,9}$")]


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
    allow_broken: int = Field(default=0, ge=0)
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
        if self.allow_broken and not self.whole:
            raise ValueError("--allow-broken goes with --whole; on single turns only the paired test decides")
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
