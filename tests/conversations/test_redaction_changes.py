"""A conversation goes on across a change in what is redacted, and no message doubles."""

from pathlib import Path

import pytest

from tests.conversations.test_commands import stored
from tests.support.conversations import json_lines, play_judge

CALL = {"id": "t1", "name": "send", "arguments": {"to": "bob@example.org", "note": "for member 123456"}}
MESSAGES = [
    {"role": "user", "content": "I am member 123456, ann@example.org. Mail me the receipt."},
    {"role": "assistant", "content": "Sending.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "t1", "content": "sent"},
    {"role": "assistant", "content": "It went to bob@example.org."},
    {"role": "user", "content": "Member 123456 is me, not bob@example.org!"},
]


def test_history_that_is_repeated_under_other_rules_stays_single(assay, model, monkeypatch):
    play_judge(model)
    for count in (4, 5):
        Path("log.jsonl").write_text(json_lines({"conversation_id": "c", "user_id": "u", "messages": MESSAGES[:count]}))
        assert assay("conversations", "ingest", "log.jsonl").status == 0
        monkeypatch.setenv("ASSAY_CONVERSATIONS__REDACTION__PATTERNS", '["[0-9]{6}"]')
    texts = [each["content"] for each in assay("conversations", "show", "c", "--json").json["conversation"]["messages"]]
    assert [("123456" in each, "example.org" in each) for each in texts] == [(True, False)] + [(False, False)] * 4
    bob = texts[3].removeprefix("It went to ").removesuffix(".")
    assert (bob in texts[4], bob in texts[0], bob in model.calls[-1].user) == (True, False, True)


@pytest.mark.parametrize("password", ["swordfish", "Tr0ub4dor&3", "481516"])
def test_a_password_that_a_later_record_echoes_goes_too(assay, model, password):
    play_judge(model)
    login = {"id": "t1", "name": "login", "arguments": {"with": [password]}}
    messages = [
        {"role": "assistant", "content": "What is your password?"},
        {"role": "user", "content": password},
        {"role": "assistant", "content": f"Trying **{password}**.", "tool_calls": [login]},
        {"role": "tool", "tool_call_id": "t1", "content": f"'{password}' was refused"},
        {"role": "user", "content": f"But it is {password}!"},
    ]
    parts = [{"conversation_id": "c", "offset": at, "messages": [each]} for at, each in enumerate(messages)]
    Path("log.jsonl").write_text(json_lines(*parts))
    for _ in range(2):
        assert assay("conversations", "ingest", "log.jsonl").status == 0
        shown = assay("conversations", "show", "c", "--json").json["conversation"]["messages"]
        mark = shown[1]["content"]
        assert [each["content"] for each in shown] == [each["content"].replace(password, mark) for each in messages]
        assert shown[2]["tool_calls"][0]["arguments"] == {"with": [mark]}
    assert password not in stored()
