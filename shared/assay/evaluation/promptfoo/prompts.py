"""A config's prompts, and the messages that each makes of a case."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Any

from assay.core.messages import Message, ToolCall
from assay.errors import InputError
from assay.evaluation.checks.structure import NotJson, parse_json
from assay.evaluation.promptfoo.nunjucks import Variables, render_prompt, render_within
from assay.evaluation.targets import Unsupported
from assay.files.documents import as_list, parse_documents, read_text
from assay.files.references import FILE, is_script, read_value, with_files
from assay.files.text import one_line
from assay.llm.schema import to_json

_PATH = re.compile(r"[^\n{]*\.(txt|md|j2|json|jsonl|ya?ml|csv|py|[cm]?[jt]s|rb|sh)(:[\w.]+)?", re.IGNORECASE)
_ELSEWHERE = ("exec:", "langfuse://", "portkey://", "helicone://")


@dataclass(frozen=True)
class ConfigPrompt:
    label: str
    names: tuple[str, ...]
    """What a test or a provider may call it."""
    template: str
    config: dict[str, Any]
    unsupported: str = ""

    def render(self, variables: Variables, options: dict[str, Any]) -> str:
        if self.unsupported:
            raise Unsupported(self.unsupported)
        if "_conversation" in self.template:
            raise Unsupported("the prompt uses _conversation, and Assay runs each test alone")
        template = f"{options.get('prefix') or ''}{self.template}{options.get('suffix') or ''}"
        if template.lstrip().startswith(("[", "{")):
            with suppress(NotJson):  # In JSON each string is rendered alone, so that no value can break it.
                return json.dumps(render_within(parse_json(template), variables), indent=2, ensure_ascii=False)
        return render_prompt(template, variables)


def is_named(names: tuple[str, ...], allowed: list[str] | None) -> bool:
    """Whether a filter such as a test's `prompts` lets it through."""
    return allowed is None or any(
        name == each or name.startswith(each[:-1] if each.endswith("*") else f"{each}:")
        for each in map(str, allowed)
        for name in names
    )


def find_files(folder: Path, name: str) -> list[Path]:
    name = name.removeprefix(FILE)
    if "*" not in name:
        return [folder / name]
    found = sorted(folder / each for each in glob(name, root_dir=folder, recursive=True))  # noqa: PTH207
    if not found:
        raise InputError(f"{folder / name}: no file matches this")
    return found


def read_prompts(given: Any, config: Path) -> list[ConfigPrompt]:
    if isinstance(given, dict):
        given = [{"raw": raw, "label": label} for raw, label in given.items()]
    prompts = []
    for number, entry in enumerate(as_list(given)):
        fields = entry if isinstance(entry, dict) else {"raw": entry}
        raw, label = fields.get("raw") or fields.get("id"), str(fields.get("label") or "")
        if not isinstance(raw, str) or not isinstance(fields.get("config") or {}, dict):
            raise InputError(f"{config}: prompts[{number}]: should be text or a file's name; put quotes around it")
        found = list(_templates(raw, config.parent))
        for part, (source, template, unsupported) in enumerate(found, 1):
            shown = label or source or one_line(raw, 40)
            names = tuple(filter(None, (label, str(fields.get("id") or ""), source, raw)))
            shown += f" #{part}" if len(found) > 1 else ""
            prompts.append(ConfigPrompt(shown, names, template, fields.get("config") or {}, unsupported))
    return prompts


def _templates(raw: str, folder: Path) -> Iterator[tuple[str, str, str]]:
    """Each one's file, its text, and why it cannot be used."""
    is_file = raw.startswith(FILE) or (_PATH.fullmatch(raw) and (" " not in raw or (folder / raw[:250]).exists()))
    if raw.startswith(_ELSEWHERE) or (is_file and (is_script(raw) or raw.endswith((".sh", ".csv")))):
        yield raw.removeprefix(FILE), "", f"the prompt {raw} is not a text, JSON or YAML file, so Assay cannot read it"
    elif not is_file:
        yield "", raw, ""
    else:
        for path in find_files(folder, raw):
            source = path.name if "*" in raw else raw.removeprefix(FILE)
            yield from ((source, template, "") for template in _in_file(path, folder))


def _in_file(path: Path, folder: Path) -> list[str]:
    text = read_text(path)
    if path.suffix in (".yaml", ".yml", ".json"):
        parsed = None
        with suppress(InputError):  # With tags in it, it may be valid only once it is rendered.
            parsed = read_value(path)
        return [to_json(with_files(parsed, folder.joinpath)) if isinstance(parsed, list | dict) else text]
    parts = {".txt": re.split(r"(?m)^[ \t]*---[ \t]*$", text), ".jsonl": text.split("\n")}.get(path.suffix)
    templates = [text] if parts is None else [part.strip() for part in parts if part.strip()]
    if not templates:
        raise InputError(f"{path}: is empty; it should hold a prompt")
    return templates


def as_messages(text: str) -> tuple[str, list[Message]]:
    """The system prompt and the turns. Anything but a list of messages in JSON or YAML is one user message."""
    try:
        if text.lstrip().startswith("- role:"):
            [messages] = parse_documents(text.encode(), "the prompt")
        elif re.match(r'\s*\[\s*\{\s*"(role|content)"', text):
            messages = parse_json(text)
        else:
            return "", [Message(role="user", content=text)]
        system = [_content(each) for each in messages if each["role"] in ("system", "developer")]
        turns = [_turn(each) for each in messages if each["role"] not in ("system", "developer")]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Unsupported(f"the prompt is not a valid list of messages: {one_line(str(error))}") from None
    if not turns:  # Claude's API needs a user's turn.
        return "", [Message(role="user", content="\n\n".join(system))]
    return "\n\n".join(system), turns


def _content(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    if not isinstance(content, list):
        return content if isinstance(content, str) else to_json(content)
    if other := [part.get("type") for part in content if "text" not in part]:
        raise Unsupported(f"the prompt holds a part of type {other[0]}, and Assay sends only text")
    return "\n".join(part["text"] for part in content)


def _turn(message: dict[str, Any]) -> Message:
    calls = [
        ToolCall(id=call["id"], name=call["function"]["name"], arguments=parse_json(call["function"]["arguments"]))
        for call in message.get("tool_calls") or []
    ]
    call_id = message.get("tool_call_id", "")
    return Message(role=message["role"], content=_content(message), tool_calls=calls, tool_call_id=call_id)
