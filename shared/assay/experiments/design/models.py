"""The experiment file: what a person writes, and what `assay diagnose` drafts."""

import re
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from assay.core.assignment import CONTROL
from assay.core.changes import PromptChange, Wording
from assay.core.prompts import PromptRef
from assay.files.documents import AsTyped
from assay.files.text import did_you_mean
from assay.settings import AnyCase

MAX_COHORTS = 100
MAX_METRICS = 20

_AMOUNT = re.compile(r"(\d*[.,]?\d+)\s*(%|percent|pp|pts?|(?:percentage )?points?|units?)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, slots=True)
class Amount:
    """The size of a change. Relative (`20%`), or absolute: `2 points` of a rate, or `150 units` of a number."""

    size: float
    unit: Literal["%", "points", "units"]

    @classmethod
    def parse(cls, text: object) -> Self:
        match = _AMOUNT.fullmatch(str(text).strip())
        size, unit = (float(match[1].replace(",", ".")), match[2].lower()) if match else (0, "")
        if match and unit.startswith("unit") and _THOUSANDS.fullmatch(match[1]):
            raise ValueError(f"{match[1]} could be a fraction or thousands; write it without the comma")
        if size > 0 and unit.startswith("unit"):
            return cls(size, "units")
        if not 0 < size <= 100:
            raise ValueError(
                "give a size above 0 with its unit: `20%` (of control's rate) or `2 points`; at most 100. "
                "A number also takes `150 units`"
            )
        return cls(size / 100, "%" if unit in ("%", "percent") else "points")

    @property
    def relative(self) -> bool:
        return self.unit == "%"

    def of(self, level: float) -> float:
        return self.size * level if self.relative else self.size

    def __str__(self) -> str:
        if self.unit == "units":
            return f"{self.size:.12f}".rstrip("0").rstrip(".") + " units"
        return f"{self.size * 100:g}{'%' if self.relative else ' points'}"


def _name(value: object) -> str:
    if not isinstance(value, str | int) or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", str(value)):
        raise ValueError("use up to 64 letters, digits, '-', '_' and '.', as in verify-first")
    return str(value)


def _share(value: object) -> object:
    if isinstance(value, str) and (match := re.fullmatch(r"\s*(\d*[.,]?\d+)\s*%\s*", value)):
        return float(match[1].replace(",", ".")) / 100
    if isinstance(value, str) and value.strip().isdecimal():
        value = int(value)
    if isinstance(value, int | float) and value > 1:
        raise ValueError(f"a share is at most 1; write {value}% if you mean percent")
    return value


def _category(value: object) -> object:
    return value.strip().lower().replace("behavior", "behaviour") if isinstance(value, str) else value


VariantName = Annotated[str, BeforeValidator(_name)]
Share = Annotated[float, Field(gt=0, le=1), BeforeValidator(_share)]
BaseRate = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_share)]
AmountText = Annotated[str, BeforeValidator(lambda text: str(Amount.parse(text)))]
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]
ChangeKind = Literal["safety", "verification", "tone", "behaviour"]


class RegistryVersion(AsTyped):
    id: Wording
    version: int | None = Field(None, ge=1)
    """By default, the one that is live when the experiment is created."""

    @model_validator(mode="before")
    @classmethod
    def _from_label(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        return asdict(ref) if (ref := PromptRef.parse(given)) else {"id": given}


class _Configuration(AsTyped):
    registry: RegistryVersion | None = None
    model: Wording | None = None
    settings: dict[str, JsonValue] = {}
    weight: Weight | None = None


class Control(_Configuration):
    prompt: str | None = None
    prompt_file: Wording | None = None
    """Relative to the experiment file."""

    @model_validator(mode="after")
    def _one_prompt(self) -> Self:
        if sum(source is not None for source in (self.prompt, self.prompt_file, self.registry)) > 1:
            raise ValueError("give only one of prompt, prompt_file and registry")
        return self


class Candidate(_Configuration):
    name: VariantName
    category: Annotated[ChangeKind, BeforeValidator(_category)]
    intended_behaviour: str = ""
    regression_risk: str = ""
    """A draft may leave both blank; it cannot start that way."""
    changes: list[PromptChange] = []

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.changes or self.registry or self.model or self.settings):
            raise ValueError(f"{self.name} changes nothing; give it changes, registry, model or settings")
        return self


class Combined(AsTyped):
    """A cohort that gets several candidates at once, to reveal interactions."""

    name: VariantName
    candidates: list[VariantName] = Field(min_length=2)
    weight: Weight | None = None


class Traffic(AsTyped):
    """What the sample size assumes. The defaults are those of the simulation in docs/reference/statistics.md."""

    dissatisfied: BaseRate = 0.25
    quality_issue: BaseRate = 0.25
    conversations_per_user: float = Field(14, ge=1, le=1e6)
    """Judged, over the whole experiment."""
    activity_spread: float = Field(1.4, ge=0, le=100)
    """The standard deviation of conversations per user, over their mean."""
    user_correlation: float = Field(1 / 7, ge=0, le=1)
    """The correlation between the outcomes of two conversations of one user."""
    users_with_verdict: Share = 0.9


class MetricChoice(AsTyped):
    """A signal, `outcome`, a dimension, or one of the conversations' own metrics."""

    name: Annotated[Wording, Field(max_length=200)]
    better: Annotated[Literal["lower", "higher"], AnyCase] | None = None
    effect_of_interest: AmountText | None = None
    tolerable_harm: AmountText | None = None
    rate: BaseRate | None = None
    mean: Weight | None = None
    standard_deviation: Weight | None = None
    """These three are what the sample size assumes of control."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given


class Design(AsTyped):
    id: VariantName
    description: str = ""
    control: Control = Control()
    candidates: list[Candidate] = Field(min_length=1)
    combined: list[Combined] = []
    effect_of_interest: AmountText
    tolerable_harm: AmountText
    traffic: Traffic = Traffic()
    coverage: Share = 1.0
    judge_version: Wording | None = None
    """By default, the judge that is configured when the experiment starts."""
    pause_on_harm: bool = False
    metrics: list[MetricChoice] = Field([], max_length=MAX_METRICS)
    """The primary ones. By default, `dissatisfied` and `quality_issue`."""
    guardrails: list[MetricChoice] = Field([], max_length=MAX_METRICS)
    history_days: int = Field(28, ge=0, le=365)
    """How far back each user's earlier conversations are used to cut variance."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [name for name, _ in self._cohorts()]
        if len(names) > MAX_COHORTS:
            raise ValueError(f"{len(names)} cohorts, and the limit is {MAX_COHORTS}; split the experiment")
        if repeated := [name for name, count in Counter(map(str.lower, names)).items() if count > 1]:
            raise ValueError(f"two cohorts are named {repeated[0]}; rename one")
        known = [candidate.name for candidate in self.candidates]
        for cohort in self.combined:
            if len(set(cohort.candidates)) < len(cohort.candidates):
                raise ValueError(f"{cohort.name} lists a candidate twice")
            for part in cohort.candidates:
                if part not in known:
                    raise ValueError(f"{cohort.name} combines {part}, which is no candidate{did_you_mean(part, known)}")
        given = [weight for _, weight in self._cohorts() if weight is not None]
        if given and len(given) < len(names) and min(given) < 1:
            raise ValueError("a cohort with no weight counts 1, which does not fit fractions; give every cohort one")
        if min(self.weights.values()) * self.coverage < 0.001:
            raise ValueError("a cohort would get under 0.1% of users; raise its weight, or the coverage")
        return self

    def _cohorts(self) -> list[tuple[str, float | None]]:
        others: list[Candidate | Combined] = [*self.candidates, *self.combined]
        return [(CONTROL, self.control.weight), *((cohort.name, cohort.weight) for cohort in others)]

    @property
    def treatments(self) -> list[str]:
        """The cohorts other than control."""
        return list(self.parts)

    @property
    def parts(self) -> dict[str, list[str]]:
        """For each treatment, the candidates whose changes it gets."""
        alone = {each.name: [each.name] for each in self.candidates}
        return alone | {each.name: each.candidates for each in self.combined}

    def combined_with(self, cohort: str | None) -> list[str]:
        return [each.name for each in self.combined if cohort in each.candidates]

    @property
    def unstated(self) -> list[str]:
        """What the candidates must still say before the experiment can start."""
        return [
            f"{candidate.name} has no {field}"
            for candidate in self.candidates
            for field in ("intended_behaviour", "regression_risk")
            if not getattr(candidate, field).strip()
        ]

    @property
    def weights(self) -> dict[str, float]:
        """Each cohort's share, in the order of its bucket range."""
        total = sum(weight or 1 for _, weight in self._cohorts())
        return {name: (weight or 1) / total for name, weight in self._cohorts()}
