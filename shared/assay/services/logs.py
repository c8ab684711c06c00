"""Reading logs without a store or a model."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from assay.conversations.intake.files import LogFiles
from assay.conversations.logs.gathering import gather
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import SET_ASIDE, Parsed, SetAside
from assay.conversations.models import Conversation
from assay.files.text import plural
from assay.services.progress import SILENT, Progress


def parse_logs(paths: list[Path], mapping: FieldMapping, progress: Progress = SILENT) -> Iterator[bytes]:
    """One line of JSON for each conversation. A file that gave nothing raises `InputError` after the last line."""
    source = LogFiles(paths, mapping, progress.note)
    set_aside: Counter[str] = Counter()
    records = conversations = 0

    def readable() -> Iterator[Conversation]:
        nonlocal records
        for found in source:
            if isinstance(found, Parsed):
                records += bool(found.record.messages)
                yield found.record
            elif isinstance(found, SetAside):
                set_aside[found.reason] += found.count
            elif not found.half_written:
                source.warn(f"{found.place}: {found.reason}")

    for line in gather(readable(), source.warn, set_aside):
        conversations += 1
        yield line
    if records > conversations:
        progress.note(f"Joined {plural(records, 'record')} into {plural(conversations, 'conversation')}.")
    for reason, number in set_aside.items():
        progress.note(f"Set aside {number:,}: {SET_ASIDE[reason]}.")
    if error := source.finish():
        raise error
