"""From a config to the suite that it asks for."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.evaluation.checks.kinds import JUDGED
from assay.evaluation.programs import Service
from assay.evaluation.promptfoo.cases import (
    MAX_TESTS,
    ConfigCase,
    ConfigTest,
    cases_of,
    key_for_checks,
    merged,
    read_tests,
    shared_checks,
)
from assay.evaluation.promptfoo.http import HttpProvider, is_http
from assay.evaluation.promptfoo.nunjucks import with_env
from assay.evaluation.promptfoo.prompts import ConfigPrompt, is_named, read_prompts
from assay.evaluation.promptfoo.providers import (
    ABOUT_THE_PROMPT,
    NOT_SENT,
    TEMPERATURE,
    ConfigProvider,
    ConfigServer,
    read_providers,
)
from assay.evaluation.promptfoo.target import ConfigTarget
from assay.evaluation.suites import Suite
from assay.evaluation.targets import NamedTarget, Unsupported
from assay.files.documents import validate
from assay.files.references import file_name, read_value
from assay.llm.gateway import Gateway
from assay.runtime import Runtime
from assay.settings import split_model


def read_config(runtime: Runtime, path: Path, models: Sequence[str]) -> Suite:
    """`models` replace the config's providers."""
    document = read_value(path) if path.suffix.lower() in (".yaml", ".yml", ".json") else None
    if not isinstance(document, dict):
        raise InputError(f"{path}: should be YAML or JSON with prompts, providers and tests")
    if document.get("redteam") and not document.get("tests"):
        raise InputError(f"{path}: has no tests, and Assay does not generate those of a redteam section")
    if key := key_for_checks(document):
        raise InputError(f"{path}: {key} would be ignored here; list checks for every test under defaultTest.assert")
    try:
        with_env({}, document.get("env"))
        prompts = read_prompts(document.get("prompts") or "{{prompt}}", path)
        providers = _providers(runtime, document, path, models)
    except Unsupported as error:
        raise InputError(f"{path}: {error}") from None
    default = _default_test(document, path)
    cases: list[Case] = list(islice(_cases(document, default, path), MAX_TESTS + 1))
    if len(cases) > MAX_TESTS:
        raise InputError(f"{path}: makes more than {MAX_TESTS:,} cases; split it")
    targets = []
    for provider in providers:
        gateway = _gateway_at(runtime, provider.server) if provider.server else None
        http = None
        if is_http(provider.id):
            http = HttpProvider(provider.id, provider.config, Service(runtime.settings.call_timeout))
        for prompt in prompts:
            if is_named(prompt.names, provider.prompts):
                made = ConfigTarget(prompt, provider, document.get("env"), gateway, http)
                parts: dict[str, Any] = {"target": made, "request": made.request, "takes": made.takes}
                targets.append(NamedTarget(prompt=prompt.label, model=provider.label, **parts))
    for number, case in enumerate(cases, 1):
        if not any(target.takes(case) for target in targets):
            raise InputError(f"{path}: test {number} names prompts or providers that the config does not have")
    return Suite(
        name=path.name,
        cases=cases,
        targets=[target for target in targets if any(map(target.takes, cases))],
        input_schema={"properties": {name: {} for case in cases for name in case.input}},
        shared_checks=shared_checks(default, path, document),
        samples=_repeat(document, path),
        notes=list(_notes(runtime, path, prompts, providers, cases)),
    )


def _providers(runtime: Runtime, document: dict[str, Any], path: Path, models: Sequence[str]) -> list[ConfigProvider]:
    given = document.get("providers") or document.get("targets")
    own = read_providers(given, document.get("env"), path) if given else []
    if own and not models:
        return own
    first = {"temperature": TEMPERATURE} | (own[0].config if own else {})
    kept = {name: value for name, value in first.items() if name in (*ABOUT_THE_PROMPT, "temperature")}
    return [
        ConfigProvider("", name, *split_model(name), config=kept)
        for name in models or [runtime.settings.model_for("runner")]
    ]


def _default_test(document: dict[str, Any], path: Path) -> ConfigTest:
    given = document.get("defaultTest") or {}
    return validate(
        ConfigTest,
        read_value(path.parent / file_name(given)) if isinstance(given, str) else given,
        f"{path}: defaultTest",
    )


def _cases(document: dict[str, Any], default: ConfigTest, path: Path) -> Iterator[ConfigCase]:
    scenarios = document.get("scenarios") or []
    tests = list(read_tests(document.get("tests") or ([] if scenarios else [{}]), path))
    for entry in scenarios if isinstance(scenarios, list) else [scenarios]:
        read = read_value(path.parent / file_name(entry)) if isinstance(entry, str) else entry
        for scenario in read if isinstance(read, list) else [read]:
            if not (isinstance(scenario, dict) and scenario.get("config")):
                raise InputError(f"{path}: each of the scenarios needs a config")
            own = list(read_tests(scenario.get("tests") or [{}], path))
            for _, setting in read_tests(scenario["config"], path):
                tests += [(place, merged(setting, test, path.parent)) for place, test in own]
    if not tests:
        raise InputError(f"{path}: its files of tests hold none")
    for place, test in tests:
        yield from cases_of(merged(default, test, path.parent), place, path, document)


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
    runtime: Runtime, path: Path, prompts: list[ConfigPrompt], providers: list[ConfigProvider], cases: list[Case]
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
