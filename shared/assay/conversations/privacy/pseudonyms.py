"""User ids become keyed pseudonyms: the same user always gets the same one, and without the key it names nobody."""

import hmac
import re
import secrets

from assay.conversations.privacy.redaction import Redactor, redact_label
from assay.errors import InputError
from assay.runtime import Runtime
from assay.settings.redaction import RedactionSettings
from assay.storage.users import has_users

ALREADY = "pseudonym:"
"""Marks an id that is a pseudonym already, as in a quarantined record."""
MARKED = re.compile(ALREADY + "([0-9a-f]{32})")
_LOCAL_KEY = "keys/pseudonym"


class Pseudonyms:
    def __init__(self, key: bytes) -> None:
        self._key = key

    @staticmethod
    def of(runtime: Runtime) -> "Pseudonyms":
        return Pseudonyms(runtime.host.pseudonym_key() or _stored_key(runtime))

    def user(self, user_id: str) -> str:
        marked = MARKED.fullmatch(user_id)
        return marked[1] if marked else self._hash(user_id)

    def caseless(self, user_id: str) -> str:
        """As `user`, but with a mail address in lower case, since all its spellings are one person's."""
        return self.user(user_id.lower() if "@" in user_id else user_id)

    def conversation(self, conversation_id: str) -> str:
        """The id as it is, unless it holds an address or a secret. Then a hash keeps it apart from others."""
        safe = redact_label(conversation_id)
        return conversation_id if safe == conversation_id else f"{safe[:400]}-{self._hash(conversation_id)[:16]}"

    def redactor(self, settings: RedactionSettings) -> Redactor:
        return Redactor(settings, self._hash)

    def _hash(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(errors="replace"), "sha256").hex()[:32]


def _stored_key(runtime: Runtime) -> bytes:
    """Made on first use. A second key would give every user a new pseudonym, so that erased ones came back."""
    blobs = runtime.blobs
    if not blobs.get(_LOCAL_KEY) and not has_users(blobs, runtime.items):
        if blobs.get(_LOCAL_KEY) == b"":
            blobs.delete(_LOCAL_KEY)
        blobs.put(_LOCAL_KEY, secrets.token_hex(32).encode())
    if key := blobs.get(_LOCAL_KEY):
        return key
    raise InputError(
        f"{runtime.settings.home / 'blobs' / _LOCAL_KEY}: the pseudonym key is missing or empty, and this store has "
        "users who cannot be recognised or erased without it. Restore it from a backup, or start a new store by "
        "setting ASSAY_HOME to another folder"
    )
