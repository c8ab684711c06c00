import csv
import io
from pathlib import Path

import pytest

from assay.hosts.analytics.athena import statement
from assay.warehouse.sql import literal
from tests.warehouse.verdicts import JUDGE, START, store, verdict


@pytest.fixture(autouse=True)
def _verdicts(runtime):
    store(runtime, [verdict("=1+1\x1b[2J", found=["scope"], assignments={"winter": "act"}), verdict("c2", None, day=1)])


def test_json_is_an_array_of_rows(assay):
    first, second = assay("query", "select * from Verdicts order by timestamp;", "--json").json
    assert (
        first.items()
        >= {
            "conversation_id": "=1+1\x1b[2J",
            "user_id": "u1",
            "timestamp": f"{START:%Y-%m-%d}T00:00:00Z",
            "judge_version": JUDGE,
            "status": "judged",
            "dissatisfied": False,
            "quality_issue": True,
            "dimensions": ["scope"],
            "assignments": {"winter": "act"},
        }.items()
    )
    assert second["user_id"] is None
    assert assay("query", "SELECT * FROM spend", "--json").json == []
    odd = "SELECT 1 AS a, 2.5 AS a, 'nan'::DOUBLE AS b, count(*) AS n FROM verdicts WHERE timestamp < now()"
    assert assay("query", odd, "--json").json == [{"a": 1, "a_1": 2.5, "b": None, "n": 2}]


def test_the_views_can_be_found_without_knowing_their_names(assay):
    assert assay("query", "SHOW TABLES", "--json").json == [{"name": name} for name in ("answers", "spend", "verdicts")]
    assert 'Did you mean "verdicts"' in assay("query", "SELECT * FROM verdict").err


def test_text_stays_text_in_a_table_and_in_csv(assay):
    sql = "SELECT conversation_id, user_id, -1 AS n FROM verdicts ORDER BY timestamp"
    assert "=1+1\\u001b[2J" in assay("query", sql).out
    rows = list(csv.reader(io.StringIO(assay("query", sql, "--csv").out)))
    assert rows == [["conversation_id", "user_id", "n"], ["'=1+1\\u001b[2J", "u1", "-1"], ["c2", "", "-1"]]
    assert "first 1,000 rows" in assay("query", "SELECT * FROM range(1001)").err


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM verdicts",
        "DROP VIEW verdicts",
        "SELECT 1; SELECT 2",
        "COPY verdicts TO 'copy.csv'",
        "EXPLAIN ANALYZE COPY verdicts TO 'copy.csv'",
        "WITH w AS (COPY verdicts TO 'copy.csv') SELECT 1",
        "ATTACH 'copy.csv' AS other",
        "LOAD 'own.csv'",
        "SET enable_external_access = true",
        "SELECT * FROM 'own.csv'",
        "SELECT * FROM read_text('own.csv')",
        "SELECT (SELECT count(*) FROM glob('*'))",
        "SELECT * FROM query('FROM ''own.csv''')",
        "SELECT * FROM enable_logging(storage = 'file', storage_path = 'copy.csv')",
        "SELEC 1",
        "SELECT nothing FROM verdicts",
        "SELECT $1",
        " ",
    ],
)
def test_a_query_can_only_read_the_views(assay, sql):
    Path("own.csv").write_text("a\nnot for queries\n")
    ran = assay("query", sql)
    assert (ran.status, ran.out, "not for queries" in ran.err, Path("copy.csv").exists()) == (2, "", False, False)


@pytest.mark.parametrize(
    "template",
    [
        "{write}",
        "FROM query({quoted})",
        "FROM json_execute_serialized_sql(json_serialize_sql({quoted}))",
    ],
)
def test_a_query_cannot_write_the_files_that_it_reads(assay, template):
    count = "SELECT count(*) AS n FROM verdicts"
    assert assay("query", count, "--json").json == [{"n": 2}]
    files = {path: path.read_bytes() for path in Path.cwd().rglob("verdicts/*.parquet")}
    assert files
    for path in files:
        write = f"WITH x AS (COPY (FROM verdicts LIMIT 0) TO '{path}' (use_tmp_file false)) FROM x"
        assert assay("query", template.format(write=write, quoted=literal(write))).status == 2
    assert {path: path.read_bytes() for path in files} == files
    assert assay("query", count, "--json").json == [{"n": 2}]


def test_the_copies_that_a_query_reads_are_removed(assay):
    [row] = assay("query", "SELECT current_setting('allowed_paths') AS paths FROM verdicts LIMIT 1", "--json").json
    assert row["paths"]
    assert not any(Path(each).parent.exists() for each in row["paths"])


@pytest.mark.parametrize("sql", ["DROP TABLE verdicts_facts", "/* */ UNLOAD (SELECT 1) TO 'x'", "-- a\nINSERT INTO a"])
def test_athena_gets_only_the_body_of_a_with_which_its_grammar_keeps_to_a_query(sql):
    text = statement(sql, {"verdicts": "SELECT 1"})
    assert text.startswith("WITH verdicts AS (SELECT 1)\n")
