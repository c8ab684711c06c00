"""The records of the log files that a person names, with what they should know about those files."""

from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path

from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import Read, SetAside, Unreadable
from assay.conversations.logs.reading import read_file
from assay.conversations.logs.sources import log_files
from assay.errors import InputError
from assay.files.text import plural

SAMPLES = Path(str(files("assay.conversations") / "samples.jsonl"))
_SHOWN_WARNINGS = 10


class LogFiles:
    """A file that gives nothing is bad input, which is reported once the others are done."""

    def __init__(self, paths: list[Path], mapping: FieldMapping, note: Callable[[str], None]) -> None:
        self.mapping = mapping
        self._paths = log_files(paths)
        self._note = note
        self._unreadable: list[str] = []
        self._any_read = False
        self._warnings = 0

    def __iter__(self) -> Iterator[Read]:
        for path in self._paths:
            good, first_fault = False, None
            for found in read_file(path, self.mapping):
                if isinstance(found, Unreadable):
                    first_fault = first_fault or found
                elif not (isinstance(found, SetAside) and found.reason == "bookkeeping"):
                    good = self._any_read = True
                yield found
            if first_fault and not good:
                self._unreadable.append(f"{first_fault.place}: {first_fault.reason}")
            elif not good:
                self.warn(f"{path}: holds no conversation")

    def warn(self, text: str) -> None:
        self._warnings += 1
        if self._warnings <= _SHOWN_WARNINGS:
            self._note(f"warning: {text}")

    def finish(self) -> InputError | None:
        """Give the last warnings, and return what was wrong with the files."""
        if self._warnings > _SHOWN_WARNINGS:
            self._note(f"warning: and {self._warnings - _SHOWN_WARNINGS:,} more")
        for field in sorted(self.mapping.unmatched):
            self._note(f"warning: --field {field}={self.mapping.fields[field]} found nothing in any record")
        if self._unreadable:
            number = plural(len(self._unreadable), "file")
            return InputError(f"nothing could be read from {number}. {self._unreadable[0]}")
        if not self._any_read:
            return InputError("no conversation was found; check that these are the right files, and not empty")
        return None
