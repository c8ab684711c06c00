"""The YAML, JSON and TOML files that people edit: reading them, saying what is wrong with them, and writing YAML."""

import json
import re
import tomllib
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from assay.errors import InputError
from assay.files.text import snake_case

MAX_BYTES = 5_000_000
MAX_DEPTH = 40
MAX_VALUES = 1_000_000

Model = TypeVar("Model", bound=BaseModel)


class _Loader(yaml.CSafeLoader):
    """YAML as people mean it: `no`, `10:30`, `007` and `2026-01-31` stay text, and a repeated key is an error."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]{0,30})",
    "float": r"-?[0-9]*\.[0-9]+",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^(?:{_pattern})$"), None)


class AsTyped(BaseModel):
    """Base of what people type. An unknown key is refused; `Max length` and `max-length` are `max_length`."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _as_people_type_it(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        known = {field.alias or name for name, field in cls.model_fields.items()}
        fields = {key if key in known else _respelt(key): each for key, each in value.items()}
        if len(fields) < len(value):
            raise ValueError("a field is given twice, in different spellings")
        # `cases:` with nothing after it means no cases.
        return {key: each for key, each in fields.items() if each is not None or key not in known}


def _respelt(key: object) -> str:
    return snake_case(key).replace("behavior", "behaviour")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 1_000_000} MB; split it")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}. Text needs quotes") from None


def read_documents(path: Path) -> list[Any]:
    return parse_documents(read_bytes(path), str(path))


def parse_documents(data: bytes, source: str) -> list[Any]:
    """The non-empty documents of a YAML file, or the one value of a file whose name ends in `.json`."""
    try:
        if source.lower().endswith(".json"):
            return [json.loads(data)]
        _check_size(data, source)
        return [document for document in yaml.load_all(data, _Loader) if document is not None]
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{source}{line}: not valid YAML: {error.problem}. "
            "Indent with spaces, and quote text that holds ': ' or '{{'"
        ) from None
    except (yaml.YAMLError, UnicodeDecodeError):
        raise InputError(f"{source}: not UTF-8 text, or it holds control characters; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{source}: nested more than {MAX_DEPTH} deep") from None


def _check_size(data: bytes, source: str) -> None:
    """Refuse deep nesting and aliases that multiply, before anything is built from them."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    values = 0
    for event in yaml.parse(data, _Loader):
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = values - start
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{source}: nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES:
            raise InputError(f"{source}: holds more than {MAX_VALUES:,} values once its aliases are expanded")


def validate(model: type[Model], value: object, source: str) -> Model:
    """Build `model`, or raise an `InputError` with one line per faulty field."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise InputError("\n".join(f"{source}: {problem}" for problem in problems(error))) from None


def problems(error: ValidationError) -> list[str]:
    """Pydantic's errors as `place: cause`, without the offending values."""
    causes = {
        "extra_forbidden": "unknown field; check its spelling",
        "missing": "missing",
        "model_type": "should be a set of `name: value` fields",
    }
    lines = []
    for each in error.errors(include_url=False, include_input=False):
        cause = causes.get(each["type"], each["msg"].removeprefix("Value error, ").removeprefix("Input "))
        lines.append(f"{place(each['loc'])}: {cause}" if each["loc"] else cause)
    return lines


def place(path: Sequence[str | int]) -> str:
    """A path into a document, as in `inputs[0].name`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Prompts are written as blocks, which people can edit."""
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)


def to_yaml(document: object) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
