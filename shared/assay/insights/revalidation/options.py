"""What a revalidation is asked to do."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from assay.insights.revalidation.cases import MAX_CASES
from assay.insights.selection import Selection
from assay.jobs.inputs import InputId
from assay.jobs.store import JobInput
from assay.settings import Effort

VersionLabel = Annotated[str, Field(pattern=r"^\S{1,120}@\d{1,9}$")]


class RevalidateInput(JobInput):
    model: str | None = None
    baseline_model: str | None = None
    prompt: InputId | VersionLabel | None = None
    baseline_prompt: InputId | VersionLabel | None = None
    """Each is a stored file's id, or a registered version such as `support/agent@3`."""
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
    def about_conversations(self) -> bool:
        has_baseline = self.baseline_model or self.baseline_effort
        return bool(self.whole or self.about_prompts or self.builds or self.regression_set or has_baseline)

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
        if self.allow_broken and not self.whole:
            raise ValueError("--allow-broken goes with --whole; on single turns only the paired test decides")
        if self.ablate and len(set(self.efforts)) > 1:
            raise ValueError("--ablate takes one configuration; give --effort once")
        if self.recipes and self.about_conversations:
            raise ValueError(
                "--recipes reruns stored cases against the gate; it takes only --model, --effort and --seed"
            )
        return self
