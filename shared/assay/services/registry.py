"""The registry: adding, promoting, showing, exporting, running and rolling back versions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from assay import prompts
from assay.core.prompts import PromptRef
from assay.errors import AssayError, InputError
from assay.evaluation.cases import Case
from assay.evaluation.results import Output
from assay.experiments.store import ExperimentStore
from assay.factory.access import runner_of
from assay.factory.specs.catalog import SUFFIXES, read_catalog
from assay.factory.specs.models import Spec
from assay.factory.specs.reading import refuse_faulty_checks
from assay.factory.specs.writing import spec_files, version_fields, write_files
from assay.factory.targets import target_on
from assay.factory.versions import Scorecard, StoredVersion, Versions
from assay.files.documents import validate
from assay.llm.schema import violations
from assay.records import new_run_id
from assay.registry.models import Evidence, HistoryEntry, Kind, RegistryEntry
from assay.registry.publishing import has_unpublished_rollback
from assay.registry.splits import open_experiments
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.services.people import acting, sign
from assay.services.progress import SILENT, Progress


class VersionSummary(Scorecard):
    id: str
    kind: Kind
    version: int
    current: int | None
    latest: int
    made_live: HistoryEntry | None
    """The last time that this version was."""
    evidence: list[Evidence]
    needs_retest: bool
    outdated_recipes: list[str]

    @property
    def note(self) -> str:
        notes = [f"failed the gate; approved by {self.approval.by}"] if self.approval else []
        if self.current is None:
            notes.append("not live")
        elif self.latest > self.current == self.version:
            notes.append(f"the newest is version {self.latest}")
        if self.needs_retest:
            notes.append(f"needs retesting: {', '.join(self.outdated_recipes)} changed")
        return "; ".join(notes)


class VersionDetail:
    def __init__(self, versions: Versions, entry: RegistryEntry, number: int | None = None) -> None:
        """By default of the live version, or else the newest."""
        self._versions, self.entry = versions, entry
        self.stored = stored = versions.read(entry, entry.live_or_newest if number is None else number)
        outdated = versions.outdated_pins(stored.version)
        self.summary = VersionSummary(
            id=entry.id,
            kind=stored.version.kind,
            version=stored.number,
            current=entry.current,
            latest=len(entry.versions),
            made_live=next((each for each in reversed(entry.history) if each.version == stored.number), None),
            evidence=list(entry.evidence.get(stored.number, {}).values()),
            **dict(stored.scorecard),
            needs_retest=bool(outdated),
            outdated_recipes=outdated,
        )

    def before(self) -> StoredVersion | None:
        """What its changes are shown against."""
        number = self.entry.compared_with(self.stored.number)
        return self._versions.read(self.entry, number) if number else None


@dataclass(frozen=True)
class PromptRun:
    model: str
    run: Output

    @property
    def error(self) -> AssayError | None:
        """Why the output cannot be used."""
        if (run := self.run).valid:
            return None
        failure = run.failure or f"the output breaks its schema: {run.violations[0]}"
        # A workflow that stops before its first step was given an input that it cannot take.
        return InputError(failure) if run.trace and run.trace.failed_at and not run.trace.steps else AssayError(failure)


def add_version(runtime: Runtime, spec: Spec, why: str) -> PromptRef:
    """It is not made live. A version that is there already keeps its number."""
    signed = sign(runtime, why)
    refuse_faulty_checks([spec], runs_code=True)
    return PromptRef(spec.id, Versions(runtime).add(spec, signed))


def read_one_spec(runtime: Runtime, path: Path) -> Spec:
    specs = read_catalog(path, Versions(runtime).recipe)
    if len(specs) > 1:
        raise InputError(f"{path}: holds {len(specs):,} specs; give a file with one")
    return specs[0]


def promote_version(
    runtime: Runtime, item_id: str, number: int, why: str, *, replacing: int | None = None
) -> RegistryEntry:
    """Given `replacing`, the version that the person saw as live or 0 for none, it is refused if another is live."""
    signed, registry = sign(runtime, why, ships=True), Registry(runtime)
    entry = registry.entry(item_id)
    expected = entry.current if replacing is None else replacing or None
    try:
        return registry.make_live(entry.id, number, signed, replacing=expected)
    finally:
        # Also when it is live already, since an earlier try may have been cut short.
        ExperimentStore(runtime).publish_live_versions([entry.id])


def check_out(path: Path) -> None:
    """Whether a spec can be written there."""
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise InputError(f"--out {path}: name a file that ends in {', '.join(SUFFIXES)}")


def export_version(
    runtime: Runtime, item_id: str, number: int | None, path: Path, *, overwrite: bool = False
) -> tuple[PromptRef, list[Path]]:
    """As a spec. Adding that gives the same version."""
    check_out(path)
    stored = show_version(runtime, item_id, number).stored
    ref = PromptRef(stored.version.id, stored.number)
    return ref, write_files(spec_files(version_fields(stored), path, f"# Exported from {ref}\n"), overwrite=overwrite)


def list_versions(runtime: Runtime) -> list[VersionSummary]:
    """For every id, its live version or else its newest."""
    versions = Versions(runtime)
    return [VersionDetail(versions, entry).summary for entry in versions.registry.entries()]


def show_version(runtime: Runtime, item_id: str, number: int | None = None) -> VersionDetail:
    versions = Versions(runtime)
    return VersionDetail(versions, versions.registry.entry(item_id), number)


def run_version(
    runtime: Runtime, stored: StoredVersion, values: Mapping[str, Any], progress: Progress = SILENT
) -> PromptRun:
    """Run it on a user's own input. Neither that nor the output is stored. A chat prompt also takes `messages`."""
    acting(runtime, "owner")
    body, settings, given = stored.body, runtime.settings, dict(values)
    model, case = stored.spec.runner_model(settings) or settings.model_for("runner"), Case(input=given)
    if not body.words.template:
        if not (said := given.pop("messages", None)):
            raise InputError(f'{stored.spec.id} is a chat prompt; give it a conversation, as in --set messages="Hello"')
        messages = [{"role": "user", "content": said}] if isinstance(said, str) else said
        case = validate(Case, {"input": given, "messages": messages}, "input")
    if faults := violations(case.input, body.input_schema):
        names = ", ".join(field.name if field.required else f"{field.name}?" for field in body.inputs) or "messages"
        raise InputError(f"input: {'; '.join(faults)}. It takes {names}, through --input or --set NAME=VALUE")
    if model != (own := stored.version.prompt.model):
        progress.note(f"warning: it was {'tested on' if stored.gate else 'added for'} {own}, and now runs on {model}")
    session = runtime.gateway.session(new_run_id("registry"), max_cost=settings.max_cost)
    runner = replace(runner_of(settings, stored.spec.effort).on(model), stores_replies=False)
    return PromptRun(model, target_on(runner, body).run(session, case, 0))


def roll_back(
    runtime: Runtime, item_id: str, why: str, *, to: int | None = None, current: int | None = None
) -> RegistryEntry:
    """Given `current`, the version that the person saw as live, it is refused if another is live by now."""
    signed, entry = sign(runtime, why), Registry(runtime).entry(item_id)
    try:
        if current is None and to in (None, entry.current) and has_unpublished_rollback(runtime, entry):
            return entry  # Repeating a command that was cut short must not go back a second version.
        return Registry(runtime).rollback(item_id, to, signed, current)
    finally:
        # Also after an error: the change may have been made and only its event lost, or an earlier try cut short.
        ExperimentStore(runtime).publish_live_versions([entry.id])


def stalled_experiments(runtime: Runtime, entry: RegistryEntry) -> list[str]:
    """A sentence for each open experiment on this prompt that a change of the live version has left without users."""
    splits = {each.id: each.split for each in open_experiments(runtime.items) if each.split}
    causes = {name: split.why_not_served(entry) for name, split in splits.items() if split.prompt_id == entry.id}
    return [f"The experiment {name} is not being served: {cause}." for name, cause in causes.items() if cause]


def publish_prompts(runtime: Runtime) -> str:
    """Write both documents that applications read, and say where that of `assay.Prompts` is."""
    acting(runtime, "owner")
    ExperimentStore(runtime).publish()
    return runtime.host.published_address(prompts.DOCUMENT)
