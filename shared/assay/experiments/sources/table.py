"""A user's table of outcomes, checked and loaded into DuckDB, where the warehouse's queries can count it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unicodedata import normalize

from assay.experiments.design.models import MAX_COHORTS
from assay.experiments.results import PRIMARY
from assay.experiments.sources.sql import OutcomeSource
from assay.experiments.stats.metrics import MAX_SLICE_VALUES, SLICES, Metric
from assay.files.numbers import NumberReader
from assay.files.tables import Table, cell_text
from assay.files.text import snake_case
from assay.files.times import read_time
from assay.warehouse.sql import literal

_MAX_CACHED = 100_000
_VERDICT_COLUMNS = ("judge_version", "status", "ambiguous", "discarded", "screen", "audit_share")
_SCREENS = ("passed_on", "audited", "cleared")
_COLUMN_TYPES = {
    **dict.fromkeys(("user_id", "began"), "DOUBLE"),
    **dict.fromkeys(("variant", *SLICES), "INTEGER"),
    **dict.fromkeys(("status", "screen"), "VARCHAR"),
    **dict.fromkeys(("ambiguous", "discarded", "flagged"), "BOOLEAN"),
    "weight": "DOUBLE",
}


class Names(dict[object, str]):
    """One spelling for each name, whatever its letter case: the first that was seen."""

    def __init__(self, preferred: Iterable[str] = ()) -> None:
        self.spellings = {_folded(cell_text(name)): cell_text(name) for name in preferred}

    def __missing__(self, cell: object) -> str:
        name = cell_text(cell)
        self[cell] = name and self.spellings.setdefault(_folded(name), name)
        return self[cell]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()


@dataclass
class TableReader:
    """Writes rows as plain numbers. No id or name reaches the file."""

    metrics: Sequence[Metric]
    variants: Names
    user_column: str
    variant_column: str
    left_out: Counter[str] = field(default_factory=Counter)
    codes: dict[str, dict[str, int]] = field(default_factory=lambda: {kind: {} for kind in ("variant", *SLICES)})
    without_user: Counter[str] = field(default_factory=Counter)
    """By variant, the rows that name nobody."""
    returning_users: bool = False
    """Whether any earlier row is of a user in the experiment."""
    without_time: int = 0
    """The experiment's rows with no timestamp that could be read."""
    has_judged_status: bool = False
    """Whether any status is `judged`. If none is, the column is the team's own, as with `ok` and `error`."""
    _users: dict[str, int] = field(default_factory=dict)
    _slices: Names = field(default_factory=Names)
    _judges: Names = field(default_factory=Names)
    _first_time: float | None = None

    def lines(self, table: Table, *, earlier: bool = False) -> Iterator[str]:
        """Rows repeat a few patterns, so each is parsed once."""
        seen: dict[tuple[Any, ...], str] = {}
        names = [each.name for each in self.metrics]
        numbers = {name: NumberReader(table, name) for name in (*names, "discarded", "audit_share")}
        columns = [self.user_column, "timestamp", self.variant_column, *SLICES, *_VERDICT_COLUMNS, *names]
        for number, row in table.rows(columns):
            user, pattern = cell_text(row[0]), row[2:]
            try:
                rest = seen.get(pattern)
            except TypeError:
                name = next(name for name, cell in zip(columns[2:], pattern, strict=True) if not cell.__hash__)
                raise table.error(number, f"{name} holds a list or an object; it should be one value") from None
            if not user or not (rest or earlier or self.variants[row[2]]):
                if not earlier:
                    self.left_out[self.variant_column if user else self.user_column] += 1
                    self.without_user[self.variants[row[2]]] += not user
                continue
            if rest is None:
                rest = self._encode(table, number, pattern, numbers, earlier=earlier)
                if len(seen) < _MAX_CACHED:
                    seen[pattern] = rest
            began = self._began(table, number, row[1], earlier=earlier)
            if earlier and user not in self._users:
                continue
            self.returning_users |= earlier
            yield f"{self._users.setdefault(user, len(self._users))},{'' if began is None else began},{rest}\n"

    def _began(self, table: Table, number: int, cell: object, *, earlier: bool) -> float | None:
        """A time that cannot be read only keeps its row from being the user's first."""
        time = _seconds(text) if (text := cell_text(cell)) else None
        if time is None:
            self.without_time += not earlier
            return None
        if not earlier:
            self._first_time = time if self._first_time is None else min(self._first_time, time)
        elif self._first_time is not None and time > self._first_time:
            raise table.error(number, "is later than the experiment's first row; keep only rows from before it began")
        return time

    def _encode(
        self, table: Table, number: int, cells: Sequence[object], numbers: dict[str, NumberReader], *, earlier: bool
    ) -> str:
        variant, surface, model, judge, status, ambiguous, discarded, screen, audit_share, *outcomes = cells
        if not earlier and self._judges[judge] and len(self._judges.spellings) > 1:
            both = " and ".join(self._judges.spellings.values())
            raise table.error(number, f"judge versions {both} cannot be pooled; compare one version's rows at a time")
        if len(self.variants.spellings) > MAX_COHORTS:
            raise table.error(number, f"more than {MAX_COHORTS} variants; is {self.variant_column} the right column?")
        values = [
            table.flag(cell, number, each.name) if each.judged else numbers[each.name].read(cell, number)
            for cell, each in zip(outcomes, self.metrics, strict=True)
        ]
        state = cell_text(status).lower()
        screened = screen if screen in _SCREENS else ""
        self.has_judged_status |= state == "judged"
        if state == "error" and any(snake_case(each.name) in PRIMARY for each in self.metrics):
            ambiguous = True  # It may be the judge that failed, and then a 0 is no evidence of a gain.
        if state == "unjudged" or all(each is None for each in values):
            state = "pending" if state == "pending" else "unjudged"
            values, ambiguous, discarded, screened = [None] * len(values), None, None, ""
        else:
            state = {"": "judged", "judged": "judged", "pending": "maybe_pending"}.get(state, "maybe_unjudged")
        weight = 0.0 if screened == "cleared" else 1.0
        if screened == "audited":
            share = numbers["audit_share"].read(audit_share, number)
            if not share or not 0 < share <= 1:
                raise table.error(number, "an audited row needs its audit_share, above 0 and at most 1")
            weight = 1 / share
        elif screened == "cleared":
            values = [0] * len(values)
        names = [None] * 3 if earlier else [self.variants[variant], self._slices[surface], self._slices[model]]
        fields = [
            *map(self._code, self.codes, names),
            state,
            screened,
            bool(table.flag(ambiguous, number, "ambiguous")),
            bool(numbers["discarded"].read(discarded, number)),
            any(value for value, each in zip(values, self.metrics, strict=True) if each.judged),
            weight,
            *("" if each is None else float(each) for each in values),
        ]
        return ",".join(map(str, fields))

    def _code(self, kind: str, name: str | None) -> int | str:
        """One value past the limit is enough to tell that a slice has too many."""
        codes = self.codes[kind]
        if not name or (name not in codes and kind in SLICES and len(codes) > MAX_SLICE_VALUES):
            return ""
        return codes.setdefault(name, len(codes) + 1)


def _seconds(text: str) -> float | None:
    try:
        return float(text) if text.replace(".", "", 1).isdigit() else read_time(text).timestamp()
    except ValueError:
        return None


def _status_update(reader: TableReader) -> str:
    """SQL for the rows that have values but do not say `judged`. Their status is known once all rows are read."""
    if not reader.has_judged_status:
        return "status = 'judged'"
    values = ", ".join(f"v{number} = NULL" for number in range(len(reader.metrics)))
    status = "CASE status WHEN 'maybe_pending' THEN 'pending' ELSE 'unjudged' END"
    return f"status = {status}, ambiguous = false, discarded = false, screen = NULL, {values}"


@contextmanager
def table_source(
    reader: TableReader, table: Table, before: Table | None, with_history: Collection[str]
) -> Iterator[OutcomeSource]:
    from assay.hosts.analytics.duckdb_engine import connect, run

    types = _COLUMN_TYPES | {f"v{number}": "DOUBLE" for number in range(len(reader.metrics))}
    with TemporaryDirectory() as folder, connect(Path(folder)) as database:
        for name, given in (("during", table), ("earlier_rows", before)):
            if given:
                path = Path(folder, f"{name}.csv")
                with path.open("w", encoding="ascii") as file:
                    file.writelines(reader.lines(given, earlier=given is before))
                load = "read_csv(?, header = false, auto_detect = false, columns = ?)"
                database.execute(f"CREATE TABLE {name} AS FROM {load}", [str(path), types])
                unsettled = "status IN ('maybe_pending', 'maybe_unjudged')"
                database.execute(f"UPDATE {name} SET {_status_update(reader)} WHERE {unsettled}")

        named = ", ".join(
            f"list_value({', '.join(map(literal, codes or ['']))})[{kind}] AS {kind}"
            for kind, codes in reader.codes.items()
        )
        yield OutcomeSource(
            lambda query: list(run(database.cursor(), query, {}).dicts()),
            reader.metrics,
            f"SELECT * REPLACE ({named}), 0 AS period FROM during",
            earlier="SELECT * FROM earlier_rows" if before else None,
            with_history=with_history,
            weighted=[each.name for each in reader.metrics],
        )
