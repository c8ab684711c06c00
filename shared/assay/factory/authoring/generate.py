"""Generate: from a recipe spec to a template and its schemas."""

from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, Field

from assay.core.fields import SpecField
from assay.factory.access import ModelAccess, prompt
from assay.factory.results import Recipe
from assay.factory.specs import templates
from assay.factory.specs.chat import prompt_of
from assay.factory.specs.models import RecipeSpec
from assay.files.text import fence
from assay.llm.schema import to_json

MAX_WORDS = 400


class OutputField(BaseModel):
    parent: str = Field(description="The list or object that holds it, as `a` or `a.b`; empty at the top")
    name: str
    description: str
    type: Literal["string", "number", "integer", "boolean", "array", "object"]
    enum: list[str]
    required: bool


class TextForm(BaseModel):
    template: str = Field(min_length=1, max_length=6000)


class RecipeForm(TextForm):
    fields: list[OutputField]


class SystemForm(BaseModel):
    system: str = Field(min_length=1)


class SystemTextForm(TextForm, SystemForm):
    pass


class SystemRecipeForm(RecipeForm, SystemForm):
    pass


def supplied_recipe(spec: RecipeSpec) -> Recipe | None:
    return _with(spec, spec.system, spec.template, spec.outputs) if spec.is_supplied else None


def write_recipe(access: ModelAccess, spec: RecipeSpec) -> Recipe:
    parts = [spec.brief()]
    if spec.checks:
        shown = "\n".join(to_json(check.model_dump(exclude={"folder", "source_hash"})) for check in spec.checks)
        parts.append(f"Every reply must pass these checks, which have promptfoo's meanings:\n{shown}")
    if spec.tools:
        parts.append(
            "The model can call these tools:\n" + "\n".join(f"- {t.name}: {t.description}" for t in spec.tools)
        )
    if spec.messages:
        turns = "\n".join(f"{message.role}: {message.content}" for message in spec.messages)
        parts.append(fence("messages before the template, which stay", turns))
    # A small model makes the output fields worse, and takes most of the stage's time to do it.
    with_fields = bool(spec.outputs) and access.settings.provider_for("author") != "local"
    system = prompt("generate" if with_fields else "generate_text")
    request = access.request("author", system=system, user="\n\n".join(parts))
    build = partial(_recipe, spec)
    return build(access.session.reply_as(request, _form(spec, with_fields=with_fields), build).value)


def _form(spec: RecipeSpec, *, with_fields: bool) -> type[TextForm]:
    if spec.system:
        return SystemRecipeForm if with_fields else SystemTextForm
    return RecipeForm if with_fields else TextForm


def _recipe(spec: RecipeSpec, form: TextForm) -> Recipe:
    system = templates.without_spaces(form.system.strip()) if isinstance(form, SystemForm) else None
    before = prompt_of(system, spec.messages, "").text
    template = templates.completed(form.template, spec.inputs, before)
    if faults := templates.mismatches(f"{before}\n{template}", spec.inputs):
        raise ValueError(f"in the template, {faults[0]}")
    if (words := len(template.split())) > max(MAX_WORDS, len((spec.template or "").split())):
        raise ValueError(f"the template has {words} words, and should have about 200")
    outputs = [field.model_dump(exclude_defaults=True) for field in spec.outputs]
    for field in sorted(form.fields if isinstance(form, RecipeForm) else [], key=lambda field: len(_path(field))):
        _merge(outputs, field)
    return _with(spec, system, template, [SpecField.model_validate(each) for each in outputs])


def _with(spec: RecipeSpec, system: str | None, template: str | None, outputs: list[SpecField]) -> Recipe:
    return Recipe(
        system=system,
        messages=spec.messages,
        template=template,
        tools=spec.tools,
        inputs=spec.inputs,
        outputs=outputs,
        max_tokens=spec.max_tokens,
    )


def _merge(outputs: list[dict[str, Any]], field: OutputField) -> None:
    """Add a field or enrich one. What the spec says of a field stands, since other systems rely on it."""
    siblings = outputs
    for name in _path(field):
        holder = next((each for each in siblings if each["name"] == name), {})
        if holder.get("type") not in ("array", "object") or holder.get("items") or holder.get("enum"):
            return
        siblings = holder.setdefault("fields", [])
    target = next((each for each in siblings if each["name"] == field.name), None)
    if target is None and field.name.isidentifier():
        siblings.append(target := {"name": field.name, "type": field.type, "required": field.required})
    if target is not None:
        target["description"] = field.description or target.get("description", "")
        if len(set(field.enum)) > 1 and target.get("type", "string") == "string" and "enum" not in target:
            target["enum"] = field.enum


def _path(field: OutputField) -> list[str]:
    return [name for name in field.parent.replace("[]", "").split(".") if name]
