"""What the judge looks for: a versioned file that a team can replace."""

from functools import lru_cache
from pathlib import Path

from pydantic import ConfigDict, Field, field_validator

from assay.conversations.judging.models import DISSATISFACTION, SIGNALS
from assay.errors import InputError
from assay.files.documents import AsTyped, parse_documents, read_bytes, validate
from assay.files.text import did_you_mean

BUNDLED_NAMES = ("coding", "support", "research")
BUNDLED = Path(__file__).with_name("rubrics") / "coding.yaml"
"""The default."""
_MAX_BYTES = 100_000
# Exports have a column for each of these, and one for each dimension.
_TAKEN = {DISSATISFACTION, *SIGNALS, "conversation_id", "user_id", "assignments", "timestamp", "surface", "model"}
_TAKEN |= {"prompt_version", "status", "reason", "findings", "confirmation", "discarded"}
_TAKEN |= {"judge_version", "judge_model", "format_version"}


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
    guidelines: list[str] = Field(default_factory=list, exclude_if=lambda guidelines: not guidelines)
    """A team's own rulings on what counts. `assay calibrate --propose` drafts them."""

    @field_validator("dimensions")
    @classmethod
    def _usable_names(cls, dimensions: dict[str, Criterion]) -> dict[str, Criterion]:
        for name in dimensions:
            if not (name.isascii() and name.isidentifier() and name.islower()):
                raise ValueError(f"write {name!r} in lower-case letters, digits and underscores")
            if name in _TAKEN:
                raise ValueError(f"a verdict already uses the name {name!r}; choose another")
        return dimensions

    def describe(self) -> str:
        criteria = {DISSATISFACTION: self.dissatisfaction, **self.dimensions}
        return "\n".join(criterion.describe(name) for name, criterion in criteria.items())


def bundled_name(setting: Path) -> str | None:
    """The bundled rubric that a setting names. A file of that very name comes first."""
    name = setting.name.strip().lower()
    return name if name in BUNDLED_NAMES and len(setting.parts) == 1 and not setting.is_file() else None


def rubric_path(setting: Path | None) -> Path:
    if setting is None:
        return BUNDLED
    if name := bundled_name(setting):
        return BUNDLED.with_stem(name)
    if not setting.suffix and not setting.is_file():
        hint = did_you_mean(setting.name.lower(), BUNDLED_NAMES)
        raise InputError(f"rubric {setting}: no such file{hint}; name a file, or one of {', '.join(BUNDLED_NAMES)}")
    return setting


def load_rubric(setting: Path | None = None) -> Rubric:
    """A team's rubric, or a bundled one. `list(rubric.dimensions)` gives the dimension names in order."""
    path = rubric_path(setting)
    return _parse(read_bytes(path), str(path))


@lru_cache(maxsize=8)
def _parse(data: bytes, source: str) -> Rubric:
    documents = parse_documents(data, source)
    if len(documents) != 1:
        raise InputError(f"{source}: should hold one rubric; `assay conversations rubric` prints one to start from")
    rubric = validate(Rubric, documents[0], source)
    if len(rubric.model_dump_json().encode()) > _MAX_BYTES:
        raise InputError(f"{source}: a rubric may have {_MAX_BYTES:,} bytes; shorten its longest definitions")
    return rubric
