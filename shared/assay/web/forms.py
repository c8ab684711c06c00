"""A submitted form: that this app made it, that its page still holds, its fields, and that it acts once."""

import hmac
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from inspect import signature
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from assay.core.people import Person, TeamRole
from assay.errors import InputError
from assay.records import Record, digest, now
from assay.report.site import Page
from assay.runtime import Runtime
from assay.storage.ports import Items, Partition

_REMEMBERED_FOR = timedelta(days=1)
_WAIT_SECONDS = 20

Form = Mapping[str, str]
Number = Annotated[int, Field(ge=0, lt=10**9)]


@dataclass(frozen=True)
class Done:
    message: str = ""
    place: str = ""
    """Where to go next, relative to the form's page. By default, that page again."""


@dataclass(frozen=True)
class Action:
    role: TeamRole
    """The least that may use the form. Others are not shown it. The service checks the role again."""
    function: Callable[..., Done]

    def run(self, runtime: Runtime, form: Form) -> Done:
        """After the runtime, each parameter is the field of its name, or else `form`. A blank field is not given."""
        given: dict[str, object] = {}
        for name, parameter in list(signature(self.function).parameters.items())[1:]:
            if name == "form":
                given[name] = form
            elif form.get(name, "").strip():
                try:
                    given[name] = TypeAdapter(parameter.annotation).validate_python(form[name])
                except ValidationError as error:
                    raise InputError(f"{name} {error.errors()[0]['msg'].removeprefix('Input ')}") from None
            elif parameter.default is parameter.empty:
                raise InputError(f"the form has no {name}; fill it in")
        return self.function(runtime, **given)


class _Submission(Record):
    done: Done | None = None
    """None while it is being carried out."""


_SUBMISSIONS = Partition("app/submissions", _Submission)


def refuse_if_stale(form: Form, page: Page | None) -> None:
    """`page` is the one that the form is on, made again at this moment. Nothing that it showed may have changed."""
    then, current = set(form.get("shown", "").split()), page.fingerprints if page else {}
    if page is None or (then and not current):
        raise InputError("what this page showed has been erased or has expired")
    if then != set(current.values()):
        changed = next((name for name, fingerprint in current.items() if fingerprint not in then), "something")
        raise InputError(f"{changed} has changed since you opened this page; read it as it is now, and decide again")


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
        token = form.get("token", "")
        return hmac.compare_digest(token.encode(), self._signed(token.partition(".")[0], person).encode())

    def once(self, form: Form, act: Callable[[], Done]) -> Done:
        """The second click of a double click waits for the first, and gets its answer. A failure may be tried again."""
        key, expires = digest(dict(form)), now() + _REMEMBERED_FOR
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
