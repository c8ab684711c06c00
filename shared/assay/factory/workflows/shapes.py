"""What is known of a value before any run: its type, and when it may be missing."""

from dataclasses import dataclass, field, replace

from assay.core.fields import SpecField

NUMERIC = ("integer", "number")


@dataclass(frozen=True)
class Shape:
    type: str
    """A JSON type, or `any`."""
    enum: frozenset[object] | None = None
    fields: dict[str, "Shape"] = field(default_factory=dict)
    """Empty for an object whose fields are not declared."""
    element: "Shape | None" = None
    min_items: int = 0
    max_items: int | None = None
    optional: bool = False
    """The data itself may leave it out."""
    skipped: int = 0
    """One bit for each outcome of the workflow's conditions in which the step that makes it does not run."""
    origin: str = ""
    """That step."""

    def inside(self, parent: "Shape") -> "Shape":
        """As read out of `parent`, and so missing whenever that is."""
        return replace(
            self,
            optional=self.optional or parent.optional,
            skipped=self.skipped | parent.skipped,
            origin=self.origin or parent.origin,
        )

    def __str__(self) -> str:
        return f"array of {self.element}" if self.element else self.type


ANY = Shape("any")


def object_of(fields: list[SpecField]) -> Shape:
    return Shape("object", fields={each.name: shape_of(each) for each in fields})


def shape_of(spec: SpecField) -> Shape:
    shape = replace(object_of(spec.fields), type=spec.element_type, enum=frozenset(spec.enum) if spec.enum else None)
    if spec.type == "array":
        # The author may still give a bare array its fields.
        element = shape if spec.items or spec.fields or spec.enum else ANY
        shape = Shape("array", element=element, min_items=spec.min_items or 0, max_items=spec.max_items)
    return replace(shape, optional=not spec.required)


def either(first: Shape, second: Shape) -> Shape:
    """The type of a value that is one or the other. Raises `ValueError` when they have none in common."""
    if "null" in (first.type, second.type):
        return replace(second if first.type == "null" else first, optional=True)
    if "any" in (first.type, second.type):
        return ANY
    if first.type != second.type and not (first.type in NUMERIC and second.type in NUMERIC):
        raise ValueError(f"mixes {first} with {second}")
    shared = [name for name in first.fields if name in second.fields]
    return Shape(
        first.type if first.type == second.type else "number",
        enum=first.enum | second.enum if first.enum and second.enum else None,
        fields={name: either(first.fields[name], second.fields[name]) for name in shared},
        element=either(first.element, second.element) if first.element and second.element else None,
        optional=first.optional or second.optional,
        skipped=first.skipped | second.skipped,
        origin=first.origin or second.origin,
    )


def misfit(value: Shape, target: Shape, outcomes: int) -> str | None:
    """Why `value` cannot fill `target` in all of the given outcomes, or None if it can."""
    if not target.optional and value.skipped & outcomes:
        return f"it comes from step {value.origin}, which may not have run; add a fallback with ||"
    if not target.optional and (value.optional or value.type == "null"):
        return "it may be absent or null, and this field is required; add a fallback with ||"
    if value.type in ("any", "null") or target.type == "any":
        return None
    if value.type != target.type and (value.type, target.type) != ("integer", "number"):
        hint = "; to_string() or join() makes text" if target.type == "string" else ""
        return f"it is {value}, where {target} is needed{hint}"
    if target.enum and value.enum and (strays := value.enum - target.enum):
        return f"it may be {min(map(repr, strays))}, which the field does not allow"
    if value.element and target.element and (why := misfit(value.element, target.element, outcomes)):
        return f"in its items, {why}"
    for name, needed in target.fields.items() if value.fields else ():
        if name not in value.fields and not needed.optional:
            return f"it has no field {name}"
        if name in value.fields and (why := misfit(value.fields[name], needed, outcomes)):
            return f"in its field {name}, {why}"
    return None
