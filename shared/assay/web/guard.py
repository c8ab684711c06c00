"""Keeps out other web sites, foreign host names and, when there is a token, whoever lacks it.

A page that the person has open elsewhere can make their browser call this server. The browser then names that page in
`Origin` and `Sec-Fetch-Site`; and if the page has pointed its own name at this machine, that name is in `Host`.
"""

import hmac
import ipaddress
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from assay.conversations.intake.endpoint import HttpReply, has_token, refusal

_COOKIE = "assay"


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def as_response(reply: HttpReply) -> Response:
    return Response(reply.body, reply.status, reply.headers)


class Guard:
    def __init__(self, app: ASGIApp, *, token: str | None, hosts: Collection[str]) -> None:
        self._app = app
        self._token = token
        self._hosts = {host.lower() for host in hosts}
        # A browser sends its cookies to every port of a host, so the cookie is not the token itself.
        self._cookie = hmac.digest((token or "").encode(), b"cookie", "sha256").hex()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await (answer or self._app)(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """What to answer in place of the application, if anything."""
        headers = request.headers
        if not self._knows(_host_name(headers.get("host", ""))):
            cause = "this server does not answer to that host name; start it with --allow-host NAME"
            return as_response(refusal(403, cause, headers))
        if _from_another_site(request.scope.get("method", ""), headers):
            return as_response(refusal(403, "this server takes no requests from other web sites", headers))
        if not self._token or has_token(headers, self._token):
            return None
        if _same(request.query_params.get("token", ""), self._token) and request.scope.get("method") == "GET":
            response = RedirectResponse("/", 303)
            response.set_cookie(_COOKIE, self._cookie, httponly=True, samesite="lax")
            return response
        if _same(request.cookies.get(_COOKIE, ""), self._cookie):
            return None
        cause = "send the header `Authorization: Bearer TOKEN` or, in a browser, open /?token=TOKEN"
        return as_response(refusal(401, cause, headers))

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


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
