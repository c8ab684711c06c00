"""What the judge looks for: a versioned file that a team can replace."""

from functools import cache
from pathlib import Path

from pydantic import ConfigDict, Field, field_validator

from assay.conversations.judging.models import DISSATISFACTION, Verdict
from assay.errors import InputError
from assay.files.documents import AsTyped, read_documents, validate

BUNDLED = Path(__file__).with_name("rubric.yaml")


class Criterion(AsTyped):
    definition: str = Field(min_length=1)
    counts: str = Field(min_length=1)
    does_not_count: str = Field(min_length=1)

    def describe(self, name: str) -> str:
        return f"{name}: {self.definition} Counts: {self.counts} Not: {self.does_not_count}"


class Rubric(AsTyped):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    version: str
    dissatisfaction: Criterion
    dimensions: dict[str, Criterion] = Field(min_length=1, max_length=50)

    @field_validator("dimensions")
    @classmethod
    def _usable_names(cls, dimensions: dict[str, Criterion]) -> dict[str, Criterion]:
        for name in dimensions:
            if not (name.isascii() and name.isidentifier() and name.islower()):
                raise ValueError(f"write {name!r} in lower-case letters, digits and underscores")
            if name == DISSATISFACTION or name in Verdict.model_fields:
                raise ValueError(f"a verdict already uses the name {name!r}; choose another")
        return dimensions

    def describe(self) -> str:
        criteria = {DISSATISFACTION: self.dissatisfaction, **self.dimensions}
        return "\n".join(criterion.describe(name) for name, criterion in criteria.items())


@cache
def load_rubric(path: Path | None = None) -> Rubric:
    """A team's rubric, or the bundled one. `list(rubric.dimensions)` gives the dimension names in order."""
    path = path or BUNDLED
    documents = read_documents(path)
    if len(documents) != 1:
        raise InputError(f"{path}: should hold one rubric; `assay conversations rubric` prints one to start from")
    return validate(Rubric, documents[0], str(path))
