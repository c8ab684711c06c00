"""Reads the files that `assay test` is given, and finds what each is compared with."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assay.errors import InputError
from assay.evaluation.cases import Case, Check
from assay.evaluation.suites import Suite
from assay.evaluation.targets import NamedTarget
from assay.factory.access import runner_of
from assay.factory.results import Body
from assay.factory.specs.catalog import read_catalog, read_spec_file
from assay.factory.specs.models import Spec
from assay.factory.targets import body_of, named_target
from assay.factory.versions import Versions, version_of
from assay.registry.store import Registry
from assay.runtime import Runtime

VERSION = re.compile(r"current|v?([1-9]\d{0,8})", re.IGNORECASE)
# Told by a top-level key, since parsing a large file twice would take seconds.
_PROMPTFOO = re.compile(
    rb'^(\xef\xbb\xbf)?(prompts|providers|targets):|^\{?\s{0,4}"(prompts|providers)":', re.MULTILINE
)


def read_suites(runtime: Runtime, path: Path, models: Sequence[str], *, own_outputs: bool = False) -> list[Suite]:
    """One for each spec, or one for a promptfoo config. A path that is no file may be a registered id, or `id@3`.

    `own_outputs` says that no model of Assay's will write the replies.
    """
    if path.suffix.lower() in (".csv", ".tsv", ".jsonl", ".xlsx"):
        raise InputError(f"{path}: holds cases but no prompt. Give a spec that has `template` and `cases: {path.name}`")
    if not path.exists() and Registry(runtime).find_named(path.as_posix()):
        return [stored_suite(runtime, path.as_posix(), models, own_outputs=own_outputs)]
    data = b"" if path.is_dir() else read_spec_file(path)
    if data and (path.name.startswith("promptfooconfig") or _PROMPTFOO.search(data)):
        from assay.evaluation.promptfoo.config import read_config  # It needs Jinja, and specs do not.

        return [read_config(runtime, path, models)]
    specs = read_catalog(path, Versions(runtime).recipe)
    return [_of_spec(runtime, spec, models, own_outputs=own_outputs) for spec in specs]


def stored_suite(runtime: Runtime, name: str, models: Sequence[str], *, own_outputs: bool = False) -> Suite:
    """A registered id or `id@3`, on its own cases."""
    if (found := Registry(runtime).find_named(name)) is None:
        raise InputError(f"{name[:200]} is not registered; `assay registry list` shows what is")
    stored = Versions(runtime).read(*found)
    spec = stored.spec.model_copy(update={"cases": stored.cases})
    suite = _of_spec(runtime, spec, models, own_outputs=own_outputs, body=stored.body)
    return replace(suite, targets=[replace(each, prompt=f"{spec.id}@{stored.number}") for each in suite.targets])


def read_baselines(
    runtime: Runtime, against: str, suites: Sequence[Suite], models: Sequence[str]
) -> list[Suite | None]:
    """For each suite, `current`, a version or a file. None when a file of several specs does not have this one."""
    if version := VERSION.fullmatch(against.strip()):
        return [_promoted(runtime, suite, int(version[1]) if version[1] else None, models) for suite in suites]
    path = Path(against)
    if not path.exists():
        raise InputError(f"--against {against}: there is no such file; give current, a version's number, or a file")
    if path.suffix.lower() in (".txt", ".md"):
        raise InputError(f"--against {against}: give a spec or a config, such as one with `system: file://{path.name}`")
    others = {
        other.name: replace(other, targets=[_renamed(each, path) for each in other.targets])
        for other in read_suites(runtime, path, models)
    }
    if any(suite.name in others for suite in suites):
        return [others.get(suite.name) for suite in suites]
    if len(others) != 1:
        raise InputError(f"--against {against}: it has no spec with the id {suites[0].name}")
    return [*others.values()] * len(suites)


def _renamed(target: NamedTarget, path: Path) -> NamedTarget:
    return replace(target, prompt=str(path) if target.prompt == path.name else f"{target.prompt} ({path})")


def _promoted(runtime: Runtime, suite: Suite, number: int | None, models: Sequence[str]) -> Suite:
    versions = Versions(runtime)
    entry = versions.registry.find(suite.name)
    if entry is None or not (number or entry.current):
        raise InputError(
            f"--against: {suite.name} has no promoted version here. Give --env for a deployed one, "
            "or compare with a file, such as the one on your main branch"
        )
    stored = versions.read(entry, number)
    body = stored.body
    targets = _targets(runtime, f"{suite.name} v{stored.number}", stored.spec, body, models)
    return replace(suite, targets=targets, input_schema=body.input_schema)


def _of_spec(
    runtime: Runtime, spec: Spec, models: Sequence[str], *, own_outputs: bool, body: Body | None = None
) -> Suite:
    body, versions, notes = body or body_of(runtime, spec), Versions(runtime), []
    cases, gate = spec.cases, runtime.settings.gate
    if not cases and (entry := versions.registry.find_live(spec.id)) and (cases := versions.read(entry).cases):
        notes.append(f"{spec.id} has no cases of its own, so those of version {entry.current} were run.")
    if spec.kind == "recipe" and spec.complaint:
        from assay.insights.diagnosis.cases import complaint_cases  # Most specs need none of what it imports.

        if not (flagged := complaint_cases(runtime, spec.complaint)):
            raise InputError(f"{spec.id}: complaint: no turn of {spec.complaint} is stored here; remove that line")
        if spec.tools:
            flagged = [case.model_copy(update={"tools": None}) for case in flagged]
        cases = [*cases, *flagged]
    if own_outputs and body.output_schema:
        spec = spec.model_copy(update={"checks": [Check(type="is-json", value=body.output_schema), *spec.checks]})
    unused = list(dict.fromkeys(name for case in cases for name in case.metadata))
    if unused and all(case.expected is None for case in cases):
        listed = ", ".join(unused[:10])
        notes.append(f"These columns are not used: {listed}. Name one `expected` if it holds the answers.")
    [plain, *cases] = spec.to_grade([Case(), *cases], gate)
    targets = _targets(runtime, spec.id, spec, body, models)
    schema, shared = body.input_schema, plain.checks
    return Suite(name=spec.id, cases=cases, targets=targets, input_schema=schema, shared_checks=shared, notes=notes)


def _targets(runtime: Runtime, prompt: str, spec: Spec, body: Body, models: Sequence[str]) -> list[NamedTarget]:
    settings = runtime.settings
    names = models or [spec.runner_model(settings) or settings.model_for("runner")]
    return [
        replace(
            named_target(prompt, name, runner_of(settings, spec.effort).on(name), body),
            version=version_of(settings, spec, body, name),
        )
        for name in names
    ]
