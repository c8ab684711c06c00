"""Keeps users' and models' text as text, in a prompt and in a terminal."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

_FENCE_TAG = re.compile(r"<(?=\s*/?\s*data\b)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def prompt_file(package: str, name: str) -> str:
    """The text of `prompts/<name>.md` in a package. Its content is part of every key that it determines."""
    return (files(package) / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def fence(name: str, text: str) -> str:
    """Wrap text as data for a model. The text can neither close its fence nor open another."""
    return f'<data name="{name}">\n{_FENCE_TAG.sub("&lt;", text)}\n</data>'


def printable(text: str) -> str:
    """Spell out the control characters that a terminal would obey, as JSON would; keep newlines and tabs."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint to append to an error about an unknown name, or nothing when no known name is close."""
    close = get_close_matches(word, list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def snake_case(name: object) -> str:
    """One spelling for `User ID`, `user-id`, `userId` and `user_id`."""
    return re.sub(r"[\s_-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(name).strip())).lower()


def command_for(env: str, rest: str) -> str:
    """A command to suggest, aimed at an environment."""
    return f"assay {rest}" if env == "local" else f"assay --env {env} {rest}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(items: Sequence[str], most: int) -> list[str]:
    """With a last one that says how many were left out."""
    return [*items[:most], *([f"and {len(items) - most:,} more"] if items[most:] else [])]


def one_line(text: str, limit: int = 200) -> str:
    """For a person, in a table or a list: the start of the text, without line breaks."""
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def clip(text: str, limit: int) -> str:
    """For a model: about `limit` characters at most, the head and the tail, with the cut shown."""
    if len(text) <= limit:
        return text
    return f"{text[: limit * 2 // 3]} [… {len(text) - limit:,} characters cut …] {text[len(text) - limit // 3 :]}"
