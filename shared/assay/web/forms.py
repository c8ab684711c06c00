"""A submitted form: that this app made it, and that it acts once."""

import hmac
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from assay.core.people import Person, TeamRole
from assay.errors import InputError
from assay.records import Record, digest, now
from assay.registry.models import Signed
from assay.runtime import Runtime
from assay.services.people import acting
from assay.services.registry import sign
from assay.storage.ports import Items, Partition

_REMEMBERED_FOR = timedelta(days=1)
_WAIT_SECONDS = 20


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


@dataclass(frozen=True)
class Action:
    role: TeamRole
    """The least that may use the form. Others are not shown it. The service checks the role again."""
    run: Callable[[Runtime, Form], Done]


class _Submission(Record):
    done: Done | None = None
    """None while it is being carried out."""


_SUBMISSIONS = Partition("app/submissions", _Submission)


def signed_reason(runtime: Runtime, form: Form) -> Signed:
    return sign(acting(runtime, "owner"), form.required("reason"))


class Submissions:
    """Each form carries a token that is signed for one person, so nobody else can forge one.

    Any process with the same key and store takes the form, and they act on it once between them.
    """

    def __init__(self, items: Items, signing_key: str) -> None:
        self._items = items
        self._key = signing_key.encode()

    def new_token(self, person: Person) -> str:
        return self._signed(secrets.token_hex(8), person)

    def is_ours(self, form: Form, person: Person) -> bool:
        token = form.text("token")
        return hmac.compare_digest(token.encode(), self._signed(token.partition(".")[0], person).encode())

    def once(self, form: Form, act: Callable[[], Done]) -> Done:
        """The second click of a double click waits for the first, and gets its answer. A failure may be tried again."""
        key, expires = digest(dict(form.fields)), now() + _REMEMBERED_FOR
        deadline = time.monotonic() + _WAIT_SECONDS
        while not _SUBMISSIONS.add(self._items, key, _Submission(), expires=expires):
            if (first := _SUBMISSIONS.get(self._items, key)) and first.done:
                return first.done
            if time.monotonic() > deadline:
                raise InputError("this form was sent before, and has not finished; see if it took effect")
            time.sleep(0.05)
        try:
            done = act()
        except Exception:
            _SUBMISSIONS.delete(self._items, key)
            raise
        _SUBMISSIONS.put(self._items, key, _Submission(done=done), expires)
        return done

    def _signed(self, nonce: str, person: Person) -> str:
        signature = hmac.new(self._key, digest("form", nonce, person.name).encode(), "sha256")
        return f"{nonce}.{signature.hexdigest()[:32]}"
