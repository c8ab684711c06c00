"""promptfoo's `http` provider: the request that a config describes, and the part of the answer that it picks."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from assay.evaluation.checks.base import ConfigOutput, as_printed, compact_json
from assay.evaluation.checks.structure import NotJson, parse_json
from assay.evaluation.programs import Service, is_url
from assay.evaluation.promptfoo.nunjucks import Variables, render, render_within
from assay.evaluation.targets import Unsupported
from assay.files.documents import map_texts
from assay.llm.errors import Unusable

_KEYS = {"url", "method", "headers", "body", "queryParams", "transformResponse", "responseParser", "sessionParser"}
_KEYS |= {"auth", "maxRetries", "stateful", "sessionSource", "tokenEstimation"}
_STEP = re.compile(r"""\??\.([A-Za-z_$][\w$]*)|(?:\?\.)?\[\s*(?:(\d+)|'([^'\\]*)'|"([^"\\]*)")\s*\]""")
_PATH = re.compile(rf"(?:\(\s*json\b[\w\s,]*\)\s*=>\s*)?(json|text|data)((?:{_STEP.pattern})*);?")


def is_http(name: str) -> bool:
    return name in ("http", "https") or is_url(name)


def refusal(name: str, config: dict[str, Any]) -> str:
    """Why Assay cannot send what promptfoo would, or nothing."""
    if unknown := sorted(config.keys() - _KEYS):
        return f"the http provider sets {unknown[0]}, which Assay cannot apply; wrap the service for --agent"
    if not (config.get("url") or is_url(name)):
        return "the http provider needs a url in its config"
    if not all(isinstance(config.get(key) or {}, dict) for key in ("headers", "queryParams", "auth")):
        return "the http provider's headers, queryParams and auth should each be `name: value` pairs"
    if (config.get("auth") or {}).get("type", "bearer") not in ("bearer", "basic", "api_key"):
        return "Assay supports the http provider's auth of type bearer, basic or api_key"
    roots = {"transformResponse": ("json", "text"), "responseParser": ("json", "text"), "sessionParser": ("data",)}
    for key in sorted(config.keys() & roots.keys()):
        if not (path := _PATH.fullmatch(str(config[key]).strip())) or path[1] not in roots[key]:
            return f"Assay runs no JavaScript, so {key} has to be a path such as {roots[key][0]}.choices[0].text"
    return ""


@dataclass(frozen=True)
class HttpProvider:
    """Its answers are not stored, since Assay cannot see when the service changes."""

    name: str
    config: dict[str, Any]
    service: Service

    def request(self, variables: Variables) -> dict[str, Any]:
        config, body = self.config, self.config.get("body")
        method = render(str(config.get("method") or "GET"), variables).upper()
        kind = "application/x-www-form-urlencoded" if isinstance(body, str) else "application/json"
        headers = {} if method == "GET" or body is None else {"content-type": kind}
        headers |= {name.lower(): value for name, value in _rendered(config.get("headers"), variables).items()}
        query, auth = _rendered(config.get("queryParams"), variables), _rendered(config.get("auth"), variables)
        if auth.get("type") == "bearer":
            headers["authorization"] = f"Bearer {auth.get('token', '')}"
        elif auth.get("type") == "api_key":
            (query if auth.get("placement") == "query" else headers)[auth.get("keyName", "")] = auth.get("value", "")
        url = render(str(config.get("url") or self.name), variables)
        url += f"{'&' if '?' in url else '?'}{urlencode(query)}" if query else ""
        parts: dict[str, Any] = {"method": method, "url": url, "headers": headers}
        if auth.get("type") == "basic":
            parts["auth"] = auth.get("username", ""), auth.get("password", "")
        if method != "GET" and body is not None:
            parts["content"] = _body(body, "application/json" in headers["content-type"], variables)
        return parts

    def answer(self, variables: Variables) -> ConfigOutput:
        started = time.monotonic()
        response = self.service.send(**self.request(variables))
        parsed, text = _parsed(response.text, None), response.text
        path = self.config.get("transformResponse") or self.config.get("responseParser")
        body = text if parsed is None else parsed
        output = _follow(path, {"json": parsed, "text": text}) if path else body
        if path and isinstance(output, dict) and output.keys() & {"output", "error"}:
            if output.get("error"):
                raise Unusable(f"the agent answered with an error: {as_printed(output['error'])[:300]}")
            output = output.get("output")
        if output is None:
            raise Unusable(f"the agent's answer has nothing at {path}")
        data = {"headers": response.headers, "body": body}
        session = _follow(self.config["sessionParser"], {"data": data}) if "sessionParser" in self.config else None
        return ConfigOutput(
            text=output if isinstance(output, str) else compact_json(output),
            checked=output,
            session_id=as_printed(session or ""),
            cost_usd=None,
            latency_ms=round((time.monotonic() - started) * 1000),
        )


def _rendered(pairs: dict[Any, Any] | None, variables: Variables) -> dict[str, str]:
    return {str(name): render(as_printed(value), variables) for name, value in (pairs or {}).items()}


def _body(body: Any, is_json: bool, variables: Variables) -> str:
    if not is_json:
        if not isinstance(body, str):
            raise Unsupported("the http provider's body should be text, since its Content-Type is not JSON")
        return render(body, variables)
    template = _parsed(body, body) if isinstance(body, str) else body
    # To promptfoo, a value that renders to a JSON object or list is that object or list.
    filled = render_within(template, variables)
    filled = map_texts(filled, lambda text: _parsed(text, text) if text.lstrip().startswith(("{", "[")) else text)
    return filled if isinstance(filled, str) else compact_json(filled)


def _parsed(text: str, otherwise: Any) -> Any:
    with suppress(NotJson, RecursionError):
        return parse_json(text)
    return otherwise


def _follow(expression: str, roots: dict[str, Any]) -> Any:
    path = _PATH.fullmatch(expression.strip())
    assert path is not None
    value = roots[path[1]]
    for key in map("".join, _STEP.findall(path[2])):
        if isinstance(value, list) and key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = value.get(key) if isinstance(value, Mapping) else None
    return value
