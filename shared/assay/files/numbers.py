"""Reads the numbers of a table's column however they are spelt, unless that takes a guess."""

import re

from assay.errors import InputError
from assay.files.tables import Table, cell_text, is_flag

LARGEST = 1e100
"""Sums of squares must not overflow."""

_SPACING = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3})")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = {
    ".": re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)?(\.\d*)?(e[+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)?(,\d*)?(e[+-]?\d+)?"),
}


class NumberReader:
    """`1,5` and `1,234.5` show which mark a column uses for decimals. `1,234` does not, so it follows the others."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name = table, name
        texts = (_plain(cell) for cell in table.sample(name) if isinstance(cell, str))
        self._mark = next(filter(None, map(_decimal_mark, texts)), None)
        self._took_a_point = False

    def read(self, cell: object, row: int) -> float | None:
        """True and false are 1 and 0, and a blank is None."""
        # Where a comma marks decimals, 1.000 is a thousand.
        if is_flag(cell) and not _EITHER.fullmatch(cell_text(cell)):
            flag = self._table.flag(cell, row, self._name)
            return None if flag is None else float(flag)
        try:
            value = self._parse(_plain(cell), row) if isinstance(cell, str) else float(cell_text(cell))
        except InputError:
            raise
        except ValueError:
            value = LARGEST
        if not abs(value) < LARGEST:  # Nor is NaN.
            raise self._refusal(cell, row, "write a plain number, or true or false, or leave it blank")
        return value

    def _parse(self, text: str, row: int) -> float:
        mark = _decimal_mark(text)
        if mark and (mark != (self._mark or mark) or (mark == "," and self._took_a_point)):
            raise self._refusal(text, row, "other rows use another decimal mark; use a point throughout")
        self._mark = self._mark or mark
        if not self._mark and _EITHER.fullmatch(text):
            if "," in text:
                raise self._refusal(text, row, "its comma could mark decimals or thousands; write 1.234 or 1234")
            self._took_a_point = True
        decimal = self._mark or "."
        if not _SPELLINGS[decimal].fullmatch(text):
            raise ValueError(text)
        return float(text.replace("," if decimal == "." else ".", "").replace(",", "."))

    def _refusal(self, cell: object, row: int, advice: str) -> InputError:
        return self._table.error(row, f"{self._name} is {str(cell)[:40]!r}; {advice}")


def _plain(cell: str) -> str:
    return _SPACING.sub("", cell.strip().lower().replace("−", "-"))


def _decimal_mark(text: str) -> str | None:
    """None if the text does not say."""
    fitting = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
    return fitting[0] if len(fitting) == 1 else None
