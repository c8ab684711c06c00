"""Lets DuckDB read a table's file itself, where it is sure to find the cells that `Table` would."""

import re
from dataclasses import dataclass
from pathlib import Path

_CHUNK = 1 << 20


class NotScannable(Exception):
    """The table has to be read a row at a time, which also finds the row that an error should name."""


@dataclass(frozen=True)
class TableFile:
    """Parquet or, with a separator, a CSV whose first line is its header."""

    path: Path
    columns: tuple[str, ...]
    separator: str | None = None

    def scan_sql(self, link: Path, longest_line: int) -> str:
        """A FROM clause whose columns are c0, c1, … It reads `link`, since DuckDB finds patterns in a file's name."""
        try:
            link.symlink_to(self.path.absolute())
        except OSError:
            raise NotScannable from None
        name, columns = str(link).replace("'", "''"), [f"c{at}" for at in range(len(self.columns))]
        if self.separator is None:
            return f"read_parquet('{name}', hive_partitioning = false) AS cells({', '.join(columns)})"
        self._check_text(self.separator.encode())
        return f"""read_csv(
            '{name}', columns = {dict.fromkeys(columns, "VARCHAR")}, delim = '{self.separator}', quote = '"',
            escape = '"', header = true, auto_detect = false, hive_partitioning = false, max_line_size = {longest_line}
        )"""

    def _check_text(self, separator: bytes) -> None:
        """DuckDB overlooks bad bytes in a column that it skips, and has other rules for spaces around quotes."""
        edge = b"[%b\r\n]" % separator
        space_before, space_after = re.compile(edge + b' +"'), re.compile(b'" +(?:%b|$)' % edge)
        with self.path.open("rb") as file:
            while lines := file.read(_CHUNK) + file.readline(_CHUNK):
                spaced = b'"' in lines and (
                    space_after.search(lines) or (b' "' in lines and space_before.search(b"\n" + lines))
                )
                if spaced or b"\0" in lines:
                    raise NotScannable
                try:
                    lines.decode()
                except UnicodeError:
                    raise NotScannable from None
