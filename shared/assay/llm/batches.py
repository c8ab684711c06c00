"""Message Batches: fills the store of replies at half price, so that the ordinary path then finds them stored.

The API has no idempotency key, and a submission sent twice is billed twice. So an intent is stored before each
submission; after a crash, an intent without a batch is matched against the provider's list of batches.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from anthropic.resources.messages import Batches as Api

from assay.llm import prices
from assay.llm.calls import Request
from assay.llm.claude import Claude, params, reply_from
from assay.llm.errors import BudgetSpent, CapReached, Misconfigured, OutOfTime, Rejected, Unusable
from assay.llm.gateway import Session
from assay.llm.guards import blame_settings
from assay.llm.ledger import Ledger, Reservation
from assay.llm.prices import Spend
from assay.records import Record, digest, now
from assay.storage.ports import Partition, load_blob, store_once

Result = TypeVar("Result")

MAX_REQUESTS = 10_000
MAX_BYTES = 40_000_000
"""Far below the API's 100,000 requests and 256 MB, since a batch is built in memory."""
POLL_SECONDS = 30
_RESERVED_FOR = timedelta(hours=25).total_seconds()
_CLOCK_SKEW = timedelta(minutes=5)
_COLLECTED_LIFE = timedelta(days=30)
_ONLY_ANTHROPIC = "Message Batches need ASSAY_PROVIDER=anthropic; run without --batch"


class Batch(Record):
    run_id: str
    role: str
    model: str
    size: int
    intended_at: datetime
    reservation: Reservation
    batch_id: str | None = None
    collected: bool = False


_BATCHES = Partition("batches", Batch)


class _Keys(Record):
    keys: list[str]


def prefetch(session: Session, requests: Iterable[Request], *, waiting: Callable[[int], None] = lambda _: None) -> None:
    """Store a reply for each request that has none, and return when every batch has ended, earlier runs' too.

    The requests share one role and model, and carry their `schema`. What a batch fails to answer stays unstored.
    `waiting` hears how many requests are still with the provider.
    """
    if session.gateway.settings.provider_for("judge") != "anthropic":
        raise Misconfigured(_ONLY_ANTHROPIC)
    batches = _Batches(session, waiting)
    batches.recover()
    try:
        for chunk in batches.chunks(requests):
            while chunk:
                chunk = chunk[batches.submit(chunk) :]
    except (BudgetSpent, CapReached):
        batches.collect()
        raise
    batches.collect()


class _Batches:
    def __init__(self, session: Session, waiting: Callable[[int], None]) -> None:
        self._session = session
        self._gateway = session.gateway
        self._items = session.gateway.items
        self._waiting = waiting

    def recover(self) -> None:
        """Give each intent that a crash left behind its batch, or drop it if it never reached the provider."""
        for name, batch in self._open():
            if batch.batch_id is None:
                if batch_id := self._call(partial(self._unclaimed, batch)):
                    self._save(name, batch.model_copy(update={"batch_id": batch_id}))
                else:
                    self._drop(name, batch)

    def chunks(self, requests: Iterable[Request]) -> Iterator[list[Request]]:
        asked = {key for name, _ in self._open() for key in self._keys(name)}
        chunk: list[Request] = []
        size = 0
        for request in map(self._gateway.resolve, requests):
            if request.to.provider != "anthropic":
                raise Misconfigured(_ONLY_ANTHROPIC)
            key = self._gateway.key(request)
            if key not in asked and self._gateway.blobs.get(key) is None:
                asked.add(key)
                chunk.append(request)
                size += request.size()
                if len(chunk) == MAX_REQUESTS or size >= MAX_BYTES:
                    yield chunk
                    chunk, size = [], 0
        yield chunk

    def submit(self, chunk: list[Request]) -> int:
        """Submit as many of the first requests as the caps have room for, and say how many."""
        chunk, held = self._reserve(chunk)
        name, requests = uuid4().hex, {self._gateway.key(request): request for request in chunk}
        batch = Batch(
            run_id=self._session.ledger.run_id,
            role=chunk[0].role,
            model=chunk[0].to.model,
            size=len(chunk),
            intended_at=now(),
            reservation=held,
        )
        store_once(self._gateway.blobs, f"batches/{name}.json", _Keys(keys=[*requests]))
        self._save(name, batch)
        entries: Any = [{"custom_id": digest(key), "params": params(each)} for key, each in requests.items()]
        try:
            created = self._call(lambda api: api.create(requests=entries), retry=False)
        except (Unusable, Misconfigured, CapReached) as error:
            self._drop(name, batch)
            if isinstance(error, Rejected):
                blame_settings(self._session.send, chunk[0])
            raise
        self._save(name, batch.model_copy(update={"batch_id": created.id}))
        return len(chunk)

    def collect(self) -> None:
        while remaining := [batch.size for name, batch in self._open() if not self._collect(name, batch)]:
            self._waiting(sum(remaining))
            if time.monotonic() + POLL_SECONDS > self._session.deadline:
                raise OutOfTime("batches are still with the provider", POLL_SECONDS)
            time.sleep(POLL_SECONDS)

    def _reserve(self, chunk: list[Request]) -> tuple[list[Request], Reservation]:
        size = len(chunk)
        while True:
            amount = sum(map(self._session.worst_cost, chunk[:size])) * prices.BATCH
            try:
                return chunk[:size], self._session.ledger.reserve(amount, _RESERVED_FOR, time.monotonic() + 1)
            except (BudgetSpent, CapReached, OutOfTime):
                if self._open():
                    self.collect()  # What those batches really cost is less than they hold.
                elif size > 1:
                    size //= 2
                else:
                    raise

    def _collect(self, name: str, batch: Batch) -> bool:
        state = self._call(lambda api: api.retrieve(batch.batch_id or ""))
        if state.processing_status != "ended":
            return False
        spend = self._call(lambda api: self._store_results(api, name, batch))
        ledger = Ledger(self._items, self._gateway.settings, batch.run_id, None)
        ledger.record(batch.role, batch.model, spend, once=name)
        ledger.settle(batch.reservation, spend.cost_usd or 0)
        self._session.ledger.count(spend)
        self._save(name, batch.model_copy(update={"collected": True}))
        self._gateway.blobs.delete(f"batches/{name}.json")
        return True

    def _store_results(self, api: Api, name: str, batch: Batch) -> Spend:
        keys, spend = {digest(key): key for key in self._keys(name)}, Spend()
        for entry in api.results(batch.batch_id or ""):
            if entry.result.type == "succeeded" and (key := keys.get(entry.custom_id)):
                reply = reply_from(entry.result.message.to_dict())
                cost = prices.cost(self._gateway.settings, batch.model, reply.usage, "anthropic")
                reply.provider, reply.model, reply.cost_usd = "anthropic", batch.model, cost and cost * prices.BATCH
                spend += Spend.of(reply.usage, reply.cost_usd)
                if reply.stop == "complete":
                    self._gateway.blobs.put(key, reply.model_dump_json().encode())
        return spend

    def _unclaimed(self, intent: Batch, api: Api) -> str | None:
        claimed = {batch.batch_id for batch in _BATCHES.all(self._items)}
        found = None
        for batch in api.list():
            if batch.created_at < intent.intended_at - _CLOCK_SKEW:
                break
            if batch.id not in claimed and sum(dict(batch.request_counts).values()) == intent.size:
                found = batch.id
        return found

    def _call(self, call: Callable[[Api], Result], *, retry: bool = True) -> Result:
        claude = self._gateway.clients.get(self._gateway.settings.endpoint("judge"))
        assert isinstance(claude, Claude)

        def once() -> Result:
            with claude.sorted_errors():
                return call(claude.client.messages.batches)

        return self._session.with_retries(once) if retry else once()

    def _open(self) -> list[tuple[str, Batch]]:
        return [(name, batch) for name, batch in _BATCHES.by_key(self._items).items() if not batch.collected]

    def _keys(self, name: str) -> list[str]:
        stored = load_blob(self._gateway.blobs, f"batches/{name}.json", _Keys)
        return stored.keys if stored else []

    def _save(self, name: str, batch: Batch) -> None:
        _BATCHES.put(self._items, name, batch, now() + _COLLECTED_LIFE if batch.collected else None)

    def _drop(self, name: str, batch: Batch) -> None:
        self._session.ledger.settle(batch.reservation, 0)
        _BATCHES.delete(self._items, name)
        self._gateway.blobs.delete(f"batches/{name}.json")
