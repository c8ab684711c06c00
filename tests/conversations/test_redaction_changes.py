"""A conversation goes on across a change in what is redacted, and no message doubles."""

from pathlib import Path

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
