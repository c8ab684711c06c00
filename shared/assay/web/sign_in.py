"""Who a request is from. A session is a signed cookie that names a member, who is looked up for each request."""

import hmac
import secrets
from typing import Protocol

from pydantic import Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from assay.core.people import Person
from assay.records import Record
from assay.report.site import Page, Site
from assay.runtime import Runtime
from assay.services.members import Member, find_member, is_shared, member_with_link
from assay.services.people import local_owner
from assay.storage.ports import Partition
from assay.web.access import PAGE_HEADERS, GuardedRoute


class SignIn(Protocol):
    can_sign_out: bool

    def identify(self, request: Request) -> Person | Response:
        """The person, or what to answer when there is none."""

    def routes(self) -> list[GuardedRoute]: ...


class LinkSignIn:
    """Each person has a secret link. One person alone needs none, unless the server is `reachable` by others."""

    can_sign_out = False

    def __init__(self, runtime: Runtime, *, reachable: bool) -> None:
        self._runtime = runtime
        self._reachable = reachable

    def identify(self, request: Request) -> Person | Response:
        secret = request.query_params.get("key") if request.method == "GET" else None
        if secret and (invited := member_with_link(self._runtime, secret)):
            start_session(request, invited)
            return RedirectResponse("/", 303)
        if not secret and (member := session_member(self._runtime, request)):
            return member.person
        if not self._reachable and not is_shared(self._runtime):
            return local_owner()
        text = "Open the link that an owner gave you. An owner's own is printed by `assay serve` when it starts."
        return notice(self._runtime, 401, "You need your link", text)

    def routes(self) -> list[GuardedRoute]:
        return []


def notice(runtime: Runtime, status: int, heading: str, text: str, sign_in: str | None = None) -> Response:
    """A page for somebody who is not let in."""
    page = Site(runtime).render("", Page("notice", {"heading": heading, "text": text, "sign_in": sign_in}))
    return HTMLResponse(page, status, PAGE_HEADERS)


def start_session(request: Request, member: Member) -> None:
    request.session.clear()
    request.session.update(name=member.name, key=member.session_key)


def session_member(runtime: Runtime, request: Request) -> Member | None:
    """None once they are revoked, even if the same name is let in again."""
    member = find_member(runtime, request.session.get("name", ""))
    return member if member and hmac.compare_digest(request.session["key"], member.session_key) else None


class _SigningKey(Record):
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(32))


_KEYS = Partition("app/keys", _SigningKey)


def stored_signing_key(runtime: Runtime) -> str:
    """What signs sessions and forms on a laptop, so that both outlast a restart."""
    while (stored := _KEYS.get(runtime.items, "signing")) is None:
        _KEYS.add(runtime.items, "signing", _SigningKey())
    return stored.secret
