from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.conversations.models import Conversation
from assay.files.times import read_time
from assay.insights.selection import parse_selection as selection

SPELLINGS = [
    "%Y-%m-%dT%H:%M:%S%z",
    "%Y-%m-%d %H:%M:%S %z",
    "%Y/%m/%d %H:%M:%S %z",
    "%a, %d %b %Y %H:%M:%S %z",
    "%B %d, %Y %I:%M:%S %p %z",
    "%a %b %d %Y %H:%M:%S GMT%z (Some Standard Time)",
]
ZONES = st.sampled_from([timezone(timedelta(minutes=each)) for each in (-480, 0, 60, 330)])


@given(st.integers(0, 4 * 10**9), ZONES, st.sampled_from(SPELLINGS))
def test_every_clear_spelling_gives_the_same_time(seconds, zone, spelling):
    time = datetime.fromtimestamp(seconds + 86_400, zone)
    assert read_time(time.strftime(spelling)) == time


@pytest.mark.parametrize(
    "spelt",
    [
        "2026-12-25 10:00:00 UTC",
        "25.12.2026 10:00",
        "12/25/2026 10:00",
        "25 dec 2026 10:00 GMT",
        "1798192800",
        1798192800000,
    ],
)
def test_a_logs_time_is_utc_unless_it_says_otherwise(spelt):
    assert Conversation(timestamp=spelt, messages=[]).timestamp == datetime(2026, 12, 25, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/12/2026", "day or its month first"),
        ("1.12.2026 10:00", "day or its month first"),
        ("December 2026", "lacks its day"),
        ("25/12/26", "four digits"),
        ("2026-12-25 10:00 IST", "time zone"),
        ("2026-02-30", "is not a date"),
    ],
)
def test_what_would_take_a_guess_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text)


@given(st.text("0123456789/.:-+ TZ,DecUTC()e", max_size=30))
def test_any_text_is_a_time_or_a_value_error(text):
    try:
        assert read_time(f"{text} 2026").utcoffset() is not None
    except ValueError as error:
        assert "2026" not in str(error)


def test_until_takes_in_the_whole_of_a_day_however_it_is_spelt():
    chosen = selection("1 December 2026 09:00", "3 December 2026")
    assert (chosen.since, chosen.until) == (datetime(2026, 12, 1, 9, tzinfo=UTC), datetime(2026, 12, 4, tzinfo=UTC))
