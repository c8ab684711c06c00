"""A conversation that keeps growing is not read from its start each time: the judge goes on from its last result."""

from collections.abc import Sequence

from assay.conversations.judging.models import DISSATISFACTION, Assessment, Finding
from assay.conversations.judging.rendering import Block
from assay.core.messages import Message
from assay.errors import DamagedRecord
from assay.files.text import clip
from assay.records import Record, digest
from assay.storage.ports import Blobs, load_blob

WORTH_KEEPING = 4000
"""Characters of transcript. Below this, going on from a checkpoint would save nothing."""
_SAVING = 0.7
_MOST_READINGS = 2.8
_RECENT, _REMINDER_CHARS, _LISTED = 3, 600, 12


class Checkpoint(Record):
    """It holds quotes, so it is kept in its user's folder."""

    messages: int
    fingerprint: str
    ended: bool
    assessment: Assessment
    sent: int
    """Characters of all the requests about this conversation so far."""


def fingerprint(instructions: str, messages: Sequence[Message]) -> str:
    said = [[m.role, m.content, m.is_error, [[call.name, call.arguments] for call in m.tool_calls]] for m in messages]
    return digest(instructions, said)


def load_checkpoint(blobs: Blobs, key: str, instructions: str, messages: Sequence[Message]) -> Checkpoint | None:
    """None if there is none, or if what it is about has changed since."""
    try:
        found = load_blob(blobs, key, Checkpoint)
    except DamagedRecord:
        return None
    return found if found and found.fingerprint == fingerprint(instructions, messages[: found.messages]) else None


def save_checkpoint(blobs: Blobs, key: str, checkpoint: Checkpoint) -> None:
    data = checkpoint.model_dump_json().encode()
    if not blobs.put(key, data):
        blobs.delete(key)
        blobs.put(key, data)


def worth_continuing(earlier: Checkpoint, continued: int, whole: int, *, ended: bool) -> bool:
    """A conversation is read whole once more when it ends, unless that would take its cost near three readings."""
    if ended and not earlier.ended and earlier.sent + whole <= _MOST_READINGS * whole:
        return False
    return continued < _SAVING * whole


def continuation(earlier: Checkpoint, messages: Sequence[Message], blocks: dict[int, Block]) -> list[Block]:
    """The earlier result, the person's opening and the last few messages as reminders, and all that is new."""
    opening = next((at for at, each in enumerate(messages) if each.role == "user"), 0)
    reminders = {at for at in range(earlier.messages) if at == opening or at >= earlier.messages - _RECENT}
    result = earlier.assessment
    lines = [f"goal: {result.goal}", f"outcome: {result.outcome}"]
    lines += [
        f'{each.severity} {each.dimension}, message {each.message}, "{each.quote[:100]}": {each.summary}'
        for each in result.findings[-_LISTED:]
    ]
    shown = [(name, clip(text, _REMINDER_CHARS)) for at, (name, text) in blocks.items() if at in reminders]
    return [("earlier audit", "\n".join(lines)), *shown, *(blocks[at] for at in blocks if at >= earlier.messages)]


def carried_on(earlier: Assessment, later: Assessment) -> Assessment:
    """Earlier findings stand. One that the judge now repeats as minor was repaired."""
    repaired = {_place(it) for it in later.findings if it.severity == "minor" and it.dimension != DISSATISFACTION}
    minor = {"severity": "minor"}
    findings = [each.model_copy(update=minor) if _place(each) in repaired else each for each in earlier.findings]
    standing = {(*_place(each), each.severity) for each in findings}
    findings += [each for each in later.findings if (*_place(each), each.severity) not in standing]
    changes = {
        "goal": later.goal or earlier.goal,
        "findings": findings,
        "confirmation": later.confirmation or earlier.confirmation,
        "discarded": earlier.discarded + later.discarded,
    }
    return later.model_copy(update=changes)


def _place(finding: Finding) -> tuple[int, str]:
    return finding.message, finding.dimension
