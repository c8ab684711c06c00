"""Using what was promoted: listing it, showing it, running it and rolling it back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from assay.errors import AssayError, InputError
from assay.evaluation.cases import Case
from assay.factory.gate_records import GateRecord, GateRecords
from assay.factory.results import CaseRun
from assay.factory.targets import target_on
from assay.factory.work import runner_of
from assay.files.documents import validate
from assay.llm.schema import violations
from assay.records import new_run_id
from assay.registry.models import Kind, RegistryEntry, Signed
from assay.registry.publishing import publish
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.services.people import person
from assay.services.progress import SILENT, Progress


class VersionSummary(BaseModel):
    id: str
    kind: Kind
    version: int
    current: int
    overall: float
    scores: dict[str, float]
    cases: int
    models: dict[str, str | None]
    small_model: bool
    approval: Signed | None
    needs_retest: bool
    outdated_recipes: list[str]

    @property
    def note(self) -> str:
        notes = [f"failed the gate; approved by {self.approval.by}"] if self.approval else []
        if self.needs_retest:
            notes.append(f"needs retesting: {', '.join(self.outdated_recipes)} changed")
        return "; ".join(notes)


@dataclass(frozen=True)
class VersionDetail:
    summary: VersionSummary
    entry: RegistryEntry
    version: GateRecord


@dataclass(frozen=True)
class PromptRun:
    id: str
    model: str
    run: CaseRun
    error: AssayError | None
    """Why the output cannot be used."""


def list_versions(runtime: Runtime) -> list[VersionSummary]:
    """The current version of every promoted item."""
    records = GateRecords(runtime)
    return [_detail(records, entry, None).summary for entry in records.registry.entries()]


def show_version(runtime: Runtime, item_id: str, number: int | None = None) -> VersionDetail:
    """By default, the current one."""
    records = GateRecords(runtime)
    return _detail(records, records.registry.entry(item_id), number)


def run_version(
    runtime: Runtime, version: GateRecord, values: Mapping[str, Any], progress: Progress = SILENT
) -> PromptRun:
    """Run it on a user's own input. Neither that nor the output is stored."""
    body, model = version.trial.body, runtime.settings.model_for("runner")
    case = Case(input=dict(values))
    if faults := violations(case.input, body.input_schema):
        names = ", ".join(field.name if field.required else f"{field.name}?" for field in body.inputs)
        raise InputError(f"input: {'; '.join(faults)}. It takes {names}, through --input or --set NAME=VALUE")
    if model != version.trial.runs.runner:
        progress.note(f"warning: it was tested on {version.trial.runs.runner}, and now runs on {model}")
    session = runtime.gateway.session(new_run_id("registry"), max_cost=runtime.settings.max_cost)
    runner = replace(runner_of(runtime.settings), stores_replies=False)
    run = CaseRun(**dict(target_on(runner, body).run(session, case, 0)) | {"case": case})
    return PromptRun(version.spec.id, model, run, _error_of(run))


def roll_back(
    runtime: Runtime, item_id: str, signed: Signed, *, to: int | None = None, current: int | None = None
) -> RegistryEntry:
    """Given `current`, the version that the person saw as live, it is refused if another is live by now."""
    try:
        return Registry(runtime).rollback(item_id, to, signed, current)
    finally:
        # Also after an error: the change may have been made and only its event lost, or an earlier try cut short.
        publish(runtime)


def publish_prompts(runtime: Runtime) -> str:
    """Write the document that `assay.Prompts` reads, and say where it is."""
    return publish(runtime)


def sign(by: str | None, why: str) -> Signed:
    """Who decided, by default the login name, and why."""
    return validate(Signed, {"by": person(by), "why": why}, "option")


def _error_of(run: CaseRun) -> AssayError | None:
    if run.valid:
        return None
    failure = run.failure or f"the output breaks its schema: {run.violations[0]}"
    # A workflow that stops before its first step was given an input that it cannot take.
    return InputError(failure) if run.failed_at and not run.trace else AssayError(failure)


def _detail(records: GateRecords, entry: RegistryEntry, number: int | None) -> VersionDetail:
    version = records.read(entry, number)
    trial, outdated = version.trial, records.outdated_pins(version)
    summary = VersionSummary(
        id=entry.id,
        kind=entry.kind,
        version=number or entry.current,
        current=entry.current,
        overall=trial.decision.overall,
        scores=trial.decision.scores,
        cases=len(trial.runs.runs),
        models=trial.models,
        small_model=trial.small_model,
        approval=version.approval,
        needs_retest=bool(outdated),
        outdated_recipes=outdated,
    )
    return VersionDetail(summary, entry, version)
