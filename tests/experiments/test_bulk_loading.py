"""A file that DuckDB loads in bulk gives what the same file gives a row at a time: the same rows, or the same error."""

import csv
import random
from pathlib import Path

import duckdb
import pytest

from assay import InputError
from assay.experiments.sources.loading import table_outcomes
from assay.experiments.sources.table import Names, TableReader
from assay.experiments.stats.metrics import Metric
from assay.files.tables import open_table
from assay.warehouse.sql import Query

METRICS = [Metric("bad"), Metric("cost", judged=False)]
# For each column: cells that the bulk load takes, and then ones that may need the rows to be read.
CELLS = {
    "User ID": (["a", "b", "c", "A", "7", "7.0", "é x", ""], [" a", "b\u00a0", " ", "```", "User ID", 'a"b', "a\nb"]),
    "variant": (["control", "new", "New", " NEW ", "ｎｅｗ", ""], ["variant", "a,b"]),
    "timestamp": (
        [
            *("2026-10-01", "2026-10-02 09:30:00", "2026-10-02T09:30:00.1234567Z", "2026-10-02T09:30:00+05:30"),
            *("2026-10-02 09:30:00-03", "1790000000", "1790000000.5", "2026-02-30", "3 Oct 2026", "01/02/2026", ""),
            *("2026-10-02 23:59:60", "-5", " 2026-10-03", "infinity", "20261001"),
        ],
        ["0001-01-01"],
    ),
    "surface": (["web", "Web", "cli", ""], ["a;b"]),
    "status": (["judged", "Judged", "pending", "unjudged", "ok", "error", ""], ["?"]),
    "ambiguous": (["0", "1", "", "no"], ["2"]),
    "screen": (["", "", "cleared", "audited", " audited", "passed_on"], ["Cleared"]),
    "audit_share": (["0.25", "0.5"], ["", "2", "0,5"]),
    "judge_version": (["j1", "J1", ""], ["j2"]),
    "bad": (["0", "1", "TRUE", "no", "1.0", "", "n/a"], ["2", "maybe"]),
    "cost": (
        ["0", "1", "-2.5", "1.000", "007", "3e2", "1 000", "", "nan", "yes", "−4"],
        ["1,5", "1,234", "1e200", "x"],
    ),
    "note": (["", "fine", 'said "no", twice', "two\nlines"], ["\0", "x" * 5]),
}
TYPES = {
    "User ID": ["BIGINT", "DOUBLE"],
    "timestamp": ["TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NS", "DATE", "BIGINT", "DOUBLE"],
    "bad": ["BOOLEAN", "TINYINT", "DOUBLE"],
    "cost": ["DOUBLE", "FLOAT", "INTEGER", "DECIMAL(9, 2)", "BOOLEAN"],
}
DAMAGE = [b"\n", b",,,\n", b"\r", b'"', b' "', b'" ', b",", b"\xff", b" ", b"```\n"]


def write_table(chance, name, *, untidy, early=False):
    """Either a CSV, or Parquet whose columns have such types as producers give them."""
    columns = [each for each in CELLS if each in ("User ID", "variant", "bad", "audit_share") or chance.random() < 0.7]
    chance.shuffle(columns)

    def cell(column):
        text = chance.choice(CELLS[column][chance.random() < untidy])
        return text.replace("2026", "1999").replace("179", "79") if early and column == "timestamp" else text

    rows = [[cell(each) for each in columns] for _ in range(chance.randint(1, 25))]
    if chance.random() < 0.5:
        kinds = [chance.choice(["VARCHAR", *TYPES.get(each, ())]) for each in columns]
        typed = ", ".join(f'TRY_CAST(cells[{at + 1}] AS {kinds[at]}) AS "{each}"' for at, each in enumerate(columns))
        duckdb.sql(f"SELECT {typed} FROM (SELECT unnest(?) AS cells)", params=[rows]).to_parquet(f"{name}.parquet")
        return Path(f"{name}.parquet")
    path, quoting = Path(f"{name}[1].csv"), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    with path.open("w", newline="", encoding=chance.choice(["utf-8", "utf-8-sig"])) as file:
        dialect = {"delimiter": chance.choice(",;\t"), "lineterminator": chance.choice(["\n", "\r\n"])}
        csv.writer(file, quoting=quoting, **dialect).writerows([columns, *rows])
    if untidy and chance.random() < 0.6:
        data = path.read_bytes()
        at = chance.randrange(data.index(b"\n"), len(data) + 1)
        path.write_bytes(data[:at] + chance.choice(DAMAGE) + data[at:])
    return path


def loaded(path, earlier, *, in_bulk):
    """All that the statistics go on, with each user named by their rows; and whether rows went through Python."""
    unused = TableReader(METRICS, [], Names(["control"]), "user_id", "variant")
    try:
        with open_table(path, ["user_id", "variant"]) as table, open_table(earlier or path, ["user_id"]) as before:
            table.file = table.file if in_bulk else None
            with table_outcomes(unused, table, earlier and before) as source:
                reader, users = source.reader, {}
                for when, sql in enumerate(filter(None, [source.conversations, source.earlier])):
                    for row in source.run(Query(sql)):
                        users.setdefault(row.pop("user_id"), []).append(repr((when, row)))
    except InputError as error:
        return str(error), True
    counts = list(reader.left_out.items()), +reader.without_user, source.without_time, source.returning_users
    return (sorted(map(sorted, users.values())), reader.codes, counts), reader is unused


@pytest.mark.parametrize(("untidy", "least_in_bulk"), [(0, 12), (0.01, 3)])
def test_a_file_loads_alike_in_bulk_and_by_rows(untidy, least_in_bulk):
    in_bulk = 0
    for seed in range(20):
        chance = random.Random(f"{untidy} {seed}")
        path = write_table(chance, "during", untidy=untidy)
        earlier = write_table(chance, "before", untidy=untidy, early=seed % 8) if seed % 4 == 0 else None
        found, by_rows = loaded(path, earlier, in_bulk=True)
        assert found == loaded(path, earlier, in_bulk=False)[0], seed
        in_bulk += not by_rows
    assert in_bulk >= least_in_bulk
