import gzip
import json
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.conversations.logs import sources
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import SetAside, Unreadable
from assay.conversations.logs.reading import MAX_BAD_IN_A_ROW, read
from tests.support.conversations import conversation, json_lines, turns

A, B = conversation("a"), conversation("b")
LINES = json_lines(A, B).encode()


def outcomes(data, **options):
    found = [each for each in read(BytesIO(data), "log", FieldMapping(), **options) if not isinstance(each, SetAside)]
    return [
        f"{each.place}: {each.reason}" if isinstance(each, Unreadable) else each[1].conversation_id for each in found
    ]


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(LINES),
        b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n"),
        LINES.replace(b"\n", b""),
        LINES.replace(b"parser", b"\\ud83d"),
        json.dumps([A, B]).encode(),
        json.dumps([A, B], indent=2).encode(),
        (json.dumps(A, indent=2) + json.dumps(B, indent=2)).encode(),
    ],
    ids=["gzip", "windows", "concatenated", "half-an-emoji", "array", "indented-array", "indented-values"],
)
def test_every_way_of_saving_gives_the_same_conversations(data):
    assert outcomes(data) == ["a", "b"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"messages": [', "not valid JSON: it is cut short"),
        (b'{"messages": [{"role": "user", "content": "Where is ', "not valid JSON: it is cut short"),
        (b'{"messages": [{"role": "user", "content": "a\tb"}]}', "not valid JSON: Invalid control character"),
        (b"2027-01-02 10:15:00 INFO worker restarted", "not valid JSON"),
        (b"2027-01-02", "unknown format"),
        (b'{"messages": "\xff"}', "not UTF-8"),
        (b"7", "unknown format"),
        (json.dumps({"traj": turns("Hi")}).encode(), "--field messages=traj"),
        (json.dumps({"messages": [{"content": "Hi"}]}).encode(), "`role` is missing"),
        (json.dumps(conversation(timestamp="01/02/2026")).encode(), "Write times as"),
        (json.dumps({"offset": 2, "messages": []}).encode(), "needs a conversation_id"),
        (b'{"a":' * 50_000, "nested more than 100 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_its_neighbours_are_read(line, cause):
    before, fault, after = outcomes(LINES.replace(b"\n", b"\n" + line + b"\n", 1))
    assert (before, after) == ("a", "b")
    assert fault.startswith("log, line 2: ") and cause in fault


def test_a_half_written_last_line_is_told_from_damage():
    assert outcomes(LINES[:-20]) == ["a", "log, line 2: half written"]
    assert "cut short" in outcomes(gzip.compress(LINES)[:-12])[-1]
    assert "UTF-8" in outcomes(LINES.decode().encode("utf-16"))[0]


@pytest.mark.parametrize(
    ("limit", "data", "cause"),
    [
        ("MAX_RECORD", LINES + b"x" * 5000 + b"\n", "longer than the limit"),
        ("MAX_RECORD", gzip.compress(LINES + b"x" * 5000), "line 3 expands to more than"),
        ("MAX_DECOMPRESSED", gzip.compress(LINES * 50), "expands to more than"),
        ("MAX_DOCUMENT", json.dumps([A] * 50, indent=1).encode(), "write it as JSON Lines"),
    ],
    ids=["line", "zipped-line", "zipped-file", "document"],
)
def test_input_past_a_limit_is_refused(monkeypatch, limit, data, cause):
    monkeypatch.setattr(sources, limit, 2000)
    assert cause in outcomes(data)[-1]


def test_a_file_that_is_no_log_is_given_up_on():
    assert len(outcomes(b"some words\n" * 5000)) == MAX_BAD_IN_A_ROW + 1


KEYS = "messages role content type payload sessionId message history resourceSpans logEvents tools response tool_calls"
KEYS += (
    " parts input output contents conversation_id metrics run_type observations steps resourceLogs data traceID spans"
)
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 1e300, "", "user", "assistant", "response_item", "tool_use"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=10,
)


@given(VALUES.map(lambda value: json.dumps(value).encode()) | st.binary(max_size=30))
def test_nothing_on_one_line_can_harm_the_lines_around_it(line):
    found = outcomes(LINES + line + b"\n" + LINES)
    assert [each for each in found if each in ("a", "b")] == ["a", "b", "a", "b"]
