"""The one door to models. Every reply that is an outcome is stored once, under all that determined it."""

import math
import random
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from assay.files.documents import problems
from assay.llm import prices
from assay.llm.calls import STOP_REASONS, Provider, Reply, Request
from assay.llm.errors import BudgetSpent, CapReached, Misconfigured, OutOfTime, Overflow, Unavailable, Unusable
from assay.llm.ledger import Ledger, Reservation
from assay.llm.prices import Spend
from assay.llm.schema import Schema, inline, read_json, to_json
from assay.records import digest
from assay.settings import Settings
from assay.storage.ports import Blobs, Items, load_blob, store_once

Value = TypeVar("Value")
Form = TypeVar("Form", bound=BaseModel)

REPLY_ATTEMPTS = 3
_LONGEST_BACKOFF = 8
_LONGEST_WAIT = 120
_SHORTEST_CALL = 20
_FEWEST_TOKENS = 1000
_STOPPED_FOR = 30
_OUTAGE_AFTER = 3


@dataclass(frozen=True)
class Answer(Generic[Value]):
    value: Value
    reply: Reply


@cache
def schema_of(form: type[BaseModel]) -> Schema:
    return inline(form.model_json_schema())


class Gateway:
    """What a process shares: the provider's client, the limit on calls in flight, and what it knows of outages."""

    def __init__(self, settings: Settings, blobs: Blobs, items: Items, connect: Callable[[], Provider]) -> None:
        self.settings = settings
        self.blobs = blobs
        self.items = items
        self.slots = threading.BoundedSemaphore(1 if settings.provider == "local" else settings.concurrency)
        self.failed_in_a_row = 0
        self._connect = connect
        self._provider: Provider | None = None
        self._stopped: tuple[float, Misconfigured | CapReached] | None = None
        self._lock = threading.Lock()

    def session(self, run_id: str, *, max_cost: float | None = None, seconds: float = math.inf) -> "Session":
        """Calls that are billed to one run, and that all end within `seconds`."""
        return Session(self, Ledger(self.items, self.settings, run_id, max_cost), time.monotonic() + seconds)

    def provider(self) -> Provider:
        """The client. For a while after an error that every call would meet, that error, without a call."""
        with self._lock:
            if self._stopped and time.monotonic() < self._stopped[0]:
                raise self._stopped[1].with_traceback(None)
            if self._provider is None or self._stopped:
                # Connecting again reads the key again, so a corrected secret reaches a warm Lambda.
                self._provider, self._stopped = self._connect(), None
            return self._provider

    def stop(self, error: Misconfigured | CapReached) -> None:
        self._stopped = (time.monotonic() + _STOPPED_FOR, error)

    def resolve(self, request: Request) -> Request:
        """Fill in the role's model and effort."""
        model = request.model or self.settings.model_for(request.role)
        return replace(request, model=model, effort=request.effort or self.settings.effort_for(request.role))

    def key(self, request: Request) -> str:
        """The blob that stores the reply."""
        fields = {name: value for name, value in vars(self.resolve(request)).items() if name not in ("scope", "role")}
        return f"{request.scope}/{digest(self.settings.provider, fields)}.json"

    def estimate(self, requests: Iterable[Request], output_tokens: int = 800, *, batch: bool = False) -> Spend:
        """The likely cost of the requests that have no stored reply. Give each its `schema`, as it would be sent."""
        spend, prefixes = Spend(), set()
        for request in map(self.resolve, requests):
            if self.blobs.get(self.key(request)) is None:
                usage = prices.likely(request, output_tokens, prefix_cached=request.system in prefixes)
                cost = prices.cost(self.settings, request.model or "", usage)
                spend += Spend.of(usage, cost and cost * (prices.BATCH if batch else 1))
                prefixes.add(request.system)
        return spend

    def close(self) -> None:
        if self._provider:
            self._provider.close()


class Session:
    def __init__(self, gateway: Gateway, ledger: Ledger, deadline: float) -> None:
        self.gateway = gateway
        self.ledger = ledger
        self.deadline = deadline
        self.spent = Spend()
        """What this session's own calls cost; a stored reply is free."""
        self._settings = gateway.settings
        self._timeout = gateway.settings.call_timeout or (1800 if gateway.settings.provider == "local" else 240)
        self._lock = threading.Lock()

    def reply(self, request: Request) -> Reply:
        """The model's reply, whatever it is: a refusal, a cut and an overflow are outcomes, and are stored."""
        key = self.gateway.key(request)
        if stored := load_blob(self.gateway.blobs, key, Reply):
            return stored
        for _ in range(REPLY_ATTEMPTS):
            reply = self.reply_uncached(request)
            if reply.stop != "interrupted":
                return store_once(self.gateway.blobs, key, reply)
        raise Unusable(f"{STOP_REASONS['interrupted']}, {REPLY_ATTEMPTS} times")

    def reply_as(
        self, request: Request, form: type[Form], check: Callable[[Form], object] | None = None
    ) -> Answer[Form]:
        """A reply as a pydantic model, whose schema becomes the request's. `check` may raise `ValueError`."""

        def read(value: Any) -> Form:
            filled = form.model_validate_json(to_json(value), strict=True)
            if check:
                check(filled)
            return filled

        return self.reply_json(replace(request, schema=schema_of(form)), read)

    def reply_json(self, request: Request, read: Callable[[Any], Value]) -> Answer[Value]:
        """A JSON reply that `read` accepts. Its `ValueError` goes back to the model, a bounded number of times."""
        blobs, key = self.gateway.blobs, self.gateway.key(request)

        def accept(reply: Reply) -> Answer[Value]:
            if reply.stop != "complete":
                raise ValueError(STOP_REASONS[reply.stop])
            return Answer(read(read_json(reply.text, request.schema or {})), reply)

        if stored := load_blob(blobs, key, Reply):
            try:
                return accept(stored)
            except ValueError:
                blobs.delete(key)  # A batch stores its replies unread.
        attempt, fault = request, ""
        for _ in range(REPLY_ATTEMPTS):
            reply = self.reply_uncached(attempt)
            if reply.stop == "overflow":
                raise Overflow(STOP_REASONS["overflow"])
            try:
                answer = accept(reply)
            except ValueError as error:
                fault = "; ".join(problems(error)[:5]) if isinstance(error, ValidationError) else str(error)
                tokens = attempt.max_tokens * (2 if reply.stop == "truncated" and attempt.max_tokens <= 16_000 else 1)
                retry = (
                    f"{request.user}\n\nAn earlier reply could not be used: {fault}. Reply again, without that fault."
                )
                attempt = replace(request, user=retry, max_tokens=tokens)
            else:
                winner = store_once(blobs, key, reply)
                return answer if winner is reply else accept(winner)
        raise Unusable(f"no usable reply from the {request.role} in {REPLY_ATTEMPTS} tries: {fault}")

    def reply_uncached(self, request: Request) -> Reply:
        """One reply, neither looked up nor stored."""
        with self.gateway.slots:
            return self.with_retries(lambda: self._attempt(self.gateway.resolve(request)))

    def with_retries(self, call: Callable[[], Value]) -> Value:
        """Try `call` again after a transient error, while there is time."""
        gateway, attempt = self.gateway, 0
        while True:
            try:
                result = call()
            except Unavailable as error:
                attempt += 1
                backoff = min(self._settings.backoff * 2 ** (attempt - 1), _LONGEST_BACKOFF)
                wait = max(error.seconds, backoff * random.uniform(0.5, 1))
                # In an outage each request only probes, so that a run of many ends soon.
                attempts = 1 if gateway.failed_in_a_row >= _OUTAGE_AFTER else self._settings.call_attempts
                if attempt >= attempts or wait > min(_LONGEST_WAIT, self.deadline - time.monotonic()):
                    gateway.failed_in_a_row += 1
                    raise Unavailable(str(error), max(error.seconds, 30)) from None
                time.sleep(wait)
            else:
                gateway.failed_in_a_row = 0
                return result

    def worst_cost(self, request: Request) -> float:
        """What to reserve for a resolved request; nothing when no cap applies."""
        if not self.ledger.capped:
            return 0
        cost = prices.cost(self._settings, request.model or "", prices.worst_case(request))
        if cost is None:
            raise Misconfigured(
                f"a cap needs the price of {request.model}. In assay.toml, under [prices], add "
                f'"{request.model}" = {{input = 1.0, output = 5.0}} with its dollars per million tokens'
            )
        return cost

    def _attempt(self, request: Request) -> Reply:
        provider, model = self.gateway.provider(), request.model or ""
        latest_start = self.deadline - min(_SHORTEST_CALL, self._timeout)
        if time.monotonic() > latest_start:
            raise OutOfTime("no time is left for another call", 0)
        affordable, held = self._reserve(request, latest_start)
        started = time.monotonic()
        try:
            reply = provider.send(affordable, min(self._timeout, self.deadline - started))
        except (Unavailable, Unusable, Misconfigured, CapReached) as error:
            self.ledger.settle(held, held.amount if isinstance(error, Unavailable) and error.maybe_billed else 0)
            if isinstance(error, Misconfigured | CapReached):
                self.gateway.stop(error)
            elif time.monotonic() >= self.deadline:
                raise OutOfTime("the time ran out during a call", 0) from None
            raise
        reply.provider, reply.model = self._settings.provider, model
        reply.latency_ms = round((time.monotonic() - started) * 1000)
        reply.cost_usd = prices.cost(self._settings, model, reply.usage)
        spend = Spend.of(reply.usage, reply.cost_usd)
        self.ledger.record(request.role, model, spend)
        # A server that reports no usage must not make a cap endless.
        self.ledger.settle(held, reply.cost_usd or (0 if reply.stop == "overflow" else held.amount))
        self.add(spend)
        if reply.stop == "truncated" and affordable is not request:
            raise BudgetSpent("--max-cost leaves no room for a whole reply. The same command continues from here")
        return reply

    def _reserve(self, request: Request, give_up_at: float) -> tuple[Request, Reservation]:
        """Near the end of a run's budget, lower the limit on output: most replies need far less than they may use."""
        while True:
            try:
                return request, self.ledger.reserve(self.worst_cost(request), self._timeout + 60, give_up_at)
            except BudgetSpent:
                if request.max_tokens < 2 * _FEWEST_TOKENS:
                    raise
                request = replace(request, max_tokens=request.max_tokens // 2)

    def add(self, spend: Spend) -> None:
        with self._lock:
            self.spent += spend
