"""A submitted form: that this app made it, and that it acts once."""

import hmac
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cachetools import FIFOCache

from assay.errors import InputError
from assay.records import digest

_REMEMBERED = 1000


@dataclass(frozen=True)
class Done:
    message: str
    place: str = ""
    """Where to go next, relative to the form's page. By default, that page again."""


@dataclass(frozen=True)
class Form:
    fields: Mapping[str, str]

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n")

    def required(self, name: str) -> str:
        if not self.text(name).strip():
            raise InputError(f"the form has no {name}; fill it in")
        return self.text(name)

    def number(self, name: str) -> int:
        text = self.required(name).strip()
        if not text.isdecimal() or len(text) > 9:
            raise InputError(f"{name} should be a whole number")
        return int(text)


class Submissions:
    """Each form carries a token that only this process can make, so another site cannot forge one."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes(32)
        self._done: FIFOCache[str, Done] = FIFOCache(_REMEMBERED)
        self._lock = threading.Lock()

    def new_token(self) -> str:
        return self._signed(secrets.token_hex(8))

    def is_ours(self, form: Form) -> bool:
        token = form.text("token")
        return hmac.compare_digest(token.encode(), self._signed(token.partition(".")[0]).encode())

    def once(self, form: Form, act: Callable[[], Done]) -> Done:
        """The second click of a double click waits for the first, and gets its answer. A failure may be tried again."""
        key = digest(dict(form.fields))
        with self._lock:
            if key not in self._done:
                self._done[key] = act()
            return self._done[key]

    def _signed(self, nonce: str) -> str:
        return f"{nonce}.{hmac.new(self._secret, nonce.encode(), 'sha256').hexdigest()[:32]}"
