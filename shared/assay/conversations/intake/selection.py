"""Which conversations are judged."""

from fnmatch import fnmatchcase

from assay.conversations.models import Conversation
from assay.llm.calls import OWN_CALL_MARK
from assay.records import digest
from assay.settings.conversations import ConversationSettings

SKIP_REASONS = {
    "own_call": "one of Assay's own model calls",
    "filtered": "left out by the include or exclude setting",
    "sampled_out": "outside the sample",
    "forgotten": "the user has been erased",
    "half_written": "a last line that is still being written",
}


def skip_reason(record: Conversation, identity: str, settings: ConversationSettings) -> str | None:
    """`identity` stands in for a missing user. A later part is not skipped for what it leaves unsaid."""
    prompts = [record.system_prompt or "", *(each.content for each in record.messages[:1] if each.role == "system")]
    if any(prompt.rstrip().endswith(OWN_CALL_MARK) for prompt in prompts):
        return "own_call"
    for wanted, filters in ((True, settings.include), (False, settings.exclude)):
        for field, patterns in filters.items():
            value = getattr(record, field)
            matches = any(fnmatchcase((value or "").casefold(), pattern.casefold()) for pattern in patterns)
            if matches != wanted and (value or not record.offset):
                return "filtered"
    if settings.sample_rate < 1 and (record.user_id or not record.offset):
        # Unrelated to the hash that assigns cohorts. Raising the rate keeps everyone who was in.
        draw = int(digest("sample", record.user_id or identity)[:12], 16) / 16**12
        return "sampled_out" if draw >= settings.sample_rate else None
    return None
