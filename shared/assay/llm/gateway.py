"""The one door to models. Every reply that is an outcome is stored once, under all that determined it."""

import math
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from assay.core.prompts import Schema
from assay.errors import DamagedRecord
from assay.files.documents import problems
from assay.llm import prices
from assay.llm.calls import STOP_REASONS, PlannedCall, Reply, Request, Usage
from assay.llm.capabilities import takes_temperature
from assay.llm.errors import BudgetSpent, CapReached, Misconfigured, OutOfTime, Overflow, Unavailable, Unusable
from assay.llm.guards import guarded_reply
from assay.llm.in_flight import InFlight
from assay.llm.ledger import Ledger, Reservation
from assay.llm.prices import Spend
from assay.llm.providers import ApiKey, Clients
from assay.llm.schema import inline, read_json, to_json
from assay.llm.servers import Servers
from assay.records import digest
from assay.settings import Role, Settings
from assay.storage.ports import Blobs, Items, load_blob, store_once

Value = TypeVar("Value")
Form = TypeVar("Form", bound=BaseModel)

REPLY_ATTEMPTS = 3
_LONGEST_BACKOFF = 8
_LONGEST_WAIT = 120
_SHORTEST_CALL = 20
_FEWEST_TOKENS = 1000
_OUTAGE_AFTER = 3


@dataclass(frozen=True)
class Answer(Generic[Value]):
    value: Value
    reply: Reply


@cache
def schema_of(form: type[BaseModel]) -> Schema:
    return inline(form.model_json_schema())


class Gateway:
    """What a process shares: the providers' clients, the limit on calls in flight, and what it knows of outages."""

    def __init__(self, settings: Settings, blobs: Blobs, items: Items, api_key: ApiKey, in_flight: InFlight) -> None:
        self.settings = settings
        self.blobs = blobs
        self.items = items
        self.clients = Clients(settings, api_key)
        self.in_flight = in_flight
        self.servers = Servers(settings, items)
        self.failed_in_a_row = 0
        self.hosted_slots = threading.BoundedSemaphore(settings.concurrency)
        self.local_slot = threading.BoundedSemaphore(1)

    def session(self, run_id: str, *, max_cost: float | None = None, seconds: float = math.inf) -> "Session":
        """Calls that are billed to one run, and that all end within `seconds`."""
        # A run may find all its results stored, and ask for nothing. They are this server's from then on all the same.
        for role in get_args(Role):
            self.servers.record_use(self.settings.provider_for(role))
        return Session(self, Ledger(self.items, self.settings, run_id, max_cost), time.monotonic() + seconds)

    def resolve(self, request: Request) -> Request:
        """Fill in what the request leaves to its role's settings."""
        to = request.endpoint or self.settings.endpoint(request.role, request.provider, request.model)
        if request.effort and not request.endpoint:
            to = to.model_copy(update={"effort": request.effort})
        temperature = request.temperature if takes_temperature(to) else None
        return replace(
            request, endpoint=to, provider=to.provider, model=to.model, effort=to.effort, temperature=temperature
        )

    def key(self, request: Request) -> str:
        """The blob that stores the reply."""
        request = self.resolve(request)
        return f"{request.scope}/{digest(self.servers.name(request.to.provider), request.identity())}.json"

    def estimate(
        self, calls: Iterable[Request | PlannedCall], output_tokens: int = 800, *, batch: bool = False
    ) -> Spend:
        """The likely cost of the calls that have no stored reply. Give a request its `schema`, as it would be sent."""
        spend, prefixes = Spend(), set()
        for call in calls:
            if isinstance(call, PlannedCall):
                to = self.settings.endpoint(call.role, call.provider, call.model)
                usage = Usage(input_tokens=call.input_tokens, output_tokens=call.output_tokens)
            elif self.blobs.get(self.key(call)) is None:
                to = self.resolve(call).to
                usage = prices.likely(call, output_tokens, prefix_cached=(to.model, call.system) in prefixes)
                prefixes.add((to.model, call.system))
            else:
                continue
            cost = prices.cost(self.settings, to.model, usage, to.provider)
            spend += Spend.of(usage, cost and cost * (prices.BATCH if batch else 1))
        return spend


class Session:
    def __init__(self, gateway: Gateway, ledger: Ledger, deadline: float) -> None:
        self.gateway = gateway
        self.ledger = ledger
        self.deadline = deadline
        self.stored_only = False
        """Buy nothing: a request without a stored reply raises `OutOfTime`, so that its work stays pending."""
        self._settings = gateway.settings

    @property
    def spent(self) -> Spend:
        return self.ledger.spent

    def reply(self, request: Request) -> Reply:
        """The model's reply, whatever it is: a refusal, a cut and an overflow are outcomes, and are stored."""
        with self._turn_at(request) as (key, stored):
            if stored:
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

        def accept(reply: Reply) -> Answer[Value]:
            if reply.stop != "complete":
                raise ValueError(STOP_REASONS[reply.stop])
            return Answer(read(read_json(reply.text, request.schema or {})), reply)

        with self._turn_at(request) as (key, stored):
            if stored:
                try:
                    return accept(stored)
                except ValueError:
                    self.gateway.blobs.delete(key)  # A batch stores its replies unread.
            answer = self._until_accepted(request, accept)
            winner = store_once(self.gateway.blobs, key, answer.reply)
            return answer if winner is answer.reply else accept(winner)

    def _until_accepted(self, request: Request, accept: Callable[[Reply], Answer[Value]]) -> Answer[Value]:
        attempt, fault = request, ""
        for _ in range(REPLY_ATTEMPTS):
            reply = self.reply_uncached(attempt)
            if reply.stop == "overflow":
                raise Overflow(STOP_REASONS["overflow"])
            try:
                return accept(reply)
            except ValueError as error:
                fault = "; ".join(problems(error)[:5]) if isinstance(error, ValidationError) else str(error)
            tokens = attempt.max_tokens * (2 if reply.stop == "truncated" and attempt.max_tokens <= 16_000 else 1)
            retry = f"{request.user}\n\nAn earlier reply could not be used: {fault}. Reply again, without that fault."
            attempt = replace(request, user=retry, max_tokens=tokens)
        raise Unusable(f"no usable reply from the {request.role} in {REPLY_ATTEMPTS} tries: {fault}")

    def reply_uncached(self, request: Request) -> Reply:
        """One reply, neither looked up nor stored."""
        resolved = self.gateway.resolve(request)
        with self.gateway.local_slot if resolved.provider == "local" else self.gateway.hosted_slots:
            # These two raise here, so that neither a standing stop nor this run's lack of a price stops others below.
            self.gateway.clients.get(resolved.to)
            self.worst_cost(resolved)
            try:
                return guarded_reply(self.send, resolved, self._settings)
            except Misconfigured as error:
                self.gateway.clients.stop(resolved.to, error)
                raise

    def with_retries(self, call: Callable[[], Value]) -> Value:
        """Try `call` again after a transient error, while there is time."""
        from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

        gateway, backoff = self.gateway, wait_exponential(self._settings.backoff, max=_LONGEST_BACKOFF)

        def pause(tried: RetryCallState) -> float:
            error = tried.outcome and tried.outcome.exception()
            assert isinstance(error, Unavailable)
            return max(error.seconds, backoff(tried) * random.uniform(0.5, 1))

        def gives_up(tried: RetryCallState) -> bool:
            # In an outage each request only probes, so that a run of many ends soon.
            attempts = 1 if gateway.failed_in_a_row >= _OUTAGE_AFTER else self._settings.call_attempts
            longest = min(_LONGEST_WAIT, self.deadline - time.monotonic())
            return tried.attempt_number >= attempts or tried.upcoming_sleep > longest

        try:
            result = Retrying(retry=retry_if_exception_type(Unavailable), wait=pause, stop=gives_up, reraise=True)(call)
        except Unavailable as error:
            gateway.failed_in_a_row += 1
            raise Unavailable(str(error), max(error.seconds, 30)) from None
        gateway.failed_in_a_row = 0
        return result

    def worst_cost(self, request: Request) -> float:
        """What to reserve for a resolved request; nothing when no cap applies."""
        if not self.ledger.capped:
            return 0
        cost = prices.cost(self._settings, request.to.model, prices.worst_case(request), request.to.provider)
        if cost is None:
            raise Misconfigured(
                f"a cap needs the price of {request.model}. In assay.toml, under [prices], add "
                f'"{request.model}" = {{input = 1.0, output = 5.0}} with its dollars per million tokens'
            )
        return cost

    @contextmanager
    def _turn_at(self, request: Request) -> Iterator[tuple[str, Reply | None]]:
        """A request's key and stored reply, once nobody else is buying it."""
        request = self.gateway.resolve(request)
        self.gateway.servers.record_use(request.to.provider)
        key = self.gateway.key(request)
        patience = 0 if self.stored_only else self._settings.timeout_of(request.to.provider)
        with self.gateway.in_flight.turn(key, min(self.deadline - _SHORTEST_CALL, time.monotonic() + patience)):
            try:
                stored = load_blob(self.gateway.blobs, key, Reply)
            except DamagedRecord:
                stored = None
                self.gateway.blobs.delete(key)  # It can be bought again.
            yield key, stored

    def send(self, request: Request) -> Reply:
        """A resolved request as it is, with no guard and no store."""
        return self.with_retries(lambda: self._attempt(request))

    def _attempt(self, request: Request) -> Reply:
        to = request.to
        client, timeout = self.gateway.clients.get(to), self._settings.timeout_of(to.provider)
        if self.stored_only:
            raise OutOfTime("this run buys no more replies", 0)
        latest_start = self.deadline - min(_SHORTEST_CALL, timeout)
        if time.monotonic() > latest_start:
            raise OutOfTime("no time is left for another call", 0)
        affordable, held = self._reserve(request, timeout + 60, latest_start)
        started = time.monotonic()
        try:
            reply = client.send(affordable, min(timeout, self.deadline - started))
        except Overflow:
            reply = Reply(stop="overflow")
        except (Unavailable, Unusable, Misconfigured, CapReached) as error:
            self.ledger.settle(held, held.amount if isinstance(error, Unavailable) and error.maybe_billed else 0)
            if isinstance(error, CapReached):
                self.gateway.clients.stop(to, error)
            elif isinstance(error, Unavailable) and time.monotonic() >= self.deadline:
                raise OutOfTime("the time ran out during a call", 0) from None
            raise
        reply.provider, reply.model = to.provider, to.model
        reply.latency_ms = round((time.monotonic() - started) * 1000)
        reply.cost_usd = prices.cost(self._settings, to.model, reply.usage, to.provider)
        self.ledger.record(request.role, to.model, Spend.of(reply.usage, reply.cost_usd))
        # A server that reports no usage must not make a cap endless.
        self.ledger.settle(held, reply.cost_usd or (0 if reply.stop == "overflow" else held.amount))
        if reply.stop == "truncated" and affordable is not request:
            raise BudgetSpent("--max-cost leaves no room for a whole reply. The same command continues from here")
        return reply

    def _reserve(self, request: Request, seconds: float, give_up_at: float) -> tuple[Request, Reservation]:
        """Near the end of a run's budget, lower the limit on output: most replies need far less than they may use."""
        while True:
            try:
                return request, self.ledger.reserve(self.worst_cost(request), seconds, give_up_at)
            except BudgetSpent:
                if request.max_tokens < 2 * _FEWEST_TOKENS:
                    raise
                request = replace(request, max_tokens=request.max_tokens // 2)
