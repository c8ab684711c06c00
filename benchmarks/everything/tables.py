"""Comparing a team's own table: ten rows a user, with a time, two rates, 3 surfaces and 2 models."""

import json
from pathlib import Path

import duckdb

import assay
from benchmarks.everything.entries import Entry, Scenario, command, prepare
from benchmarks.everything.limits import sums_by_user

RATES = ["dissatisfied", "quality_issue"]
IN_PYTHON = 10
"""JSON Lines and `assay.compare` take each row through Python, so they get one row in so many."""


def write_tables(rows):
    def table(size):
        return f"""(
            SELECT 'user-' || hash(n) % {size // 10} AS user_id,
                ['control', 'new'][1 + (hash(user_id) % 2)::INT] AS variant,
                TIMESTAMP '2026-10-01' + to_seconds(n) AS timestamp,
                ['cli', 'ide', 'web'][1 + (hash(n, 1) % 3)::INT] AS surface,
                ['small', 'large'][1 + (hash(n, 2) % 2)::INT] AS model,
                (hash(n, 3) % 10 = 0)::INT AS dissatisfied, (hash(n, 4) % 5 = 0)::INT AS quality_issue
            FROM range({size}) AS numbers(n)
        )"""

    for name, size in (("table.parquet", rows), ("table.csv", rows), ("tenth.jsonl", rows // IN_PYTHON)):
        duckdb.sql(f"COPY {table(size)} TO '{name}'")


def compare_rows(run):
    rows = [json.loads(line) for line in Path("tenth.jsonl").read_text().splitlines()]
    with run.timed():
        results = assay.compare(rows)
    assert sum(each.conversations for each in results.cohorts) == len(rows)


def bare(name):
    return list(sums_by_user(f"'{name}'", "variant", RATES, RATES))


SCENARIO = Scenario(
    "rows",
    100_000,
    [
        prepare(write_tables),
        *(command(f"compare {name}", sql=bare(name)) for name in ("table.parquet", "table.csv", "tenth.jsonl")),
        Entry("assay.compare on a tenth", compare_rows, sql=bare("tenth.jsonl")),
    ],
)
