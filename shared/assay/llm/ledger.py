"""What was spent, and the caps on it.

Spending is a row per call, which nobody contends for. A cap is an account: before a call, its worst-case cost is
reserved there by compare-and-swap; afterwards the reservation is replaced by the real cost.
"""

import random
import threading
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import uuid4

from pydantic import BaseModel

from assay.llm.errors import BudgetSpent, CapReached, OutOfTime
from assay.llm.prices import Spend, dollars
from assay.records import Record, digest, now
from assay.settings import Settings
from assay.storage.ports import Items, Partition

_ACCOUNT_LIFE = timedelta(days=7)
_ROW_LIFE = timedelta(days=400)
_PARTITIONS = 16


class SpendRow(Record):
    run_id: str
    at: datetime
    role: str
    model: str
    spend: Spend


_SPEND = Partition("spend", SpendRow)


class Account(Record):
    spent: float = 0
    reserved: dict[str, tuple[float, float]] = {}
    """Amount and expiry by reservation id."""

    def current(self) -> "Account":
        """An expired reservation counts as spent: its holder died, and the provider may have billed the call."""
        live = {name: held for name, held in self.reserved.items() if held[1] > time.time()}
        lost = sum(amount for name, (amount, _) in self.reserved.items() if name not in live)
        return Account(spent=self.spent + lost, reserved=live)


_ACCOUNTS = Partition("account", Account)


class Reservation(BaseModel):
    id: str
    amount: float
    accounts: list[str] = []


class Ledger:
    def __init__(self, items: Items, settings: Settings, run_id: str, max_cost: float | None) -> None:
        self._items = items
        self._settings = settings
        self._max_cost = max_cost
        self.run_id = run_id
        self.capped = max_cost is not None or settings.daily_cap is not None
        self.spent = Spend()
        """By the calls of every session that shares this object; a stored reply is free."""
        self._lock = threading.Lock()

    def reserve(self, amount: float, seconds: float, give_up_at: float) -> Reservation:
        """Hold `amount` under every cap for `seconds`. While only others' reservations are in the way, wait."""
        held = Reservation(id=uuid4().hex[:12], amount=amount)
        if not amount:
            return held
        try:
            if self._max_cost is not None and not self._hold(held, [self.run_id], self._max_cost, seconds, give_up_at):
                raise BudgetSpent(
                    f"--max-cost {dollars(self._max_cost)} leaves no room for another call, which could cost up to "
                    f"{dollars(amount)}. The same command continues from here"
                )
            if (cap := self._settings.daily_cap) is not None:
                today, count = now(), self._settings.ledger_shards
                shards = [f"{today:%Y-%m-%d}/{shard}" for shard in random.sample(range(count), count)]
                if not self._hold(held, shards, cap / count, seconds, give_up_at):
                    midnight = today.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
                    wait = (midnight - today).total_seconds()
                    raise CapReached(f"the daily cap of {dollars(cap)} is reached; it lifts at midnight UTC", wait)
        except (CapReached, OutOfTime):
            self.settle(held, 0)
            raise
        return held

    def _hold(self, held: Reservation, accounts: list[str], cap: float, seconds: float, give_up_at: float) -> bool:
        """False if none of the accounts has room, however the calls in flight end."""
        from tenacity import Retrying, retry_if_exception_type, stop_before_delay, wait_random_exponential

        def take(stored: Account | None) -> Account | None:
            account = (stored or Account()).current()
            if account.spent + held.amount > cap:
                return None
            if account.spent + held.amount + sum(amount for amount, _ in account.reserved.values()) > cap:
                raise OutOfTime("calls in flight hold the rest of the budget", 5)
            account.reserved[held.id] = (held.amount, time.time() + seconds)
            return account

        def take_any() -> bool:
            busy = None
            for name in accounts:
                try:
                    if _ACCOUNTS.below(name).update(self._items, "cap", take, now() + _ACCOUNT_LIFE):
                        held.accounts.append(name)
                        return True
                except OutOfTime as error:
                    busy = error
            if busy:
                raise busy
            return False

        wait, stop = wait_random_exponential(0.02, max=1, min=0.01), stop_before_delay(give_up_at - time.monotonic())
        return Retrying(retry=retry_if_exception_type(OutOfTime), wait=wait, stop=stop, reraise=True)(take_any)

    def settle(self, held: Reservation, cost_usd: float) -> None:
        """Replace a reservation by the real cost. Doing so twice, or after it expired, changes nothing."""

        def release(account: Account | None) -> Account | None:
            if account is None or account.reserved.pop(held.id, None) is None:
                return None
            account.spent += cost_usd
            return account

        for name in held.accounts:
            _ACCOUNTS.below(name).update(self._items, "cap", release, now() + _ACCOUNT_LIFE)

    def record(self, role: str, model: str, spend: Spend, once: str | None = None) -> None:
        """Add a row of spending. Rows that give the same `once` count one time."""
        name = once or uuid4().hex
        row = SpendRow(run_id=self.run_id, at=now(), role=role, model=model, spend=spend)
        partition = _SPEND.below(int(digest(name), 16) % _PARTITIONS)
        partition.add(self._items, f"{self.run_id}/{name}", row, expires=now() + _ROW_LIFE)
        self.count(spend)

    def count(self, spend: Spend) -> None:
        """Add to `spent` alone, as for what another ledger has recorded."""
        with self._lock:
            self.spent += spend


def spend_rows(items: Items, run_id: str | None = None) -> Iterator[SpendRow]:
    """The spending of one run, or of all."""
    for partition in range(_PARTITIONS):
        yield from _SPEND.below(partition).all(items, f"{run_id}/" if run_id else "")


def run_spend(items: Items, run_id: str) -> Spend:
    return sum((row.spend for row in spend_rows(items, run_id)), Spend())
