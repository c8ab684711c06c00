"""A team's own program or HTTP service, as a command line or a config names it."""

import shlex
import shutil
from typing import TYPE_CHECKING, Any

from assay.errors import InputError
from assay.files.text import one_line
from assay.llm.errors import Unusable

if TYPE_CHECKING:
    from httpx2 import Response

SECONDS = 600
"""For one turn of an agent, unless `call_timeout` says otherwise."""


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def command_line(command: str, option: str) -> list[str]:
    try:
        arguments = shlex.split(command)
    except ValueError as error:
        raise InputError(f"{option}: {error}; check its quotes") from None
    if not arguments or not shutil.which(arguments[0]):
        raise InputError(f"{option}: {command!r} does not start with a program that can be run; check its path")
    return arguments


class Service:
    """A request is sent once, since it may change something, and to no other address than it names."""

    def __init__(self, seconds: float | None) -> None:
        import httpx2

        self._seconds = seconds or SECONDS
        self._transport = httpx2.HTTPTransport(limits=httpx2.Limits(max_keepalive_connections=0))

    def send(self, method: str, url: str, **parts: Any) -> "Response":
        """An error's text has no address, which may hold a key. Any status but 2xx is an error."""
        import httpx2

        try:
            # A client for each request, or one conversation's cookies would reach another.
            client = httpx2.Client(transport=self._transport, timeout=self._seconds)
            response = client.request(method, url, **parts)
        except httpx2.TimeoutException:
            raise Unusable(f"the agent took over {self._seconds:g} s; ASSAY_CALL_TIMEOUT allows more") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise Unusable(f"no answer from the agent's address ({type(error).__name__}); is it running?") from None
        if not response.is_success:
            raise Unusable(f"the agent answered with status {response.status_code}: {one_line(response.text, 300)}")
        return response
