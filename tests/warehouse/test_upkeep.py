import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import duckdb
import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import AssayError, InputError
from assay.llm.prices import Spend
from assay.parallel import in_order
from assay.records import now
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.storage.users import conversation_key
from assay.warehouse import compaction
from assay.warehouse.snapshot import Snapshot, SnapshotExpired, StillFilling
from assay.warehouse.sql import Query, UserQuery, literal
from assay.warehouse.upkeep import compact, forget_user, tidy
from tests.warehouse.verdicts import ODD, QUOTE, store, varied, verdict


def names(runtime):
    rows = Snapshot(runtime).rows(Query("SELECT conversation_id FROM verdicts"))
    return sorted(row["conversation_id"] for row in rows)


def in_files(folder=".assay/warehouse"):
    """Every value of every file, as text."""
    files = [str(each) for each in Path(folder).rglob("*.parquet")]
    return str([duckdb.read_parquet(each).fetchall() for each in files])


@pytest.fixture
def pass_time(monkeypatch):
    def by(**duration):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + timedelta(**duration).total_seconds())

    return by


@pytest.fixture
def fold_at_once(monkeypatch):
    monkeypatch.setattr(compaction, "FOLD_AFTER", 0)


def test_facts_are_kept_by_day_and_hold_nobodys_words(runtime, fold_at_once):
    failed = verdict("failed", status="unjudged", reason=f"no usable reply: {QUOTE}")
    store(runtime, [*varied(30), failed])
    assert len(names(runtime)) == 31
    days = {each.stem[:10] for each in Path(".assay/warehouse/verdicts").glob("2*.parquet")}
    assert days == {str(each.timestamp.date()) for each in varied(30)}
    assert ("no usable reply" in in_files(), "own words" in in_files()) == (True, False)


def test_on_a_laptop_an_erased_user_leaves_the_files_at_once(runtime, fold_at_once):
    store(runtime, [verdict("hers", "erased-user"), verdict("his", "another")])
    before = Snapshot(runtime)
    assert len(before.rows(Query("SELECT key FROM verdicts"))) == 2
    VerdictStore(runtime.items).delete(conversation_key("hers"))
    forget_user(runtime, "erased-user")
    assert ("another" in in_files(), "erased-user" in in_files(), "hers" in in_files()) == (True, False, False)
    assert before.rows(Query("SELECT user_id FROM verdicts")) == [{"user_id": "another"}]


def test_an_expired_verdict_leaves_queries_at_once_and_the_files_a_day_later(runtime, fold_at_once, pass_time):
    store(runtime, [verdict("brief")], expires=now() + timedelta(minutes=5))
    store(runtime, [verdict("lasting")])
    assert names(runtime) == ["brief", "lasting"]
    pass_time(minutes=6)
    assert names(runtime) == ["lasting"]
    for duration in ({"days": 1}, {"minutes": 11}):
        pass_time(**duration)
        tidy(runtime)
    assert ("brief" in in_files(), "lasting" in in_files()) == (False, True)


def test_it_fills_itself_when_its_files_or_its_log_are_lost(runtime):
    store(runtime, [verdict("a")])
    assert names(runtime) == ["a"]
    shutil.rmtree(".assay/warehouse")
    assert names(runtime) == ["a"]
    with closing(sqlite3.connect(".assay/items.sqlite")) as database:
        database.execute("DROP TRIGGER log_insert")
    store(runtime, [verdict("b")])
    assert names(runtime) == ["a", "b"]


def test_a_damaged_file_names_the_command_that_mends_it(runtime, assay):
    store(runtime, [verdict("a")])
    names(runtime)
    for file in Path(".assay/warehouse/verdicts").iterdir():
        file.write_bytes(file.read_bytes()[:50])
    ran = assay("query", "SELECT * FROM verdicts")
    assert (ran.status, "assay warehouse rebuild" in ran.err, ran.err.count("\n")) == (3, True, 1)
    assert assay("warehouse", "rebuild", "--json").json == {"verdicts": 1, "spend": 0}


def test_a_damaged_verdict_is_named_and_the_rest_are_counted(runtime, caplog):
    store(runtime, [verdict("a"), verdict("b")])
    with closing(sqlite3.connect(".assay/items.sqlite")) as database, database:
        database.execute("UPDATE items SET data = '{' WHERE key = ?", [conversation_key("a")])
    assert names(runtime) == ["b"]
    assert conversation_key("a") in caplog.text


def test_a_store_may_be_in_a_folder_with_any_name(model, fold_at_once):
    with closing(Runtime(load_settings(home=Path("it's [old] *?/day=1")))) as runtime:
        store(runtime, [verdict("a")])
        assert names(runtime) == ["a"]
        assert Snapshot(runtime).rows(UserQuery("SELECT count(*) AS n FROM verdicts")) == [{"n": 1}]


def test_threads_and_another_process_each_see_what_they_wrote(runtime, monkeypatch):
    monkeypatch.setattr(compaction, "MOST_RECENT_ROWS", 4)
    other = subprocess.Popen([sys.executable, "-m", "assay", "warehouse", "rebuild"], stdout=subprocess.DEVNULL)

    def write_and_read(number):
        store(runtime, [verdict(f"c{number}", day=number % 3)])
        return names(runtime).count(f"c{number}")

    assert in_order(write_and_read, range(24), 4) == [1] * 24
    assert (other.wait(), len(names(runtime))) == (0, 24)


def test_an_upgraded_environment_refuses_to_count_until_it_is_filled(athena_runtime, deployed):
    store(athena_runtime, varied(20))
    athena_runtime.gateway.session("run").ledger.record("judge", "small", Spend(calls=1))
    assert not compact(athena_runtime, seconds=0)
    with pytest.raises(StillFilling):
        names(athena_runtime)
    started = now()
    assert compact(athena_runtime)  # The stream has delivered nothing.
    snapshot = Snapshot(athena_runtime)
    counted = snapshot.rows(Query("SELECT count(*) AS n FROM verdicts UNION ALL SELECT count(*) FROM spend"))
    assert (counted, started <= snapshot.as_of <= now()) == ([{"n": 20}, {"n": 1}], True)


def test_in_aws_an_erased_user_leaves_queries_at_once_and_the_files_in_two_hours(athena_runtime, deployed, pass_time):
    store(athena_runtime, [verdict("hers", "erased-user"), verdict("his", "another")])
    deployed.settle()
    pass_time(minutes=61)
    deployed.settle()
    VerdictStore(athena_runtime.items).delete(conversation_key("hers"))
    forget_user(athena_runtime, "erased-user")
    assert names(athena_runtime) == ["his"]
    for minutes in (65, 15):
        pass_time(minutes=minutes)
        deployed.settle()
    for number, data in enumerate(deployed.files().values()):
        Path(f"{number}.parquet").write_bytes(data)
    assert ("another" in in_files("."), "erased-user" in in_files(".")) == (True, False)


def test_a_snapshot_whose_files_athena_no_longer_finds_gives_no_other_count(athena_runtime, deployed, pass_time):
    count = Query("SELECT count(*) AS n FROM verdicts")
    store(athena_runtime, varied(25))
    deployed.settle()
    pass_time(minutes=61)
    deployed.settle()
    used, unused = Snapshot(athena_runtime), Snapshot(athena_runtime)
    assert (used.rows(count), bool(unused.as_of)) == ([{"n": 25}], True)
    store(athena_runtime, [verdict("later")])
    deployed.settle()
    assert used.rows(count) == [{"n": 25}]
    pass_time(minutes=11)
    deployed.settle()
    with pytest.raises(SnapshotExpired):
        used.rows(count)
    assert unused.rows(count) == [{"n": 26}]


@pytest.mark.parametrize("engine", ["DuckDB", "Athena"])
def test_odd_text_stays_text(engine, request):
    runtime = request.getfixturevalue("runtime" if engine == "DuckDB" else "athena_runtime")
    deployed = request.getfixturevalue("deployed") if engine == "Athena" else None
    texts = [ODD, "?", "$x", "$1", "a\0b", "a", "' OR ''='", '"model"', "/* a */", "\\"]
    store(runtime, [verdict(f"c{at}", model=text) for at, text in enumerate(texts)])
    if deployed:
        deployed.settle()
    select = "SELECT conversation_id, {0} AS text FROM verdicts WHERE model = {0}"
    rows = Snapshot(runtime).run(Query(" UNION ALL ".join(select.format(literal(text)) for text in texts))).rows
    assert sorted(map(tuple, rows)) == [(f"c{at}", text) for at, text in enumerate(texts)]


def test_athena_gives_typed_values_and_its_failures_are_told(athena_runtime, deployed):
    store(athena_runtime, [verdict("a")])
    deployed.settle()
    sql = "WITH mine AS (SELECT * FROM verdicts) SELECT day, timestamp FROM mine"
    snapshot, began = Snapshot(athena_runtime), verdict("a").timestamp
    deployed.failures = [{"State": "FAILED", "AthenaError": {"Retryable": True}}]
    assert snapshot.rows(Query(sql)) == [{"day": began.date(), "timestamp": began}]
    assert deployed.statements[-1]["WorkGroup"] == "assay_test"
    assert len(snapshot.rows(UserQuery("/* a */ -- b\nSELECT * FROM range(2500)"))) == 2500
    with pytest.raises(InputError, match="no_such_column"):
        snapshot.rows(UserQuery("SELECT no_such_column FROM verdicts"))
    deployed.failures = [{"State": "CANCELLED", "StateChangeReason": "Bytes scanned limit was exceeded"}]
    with pytest.raises(AssayError, match="limit was exceeded"):
        names(athena_runtime)
