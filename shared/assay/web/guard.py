"""Keeps out other web sites, foreign host names, and whoever lacks what the route asks for.

The token is in every application that sends conversations, so it opens only the senders' routes. People sign in.

A page that the person has open elsewhere can make their browser call this server. The browser then names that page in
`Origin` and `Sec-Fetch-Site`; and if the page has pointed its own name at this machine, that name is in `Host`.
"""

import ipaddress
from collections.abc import Collection, Sequence

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Receive, Scope, Send

from assay.conversations.intake.endpoint import HttpReply, has_token, refusal
from assay.web.access import Access, GuardedRoute
from assay.web.sign_in import SignIn


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def as_response(reply: HttpReply) -> Response:
    return Response(reply.body, reply.status, reply.headers)


class Guard:
    def __init__(
        self, app: ASGIApp, *, routes: Sequence[BaseRoute], token: str | None, sign_in: SignIn, hosts: Collection[str]
    ) -> None:
        self._app = app
        self._routes = routes
        self._token = token
        self._sign_in = sign_in
        self._hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = await self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send)

    async def _answer(self, request: Request) -> Response | None:
        """What to answer in place of the application, if anything."""
        headers = request.headers
        if not self._knows(_host_name(headers.get("host", ""))):
            cause = "this server does not answer to that host name; start it with --allow-host NAME"
            return as_response(refusal(403, cause, headers))
        if _from_another_site(request.scope.get("method", ""), headers):
            return as_response(refusal(403, "this server takes no requests from other web sites", headers))
        access = self._access(request.scope)
        if access is None:
            return as_response(refusal(403, "this route does not say who may use it", headers))
        if access == "anyone":
            return None
        if access == "sender":
            if not self._token or has_token(headers, self._token):
                return None
            return as_response(refusal(401, "send the header `Authorization: Bearer TOKEN`", headers))
        person = await run_in_threadpool(self._sign_in.identify, request)
        if isinstance(person, Response):
            return person
        if not person.may(access):
            return as_response(refusal(403, f"this needs the role {access}; ask an owner", headers))
        request.state.person = person
        return None

    def _access(self, scope: Scope) -> Access | None:
        """That of the route which the router will choose. Only a person is told that there is no such page."""
        for wanted in (Match.FULL, Match.PARTIAL):
            for route in self._routes:
                if route.matches(scope)[0] == wanted:
                    return route.access if isinstance(route, GuardedRoute) else None
        return "viewer"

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
