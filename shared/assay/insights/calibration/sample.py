"""A sample of conversations to label, with as many of each kind of verdict as there are to be had."""

import csv
import random
from collections import defaultdict
from pathlib import Path

from assay.conversations.judging.rendering import message_text
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.experiments.results import PRIMARY
from assay.files.tables import spreadsheet_text
from assay.files.text import clip
from assay.insights.inputs import put_input
from assay.insights.selection import Selection
from assay.records import Record
from assay.runtime import Runtime
from assay.storage.ports import Items

_CELL_CHARS = 30_000
"""A spreadsheet's cell holds 32,767."""


class Sample(Record):
    sizes: dict[str, int]
    """How many conversations each stratum had."""
    strata: dict[str, str]
    """The stratum of each conversation drawn, in the order of the file."""


def export(runtime: Runtime, selection: Selection, size: int, path: Path) -> Sample:
    """The file does not show the verdicts, and its rows are shuffled, so that whoever labels it is blind."""
    if path.exists():
        raise InputError(f"{path}: exists, and may hold labels; name another file")
    sample = _draw(runtime.items, selection, size)
    store = ConversationStore(runtime.blobs, runtime.items)
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["conversation_id", *PRIMARY, "transcript", "sample"])
        name = put_input(runtime.blobs, sample)
        for conversation_id in sample.strata:
            conversation = store.load(conversation_id)
            limit = runtime.settings.conversations.tool_output_chars
            lines = [f"[{m.role}] {message_text(m, limit)}" for m in (conversation.messages if conversation else [])]
            transcript = spreadsheet_text(clip("\n".join(lines), _CELL_CHARS))
            writer.writerow([spreadsheet_text(conversation_id), "", "", transcript, f"sample-{name}"])
    return sample


def _draw(items: Items, selection: Selection, size: int) -> Sample:
    members: dict[str, list[str]] = defaultdict(list)
    for verdict in selection.verdicts(items, selection.judge(items)):
        if verdict.status == "judged":
            stratum = "+".join(name for name in PRIMARY if verdict.flag(name))
            members[stratum or "neither"].append(verdict.conversation_id)
    if not members:
        raise InputError(f"no conversation{selection.describe()} is judged; ingest some, or widen the selection")
    chance, drawn = random.Random(0), list[tuple[str, str]]()
    # The smallest first, so that what they cannot fill goes to the others.
    for done, (stratum, names) in enumerate(sorted(members.items(), key=lambda pair: (len(pair[1]), pair[0]))):
        share = min((size - len(drawn)) // (len(members) - done), len(names))
        drawn += [(name, stratum) for name in chance.sample(sorted(names), share)]
    chance.shuffle(drawn)
    return Sample(sizes={stratum: len(names) for stratum, names in members.items()}, strata=dict(drawn))
