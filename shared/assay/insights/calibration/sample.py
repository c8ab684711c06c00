"""A sample of conversations to label, with as many of each kind of verdict as there are to be had."""

import csv
import random
from collections.abc import Set
from datetime import datetime
from pathlib import Path

from pydantic import Field

from assay.conversations.judging import counts
from assay.conversations.judging.rendering import message_text
from assay.conversations.questions.saved import SavedQuestions
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.experiments.results import PRIMARY
from assay.files.tables import spreadsheet_text
from assay.files.text import clip
from assay.insights.inputs import put_input
from assay.insights.selection import Selection
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import Items, Partition
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal

_STRATUM = """CASE WHEN dissatisfied AND quality_issue THEN 'dissatisfied+quality_issue'
    WHEN dissatisfied THEN 'dissatisfied' WHEN quality_issue THEN 'quality_issue' ELSE 'neither' END"""
_CELL_CHARS = 30_000
"""A spreadsheet's cell holds 32,767."""


class Sample(Record):
    sizes: dict[str, int]
    """How many conversations each stratum had."""
    strata: dict[str, str]
    """The stratum of each conversation drawn, in the order of the file."""


class LabelQueue(Record):
    """The sample that the app shows for labelling."""

    sample: str
    judge_version: str
    drawn: datetime = Field(default_factory=now)


_QUEUES = Partition("label-queue", LabelQueue)


def current_queue(items: Items) -> LabelQueue | None:
    return _QUEUES.get(items, "current")


def replace_queue(items: Items, queue: LabelQueue, replacing: str | None) -> bool:
    """False if the current queue's sample is not `replacing`: somebody else has drawn one."""

    def swap(stored: LabelQueue | None) -> LabelQueue | None:
        return queue if (stored.sample if stored else None) == replacing else None

    return _QUEUES.update(items, "current", swap) is not None


def export(runtime: Runtime, selection: Selection, size: int, path: Path) -> Sample:
    """The file does not show the verdicts, and its rows are shuffled, so that whoever labels it is blind."""
    if path.exists():
        raise InputError(f"{path}: exists, and may hold labels; name another file")
    sample = draw(runtime, selection, size)
    store = ConversationStore(runtime.blobs, runtime.items)
    questions = list(SavedQuestions(runtime.items).wordings(selection.prompt_id))
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["conversation_id", *PRIMARY, *questions, "reviewer", "note", "transcript", "sample"])
        name = put_input(runtime.blobs, sample)
        # So that a team which began in a spreadsheet can go on in the app.
        queue = LabelQueue(sample=name, judge_version=selection.judge(runtime).version)
        replace_queue(runtime.items, queue, replacing=None)
        for conversation_id in sample.strata:
            conversation = store.load(conversation_id)
            limit = runtime.settings.conversations.tool_output_chars
            lines = [f"[{m.role}] {message_text(m, limit)}" for m in (conversation.messages if conversation else [])]
            transcript = spreadsheet_text(clip("\n".join(lines), _CELL_CHARS))
            blanks = [""] * (len(PRIMARY) + len(questions) + 2)
            writer.writerow([spreadsheet_text(conversation_id), *blanks, transcript, f"sample-{name}"])
    return sample


def draw(runtime: Runtime, selection: Selection, size: int, avoiding: Set[str] = frozenset()) -> Sample:
    """Those in `avoiding` are drawn only where a stratum has too few others."""
    snapshot, judged = Snapshot(runtime), f"{selection.scope(runtime).condition} AND status = 'judged'"
    sql = f"SELECT {_STRATUM} AS stratum, count(*) AS size FROM verdicts WHERE {judged} GROUP BY 1 ORDER BY 2, 1"
    sizes = {row["stratum"]: row["size"] for row in snapshot.stream(Query(sql))}
    if not sizes:
        raise InputError(f"no conversation{selection.describe()} is judged; ingest some, or widen the selection")
    drawn = list[tuple[str, str]]()
    # The smallest first, so that what they cannot fill goes to the others.
    for done, stratum in enumerate(sizes):
        share = (size - len(drawn)) // (len(sizes) - done)
        members = counts.sample(snapshot, f"{judged} AND {_STRATUM} = {literal(stratum)}", share + len(avoiding))
        chosen = set(sorted(members, key=avoiding.__contains__)[:share])
        drawn += [(conversation_id, stratum) for conversation_id in members if conversation_id in chosen]
    random.Random(0).shuffle(drawn)
    return Sample(sizes=sizes, strata=dict(drawn))
