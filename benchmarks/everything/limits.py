"""The least that the same work could cost. Each function gives CPU seconds."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anthropic
import duckdb

CONCURRENCY = 32


def bare_sdk(calls):
    """As many calls, each of 2 KB."""

    def call(number):
        message = {"role": "user", "content": str(number) + " word" * 400}
        client.messages.create(model="m", max_tokens=100, messages=[message])

    began = time.process_time()
    with anthropic.Anthropic() as client, ThreadPoolExecutor(CONCURRENCY) as pool:
        list(pool.map(call, range(calls)))
    return time.process_time() - began


def bare_duckdb(queries):
    began = time.process_time()
    with duckdb.connect() as database:
        for sql in queries:
            database.execute(sql).fetchall()
    return time.process_time() - began


def reading(name):
    """A file, or all that a folder holds."""
    began, path = time.process_time(), Path(name)
    for each in path.rglob("*") if path.is_dir() else [path]:
        if each.is_file():
            each.read_bytes()
    return time.process_time() - began


def sums_by_user(table, cohort, overall, primary):
    """SQL for each cohort's sums and squares by user: of `overall`, and of `primary` in each kind of slice."""
    for place, tests in (("''", overall), ("surface", primary), ("model", primary)):
        totals = ", ".join(f"sum(({test})::INTEGER) AS y{n}" for n, test in enumerate(tests))
        moments = ", ".join(f"sum(y{n}), sum(y{n} * y{n})" for n in range(len(tests)))
        by_user = f"SELECT {cohort} AS cohort, {place} AS place, user_id, count(*) AS n, {totals} FROM {table}"
        yield f"SELECT cohort, place, n, count(*), {moments} FROM ({by_user} GROUP BY ALL) GROUP BY ALL"
