import random
from io import BytesIO

import pytest

from assay import InputError, Producer
from assay.conversations.logs.gathering import gather
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import read
from assay.conversations.models import Conversation
from assay.errors import AssayError
from tests.support.conversations import conversation, turns


class Kinesis:
    """Keeps to the limits of PutRecords, and refuses every other record of its first calls."""

    def __init__(self, bad_calls=0):
        self.bad_calls, self.kept = bad_calls, []

    def put_records(self, StreamName, Records):
        assert len(Records) <= 500 and all(len(each["Data"]) <= 2**20 for each in Records)
        self.bad_calls -= 1
        refused = [self.bad_calls >= 0 and number % 2 == 0 for number in range(len(Records))]
        self.kept += [each["Data"] for each, no in zip(Records, refused, strict=True) if not no]
        return {"Records": [{"ErrorCode": "ProvisionedThroughputExceededException"} if no else {} for no in refused]}

    def conversations(self):
        found = (record for data in self.kept for _, record in read(BytesIO(data), "stream", FieldMapping()))
        return list(map(Conversation.model_validate_json, gather(found)))


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr("assay.conversations.sending.transport.time.sleep", lambda seconds: None)


def noise(size):
    return random.Random(size).randbytes(size // 2).hex()


def test_only_the_refused_records_are_sent_again():
    kinesis = Kinesis(bad_calls=2)
    Producer("stream", kinesis).send(*(conversation(f"c{n}") for n in range(520)))
    assert len(kinesis.kept) == len(kinesis.conversations()) == 520


def test_a_stream_that_keeps_refusing_is_an_error():
    with pytest.raises(AssayError, match="ProvisionedThroughputExceeded"):
        Producer("stream", Kinesis(bad_calls=99)).send(conversation())


def test_an_oversized_conversation_arrives_in_parts_with_only_tool_output_cut():
    kinesis, said = Kinesis(), turns(noise(1_000_000), noise(1_000_002))
    Producer("stream", kinesis).send(conversation(messages=[*said, {"role": "tool", "content": noise(2_000_000)}]))
    [found] = kinesis.conversations()
    assert [each.model_dump() for each in found.messages[:2]] == said
    assert found.ended and "characters cut" in found.messages[2].content


def test_an_unreadable_conversation_is_an_error_and_still_reaches_the_quarantine():
    kinesis = Kinesis()
    with pytest.raises(InputError, match="conversation 2: unknown format"):
        Producer("stream", kinesis).send(conversation(), {"text": "Hi"})
    assert (len(kinesis.kept), kinesis.kept[1]) == (2, b'{"text": "Hi"}')


def test_a_conversation_that_is_no_json_costs_no_other():
    kinesis = Kinesis()
    with pytest.raises(InputError, match="conversation 2: cannot be written as JSON"):
        Producer("stream", kinesis).send(conversation("a"), {"messages": object()}, conversation("b"))
    assert [each.conversation_id for each in kinesis.conversations()] == ["a", "b"]


def test_the_start_of_a_conversation_that_cannot_fit_is_sent_in_its_place():
    kinesis = Kinesis()
    with pytest.raises(InputError, match="over 1 MB"):
        Producer("stream", kinesis).send(conversation(messages=turns(noise(2_200_000))))
    [start] = kinesis.kept
    assert start.startswith(b'{"conversation_id": "c1"')
