"""Immutable versions, and for each id one entry that numbers them and points at the live one."""

from collections.abc import Callable, Iterator

from assay.core.prompts import PromptRef
from assay.errors import AssayError, InputError
from assay.files.text import did_you_mean
from assay.records import Record
from assay.registry.models import Evidence, RegistryEntry, Signed, Version
from assay.runtime import Runtime
from assay.storage.ports import Partition, load_blob, store_once

_ENTRIES = Partition("registry", RegistryEntry)
_EVENTS = {"promoted": "Version Promoted", "approved": "Version Promoted", "rolled back": "Version Rolled Back"}


class LiveVersionChanged(AssayError):
    """The version that was to be replaced is no longer the live one."""


class _Unclaimed(Record):
    evidence: Evidence


_UNCLAIMED = Partition("registry-evidence", _Unclaimed)
"""Evidence about versions that have not been added, by fingerprint and kind."""


class Registry:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._items = runtime.items

    def entries(self) -> Iterator[RegistryEntry]:
        return _ENTRIES.all(self._items)

    def live_entries(self) -> Iterator[RegistryEntry]:
        return (entry for entry in self.entries() if entry.current)

    def find_live(self, item_id: str) -> RegistryEntry | None:
        entry = self.find(item_id)
        return entry if entry and entry.current else None

    def find(self, item_id: str) -> RegistryEntry | None:
        return _ENTRIES.get(self._items, item_id)

    def find_named(self, label: str) -> tuple[RegistryEntry, int] | None:
        """The entry and the version that a person means by `id@3`, or by an id alone."""
        ref = PromptRef.parse(label)
        entry = self.find(ref.id if ref else label.strip().lower())
        return (entry, ref.version if ref else entry.live_or_newest) if entry else None

    def entry(self, item_id: str) -> RegistryEntry:
        if entry := self.find(item_id.strip().lower()):
            return entry
        if (ref := PromptRef.parse(item_id)) and self.find(ref.id):
            raise InputError(f"give {ref.id} without @{ref.version} here; `--help` says how to name a version")
        hint = did_you_mean(item_id, (entry.id for entry in self.entries()))
        raise InputError(f"{item_id} is not in the registry{hint}; `assay registry list` shows what is")

    def version(self, item_id: str, number: int | None = None) -> Version:
        """By default, the current one."""
        return self.read(self.entry(item_id), number)

    def recipe(self, item_id: str, number: int | None) -> Version:
        """For work on one prompt's text."""
        if (found := self.version(item_id, number)).workflow:
            raise InputError(f"{found.id} is a workflow; name one of its recipes")
        return found

    def read(self, entry: RegistryEntry, number: int | None = None) -> Version:
        number = entry.checked(number)
        version = load_blob(self._runtime.blobs, _key(entry.versions[number - 1]), Version)
        if version is None:
            raise AssayError(f"version {number} of {entry.id} is missing from storage")
        return version

    def add(self, version: Version, signed: Signed, spec: str | None = None) -> int:
        """Store it without making it live, and say its number. The same version again keeps its number.

        `spec` is the key of the spec that it comes from.
        """
        earlier = [each.evidence for each in _UNCLAIMED.below(version.fingerprint).all(self._items)]

        def note(entry: RegistryEntry, number: int, is_new: bool) -> None:
            if entry.kind != version.kind:
                raise InputError(f"{entry.id} is a {entry.kind}; give this {version.kind} another id")
            if is_new:
                entry.added[number], entry.evidence[number] = signed, {each.kind: each for each in earlier}
            if spec:
                entry.specs[number] = spec

        return self._store(version, note)[1]

    def attach(self, item_id: str, number: int, evidence: Evidence) -> None:
        self._change(self.entry(item_id), lambda entry: entry.attach(number, evidence))

    def record(self, version: Version, evidence: Evidence) -> None:
        """As `attach`. A version that is not in the registry gets the evidence if it is added later."""
        entry = self.find(version.id)
        if entry and (number := entry.number_of(version)):
            self.attach(entry.id, number, evidence)
        else:
            _UNCLAIMED.below(version.fingerprint).put(self._items, evidence.kind, _Unclaimed(evidence=evidence))

    def make_live(
        self, item_id: str, number: int, signed: Signed, *, replacing: int | None, evidence: Evidence | None = None
    ) -> RegistryEntry:
        """Only while `replacing` is still the live version, or None is. If `number` is live, it stays so.

        `evidence` is attached in the same write.
        """

        def point(entry: RegistryEntry) -> None:
            if evidence:
                entry.attach(number, evidence)
            if entry.checked(number) != entry.current:
                _refuse_if_moved(entry, replacing)
                entry.kind = self.read(entry, number).kind
                entry.point_at(number, "promoted", signed)

        return self._change(self.entry(item_id), point)

    def promote(
        self, version: Version, evidence: Evidence, signed: Signed, *, overrules: bool, replacing: int | None = None
    ) -> tuple[RegistryEntry, int]:
        """Make it current, and say its number. Doing so again, or from two runs at once, makes one version.

        `overrules` says that a person wants it despite the evidence, or a rollback from it. `replacing` is the version
        that it was found fit to replace, or 0 if there was none.
        """

        def point(entry: RegistryEntry, number: int, _: bool) -> None:
            known, is_live = entry.evidence.get(number, {}).get(evidence.kind), number == entry.current
            if (is_live and known and known.source == evidence.source) or (number in entry.withdrawn and not overrules):
                return
            if not is_live and replacing is not None:
                _refuse_if_moved(entry, replacing or None)
            entry.attach(number, evidence)
            entry.kind = version.kind
            if overrules or not is_live:
                entry.point_at(number, "approved" if overrules else "promoted", signed)

        return self._store(version, point)

    def rollback(self, item_id: str, to: int | None, signed: Signed, seen: int | None = None) -> RegistryEntry:
        """Point at version `to`; by default, the last that was live before and was not itself rolled back."""

        def point(entry: RegistryEntry) -> None:
            if seen not in (None, entry.current):
                raise InputError(f"{entry.id} has moved from version {seen} to {entry.current}; look at it again")
            live = entry.checked(None)
            earlier = [number for number in entry.live_before(live) if number not in entry.withdrawn]
            if to is None and not earlier:
                raise InputError(f"{entry.id} has no earlier version to go back to")
            target = earlier[0] if to is None else to
            if target == entry.current:
                raise InputError(f"version {target} of {entry.id} is already current")
            self.read(entry, target)
            if all(change.version != target for change in entry.history):
                raise InputError(f"version {target} of {entry.id} was never live; `assay registry promote` does that")
            entry.withdrawn.add(live)
            entry.point_at(target, "rolled back", signed)

        return self._change(self.entry(item_id), point)

    def _store(self, version: Version, edit: Callable[[RegistryEntry, int, bool], None]) -> tuple[RegistryEntry, int]:
        """Number it and edit its entry, in one write. `edit` is told the number, and whether that is new."""

        def number(entry: RegistryEntry) -> None:
            if (known := entry.number_of(version)) is None:
                entry.versions.append(version.fingerprint)
            edit(entry, known or len(entry.versions), known is None)

        store_once(self._runtime.blobs, _key(version.fingerprint), version)
        entry = self._change(RegistryEntry(id=version.id, kind=version.kind), number)
        return entry, entry.checked(entry.number_of(version))

    def _change(self, default: RegistryEntry, edit: Callable[[RegistryEntry], None]) -> RegistryEntry:
        """Events follow the change and are then marked, so a crash can repeat one but never lose one."""

        def edited(stored: RegistryEntry | None) -> RegistryEntry | None:
            edit(entry := (stored or default).model_copy(deep=True))
            return None if entry == stored else entry

        entry = _ENTRIES.update(self._items, default.id, edited) or self.entry(default.id)
        told = len(entry.history)
        if entry.announced < told and all(self._announce(entry, number) for number in range(entry.announced, told)):

            def mark(now: RegistryEntry | None) -> RegistryEntry | None:
                return now.model_copy(update={"announced": told}) if now and now.announced < told else None

            _ENTRIES.update(self._items, entry.id, mark)
        return entry

    def _announce(self, entry: RegistryEntry, sequence: int) -> bool:
        change = entry.history[sequence]
        fields = change.model_dump(mode="json", exclude={"evidence"})
        detail = {"id": entry.id, "kind": entry.kind, "sequence": sequence, **fields}
        return self._runtime.host.send_event(_EVENTS[change.action], detail)


def _refuse_if_moved(entry: RegistryEntry, expected: int | None) -> None:
    if entry.current != expected:
        raise LiveVersionChanged(f"version {entry.current} of {entry.id} became current meanwhile")


def _key(fingerprint: str) -> str:
    return f"registry/versions/{fingerprint}.json"
