"""Which conversations are judged."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import SLICES, Conversation
from assay.conversations.privacy.pseudonyms import MARKED
from assay.conversations.store import TRACE_LIFE
from assay.llm.calls import OWN_CALL_MARK, OWN_USER
from assay.records import Record, digest, draw, now
from assay.settings.conversations import ConversationSettings
from assay.storage.ports import Items, Partition

SKIP_REASONS = {
    "own_call": "one of Assay's own model calls",
    "filtered": "left out by the include or exclude setting",
    "sampled_out": "outside the sample",
    "forgotten": "the user has been erased",
    "replaced": "stored again under another id",
    "half_written": "a last line that is still being written",
}


def is_own_call(record: Conversation) -> bool:
    prompts = [record.system_prompt or "", *(each.content for each in record.messages[:1] if each.role == "system")]
    return record.user_id == OWN_USER or any(prompt.rstrip().endswith(OWN_CALL_MARK) for prompt in prompts)


def is_partial(record: Conversation) -> bool:
    """Whether other records may say what this one leaves unsaid. It is never skipped for that."""
    return bool(record.offset or record.is_addendum or (record.call and record.call.below))


def skip_reason(record: Conversation, identity: str, settings: ConversationSettings) -> str | None:
    """For a record as it came. `identity` stands in for a missing user."""
    if is_filtered(record, settings):
        return "filtered"
    return user_skip_reason(record.user_id, settings, identity) if record.user_id or not is_partial(record) else None


def is_filtered(record: Conversation, settings: ConversationSettings) -> bool:
    """By any field but the user."""
    values = {name: getattr(record, name) for name in SLICES}
    return _fails({name: value for name, value in values.items() if value or not is_partial(record)}, settings)


def user_skip_reason(user_id: str | None, settings: ConversationSettings, identity: str = "") -> str | None:
    if user_id and MARKED.fullmatch(user_id):
        return None  # It was decided by the user's own id, before that was replaced.
    if _fails({"user_id": user_id}, settings):
        return "filtered"
    # Raising the rate keeps everyone who was in.
    is_sampled = settings.sample_rate == 1 or draw("sample", user_id or identity) < settings.sample_rate
    return None if is_sampled else "sampled_out"


def awaits_selection(transcript: Transcript, settings: ConversationSettings) -> bool:
    """True for calls that are kept in case their trace names a user, and would be skipped on what is known so far."""
    if settings.sample_rate == 1 and not settings.include:
        return False
    if not any(view.call and view.call.below for view in transcript.views):
        return False
    if _fails({name: transcript.label(name) for name in SLICES}, settings):
        return True
    return not transcript.label("user_id") and bool(user_skip_reason(None, settings, transcript.conversation_id))


def _fails(values: Mapping[str, str | None], settings: ConversationSettings) -> bool:
    def matches(field: str, patterns: list[str]) -> bool:
        return any(fnmatchcase((values[field] or "").casefold(), pattern.casefold()) for pattern in patterns)

    included = all(matches(field, patterns) for field, patterns in settings.include.items() if field in values)
    excluded = any(matches(field, patterns) for field, patterns in settings.exclude.items() if field in values)
    return excluded or not included


class SkippedUser(Record):
    """By pseudonym. The settings go by a user's own id, which a trace does not keep for calls that come later."""

    reason: str


def note_skipped_user(items: Items, settings: ConversationSettings, user: str, reason: str) -> None:
    partition, key = _place_of_skipped(user, settings)
    partition.put(items, key, SkippedUser(reason=reason), now() + TRACE_LIFE)


def noted_skip_reason(items: Items, settings: ConversationSettings, user: str | None) -> str | None:
    if not user or (settings.sample_rate == 1 and not (settings.include or settings.exclude)):
        return None
    partition, key = _place_of_skipped(user, settings)
    return found.reason if (found := partition.get(items, key)) else None


def _place_of_skipped(user: str, settings: ConversationSettings) -> tuple[Partition[SkippedUser], str]:
    """Other settings give another key, so a user who is let in is not held to the old decision."""
    key = digest(user, settings.sample_rate, settings.include, settings.exclude)
    return Partition(f"skipped-users/{key[0]}", SkippedUser), key
