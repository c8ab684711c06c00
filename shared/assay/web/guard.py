"""Keeps out other web sites, foreign host names and, when there is a token, whoever has neither it nor a link.

The token is in every application that sends conversations, so it opens only the senders' routes and the two
published documents. People have `Links`.

A page that the person has open elsewhere can make their browser call this server. The browser then names that page in
`Origin` and `Sec-Fetch-Site`; and if the page has pointed its own name at this machine, that name is in `Host`.
"""

import ipaddress
from collections.abc import Collection

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from assay.conversations.intake.endpoint import ROUTES, HttpReply, has_token, refusal
from assay.experiments.over_http import DOCUMENTS
from assay.web.links import Links

_COOKIE = "assay"
_SENDERS_PATHS = frozenset({*ROUTES, *DOCUMENTS})


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def as_response(reply: HttpReply) -> Response:
    return Response(reply.body, reply.status, reply.headers)


class Guard:
    def __init__(self, app: ASGIApp, *, token: str | None, links: Links, hosts: Collection[str]) -> None:
        self._app = app
        self._token = token
        self._hosts = {host.lower() for host in hosts}
        self._links = links

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else await self._answer(HTTPConnection(scope))
        await (answer or self._app)(scope, receive, send)

    async def _answer(self, request: HTTPConnection) -> Response | None:
        """What to answer in place of the application, if anything."""
        headers = request.headers
        if not self._knows(_host_name(headers.get("host", ""))):
            cause = "this server does not answer to that host name; start it with --allow-host NAME"
            return as_response(refusal(403, cause, headers))
        if _from_another_site(request.scope.get("method", ""), headers):
            return as_response(refusal(403, "this server takes no requests from other web sites", headers))
        if not self._token:
            return None
        if request.scope["path"] not in _SENDERS_PATHS:
            return await run_in_threadpool(self._sign_in, request)
        if has_token(headers, self._token):
            return None
        return as_response(refusal(401, "send the header `Authorization: Bearer TOKEN`", headers))

    def _sign_in(self, request: HTTPConnection) -> Response | None:
        secret = request.query_params.get("key") if request.scope.get("method") == "GET" else None
        if link := secret and self._links.with_secret(secret):
            response = RedirectResponse("/", 303)
            response.set_cookie(_COOKIE, link.cookie, httponly=True, samesite="lax")
            return response
        if (cookie := request.cookies.get(_COOKIE)) and self._links.with_cookie(cookie):
            return None
        cause = "open the link that `assay serve` printed when it started; ASSAY_TOKEN is only for applications"
        return as_response(refusal(401, cause, request.headers))

    def _knows(self, host: str) -> bool:
        """A bare address cannot be another site's name. It is accepted once a token makes the server reachable."""
        return is_loopback(host) or host in self._hosts or bool(self._token and _address(host))


def _from_another_site(method: str, headers: Headers) -> bool:
    site = headers.get("sec-fetch-site")
    if site in ("cross-site", "same-site"):
        following_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        return not following_a_link
    origin = headers.get("origin")
    if origin is None or (origin == "null" and site == "same-origin"):
        return False
    return origin.partition("://")[2].lower() != headers["host"].lower()


def _host_name(header: str) -> str:
    name, colon, port = header.lower().rpartition(":")
    return (name if colon and port.isdecimal() else header.lower()).removeprefix("[").removesuffix("]")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
