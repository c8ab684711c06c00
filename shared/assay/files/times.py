"""Reads a date or a time however it is spelt, unless that takes a guess."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

_LONGEST = 64
_YEAR = re.compile(r"(?<![\d:+])(19|20)\d\d(?![\d:])")
_UNSAID = (datetime(2001, 1, 1, tzinfo=UTC), datetime(2002, 3, 2, tzinfo=UTC))


def read_time(text: str) -> datetime:
    """In UTC unless it says otherwise. The `ValueError` gives the cause, and never the text."""
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        time = _spelt_otherwise(text.strip())
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _spelt_otherwise(text: str) -> datetime:
    from dateutil.parser import parse

    if len(text) > _LONGEST or not (year := _YEAR.search(text)):
        raise ValueError("is not a date with a year of four digits")
    # dateutil takes GMT+1 for an hour behind, as POSIX does. People and JavaScript mean an hour ahead.
    text = re.sub(r"\s*\(.*\)$|(?:GMT|UTC)(?=[+-]\d)", " ", text)
    try:
        first, again = (parse(text, default=each, tzinfos=_zone) for each in _UNSAID)
        other = parse(text, dayfirst=year.start() > 0, tzinfos=_zone)
    except LookupError:
        raise ValueError("names a time zone, whose offset is not certain") from None
    except (ValueError, OverflowError):
        raise ValueError("is not a date") from None
    if first != again:
        raise ValueError("lacks its day or month")
    if first != other:
        raise ValueError("could have its day or its month first")
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if name and offset is None:
        raise LookupError(name)
    return timezone(timedelta(seconds=offset or 0))
