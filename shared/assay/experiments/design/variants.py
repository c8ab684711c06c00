"""Reads an experiment file, and works out the prompt, model and settings of each cohort."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue

from assay.core.changes import apply_changes
from assay.errors import InputError
from assay.experiments.assignment import CONTROL
from assay.experiments.design.models import Candidate, Design, RegistryVersion
from assay.files.documents import read_documents, read_text, validate
from assay.records import Record, digest

MAX_VARIANT_BYTES = 4_000_000

Templates = Callable[[RegistryVersion], str]


class Variant(BaseModel):
    name: str
    prompt: str | None
    model: str | None
    settings: dict[str, JsonValue]


class Definition(Record):
    """Everything that an experiment's file determines. A later edit of a prompt file does not reach it."""

    design: Design
    variants: list[Variant]

    def identity(self) -> str:
        return digest(self.design, self.variants)


def read_definition(path: Path, templates: Templates) -> Definition:
    documents = read_documents(path)
    if len(documents) != 1:
        raise InputError(f"{path}: should hold one experiment, and holds {len(documents)}")
    design = validate(Design, documents[0], str(path))
    try:
        definition = Definition(design=design, variants=_variants(design, path.parent, templates))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if len(definition.model_dump_json()) > MAX_VARIANT_BYTES:
        raise InputError(
            f"{path}: the cohorts' prompts come to over {MAX_VARIANT_BYTES // 10**6} MB; use fewer cohorts"
        )
    return definition


def _variants(design: Design, folder: Path, templates: Templates) -> list[Variant]:
    given = design.control
    prompt = read_text(folder / given.prompt_file) if given.prompt_file else given.prompt
    prompt = templates(given.registry) if given.registry else prompt
    control = Variant(name=CONTROL, prompt=prompt, model=given.model, settings=given.settings)
    candidates = {candidate.name: candidate for candidate in design.candidates}
    cohorts = {name: [name] for name in candidates} | {each.name: each.candidates for each in design.combined}
    variants = [control]
    for name, parts in cohorts.items():
        try:
            variants.append(_variant(name, control, [candidates[part] for part in parts], templates))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return variants


def _variant(name: str, control: Variant, parts: Sequence[Candidate], templates: Templates) -> Variant:
    registry = _agreed("registry version", [part.registry for part in parts if part.registry], None)
    prompt = templates(registry) if registry else control.prompt
    if changes := [change for part in parts for change in part.changes]:
        if prompt is None:
            raise InputError("there is no prompt to change; give control a prompt, prompt_file or registry")
        prompt = apply_changes(prompt, changes)
    settings = {
        key: _agreed(key, [part.settings[key] for part in parts if key in part.settings], None)
        for part in parts
        for key in part.settings
    }
    model = _agreed("model", [part.model for part in parts if part.model], control.model)
    return Variant(name=name, prompt=prompt, model=model, settings=control.settings | settings)


def _agreed(what: str, values: Sequence[Any], default: Any) -> Any:
    if any(value != values[0] for value in values):
        raise InputError(f"its candidates disagree on {what}; combine candidates that change different things")
    return values[0] if values else default
