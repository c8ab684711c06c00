"""How figures and times are spelled, in a message, a stored summary and a view alike."""

from collections.abc import Callable
from datetime import date, datetime
from math import floor, log10


def number(value: float | None, spec: str = ",") -> str:
    """What rounds to zero has no sign."""
    if value is None:
        return "–"
    text = format(value, spec)
    return text if text.strip("+-0.,%") else text.lstrip("+-")


def significant(value: float | None, sign: str = "") -> str:
    """At least three significant digits. With the `sign` `+`, a change."""
    decimals = min(max(2 - floor(log10(abs(value))), 0), 9) if value else 0
    return number(value, f"{sign},.{decimals}f")


def percent(rate: float | None) -> str:
    return number(rate, ".1%")


def share(count: int, of: int) -> str:
    return percent(count / of if of else None)


def points(change: float | None) -> str:
    return number(None if change is None else change * 100, "+.1f")


def span(interval: tuple[float, float], spell: Callable[[float], str] = percent) -> str:
    return f"{spell(interval[0])} to {spell(interval[1])}"


def change_in_points(change: float, interval: tuple[float, float], confidence: float = 0.95) -> str:
    """Such as `-35 points (95% interval -64 to +1)`."""
    size, low, high = (round(100 * each) for each in (change, *interval))
    return f"{size:+} points ({round(100 * confidence, 1):g}% interval {low:+} to {high:+})"


def day(time: date) -> str:
    return f"{time.day} {time:%b %Y}"


def when(time: datetime) -> str:
    return f"{day(time)}, {time:%H:%M} UTC"
