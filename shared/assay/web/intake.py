"""The routes that take conversations in."""

from collections.abc import Callable

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from assay.conversations.intake.endpoint import MAX_BODY, ROUTES, HttpReply, receive, refusal, too_large
from assay.conversations.intake.ingest import Ingest
from assay.web.guard import as_response

_MAX_HELD = 2 * MAX_BODY
"""Bytes of bodies that are in memory at once."""


class IntakeRoutes:
    def __init__(self, ingest: Ingest, workers: int, note: Callable[[str], None]) -> None:
        self._ingest = ingest
        self._note = note
        # Threads of its own, so that a flood of conversations does not hold up the pages.
        self._workers = CapacityLimiter(workers)
        self._held = 0

    def routes(self) -> list[BaseRoute]:
        return [Route(path, self._post, methods=["POST"]) for path in ROUTES]

    async def _post(self, request: Request) -> Response:
        body = bytearray()
        try:
            reply = await self._read(request, body) or await to_thread.run_sync(
                receive, self._ingest, ROUTES[request.url.path], request.headers, bytes(body), limiter=self._workers
            )
        finally:
            self._held -= len(body)
        for problem in reply.counts.problems[:1]:
            self._note(f"warning: {request.url.path}: {problem}")
        return as_response(reply)

    async def _read(self, request: Request, body: bytearray) -> HttpReply | None:
        """Fill `body`, or return the reason not to."""
        headers = request.headers
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return too_large(headers)
        try:
            async for chunk in request.stream():
                body += chunk
                self._held += len(chunk)
                if len(body) > MAX_BODY:
                    return too_large(headers)
                if self._held > _MAX_HELD:
                    return refusal(503, "too much is arriving at once; send it again", headers)
        except ClientDisconnect:
            return refusal(400, "the body is cut short", headers)
        return None
