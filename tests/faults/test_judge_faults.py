"""Faults in the Lambda that judges conversations."""

import json

from assay_functions import judge_conversations
from tests.support.conversations import conversation, play_judge
from tests.support.stream import deployed


def test_an_unexpected_exception_fails_its_own_ticket_alone(model, aws, monkeypatch, caplog):
    play_judge(model)
    work, tries = judge_conversations.work, []

    def faulty(pipeline, session, ticket):
        tries.append(ticket.key)
        if ticket.key == tries[0]:
            raise KeyError("words of a user")
        return work(pipeline, session, ticket)

    monkeypatch.setattr(judge_conversations, "work", faulty)
    with deployed(aws) as stream:
        stream.put(*(conversation(f"c{n}", f"u{n}") for n in range(3)))
        stream.pump()
        assert sorted(each.status for each in stream.verdicts().values()) == ["judged", "judged", "pending"]
        assert [json.loads(each)["key"] for each in stream.dead_letters()] == tries[:1]
    assert len(tries) - tries.count(tries[0]) == 2, "the others were delivered once"
    assert "will be retried" in caplog.text and "words of a user" not in str([vars(each) for each in caplog.records])
