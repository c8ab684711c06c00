"""YAML 1.2, by yamlcore's schema on PyYAML's C parser. Use it through `documents`."""

import math
import re
from collections.abc import Hashable
from typing import Any

import yaml
from yaml.constructor import SafeConstructor
from yamlcore import CCoreLoader
from yamlcore.loader import CommonResolver

from assay.errors import InputError

MAX_DEPTH = 40
MAX_VALUES = 1_000_000
MAX_CHARACTERS = 10_000_000
_PLAIN_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,30})")


class _Loader(CCoreLoader):  # type: ignore[misc]
    """Adds merge keys (`<<`), and keeps as text what would not survive as a number."""

    flatten_mapping = SafeConstructor.flatten_mapping

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        self.flatten_mapping(node)
        return yaml.constructor.BaseConstructor.construct_mapping(self, node, deep)

    def integer(self, node: yaml.ScalarNode) -> int | str:
        """`007` and `+4930123456` are an order number and a phone number, which an integer would change."""
        text: str = self.construct_scalar(node)
        return int(text) if _PLAIN_INTEGER.fullmatch(text) else text

    def number(self, node: yaml.ScalarNode) -> float | str:
        """`12e45` is more often a commit than a number, and exported packs hold it unquoted. JSON has no infinity."""
        number: float = self.construct_yaml_float_core(node)
        return number if math.isfinite(number) and not node.value.isalnum() else str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.integer)
_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.number)
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile("^<<$"), ["<"])


class _Dumper(yaml.SafeDumper, CommonResolver):  # type: ignore[misc]
    """Quotes text that either YAML 1.1 or 1.2 would convert, since other programs read these files too."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Prompts are written as blocks, which people can edit."""
        style = "|" if "\n" in text else None
        if re.search("[\x85\u2028\u2029]", text):
            style = '"'  # Parsers disagree on whether these end a line, unless they are escaped.
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.init_resolvers("core")
_Dumper.add_representer(str, _Dumper.represent_text)


def load(data: bytes, source: str) -> list[Any]:
    try:
        _check_size(data, source)
        return [document for document in yaml.load_all(data, _Loader) if document is not None]
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "Indent with spaces, and quote text that holds ': ' or '{{'"
        raise InputError(f"{source}{line}: not valid YAML: {error.problem}. {advice}") from None
    except (yaml.YAMLError, UnicodeDecodeError):
        raise InputError(f"{source}: not UTF-8 text, or it holds control characters; save it as UTF-8") from None
    except InputError:
        raise
    except (KeyError, IndexError, ValueError):
        raise InputError(f"{source}: not valid YAML: a value does not fit its !!tag; remove the tag") from None


def _check_size(data: bytes, source: str) -> None:
    """Refuse deep nesting and aliases that multiply, before anything is built from them."""
    sizes: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    values = characters = 0
    for event in yaml.parse(data, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = (1, len(event.value))
            values, characters = values + 1, characters + len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _, _ in opened):
                raise InputError(f"{source}: an alias stands inside its own anchor")
            more_values, more_characters = sizes.get(event.anchor, (1, 0))
            values, characters = values + more_values, characters + more_characters
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            sizes[anchor] = (values - values_before, characters - characters_before)
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{source}: nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES or characters > MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values" if values > MAX_VALUES else f"{MAX_CHARACTERS:,} characters"
            raise InputError(f"{source}: holds more than {limit} once its aliases are expanded; repeat less")


def dump(document: object) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
