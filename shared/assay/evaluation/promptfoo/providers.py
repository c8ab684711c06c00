"""A config's providers, as the parts of a request that each one sets."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from pydantic import TypeAdapter

from assay.core.prompts import Tool
from assay.errors import InputError
from assay.evaluation.programs import is_url
from assay.evaluation.promptfoo.http import is_http, refusal
from assay.evaluation.promptfoo.nunjucks import render_within, with_env
from assay.evaluation.targets import Unsupported
from assay.files.documents import as_list
from assay.files.references import FILE, is_script, value_or_file, with_files
from assay.files.text import one_line
from assay.settings import Effort, ProviderName, split_model

ECHO = "echo"
_TEMPERATURE = 0
"""promptfoo's, where a config gives none."""
ABOUT_THE_PROMPT = ("tools", "response_format", "output_format")
"""These hold templates, and stay when `--model` replaces the provider."""
NOT_SENT = {
    *("top_p", "top_k", "seed", "presence_penalty", "frequency_penalty", "num_ctx"),
    *("region", "apiVersion", "organization", "headers"),
}
"""They do not change what is asked, so the run goes on without them, and says so."""

_ADDRESS = ("apiBaseUrl", "apiHost", "apiKey", "apiKeyEnvar")
_NO_EFFECT = {"showThinking", "apiKeyRequired", "maxRetries", "stream", "omitDefaults", *_ADDRESS}
_ID = re.compile(r"(anthropic|bedrock|openai|azure|ollama):(?:(?:messages|converse|chat|completion):)?(.+)")
_NOT_CHAT = ("embedding", "image:", "assistant:", "realtime:", "moderation:", "agents:", "claude-agent-sdk", "kb:")
_ENV_PREFIX = {"anthropic": "ANTHROPIC", "bedrock": "AWS_BEDROCK"}
_OLLAMA = "http://localhost:11434"
_SCHEMALESS: dict[str, dict[str, Any]] = {"json_object": {"json_object": True}, "text": {"schema": None}}
_EFFORT: TypeAdapter[Effort] = TypeAdapter(Effort)


@dataclass(frozen=True)
class ConfigServer:
    """One with OpenAI's API, at an address that the config gives."""

    url: str
    key: str = field(repr=False)


@dataclass(frozen=True)
class ConfigProvider:
    id: str
    label: str
    provider: ProviderName | None = None
    model: str | None = None
    server: ConfigServer | None = None
    config: dict[str, Any] = field(default_factory=dict)
    prompts: list[str] | None = None
    unsupported: str = ""


def read_providers(given: Any, env: Any, config: Path) -> list[ConfigProvider]:
    providers = []
    for number, entry in enumerate(as_list(given)):
        if isinstance(entry, str) and entry.startswith(FILE) and not is_script(entry):
            entry = value_or_file(entry, config.parent)
        for each in as_list(entry):
            fields = {"id": each} if isinstance(each, str) else each
            match list(fields.items()) if isinstance(fields, dict) else None:
                case [(name, dict(inner))] if name != "config":  # As in `openai:gpt-5: {config: ...}`.
                    fields = {**inner, "label": inner.get("label") or inner.get("id"), "id": name}
            if not (isinstance(fields, dict) and fields.get("id") and isinstance(fields.get("config") or {}, dict)):
                raise InputError(f"{config}: providers[{number}]: should be an id, or have an id and a config")
            providers.append(_provider(fields, env if isinstance(env, dict) else {}, config.parent))
    return providers


def in_place_of(own: list[ConfigProvider], models: Sequence[str]) -> list[ConfigProvider]:
    """Assay's models, with what the config's first provider says about the prompt."""
    first = {"temperature": _TEMPERATURE} | (own[0].config if own else {})
    kept = {name: value for name, value in first.items() if name in (*ABOUT_THE_PROMPT, "temperature")}
    return [ConfigProvider("", name, *split_model(name), config=kept) for name in models]


def _provider(fields: dict[str, Any], env: dict[str, Any], folder: Path) -> ConfigProvider:
    variables = with_env({}, env)
    name, config = str(render_within(fields["id"], variables)), fields.get("config") or {}
    if is_url(str(fields["id"])):  # Its placeholders are filled for each test, and may stand for a key.
        name = fields["id"]
    prompts = fields["prompts"] if isinstance(fields.get("prompts"), list) else None
    plain, match = ConfigProvider(name, str(fields.get("label") or name), prompts=prompts), _ID.fullmatch(name)
    if fields.get("transform"):
        return replace(plain, unsupported=f"the provider {name} has a transform, which Assay cannot run")
    if name == ECHO:
        return plain
    if is_http(name):
        return replace(plain, config=with_files(config, folder.joinpath), unsupported=refusal(name, config))
    if match is None or match[2].startswith(_NOT_CHAT) or (match[1] == "bedrock" and "anthropic." not in name):
        advice = "choose a model with --model, or your own program with --agent"
        return replace(plain, unsupported=f"Assay cannot call the provider {name}; {advice}")
    given = env | (fields["env"] if isinstance(fields.get("env"), dict) else {})
    address = render_within({key: config.get(key) for key in _ADDRESS}, variables)
    server = _server(match[1], address, render_within(given, with_env({}, None)))
    if server and match[1] not in ("openai", "ollama"):
        advice = "remove that, and give it in Assay's settings"
        return replace(plain, unsupported=f"the config gives {name} an address of its own; {advice}")
    provider = cast(ProviderName, "openai" if match[1] == "ollama" else match[1])
    if match[1] != "ollama" and not config.get("omitDefaults"):
        variable = f"{_ENV_PREFIX.get(match[1], 'OPENAI')}_TEMPERATURE"
        config = {"temperature": {**os.environ, **given}.get(variable, _TEMPERATURE)} | config
    return replace(plain, provider=provider, model=match[2], server=server, config=with_files(config, folder.joinpath))


def _server(kind: str, config: dict[str, Any], env: dict[str, Any]) -> ConfigServer | None:
    """Where the config sends this provider's requests, with the key that promptfoo would send there and no other."""
    variables = {**os.environ, **env}
    if kind == "ollama":
        return ConfigServer(f"{str(variables.get('OLLAMA_BASE_URL') or _OLLAMA).rstrip('/')}/v1", "")
    host = config["apiHost"] or env.get(f"{kind.upper()}_API_HOST")
    url = config["apiBaseUrl"] or env.get(f"{kind.upper()}_BASE_URL") or env.get(f"{kind.upper()}_API_BASE_URL")
    if not (host or url):
        return None
    key = config["apiKey"] or variables.get(str(config["apiKeyEnvar"] or "OPENAI_API_KEY"), "")
    return ConfigServer(f"https://{host}/v1" if host else str(url), str(key).strip())


def request_fields(config: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `Request` that a provider's or a prompt's `config` gives."""
    fields: dict[str, Any] = {}
    for name, value in config.items():
        try:
            if name in ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict"):
                fields["max_tokens"] = int(value)
            elif name in ("effort", "reasoning_effort"):
                fields["effort"] = _EFFORT.validate_python(value)
            elif name == "temperature":
                fields["temperature"] = None if value is None else float(value)
            elif name == "tools":
                fields["tools"] = [_tool(each.get("function", each)) for each in value]
            elif name in ("response_format", "output_format"):
                fields |= _reply_format(value)
            elif name not in NOT_SENT | _NO_EFFECT and (name, value) != ("tool_choice", "auto"):
                raise Unsupported(f"Assay cannot send {name}, which the config sets; remove it")
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Unsupported(f"Assay cannot send {name} as the config gives it: {one_line(str(value), 80)}") from None
    return fields


def _tool(given: dict[str, Any]) -> Tool:
    """In OpenAI's form or Anthropic's. A tool that the provider runs itself has a type of its own."""
    if given.get("type", "function") not in ("function", "custom"):
        raise ValueError
    parameters = given.get("parameters") or given.get("input_schema") or {"type": "object", "properties": {}}
    return Tool(name=given["name"], description=given.get("description", ""), parameters=parameters)


def _reply_format(given: dict[str, Any]) -> dict[str, Any]:
    if given["type"] == "json_schema":
        return {"schema": dict(given.get("json_schema", given)["schema"])}
    return _SCHEMALESS[given["type"]]
