"""User ids become keyed pseudonyms: the same user always gets the same one, and without the key it names nobody."""

import hmac
import re
import secrets

from assay.conversations.privacy.redaction import redact
from assay.errors import InputError
from assay.runtime import Runtime

ALREADY = "pseudonym:"
"""Marks an id that is a pseudonym already, as in a quarantined record."""
_MARKED = re.compile(ALREADY + "([0-9a-f]{32})")
_LOCAL_KEY = "keys/pseudonym"


class Pseudonyms:
    def __init__(self, key: bytes) -> None:
        self._key = key

    @staticmethod
    def of(runtime: Runtime) -> "Pseudonyms":
        if resources := runtime.settings.resources:
            if not resources.pseudonym_secret:
                raise InputError(f"environment {resources.env} has no pseudonym secret; deploy its judging stack")
            return Pseudonyms(runtime.secret(resources.pseudonym_secret).encode())
        while (key := runtime.blobs.get(_LOCAL_KEY)) is None:
            runtime.blobs.put(_LOCAL_KEY, secrets.token_hex(32).encode())
        return Pseudonyms(key)

    def user(self, user_id: str) -> str:
        marked = _MARKED.fullmatch(user_id)
        return marked[1] if marked else self._hash(user_id)

    def conversation(self, conversation_id: str) -> str:
        """The id as it is, unless it holds an address or a secret. Then a hash keeps it apart from others."""
        safe = redact(conversation_id)
        return conversation_id if safe == conversation_id else f"{safe[:400]}-{self._hash(conversation_id)[:16]}"

    def _hash(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(errors="replace"), "sha256").hex()[:32]
