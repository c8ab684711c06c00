"""A pytest plugin for `make trino`: each query that the tests run on DuckDB is run again on Trino, Athena's engine.

Trino reads the same Parquet files, and gets the statement that Athena would. The run fails if a
result differs, or if the source has a `Query(` that no test reached.
"""

import ast
import math
import os
import re
import shutil
import sys
import threading
from collections import Counter
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import assay
from assay.hosts.analytics.athena import AthenaAnalytics, statement
from assay.hosts.analytics.folder import FolderAnalytics
from assay.hosts.analytics.ports import Query, QueryRows, UserQuery
from tests.warehouse.trino_server import TrinoError, trino

SOURCE = Path(assay.__file__).parent
_RUNS_OF_A_SHAPE = 2
_FILES = re.compile(r"read_parquet\(\[.*?\], hive_partitioning = false\)")


class Mirror:
    def __init__(self, server, patch):
        self.server, self.faults, self.reached, self.compared = server, [], set(), 0
        self._runs, self._lock = Counter(), threading.Lock()
        construct = Query.__init__

        def remember_place(query, sql):
            construct(query, sql)
            caller = sys._getframe(1)
            query.place = (caller.f_code.co_filename, caller.f_lineno)

        patch.setattr(Query, "__init__", remember_place)
        patch.setattr(FolderAnalytics, "lookup", AthenaAnalytics.lookup)  # Both engines read this form.
        for engine in (FolderAnalytics, AthenaAnalytics):
            patch.setattr(engine, "run", self._mirrored(engine.run))

    def _mirrored(self, run):
        def run_on_both(analytics, query, views):
            result = run(analytics, query, views)
            if isinstance(query, UserQuery) or not Path(query.place[0]).is_relative_to(SOURCE):
                return result
            rows = list(result.rows)
            shape = (query.place, bool(rows), re.sub(r"'[^']*'|\d+", "", query.sql))
            with self._lock:
                self._runs[shape] += 1
                if self._runs[shape] <= _RUNS_OF_A_SHAPE:
                    self._compare(analytics, query, views, rows)
            return QueryRows(result.columns, iter(rows))

        return run_on_both

    def _compare(self, analytics, query, views, expected):
        views = {name: _for_athena(sql) for name, sql in views.items()}
        sql = statement(_for_athena(query.sql), views)
        where = f"{query.place[0]}:{query.place[1]} in {os.environ.get('PYTEST_CURRENT_TEST')}"
        with TemporaryDirectory() as folder:
            for table, names in re.findall(r"(\w+)_facts WHERE segment IN \((.*?)\)", sql):
                for segment in re.findall(r"'(.*?)'", names):
                    if not (target := self.server.file(table, segment)).exists():
                        try:
                            file = analytics.fetch(table, segment, Path(folder))
                            self.server.add(table, segment, file)
                        except FileNotFoundError:
                            shutil.rmtree(target.parent, ignore_errors=True)
                            return  # Another thread of the test has deleted it.
        try:
            found = self.server.execute(sql)
        except TrinoError as error:
            self.faults.append(f"{where}: {error}\n{sql}")
            return
        self.compared += 1
        if expected:
            self.reached.add(query.place)
        if not _same(found, expected):
            self.faults.append(f"{where}: Trino gave\n{found[:20]}\nand DuckDB\n{expected[:20]}\n{sql}")


def _for_athena(sql):
    def relation(found):
        files = re.findall(r"(\w+)/([\w-]+)\.parquet", found[0])
        return AthenaAnalytics.relation(files[0][0], [segment for _, segment in files])

    return _FILES.sub(relation, sql)


def _same(found, expected):
    def order(row):
        return [f"{cell:.6g}" if type(cell) in (int, float) else str(cell)[:19] for cell in row]

    def alike(one, other):
        if isinstance(one, datetime) and isinstance(other, datetime):
            return abs((one - other).total_seconds()) <= 0.001  # Athena keeps milliseconds.
        if isinstance(one, float) and isinstance(other, float):
            return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
        return type(one) is type(other) and one == other

    pairs = zip(sorted(found, key=order), sorted(expected, key=order), strict=False)
    return len(found) == len(expected) and all(all(map(alike, one, other)) for one, other in pairs)


def _places_of_queries():
    return {
        (str(file), node.lineno)
        for file in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Query"
    }


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session):
    with ExitStack() as stack:
        server = stack.enter_context(trino(Path(stack.enter_context(TemporaryDirectory()))))
        mirror = Mirror(server, stack.enter_context(pytest.MonkeyPatch.context()))
        result = yield
    unreached = sorted(_places_of_queries() - mirror.reached)
    faults = [*mirror.faults, *(f"{file}:{line}: no test got rows from this query" for file, line in unreached)]
    summary = f"Trino ran {mirror.compared} queries from {len(mirror.reached)} places: {len(faults)} faults"
    print("", *faults, summary, sep="\n\n")
    session.testsfailed += len(faults)
    return result
