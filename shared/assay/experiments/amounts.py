"""The size of a change, as a person writes it."""

import re
from dataclasses import dataclass
from typing import Literal, Self

_AMOUNT = re.compile(r"(\d*[.,]?\d+)\s*(%|percent|pp|pts?|(?:percentage )?points?|units?)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, slots=True)
class Amount:
    """Relative (`20%`), or absolute: `2 points` of a rate, or `150 units` of a number."""

    size: float
    unit: Literal["%", "points", "units"]

    @classmethod
    def parse(cls, text: object) -> Self:
        match = _AMOUNT.fullmatch(str(text).strip())
        size, unit = (float(match[1].replace(",", ".")), match[2].lower()) if match else (0, "")
        if match and unit.startswith("unit") and _THOUSANDS.fullmatch(match[1]):
            raise ValueError(f"{match[1]} could be a fraction or thousands; write it without the comma")
        if size > 0 and unit.startswith("unit"):
            return cls(size, "units")
        if not 0 < size <= 100:
            raise ValueError(
                "give a size above 0 with its unit: `20%` (of control's rate) or `2 points`; at most 100. "
                "A number also takes `150 units`"
            )
        return cls(size / 100, "%" if unit in ("%", "percent") else "points")

    @property
    def relative(self) -> bool:
        return self.unit == "%"

    def of(self, level: float) -> float:
        return self.size * level if self.relative else self.size

    def __str__(self) -> str:
        if self.unit == "units":
            return f"{self.size:.12f}".rstrip("0").rstrip(".") + " units"
        return f"{self.size * 100:g}{'%' if self.relative else ' points'}"
