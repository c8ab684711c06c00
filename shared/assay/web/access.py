"""Every route states who may use it. The guard refuses a route that does not."""

from collections.abc import Callable
from typing import Any, Literal

from starlette.requests import HTTPConnection
from starlette.routing import Route

from assay.core.people import Person, TeamRole

Access = TeamRole | Literal["sender", "anyone"]
"""The least role of a person; or an application that has the senders' token; or no check, as for signing in."""

PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    # A page holds users' words, which must not outlive an erasure in a browser's cache.
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class GuardedRoute(Route):
    def __init__(self, path: str, endpoint: Callable[..., Any], access: Access, method: str = "GET") -> None:
        super().__init__(path, endpoint, methods=[method])
        self.access = access


def signed_in(request: HTTPConnection) -> Person:
    """For a route that needs a role."""
    person: Person = request.state.person
    return person
