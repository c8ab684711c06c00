"""The YAML, JSON and TOML files that people edit: reading them, saying what is wrong with them, and writing YAML."""

import json
import tomllib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from assay.errors import InputError
from assay.files.text import snake_case

MAX_BYTES = 5_000_000

Model = TypeVar("Model", bound=BaseModel)


class FileError(InputError):
    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")
        self.place, self.cause = place, cause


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


def skip_bom(file: BufferedReader) -> None:
    """What `utf-8-sig` does, for a stream that is looked at or parsed as bytes."""
    if file.peek(len(BOM_UTF8)).startswith(BOM_UTF8):
        file.read(len(BOM_UTF8))


def open_file(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{path}: a file's name cannot hold that character") from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    with open_file(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 1_000_000} MB; split it")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def write_text(path: Path, text: str) -> None:
    """It makes the file's folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}. Text needs quotes") from None


def read_documents(path: Path) -> list[Any]:
    return parse_documents(read_bytes(path), str(path))


def parse_documents(data: bytes, source: str) -> list[Any]:
    """The non-empty documents of a YAML file, or the one value of a file whose name ends in `.json`."""
    if not source.lower().endswith(".json"):
        from assay.files import yaml12

        return yaml12.load(data, source)
    try:
        return [json.loads(data)]
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except UnicodeDecodeError:
        raise InputError(f"{source}: not UTF-8 text; save it as UTF-8") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source}: nested too deep, or holds a number thousands of digits long") from None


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


def to_yaml(document: object) -> str:
    """JSON values as YAML that `parse_documents` reads back unchanged, with keys in their order."""
    from assay.files import yaml12

    return yaml12.dump(document)


def as_list(value: Any) -> list[Any]:
    """Where a document takes a list, one value alone may stand for it."""
    return value if isinstance(value, list) else [value]


def leaves(value: Any) -> Iterator[Any]:
    """Every value in a document that is neither a mapping nor a list."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)
    else:
        yield value


def map_texts(value: Any, change: Callable[[str], Any]) -> Any:
    """A copy of a document, with each of its leaves that is text changed."""
    if isinstance(value, list):
        return [map_texts(each, change) for each in value]
    if isinstance(value, dict):
        return {name: map_texts(each, change) for name, each in value.items()}
    return change(value) if isinstance(value, str) else value
