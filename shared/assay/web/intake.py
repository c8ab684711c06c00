"""The routes that take conversations in."""

import time
from collections.abc import Callable

from anyio import CapacityLimiter, current_time, fail_after, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from assay.conversations.intake.endpoint import MAX_BODY, ROUTES, HttpReply, receive, refusal, too_large
from assay.conversations.intake.ingest import Ingest
from assay.conversations.logs.outcomes import SET_ASIDE
from assay.web.access import GuardedRoute
from assay.web.guard import as_response

_WARN_EVERY = 10
_MAX_HELD = 2 * MAX_BODY
"""Bytes of bodies that are in memory at once."""
STALL_SECONDS = 10
_PROGRESS_BYTES = 100_000
"""An upload that brings less than this in `STALL_SECONDS` is dropped, since it holds memory that others need."""


class IntakeRoutes:
    def __init__(self, ingest: Ingest, workers: int, note: Callable[[str], None], on_queue: Callable[[], None]) -> None:
        """`on_queue` is called for each request that finds others waiting to be stored."""
        self._on_queue = on_queue
        self._ingest = ingest
        self._note = note
        # Threads of its own, so that a flood of conversations does not hold up the pages.
        self._workers = CapacityLimiter(workers)
        self._held = 0
        self._seen_messages = False
        self._quiet_until = 0.0

    def routes(self) -> list[GuardedRoute]:
        return [GuardedRoute(path, self._post, "sender", "POST") for path in ROUTES]

    async def _post(self, request: Request) -> Response:
        body = bytearray()
        if self._workers.statistics().tasks_waiting:
            self._on_queue()
        try:
            reply = await self._read(request, body) or await to_thread.run_sync(
                receive, self._ingest, ROUTES[request.url.path], request.headers, bytes(body), limiter=self._workers
            )
        finally:
            self._held -= len(body)
        self._warn_of(reply, request.url.path)
        return as_response(reply)

    def _warn_of(self, reply: HttpReply, path: str) -> None:
        """Exporters keep quiet about what they are told, so the person is told here, though not for every request."""
        counts = reply.counts
        self._seen_messages = self._seen_messages or counts.had_messages
        if counts.problems:
            problem = counts.problems[0]
        elif reply.cause:
            problem = f"answered {reply.status}: {reply.cause}"
        elif "no_bodies" in counts.set_aside and not self._seen_messages:
            problem = f"set aside {SET_ASIDE['no_bodies']}"
        else:
            return
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _WARN_EVERY
            self._note(f"warning: {path}: {problem}")

    async def _read(self, request: Request, body: bytearray) -> HttpReply | None:
        """Fill `body`, or return the reason not to."""
        headers = request.headers
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return too_large(headers)
        try:
            with fail_after(STALL_SECONDS) as timer:
                next_mark = _PROGRESS_BYTES
                async for chunk in request.stream():
                    body += chunk
                    self._held += len(chunk)
                    if len(body) > MAX_BODY:
                        return too_large(headers)
                    if self._held > _MAX_HELD:
                        return refusal(503, "too much is arriving at once; send it again", headers)
                    if len(body) >= next_mark:
                        next_mark, timer.deadline = len(body) + _PROGRESS_BYTES, current_time() + STALL_SECONDS
        except TimeoutError:
            # Not a 408, after which an exporter drops its batch.
            reply = refusal(503, "the body stopped arriving; send it again", headers)
            reply.headers["connection"] = "close"
            return reply
        except ClientDisconnect:
            return refusal(400, "the body is cut short", headers)
        return None
