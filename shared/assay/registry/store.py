"""Immutable versions, and for each id one entry that numbers them and points at the live one."""

from collections.abc import Callable, Iterator

from assay.errors import AssayError, InputError
from assay.files.text import did_you_mean
from assay.registry.models import Action, Evidence, HistoryEntry, RegistryEntry, Signed, Version
from assay.runtime import Runtime
from assay.storage.ports import load, load_blob, store_once, update

_PARTITION = "registry"
_EVENTS = {"promoted": "Version Promoted", "approved": "Version Promoted", "rolled back": "Version Rolled Back"}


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
        number = entry.checked(number)
        version = load_blob(self._runtime.blobs, _key(entry.versions[number - 1]), Version)
        if version is None:
            raise AssayError(f"version {number} of {entry.id} is missing from storage")
        return version

    def promote(
        self, version: Version, evidence: Evidence, signed: Signed, *, overrules: bool, replacing: int | None = None
    ) -> tuple[RegistryEntry, int]:
        """Make it current, and say its number. Doing so again, or from two runs at once, makes one version.

        `overrules` says that a person wants it despite the evidence, or a rollback from it. `replacing` is the version
        that it was found fit to replace, or 0 if there was none.
        """
        store_once(self._runtime.blobs, _key(version.fingerprint), version)

        def point(stored: RegistryEntry | None) -> RegistryEntry | None:
            entry = stored or RegistryEntry(id=version.id, kind=version.kind)
            if (number := entry.number_of(version)) is None:
                entry.versions.append(version.fingerprint)
                number = len(entry.versions)
            known = entry.evidence.setdefault(number, {})
            is_known = evidence.kind in known and known[evidence.kind].source == evidence.source
            if (number == entry.current and is_known) or (number in entry.withdrawn and not overrules):
                return None
            if number != entry.current and replacing not in (None, entry.current):
                raise LiveVersionChanged(f"version {entry.current} of {entry.id} became current meanwhile")
            known[evidence.kind] = evidence
            if number != entry.current or overrules:
                action: Action = "approved" if overrules else "promoted"
                entry.history.append(HistoryEntry(action=action, version=number, by=signed.by, why=signed.why))
            entry.current, entry.kind = number, version.kind
            entry.withdrawn.discard(number)
            return entry

        entry = self._change(version.id, point)
        return entry, entry.number_of(version) or entry.current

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
    return f"registry/versions/{fingerprint}.json"
