"""What was promoted: immutable versions, and for each item one entry that numbers them and points at one."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from assay.errors import AssayError, InputError
from assay.factory import identity
from assay.factory.results import Pin, Recipe, Trial, Workflow
from assay.factory.specs import Kind, Spec, WorkflowSpec
from assay.files.text import did_you_mean
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.storage.ports import load, load_blob, store_once, update

_PARTITION = "registry"
_EVENTS = {"promoted": "Version Promoted", "approved": "Version Promoted", "rolled back": "Version Rolled Back"}


class Signed(BaseModel):
    by: str = Field(max_length=200)
    why: str = Field(max_length=1000)
    at: datetime = Field(default_factory=now)


class Version(Record):
    """Complete in itself, so that it outlives the stage results it came from."""

    spec: Spec = Field(discriminator="kind")
    trial: Trial
    run_id: str
    created: datetime = Field(default_factory=now)
    approval: Signed | None = None
    """Set when a person promoted it although it failed the gate."""

    @property
    def recipe(self) -> Recipe:
        if not isinstance(self.trial.body, Recipe):
            raise InputError(f"{self.spec.id} is a workflow, not a recipe")
        return self.trial.body

    @property
    def runner(self) -> str:
        runs = self.trial.runs
        return f"{runs.runner} at {runs.effort} effort" if runs.effort else runs.runner

    @property
    def fingerprint(self) -> str:
        """What makes it a version of its own. A second opinion from another judge does not."""
        cases = [identity.of_case(run.case) for run in self.trial.runs.runs]
        return digest(identity.of_spec(self.spec), identity.of_body(self.trial.body), self.runner, cases)

    def behaves_like(self, other: "Version") -> bool:
        """It is the same prompt on the same model, whatever it was tested with."""
        same_body = identity.of_body(self.trial.body) == identity.of_body(other.trial.body)
        return same_body and self.runner == other.runner


class HistoryEntry(BaseModel):
    action: Literal["promoted", "approved", "rolled back"]
    version: int
    at: datetime = Field(default_factory=now)
    by: str
    why: str = ""


class RegistryEntry(Record):
    id: str
    kind: Kind
    versions: list[str] = []
    """Fingerprints; the first is version 1."""
    current: int = 0
    withdrawn: set[int] = set()
    """Versions that a person rolled back from, which a rerun must not bring back."""
    history: list[HistoryEntry] = []
    announced: int = 0
    """How many changes EventBridge has heard of."""

    def is_withdrawn(self, version: Version) -> bool:
        return bool(self.withdrawn) and version.fingerprint in [self.versions[number - 1] for number in self.withdrawn]


class LiveVersionChanged(AssayError):
    pass


class Registry:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._items = runtime.items

    def entries(self) -> Iterator[RegistryEntry]:
        return (item.read(RegistryEntry) for item in self._items.query(_PARTITION))

    def find(self, item_id: str) -> RegistryEntry | None:
        return load(self._items, _PARTITION, item_id, RegistryEntry) if item_id else None

    def entry(self, item_id: str) -> RegistryEntry:
        if entry := self.find(item_id.strip().lower()):
            return entry
        hint = did_you_mean(item_id, (entry.id for entry in self.entries()))
        raise InputError(f"{item_id} is not promoted{hint}; `assay registry list` shows what is")

    def version(self, item_id: str, number: int | None = None) -> Version:
        """By default, the current one."""
        return self.read(self.entry(item_id), number)

    def read(self, entry: RegistryEntry, number: int | None = None) -> Version:
        number = entry.current if number is None else number
        if not 1 <= number <= len(entry.versions):
            raise InputError(f"{entry.id} has no version {number}; its last is {len(entry.versions)}")
        version = load_blob(self._runtime.blobs, _key(entry.versions[number - 1]), Version)
        if version is None:
            raise AssayError(f"version {number} of {entry.id} is missing from storage")
        return version

    def pin(self, item_id: str) -> Pin | None:
        """The current version of a promoted recipe."""
        entry = self.find(item_id)
        if entry is None or entry.kind != "recipe":
            return None
        version = self.read(entry)
        return Pin(version=entry.current, description=version.spec.description, recipe=version.recipe)

    def pins(self, spec: Spec) -> dict[str, Pin]:
        """Those of a workflow's recipes that are promoted."""
        names = spec.needed_recipes if isinstance(spec, WorkflowSpec) else []
        return {name: pin for name in names if (pin := self.pin(name))}

    def recipe(self, item_id: str) -> Recipe | None:
        pin = self.pin(item_id)
        return pin.recipe if pin else None

    def outdated_pins(self, version: Version) -> list[str]:
        """The recipes that have moved on since this workflow was tested. Any of them marks it for retesting."""
        pins = version.trial.body.pins if isinstance(version.trial.body, Workflow) else {}
        return [name for name, pin in pins.items() if self.entry(name).current != pin.version]

    def rolled_back_twin(self, entry: RegistryEntry, draft: Version) -> int | None:
        """A rolled-back version that the draft would bring back, with other cases or as the author's second try."""
        if not entry.withdrawn:
            return None

        def traits(version: Version) -> list[object]:
            body = identity.of_body(version.trial.body)
            return [body, [body, version.runner], identity.of_task(version.spec)]

        live = self.read(entry)
        if draft.behaves_like(live):
            return None
        for number in sorted(entry.withdrawn, reverse=True):
            triples = zip(traits(draft), traits(self.read(entry, number)), traits(live), strict=True)
            if any(new == rolled_back != current for new, rolled_back, current in triples):
                return number
        return None

    def promote(self, version: Version, replacing: int | None = None) -> tuple[RegistryEntry, int]:
        """Make it current, and say its number. Doing so again, or from two runs at once, makes one version.

        `replacing` is the version that it was found fit to replace, or 0 if there was none.
        """
        fingerprint, approval = version.fingerprint, version.approval
        store_once(self._runtime.blobs, _key(fingerprint), version)

        def point(stored: RegistryEntry | None) -> RegistryEntry | None:
            entry = stored or RegistryEntry(id=version.spec.id, kind=version.spec.kind)
            if fingerprint not in entry.versions:
                entry.versions.append(fingerprint)
            number = entry.versions.index(fingerprint) + 1
            if number == entry.current or (number in entry.withdrawn and not approval):
                return None
            if replacing not in (None, entry.current):
                raise LiveVersionChanged(f"version {entry.current} of {entry.id} became current meanwhile")
            entry.current, entry.kind = number, version.spec.kind
            entry.withdrawn.discard(number)
            if approval:
                entry.history.append(HistoryEntry(action="approved", version=number, by=approval.by, why=approval.why))
            else:
                entry.history.append(HistoryEntry(action="promoted", version=number, by=version.run_id))
            return entry

        entry = self._change(version.spec.id, point)
        return entry, entry.versions.index(fingerprint) + 1

    def rollback(self, item_id: str, to: int | None, signed: Signed, seen: int | None = None) -> RegistryEntry:
        """Point at version `to`; by default, the newest one before the current that was not itself rolled back."""

        def point(entry: RegistryEntry | None) -> RegistryEntry | None:
            assert entry is not None
            if seen not in (None, entry.current):
                raise InputError(f"{entry.id} has moved from version {seen} to {entry.current}; look at it again")
            earlier = [number for number in range(1, entry.current) if number not in entry.withdrawn]
            if to is None and not earlier:
                raise InputError(f"{entry.id} has no earlier version to go back to")
            target = earlier[-1] if to is None else to
            if target == entry.current:
                raise InputError(f"version {target} of {entry.id} is already current")
            self.read(entry, target)
            entry.withdrawn = (entry.withdrawn | {entry.current}) - {target}
            entry.current = target
            entry.history.append(HistoryEntry(action="rolled back", version=target, by=signed.by, why=signed.why))
            return entry

        return self._change(self.entry(item_id).id, point)

    def _change(self, item_id: str, change: Callable[[RegistryEntry | None], RegistryEntry | None]) -> RegistryEntry:
        """Events follow the change and are then marked, so a crash can repeat one but never lose one."""
        entry = update(self._items, _PARTITION, item_id, RegistryEntry, change) or self.entry(item_id)
        told = len(entry.history)
        if entry.announced < told and all(self._announce(entry, number) for number in range(entry.announced, told)):

            def mark(now: RegistryEntry | None) -> RegistryEntry | None:
                return now.model_copy(update={"announced": told}) if now and now.announced < told else None

            update(self._items, _PARTITION, item_id, RegistryEntry, mark)
        return entry

    def _announce(self, entry: RegistryEntry, sequence: int) -> bool:
        change = entry.history[sequence]
        detail = {"id": entry.id, "kind": entry.kind, "sequence": sequence, **change.model_dump(mode="json")}
        return self._runtime.host.send_event(_EVENTS[change.action], detail)


def _key(fingerprint: str) -> str:
    return f"registry/{fingerprint}.json"
