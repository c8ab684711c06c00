"""The rules for a user's table of outcomes: what each cell means, and which rows are left out or refused."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from assay.experiments.design.models import MAX_COHORTS
from assay.experiments.results import PRIMARY
from assay.experiments.stats.metrics import MAX_SLICE_VALUES, SLICES, Metric
from assay.files.numbers import NumberReader
from assay.files.tables import Table, cell_text
from assay.files.text import snake_case
from assay.files.times import read_time
from assay.hosts.analytics.duckdb_engine import Connection

_MAX_CACHED = 100_000
_VERDICT_COLUMNS = ("judge_version", "status", "ambiguous", "discarded", "screen", "audit_share")
_SCREENS = ("passed_on", "audited", "cleared")
_COLUMN_TYPES = {
    **dict.fromkeys(("variant", *SLICES), "SMALLINT"),
    "status": "ENUM('judged', 'pending', 'unjudged', 'maybe_pending', 'maybe_unjudged')",
    "screen": f"ENUM{_SCREENS}",
    **dict.fromkeys(("ambiguous", "discarded", "flagged"), "BOOLEAN"),
    "weight": "DOUBLE",
}


class Names(dict[object, str]):
    """One spelling for each name, whatever its letter case and with or without a full stop: the first that was seen."""

    def __init__(self, preferred: Iterable[str] = ()) -> None:
        self.spellings = {_folded(cell_text(name)): cell_text(name) for name in preferred}

    def __missing__(self, cell: object) -> str:
        name = cell_text(cell)
        self[cell] = name and self.spellings.setdefault(_folded(name), name)
        return self[cell]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold().rstrip(". ")


@dataclass
class TableReader:
    """Writes rows as plain numbers. No id or name reaches the file."""

    primary: Sequence[Metric]
    exploratory: Sequence[Metric]
    variants: Names
    user_column: str
    variant_column: str
    left_out: Counter[str] = field(default_factory=Counter)
    codes: dict[str, dict[str, int]] = field(default_factory=lambda: {kind: {} for kind in ("variant", *SLICES)})
    without_user: Counter[str] = field(default_factory=Counter)
    """By variant, the rows that name nobody."""
    first_time: float | None = None
    """Of the experiment's rows, once they are loaded. No earlier row may be later."""
    has_judged_status: bool = False
    """Whether any status is `judged`. If none is, the column is the team's own, as with `ok` and `error`."""
    _users: dict[str, int] = field(default_factory=dict)
    _slices: Names = field(default_factory=Names)
    _judges: Names = field(default_factory=Names)

    @cached_property
    def metrics(self) -> list[Metric]:
        return [*self.primary, *self.exploratory]

    @property
    def columns(self) -> list[str]:
        """The user, the time, and then a row's pattern."""
        names = [each.name for each in self.metrics]
        return [self.user_column, "timestamp", self.variant_column, *SLICES, *_VERDICT_COLUMNS, *names]

    @property
    def column_types(self) -> dict[str, str]:
        """Of what a pattern is encoded as."""
        return _COLUMN_TYPES | {f"v{number}": "DOUBLE" for number in range(len(self.metrics))}

    def encoder(self, table: Table, *, earlier: bool) -> Callable[[int, bool, tuple[Any, ...], int], str | None]:
        """Encodes the pattern of so many rows, or counts them as left out. Each pattern is parsed once."""
        seen: dict[tuple[Any, ...], str] = {}
        names = [each.name for each in self.metrics]
        numbers = {name: NumberReader(table, name) for name in (*names, "discarded", "audit_share")}

        def encode(number: int, has_user: bool, pattern: tuple[Any, ...], rows: int) -> str | None:
            try:
                rest = seen.get(pattern)
            except TypeError:
                name = next(name for name, cell in zip(self.columns[2:], pattern, strict=True) if not cell.__hash__)
                raise table.error(number, f"{name} holds a list or an object; it should be one value") from None
            if not has_user or not (rest or earlier or self.variants[pattern[0]]):
                if not earlier:
                    self.left_out[self.variant_column if has_user else self.user_column] += rows
                    self.without_user[self.variants[pattern[0]]] += 0 if has_user else rows
                return None
            if rest is None:
                rest = self._encode(table, number, pattern, numbers, earlier=earlier)
                if len(seen) < _MAX_CACHED:
                    seen[pattern] = rest
            return rest

        return encode

    def load_by_rows(self, database: Connection, folder: Path, table: Table, *, earlier: bool) -> None:
        """Makes the table `during`, or `earlier_rows`."""
        types = {"user_id": "DOUBLE", "began": "DOUBLE"} | self.column_types
        name = "earlier_rows" if earlier else "during"
        self.load_lines(database, folder, name, self._lines(table, earlier=earlier), types)

    def load_lines(
        self, database: Connection, folder: Path, name: str, lines: Iterable[str], types: dict[str, str]
    ) -> None:
        """Makes the table `name` of encoded lines."""
        path = folder / f"{name}.csv"
        with path.open("w", encoding="ascii") as file:
            file.writelines(lines)
        load = "read_csv(?, header = false, auto_detect = false, columns = ?)"
        database.execute(f"CREATE TABLE {name} AS FROM {load}", [str(path), types])
        # The status of a row that has values but does not say `judged` is known only now that all rows are read.
        settled = "status = 'judged'"
        if self.has_judged_status:
            values = ", ".join(f"v{number} = NULL" for number in range(len(self.metrics)))
            status = "CASE status WHEN 'maybe_pending' THEN 'pending' ELSE 'unjudged' END"
            settled = f"status = {status}, ambiguous = false, discarded = false, screen = NULL, {values}"
        database.execute(f"UPDATE {name} SET {settled} WHERE status IN ('maybe_pending', 'maybe_unjudged')")

    def _lines(self, table: Table, *, earlier: bool) -> Iterator[str]:
        encode = self.encoder(table, earlier=earlier)
        for number, row in table.rows(self.columns):
            user = cell_text(row[0])
            if not (rest := encode(number, bool(user), row[2:], 1)):
                continue
            began = seconds(row[1])
            if self.first_time is not None and began is not None and began > self.first_time:
                advice = "keep only rows from before it began"
                raise table.error(number, f"is later than the experiment's first row; {advice}")
            if not earlier or user in self._users:
                yield f"{self._users.setdefault(user, len(self._users))},{'' if began is None else began},{rest}\n"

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
        screened = cell_text(screen) if cell_text(screen) in _SCREENS else ""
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


def seconds(cell: object) -> float | None:
    """A time that cannot be read only keeps its row from being the user's first."""
    if not (text := cell_text(cell)):
        return None
    try:
        return float(text) if text.replace(".", "", 1).isdigit() else read_time(text).timestamp()
    except ValueError:
        return None
