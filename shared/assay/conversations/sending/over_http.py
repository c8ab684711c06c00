"""How `Producer` posts conversations to `assay serve` or to a deployed endpoint."""

import gzip
import json
import os
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from assay.conversations.sending.transport import ATTEMPTS, START_BYTES, Rejection, attempts, batches
from assay.errors import AssayError, InputError
from assay.published import THIS_MACHINE

_ROUTE = "/v1/conversations"
# A deployed endpoint takes about 4.5 MB, and has 30 seconds to store them.
_REQUEST_BYTES = 4_000_000
_REQUEST_RECORDS = 200
_GZIP_FROM = 10_000
# API Gateway passes a body on as text, which destroys a compressed one, unless its type is a binary one.
_GZIP_HEADERS = {"Content-Encoding": "gzip", "Content-Type": "application/octet-stream"}
_TIMEOUT = 35


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would drop the body, and take the token to another host."""

    def redirect_request(self, *arguments: Any, **keywords: Any) -> None:
        return None


class HttpTransport:
    def __init__(self, address: str, token: str | None) -> None:
        parts = urlsplit(address.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError(f"{address}: an address starts with http:// or https://, and then names a host")
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE).geturl()
        self._headers = {"Content-Type": "application/x-ndjson"}
        if token := (token or os.environ.get("ASSAY_TOKEN", "")).strip():
            self._headers["Authorization"] = f"Bearer {token}"
        on_this_machine = parts.hostname in THIS_MACHINE
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if on_this_machine else None))

    def send(self, records: list[bytes]) -> None:
        rejected, problems = 0, []
        for batch in batches(records, len, _REQUEST_RECORDS, _REQUEST_BYTES):
            status, reply = self._post(b"\n".join(batch))
            if "quarantined" in reply:
                rejected += reply["quarantined"] or (len(batch) if status != 200 else 0)
                problems += reply["problems"]
            elif status == 413:
                self._post(b"\n".join(record[:START_BYTES] for record in batch))
                rejected += len(batch)
                problems.append("too large for one request; send it in parts, each with its `offset`")
            else:
                cause = reply.get("message", "it does not look like Assay's endpoint")
                raise InputError(f"{self._url} answered {status}: {cause}")
        if rejected:
            raise Rejection(f"{self._url} could not take {rejected} of {len(records)}: {problems[0]}", rejected)

    def _post(self, body: bytes) -> tuple[int, dict[str, Any]]:
        headers = self._headers
        if len(body) >= _GZIP_FROM:
            body, headers = gzip.compress(body, 1), headers | _GZIP_HEADERS
        for _ in attempts():
            try:
                with self._opener.open(Request(self._url, body, headers), timeout=_TIMEOUT) as response:
                    return response.status, _reply(response.read())
            except HTTPError as error:
                with error:
                    if error.code != 429 and error.code < 500:
                        return error.code, _reply(error.read())
                cause = f"status {error.code}"
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error))
        raise AssayError(f"{self._url} failed {ATTEMPTS} times ({cause}); check that it is running, and send again")


def _reply(body: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(reply := json.loads(body), dict):
            return reply
    return {}
