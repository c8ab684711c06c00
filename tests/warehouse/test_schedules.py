"""Whatever happens and in whatever order, the warehouse equals a count of the verdicts."""

import random
import time
from contextlib import suppress
from datetime import timedelta

import pytest

from assay.conversations.judging.verdicts import SHARDS, VerdictRow, VerdictStore
from assay.hosts.analytics import sqlite_source
from assay.records import now
from assay.storage.users import ErasedUsers, conversation_key
from assay.warehouse import compaction
from assay.warehouse.snapshot import Snapshot, StillFilling
from assay.warehouse.sql import Query
from assay.warehouse.upkeep import compact, forget_user, rebuild
from tests.warehouse.verdicts import register, verdict

JUDGES = ("judge-1", "judge-2")
EVERY_ROW = "SELECT judge_version, conversation_id, revision, status, user_id, day, findings FROM verdicts"


class Crash(BaseException):
    pass


class Schedule:
    def __init__(self, seed, runtime, monkeypatch, deployed=None):
        self.chance = random.Random(seed)
        self.runtime, self.deployed, self.monkeypatch = runtime, deployed, monkeypatch
        self.store, self.analytics = VerdictStore(runtime.items), runtime.host.analytics()
        self.written, self.erased, self.later = [], [], 0
        for judge in JUDGES:
            register(runtime, judge)
        real = time.time
        monkeypatch.setattr(time, "time", lambda: real() + self.later)
        monkeypatch.setattr(sqlite_source, "_PAGE", 3)
        monkeypatch.setattr(sqlite_source, "_MOST_CHANGES", 7)
        for name in ("MOST_RECENT_ROWS", "MOST_RECENT_ROWS_SCHEDULED", "_ROWS_A_FILL"):
            monkeypatch.setattr(compaction, name, 5)

    def play(self, steps):
        moves = {self.write: 10, self.repeat: 2, self.erase: 1, self.wait: 1, self.crash: 4, self.check: 2}
        moves |= {self.race: 2 if self.deployed else 0, self.rebuild: 0.2}
        for move in self.chance.choices(list(moves), list(moves.values()), k=steps):
            move()
        self.check()

    def write(self):
        """Revisions come in any order, and one may move its conversation to another day or name its user."""
        pick, number = self.chance.choice, self.chance.randrange(10)
        written = verdict(
            f"c{number}",
            pick([None, f"u{number % 4}", f"u{number % 4}"]),
            day=pick([0, 0, 1, 2, -900, 30]),
            found=pick([[], ["scope"]]),
            status=pick(["pending", "judged", "judged"]),
            judge_version=pick(JUDGES),
        )
        expires = pick([None, now() + timedelta(seconds=self.later, minutes=90)])
        self.written.append((written, self.chance.randrange(1, 9), expires))
        self.store.put(*self.written[-1])

    def repeat(self):
        if self.written:
            self.store.put(*self.chance.choice(self.written))
        if self.deployed:
            self.deployed.deliver(times=2)

    def erase(self):
        user = f"u{self.chance.randrange(4)}"
        ErasedUsers(self.runtime.items).add(user)
        for name in {each.conversation_id for each, *_ in self.written if each.user_id == user}:
            self.store.delete(conversation_key(name))
        forget_user(self.runtime, user)
        self.erased.append(user)
        self.look()

    def wait(self):
        self.later += self.chance.choice([3700, 100_000])

    def rebuild(self):
        rebuild(self.runtime)

    def crash(self):
        def die():
            raise Crash

        self._compact_with(die)

    def race(self):
        """In AWS nothing locks, so all of another step can come between two requests of a compaction."""

        def meanwhile():
            self.write()
            self.chance.choice([self.erase, self.deployed.settle])()

        self._compact_with(meanwhile)

    def _compact_with(self, interruption):
        """It comes just before or just after some write of the compaction."""
        countdown = self.chance.randrange(16)

        def tick():
            nonlocal countdown
            countdown -= 1
            if countdown == -1:
                interruption()

        def interrupted(write):
            def call(*arguments, **keywords):
                tick()
                result = write(*arguments, **keywords)
                tick()
                return result

            return call

        if self.deployed:
            self.deployed.deliver()
        with self.monkeypatch.context() as patch, suppress(Crash):
            for owner, name in (
                (self.analytics, "store"),
                (self.analytics, "delete"),
                (self.analytics.manifests, "put"),
            ):
                patch.setattr(owner, name, interrupted(getattr(owner, name)))
            compact(self.runtime)
        self.look()

    def look(self):
        """In AWS a reader may be behind, but never sees a row twice, or an erased user."""
        if self.deployed:
            with suppress(StillFilling):
                rows = self._rows()
                assert len({row[:2] for row in rows}) == len(rows)
                assert not {row[4] for row in rows} & set(self.erased)

    def check(self):
        if self.deployed:
            self.deployed.settle()
        partitions = [f"verdicts/{judge}/{shard}" for judge in JUDGES for shard in SHARDS]
        stored = [item.read(VerdictRow) for each in partitions for item in self.runtime.items.query(each)]
        assert self._rows() == sorted(
            (v.judge_version, v.conversation_id, v.revision, v.status, v.user_id, v.timestamp.date(), len(v.findings))
            for v in stored
        )

    def _rows(self):
        return sorted(map(tuple, Snapshot(self.runtime).run(Query(EVERY_ROW)).rows), key=lambda row: row[:2])


@pytest.mark.parametrize("seed", range(2))
def test_on_a_laptop(seed, runtime, monkeypatch):
    Schedule(seed, runtime, monkeypatch).play(60)


@pytest.mark.parametrize("seed", [0])
def test_in_aws(seed, athena_runtime, deployed, monkeypatch):
    Schedule(seed, athena_runtime, monkeypatch, deployed).play(35)
