"""Reads an experiment file, and works out the prompt, model and settings of each cohort."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, JsonValue

from assay.core.assignment import CONTROL
from assay.core.changes import edit_prompt
from assay.core.prompts import Prompt, PromptRef
from assay.errors import InputError
from assay.experiments.design.models import Candidate, Design, RegistryVersion
from assay.files.documents import read_documents, read_text, validate
from assay.records import Record, digest
from assay.registry.models import Version
from assay.settings import Effort, split_model

MAX_VARIANT_BYTES = 4_000_000

Versions = Callable[[RegistryVersion], Version]


class _Limits(BaseModel):
    """The settings that a version holds."""

    effort: Effort | None = None
    max_tokens: int | None = Field(None, ge=1)


class Variant(BaseModel):
    name: str
    prompt: str | None
    model: str | None
    settings: dict[str, JsonValue]
    """`ExperimentClient` serves these three. Of a version, `prompt` is the system prompt or else the template."""
    ref: PromptRef | None = Field(None, exclude_if=lambda ref: ref is None)
    """Every cohort has one if `Prompts` serves the experiment, and none otherwise."""
    needs_version: bool = Field(default=False, exclude_if=lambda needs: not needs)
    """It differs from control in more than those three can say."""
    version: Version | None = Field(None, exclude=True)
    """From reading the file until it is stored and has a `ref`."""

    @property
    def as_served(self) -> dict[str, Any]:
        """By `ExperimentClient`."""
        return self.model_dump(mode="json", include={"prompt", "model", "settings"})


class Definition(Record):
    """Everything that an experiment's file determines. A later edit of a prompt file does not reach it."""

    design: Design
    variants: list[Variant]
    why_not_versions: str | None = None
    """What keeps the cohorts from being versions of one prompt, which `Prompts` serves and `ship` makes live."""

    def identity(self) -> str:
        return digest(self.design, self.variants)

    def has_same_file(self, other: "Definition") -> bool:
        mine, theirs = ([each.as_served for each in of.variants] for of in (self, other))
        return self.design == other.design and mine == theirs

    def identical_cohorts(self) -> str | None:
        """Says so if a candidate names a version, and is yet served just what another cohort is."""
        named = {each.name for each in self.design.candidates if each.registry}
        alone = self.variants[: 1 + len(self.design.candidates)]
        served = {each.name: each.ref or (each.version and each.version.prompt) or each.as_served for each in alone}
        for first, second in combinations(served, 2):
            if named & {first, second} and served[first] == served[second]:
                return (
                    f"{first} and {second} get the same prompt. To compare whole versions, make control the live one "
                    "(`registry: ID`) and each candidate another (`registry: ID@N`); otherwise only one text is served"
                )
        return None


def read_design(path: Path) -> Design:
    documents = read_documents(path)
    if len(documents) != 1:
        raise InputError(f"{path}: should hold one experiment, and holds {len(documents)}")
    return validate(Design, documents[0], str(path))


def define(design: Design, folder: Path, versions: Versions) -> Definition:
    """A `prompt_file` is sought in `folder`."""
    given = design.control
    version = versions(given.registry) if given.registry else None
    typed = read_text(folder / given.prompt_file) if given.prompt_file else given.prompt
    text = _text(version.prompt) if version else typed
    control = Variant(name=CONTROL, prompt=text, model=given.model, settings=given.settings, version=version)
    variants, candidates = [control], {each.name: each for each in design.candidates}
    for name, parts in design.parts.items():
        try:
            variants.append(_variant(name, control, [candidates[part] for part in parts], versions))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if obstacle := _why_not_versions(design, version) if version else None:
        for variant in variants:
            if variant.needs_version:
                raise InputError(
                    f"{variant.name} changes more than one text, so it must be served as a version; but {obstacle}"
                )
            variant.version = None
    definition = Definition(design=design, variants=variants, why_not_versions=obstacle)
    if len(definition.model_dump_json()) > MAX_VARIANT_BYTES:
        raise InputError(f"the cohorts' prompts come to over {MAX_VARIANT_BYTES // 10**6} MB; use fewer cohorts")
    if fault := definition.identical_cohorts():
        raise InputError(fault)
    return definition


def _why_not_versions(design: Design, control: Version) -> str | None:
    candidates, given = design.candidates, design.control
    if others := [each.registry.id for each in candidates if each.registry and each.registry.id.lower() != control.id]:
        return f"{others[0]} is another prompt than {control.id}"
    if own := [key for each in (given, *candidates) for key in each.settings if key not in _Limits.model_fields]:
        return f"a version cannot hold the setting {own[0]}"
    if _configured(control.prompt, given.model, given.settings) != control.prompt:
        return f"control's model or settings are not those of its version of {control.id}"
    return None


def _variant(name: str, control: Variant, parts: Sequence[Candidate], versions: Versions) -> Variant:
    named = _agreed("registry version", [versions(part.registry) for part in parts if part.registry])
    changes = [change for part in parts for change in part.changes]
    settings = {
        key: _agreed(key, [part.settings[key] for part in parts if key in part.settings])
        for part in parts
        for key in part.settings
    }
    model = _agreed("model", [part.model for part in parts if part.model])
    text = _text(named.prompt) if named else control.prompt
    variant = Variant(name=name, prompt=text, model=model or control.model, settings=control.settings | settings)
    if control.version:
        base, before = named or control.version, control.version.prompt
        prompt = _configured(edit_prompt(base.prompt, changes), model, settings)
        variant.prompt, variant.version = _text(prompt), base.model_copy(update={"prompt": prompt})
        retold = replace(before, system=variant.prompt) if before.system else replace(before, template=variant.prompt)
        variant.needs_version = _configured(retold, model, settings) != prompt
    elif changes:
        if text is None:
            raise InputError("there is no prompt to change; give control a prompt, prompt_file or registry")
        variant.prompt = edit_prompt(Prompt(system=text), changes).system
    return variant


def _text(prompt: Prompt) -> str:
    return prompt.system or prompt.template or ""


def _configured(prompt: Prompt, model: str | None, settings: dict[str, JsonValue]) -> Prompt:
    limits = validate(_Limits, settings, "settings").model_dump(exclude_none=True)
    return replace(prompt, model=split_model(model)[1] if model else prompt.model, **limits)


def _agreed(what: str, values: Sequence[Any]) -> Any:
    if any(value != values[0] for value in values):
        raise InputError(f"its candidates disagree on {what}; combine candidates that change different things")
    return values[0] if values else None
