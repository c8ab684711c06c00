"""From a config to the suite that it asks for."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.evaluation.checks.kinds import JUDGED
from assay.evaluation.programs import Service
from assay.evaluation.promptfoo.cases import key_for_checks, read_cases
from assay.evaluation.promptfoo.http import HttpProvider, is_http
from assay.evaluation.promptfoo.nunjucks import with_env
from assay.evaluation.promptfoo.prompts import ConfigPrompt, is_named, read_prompts
from assay.evaluation.promptfoo.providers import NOT_SENT, ConfigProvider, ConfigServer, in_place_of, read_providers
from assay.evaluation.promptfoo.target import ConfigTarget
from assay.evaluation.suites import Suite
from assay.evaluation.targets import NamedTarget, Unsupported
from assay.files.references import read_value
from assay.llm.gateway import Gateway
from assay.runtime import Runtime


def read_config(runtime: Runtime, path: Path, models: Sequence[str]) -> Suite:
    """`models` replace the config's providers."""
    document = read_value(path) if path.suffix.lower() in (".yaml", ".yml", ".json") else None
    if not isinstance(document, dict):
        raise InputError(f"{path}: should be YAML or JSON with prompts, providers and tests")
    if document.get("redteam") and not document.get("tests"):
        raise InputError(f"{path}: has no tests, and Assay does not generate those of a redteam section")
    if key := key_for_checks(document):
        raise InputError(f"{path}: {key} would be ignored here; list checks for every test under defaultTest.assert")
    env, given = document.get("env"), document.get("providers") or document.get("targets")
    try:
        with_env({}, env)
        prompts = read_prompts(document.get("prompts") or "{{prompt}}", path)
        providers = read_providers(given or [], env, path)
    except Unsupported as error:
        raise InputError(f"{path}: {error}") from None
    if models or not providers:
        providers = in_place_of(providers, models or [runtime.settings.model_for("runner")])
    cases, shared_checks = read_cases(document, path)
    targets = [target for provider in providers for target in _targets(runtime, prompts, provider, env)]
    for number, case in enumerate(cases, 1):
        if not any(target.takes(case) for target in targets):
            raise InputError(f"{path}: test {number} names prompts or providers that the config does not have")
    return Suite(
        name=path.name,
        cases=cases,
        targets=[target for target in targets if any(map(target.takes, cases))],
        input_schema={"properties": {name: {} for case in cases for name in case.input}},
        shared_checks=shared_checks,
        samples=_repeat(document, path),
        notes=list(_notes(path, prompts, providers, cases)),
    )


def _targets(runtime: Runtime, prompts: list[ConfigPrompt], on: ConfigProvider, env: Any) -> Iterator[NamedTarget]:
    gateway = _gateway_at(runtime, on.server) if on.server else None
    http = HttpProvider(on.id, on.config, Service(runtime.settings.call_timeout)) if is_http(on.id) else None
    for prompt in prompts:
        if is_named(prompt.names, on.prompts):
            made = ConfigTarget(prompt, on, env, gateway, http)
            yield NamedTarget(prompt=prompt.label, model=on.label, target=made, request=made.request, takes=made.takes)


def _repeat(document: dict[str, Any], path: Path) -> int:
    sections = [document.get("commandLineOptions"), document.get("evaluateOptions")]
    repeat = next((each["repeat"] for each in sections if isinstance(each, dict) and "repeat" in each), 1)
    if not isinstance(repeat, int) or repeat < 1:
        raise InputError(f"{path}: repeat should be a whole number, 1 or more")
    return repeat


def _gateway_at(runtime: Runtime, server: ConfigServer) -> Gateway:
    """A deployed environment's key is never sent to an address that a file gives."""
    settings = runtime.settings.model_copy(update={"base_url": server.url})

    def key(variable: str) -> tuple[str, str]:
        if variable != "OPENAI_API_KEY":
            return "", f"Set {variable}"
        return server.key, "Check the provider's apiKeyEnvar, or else OPENAI_API_KEY"

    return Gateway(settings, runtime.blobs, runtime.items, key, runtime.gateway.in_flight)


def _notes(
    path: Path, prompts: list[ConfigPrompt], providers: list[ConfigProvider], cases: list[Case]
) -> Iterator[str]:
    configs = [*(each.config for each in prompts), *(each.config for each in providers if not is_http(each.id))]
    if ignored := sorted(NOT_SENT & {name for config in configs for name in config}):
        yield f"{path} sets {', '.join(ignored)}, which Assay does not send."
    if any(each.base_type in JUDGED for case in cases for check in case.checks for each in check.with_members()):
        yield f"The rubrics of {path} are graded pass or fail by Assay's judge, which ASSAY_JUDGE_MODEL chooses."
    given = {"env", *(name for case in cases for name in case.input)}
    used = {name for prompt in prompts for name in re.findall(r"\{\{\s*(\w+)\s*\}\}", prompt.template)}
    if (unknown := sorted(used - given)) and not any("{%" in prompt.template for prompt in prompts):
        yield f"No test of {path} gives {', '.join(unknown)}, so the prompt has nothing there."
