"""The form that a record takes once it is read. Nothing after this sees a user's own id, or text to be redacted."""

from typing import Annotated

from pydantic import BaseModel, Field, PlainSerializer

from assay.conversations.intake.selection import skip_reason, user_skip_reason
from assay.conversations.logs.links import waits_for_trace
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import History
from assay.conversations.models import Conversation
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.conversations.privacy.redaction import redact_label
from assay.settings.conversations import ConversationSettings


class Incoming(BaseModel):
    """A redacted record with pseudonyms, and what had to be worked out from the record as it came."""

    place: Annotated[str, PlainSerializer(redact_label)]
    record: Conversation
    left_out: str | None = None
    """Why the settings skip it. If its trace may yet say more of it, only its user has been looked at."""
    caseless_user: str | None = None
    """Each spelling of a mail address has its own pseudonym. This is that of the address in lower case."""
    history: History | None = None
    """What its id derives from, if it has none."""
    plain_history: History | None = None
    """The same for its reading as plain chat, if that differs."""
    plain_names_user: bool = False
    redriven: bool = False
    raw: Conversation | None = Field(default=None, exclude=True, repr=False)
    """It is never written. It shows which stored messages this record repeats, if other rules redacted those."""


class Preparer:
    """It uses no store, so it also works while the store is being upgraded."""

    def __init__(
        self, pseudonyms: Pseudonyms, settings: ConversationSettings, mapping: FieldMapping | None = None
    ) -> None:
        self.pseudonyms, self.settings = pseudonyms, settings
        self.mapping = mapping or FieldMapping.of(settings)
        self.redactor = pseudonyms.redactor(settings.redaction)

    def incoming(self, place: str, raw: Conversation) -> Incoming:
        history, plain = None if raw.conversation_id else History.of(raw), raw.plain_reading
        if waits_for_trace(raw):
            left_out = user_skip_reason(raw.user_id, self.settings) if raw.user_id else None
        else:
            left_out = skip_reason(raw, history.derived_id() if history else raw.conversation_id or "", self.settings)
        changes = {
            "user_id": self.pseudonyms.user(raw.user_id) if raw.user_id else None,
            "conversation_id": raw.conversation_id and self.pseudonyms.conversation(raw.conversation_id),
            "forked_from": raw.forked_from and self.pseudonyms.conversation(raw.forked_from),
            "metrics": {redact_label(name): value for name, value in raw.metrics.items()},
            "plain_reading": None,
        }
        return Incoming(
            place=place,
            record=self.redactor.conversation(raw).model_copy(update=changes),
            left_out=left_out,
            caseless_user=raw.user_id and self.pseudonyms.caseless(raw.user_id),
            history=history,
            plain_history=History.of(plain) if plain else None,
            plain_names_user=bool(plain and plain.user_id),
            raw=raw,
        )
