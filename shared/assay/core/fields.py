"""The fields of a spec, and the JSON Schemas that code builds from them."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from assay.core.prompts import Schema
from assay.files.documents import AsTyped

_SYNONYMS = {"text": "string", "str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array"}
_BOUNDS = {
    "minimum": ("minimum", ("number", "integer")),
    "maximum": ("maximum", ("number", "integer")),
    "max_length": ("maxLength", ("string",)),
    "min_items": ("minItems", ("array",)),
    "max_items": ("maxItems", ("array",)),
}


def _type_name(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"type"}:  # `items: {type: string}`, as in JSON Schema
        value = value["type"]
    return _SYNONYMS.get(name := value.strip().lower(), name) if isinstance(value, str) else value


def _identifier(name: str) -> str:
    if not name.isidentifier() or len(name) > 64:
        raise ValueError(f"{name[:70]!r} is not a name: use letters, digits and _, starting with a letter")
    return name


Scalar = Annotated[Literal["string", "number", "integer", "boolean"], BeforeValidator(_type_name)]
Type = Annotated[Literal["string", "number", "integer", "boolean", "array", "object"], BeforeValidator(_type_name)]
Name = Annotated[str, AfterValidator(_identifier)]


class Typed(AsTyped):
    """Base of the parts of a spec."""

    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False, serialize_by_alias=True)


def _distinct(fields: list["SpecField"]) -> list["SpecField"]:
    if repeated := [name for name, count in Counter(field.name for field in fields).items() if count > 1]:
        raise ValueError(f"{repeated[0]!r} is given twice")
    return fields


class SpecField(Typed):
    name: Name
    type: Type = "string"
    description: str = ""
    required: bool = True
    enum: list[str | int | float] | None = Field(default=None, min_length=1)
    """On an array, the values of its items."""
    items: Scalar | None = None
    fields: Annotated[list["SpecField"], AfterValidator(_distinct)] = Field(default=[], max_length=100)
    minimum: int | float | None = None
    maximum: int | float | None = None
    max_length: int | None = Field(default=None, ge=1)
    min_items: int | None = Field(default=None, ge=0, le=100)
    max_items: int | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _parts_fit_the_type(self) -> Self:
        allowed = {name: types for name, (_, types) in _BOUNDS.items()}
        for name, types in (allowed | {"items": ("array",), "fields": ("array", "object")}).items():
            if getattr(self, name) not in (None, []) and self.type not in types:
                raise ValueError(f"{name} is only for type {' or '.join(types)}")
        if self.items and self.fields:
            raise ValueError("give items (a list of plain values) or fields (a list of objects), not both")
        for low, high in ((self.minimum, self.maximum), (self.min_items, self.max_items)):
            if low is not None and high is not None and low > high:
                raise ValueError("the lower bound is above the upper one")
        if self.enum:
            numeric = {"integer": (int,), "number": (int, float)}.get(self.element_type, ())
            if self.element_type == "string":
                self.enum = [str(value) for value in self.enum]
            elif any(type(value) not in numeric for value in self.enum):
                raise ValueError(f"enum holds values that are not of type {self.element_type}")
            self.enum = list(dict.fromkeys(self.enum))
        return self

    @property
    def element_type(self) -> str:
        """Its own type or, for an array, that of its items."""
        return self.type if self.type != "array" else "object" if self.fields else self.items or "string"


OptionalFields = Annotated[list[SpecField], AfterValidator(_distinct), Field(max_length=100)]
Fields = Annotated[OptionalFields, Field(min_length=1)]


def input_schema(fields: list[SpecField]) -> Schema:
    """An optional input is absent. Nested objects may hold more than is asked for, as a hand-off often does."""
    return {**_object(fields, output=False), "additionalProperties": False}


def output_schema(fields: list[SpecField]) -> Schema:
    """An optional output is present and null, since a model that may leave a key out tends to invent its value."""
    return _object(fields, output=True)


def _object(fields: list[SpecField], *, output: bool) -> Schema:
    return {
        "type": "object",
        "properties": {field.name: _field(field, output=output) for field in fields},
        "required": [field.name for field in fields if field.required or output],
        **({"additionalProperties": False} if output else {}),
    }


def _field(field: SpecField, *, output: bool) -> Schema:
    schema: Schema = _object(field.fields, output=output) if field.fields else {"type": field.element_type}
    if field.enum:
        schema["enum"] = list(field.enum)
    if field.type == "array":
        schema = {"type": "array", "items": schema}
    schema |= {key: bound for name, (key, _) in _BOUNDS.items() if (bound := getattr(field, name)) is not None}
    if field.description:
        schema["description"] = field.description
    if output and not field.required:
        schema["type"] = [schema["type"], "null"]
        if "enum" in schema:
            schema["enum"].append(None)
    return schema


def describe(fields: list[SpecField], indent: str = "") -> str:
    """The fields as a short list, for a prompt or a person."""
    if not fields:
        return f"{indent}free text"
    lines = []
    for field in fields:
        kind = f"array of {field.element_type}" if field.type == "array" else field.type
        notes = [kind, *([] if field.required else ["optional"])]
        notes += [" | ".join(map(str, field.enum))] if field.enum else []
        notes += [f"{name} {bound}" for name in _BOUNDS if (bound := getattr(field, name)) is not None]
        lines.append(f"{indent}- {field.name} ({', '.join(notes)}): {field.description}".rstrip(": "))
        lines += [describe(field.fields, indent + "  ")] if field.fields else []
    return "\n".join(lines)
