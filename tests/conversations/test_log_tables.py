"""Tables with a row for each message."""

import gzip
import io
import json
from pathlib import Path

import pytest

from assay.conversations.logs.sources import log_files
from assay.errors import InputError
from assay.files.tables import open_table
from tests.support.logs import as_bytes, as_csv, exchanges, iso, parse_files, script

ROWS = [
    {"conversation_id": 1, "user_id": "u1", "role": "user", "content": 'Two, "please"\nnow', "timestamp": iso(0)},
    {"conversation_id": 2, "user_id": "u2", "role": "user", "content": "Hi", "timestamp": iso(1)},
    {"conversation_id": 1, "user_id": "the-bot", "role": "assistant", "content": "42", "timestamp": iso(2)},
    {"conversation_id": 2, "user_id": None, "role": "assistant", "content": "Hello", "timestamp": iso(3)},
]
EXPECTED = {("1", "u1"): exchanges('Two, "please"\nnow', "42"), ("2", "u2"): exchanges("Hi", "Hello")}
CLEAN = as_csv(ROWS)


def found_in(file, **options):
    parsed = parse_files(file, **options)
    assert not parsed.unreadable
    return {(each.conversation_id, each.user_id): script(each) for each in parsed.conversations}


def parquet(path):
    import duckdb

    Path("rows.jsonl").write_bytes(as_bytes(ROWS))
    duckdb.connect().execute("COPY (FROM read_json('rows.jsonl')) TO 'rows.out' (FORMAT parquet)")
    return Path("rows.out").rename(path)


@pytest.mark.parametrize(
    "file",
    [
        CLEAN,
        as_csv(ROWS, ";"),
        as_csv(ROWS, "\t"),
        as_csv(ROWS[::-1]),
        CLEAN.encode("utf-8-sig"),
        gzip.compress(CLEAN.encode()),
        "Chats of December\n\n" + CLEAN + ",,,,\n",
        CLEAN.replace("conversation_id,user_id,role,content", "Session ID,User ID,Speaker,Text"),
        CLEAN.replace(",user,", ",Customer ,").replace(",assistant,", ",AGENT,"),
        ROWS,
        json.dumps(ROWS),
        json.dumps(ROWS, indent=1),
    ],
    ids=range(12),
)
def test_every_way_of_saving_a_table_gives_the_same_conversations(file):
    assert found_in(file) == EXPECTED


def test_parquet_is_a_log_and_a_table():
    path = parquet("day[1].parquet")
    assert found_in(path.read_bytes()) == EXPECTED
    with open_table(path, ["user_id"]) as table:
        assert [cells for _, cells in table.rows(["User ID"])] == [("u1",), ("u2",), ("the-bot",), (None,)]
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="cut short"), open_table(path, []):
        pass


def test_other_columns_are_named_with_fields():
    table = "ticket,who,words,group,metrics.solved\n7,user,Hi,new,\n7,agent,Hello,,yes\n"
    fields = {"conversation_id": "ticket", "role": "who", "content": "words", "assignments.winter": "group"}
    found = parse_files(table, name="log.csv", fields=fields).only
    assert (script(found), found.assignments) == (exchanges("Hi", "Hello"), {"winter": "new"})
    assert found.metrics == {"turns": 1, "solved": True}
    assert "--field role=" in parse_files(table, name="log.csv").unreadable[0].reason
    assert "--field conversation_id=" in parse_files("ticket,role,text\n7,user,Hi\n").unreadable[0].reason


def test_a_bad_row_leaves_its_conversation_incomplete_and_a_broken_table_gives_none():
    parsed = parse_files(CLEAN.replace("assistant,42", "narrator,42"))
    assert [each.place for each in parsed.unreadable] == ["log, row 4"]
    assert [each.incomplete for each in parsed.conversations] == ["unreadable", None]
    parsed = parse_files(CLEAN + "1,u1,user,No, not 42,2026-12-01\n")
    assert (parsed.conversations, [each.place for each in parsed.unreadable]) == ([], ["log, row 6"])


@pytest.mark.parametrize("write", [as_csv, list])
def test_a_table_whose_gzip_is_cut_short_gives_no_conversation_with_rows_missing(write):
    rows = [ROWS[0], *[ROWS[1]] * 500, ROWS[2]]
    parsed = parse_files(gzip.compress(as_bytes(write(rows)), compresslevel=0)[:-200])
    assert (parsed.conversations, ["cut short" in each.reason for each in parsed.unreadable]) == ([], [True])


@pytest.mark.parametrize("cut_after", ['"Hello"}', '"Hello"}, {"chat'])
def test_an_array_of_rows_that_is_cut_short_gives_no_conversation(cut_after):
    said = exchanges("Hi", "Hello", "That is wrong.")
    text = json.dumps([{"chat_id": "c", "speaker": role, "text": text} for role, text in said])
    parsed = parse_files(text[: text.index(cut_after) + len(cut_after)])
    assert (parsed.conversations, len(parsed.unreadable)) == ([], 1)


def test_a_field_path_reaches_into_the_messages_of_a_cell():
    table = as_csv([{"conversation_id": "c", "messages": [{"role": "user", "content": "Hi", "name": "ada"}]}])
    assert parse_files(table, fields={"user_id": "messages[0].name"}).only.user_id == "ada"


def test_exports_of_successive_or_overlapping_days_join_up():
    said = exchanges("Hi", "Hello", "yes", "Done.", "More", "Done.", "No!", "Sorry.")
    rows = [{"chat_id": "c", "role": role, "text": text, "time": iso(at)} for at, (role, text) in enumerate(said)]
    for days in ([rows[4:], rows[:4]], [rows[:6], rows[2:]], [rows[2:4], rows], [[row] for row in rows]):
        assert script(parse_files(*map(as_csv, days)).only) == said


def test_a_folder_gives_its_tables_of_messages_and_no_others():
    Path("logs").mkdir()
    Path("logs/chats.csv").write_text(CLEAN)
    Path("logs/labels.csv").write_text("conversation_id,dissatisfied\n1,0\n")
    assert log_files([Path("logs")]) == [Path("logs/chats.csv")]


def test_a_dash_is_standard_input(assay, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    ran = assay("conversations", "parse", "-")
    assert (ran.status, [json.loads(line)["user_id"] for line in ran.out.splitlines()]) == (0, ["u1", "u2"])
