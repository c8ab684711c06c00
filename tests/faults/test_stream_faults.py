"""The conversation stream under faults. Each ends with nothing lost and nothing counted twice."""

import gzip
import random
from collections import Counter
from contextlib import ExitStack
from itertools import count, pairwise
from types import SimpleNamespace

import pytest
from botocore.exceptions import ClientError

from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.quarantine import quarantined_records
from assay_functions import ingest, judge_conversations
from tests.support.conversations import conversation, is_judging, json_lines, play_judge, write_log
from tests.support.standin import SPEND_LIMIT, Fault
from tests.support.stream import CONTEXT, Died, deployed

WRITES = ("PutObject", "DeleteObject", "PutItem", "DeleteItem", "SendMessage")


@pytest.fixture
def deploy(model, aws):
    play_judge(model)
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(deployed(aws, **settings))


def traffic(number):
    return [conversation(f"c{n}", f"u{n}", dissatisfied=n % 2 == 0) for n in range(number)]


def assert_all_judged(stream, number):
    flags = {name: verdict.dissatisfied for name, verdict in stream.verdicts().items()}
    assert flags == {f"c{n}": n % 2 == 0 for n in range(number)}
    assert stream.dead_letters() == []


def statuses(stream):
    return Counter(verdict.status for verdict in stream.verdicts().values())


def on_aws_calls(stream, moment, act):
    """`act` hears the name of each operation of the handlers, `before` or `after` it takes effect."""
    for service in ("s3", "dynamodb", "sqs"):
        stream.runtime.aws.client(service).meta.events.register(f"{moment}-call", lambda model, **_: act(model.name))


def test_a_fifth_of_calls_answered_429_or_529(deploy, model):
    faults = [Fault(429), Fault(529)] * 2 + [None] * 15
    random.Random(1).shuffle(faults)
    model.on(is_judging, lambda call: faults.pop() if faults else None)
    stream = deploy()
    stream.put(*traffic(16))
    stream.pump()
    assert_all_judged(stream, 16)
    assert model.count == 20


@pytest.mark.parametrize("fault", [Fault(529), SPEND_LIMIT, Fault(401, "invalid API key")], ids=lambda f: str(f.status))
def test_hours_without_a_provider_do_not_drain_the_queue_into_dead_letters(deploy, model, fault):
    stream, faults = deploy(), [fault]
    model.on(lambda call: faults, fault)
    stream.put(*traffic(1))
    stream.pump(3 * 3600)
    assert (statuses(stream), stream.dead_letters()) == ({"pending": 1}, [])
    assert model.count < 45, "a ticket only probes, and seldom"
    faults.clear()
    stream.pump()
    assert_all_judged(stream, 1)


def test_waits_honour_retry_after_and_never_outlive_the_lambda(deploy, model, monkeypatch):
    stream, waits, asked_at, lasted = deploy(), [100, 100, 100, 2000], [], []

    def limited(call):
        asked_at.append(stream.clock.time())
        return Fault(429, retry_after=waits[len(asked_at) - 1]) if len(asked_at) <= len(waits) else None

    def timed(event, context, handler=judge_conversations.handler):
        started = stream.clock.time()
        reply = handler(event, context)
        lasted.append(stream.clock.time() - started)
        return reply

    model.on(is_judging, limited)
    monkeypatch.setattr(judge_conversations, "handler", timed)
    stream.put(*traffic(1))
    stream.pump()
    assert_all_judged(stream, 1)
    assert all(later - earlier >= wait for (earlier, later), wait in zip(pairwise(asked_at), waits, strict=True))
    assert 200 <= max(lasted) < CONTEXT.get_remaining_time_in_millis() / 1000


def test_hangs_and_dropped_connections(deploy, model):
    faults = [Fault(0), Fault(0, hang=5), Fault(0)]
    model.on(is_judging, lambda call: faults.pop() if faults else None)
    stream = deploy(call_timeout=0.5)
    stream.put(*traffic(2))
    stream.pump()
    assert_all_judged(stream, 2)
    assert not faults


def test_the_daily_cap_holds_the_rest_until_the_next_day(deploy, model):
    # A call reserves $4 for its 4,000 tokens, and costs a few cents.
    prices = {"dear": {"input": 0, "output": 1000}}
    stream = deploy(judge_model="dear", prices=prices, daily_cap=4.01, concurrency=1)
    stream.clock.sleep(2 * 86_400 - stream.clock.time() % 86_400 - 3600)
    stream.put(*traffic(2))
    stream.pump(3000)
    assert (statuses(stream), model.count) == ({"judged": 1, "pending": 1}, 1)
    stream.pump()
    assert_all_judged(stream, 2)
    assert model.count == 2


def test_a_lambda_dies_before_and_after_each_write(deploy, model, monkeypatch):
    stream, life = deploy(), SimpleNamespace(moment="", writes=0, dead=False)

    def strike(moment, operation):
        if life.moment == moment and operation in WRITES:
            life.writes -= 1
            life.dead |= life.writes == 0
        if life.dead:  # No clean-up reaches AWS either.
            raise Died

    def reborn(handler):
        def run(event, context):
            life.dead = False
            try:
                return handler(event, context)
            finally:
                life.dead = False

        return run

    for module in (ingest, judge_conversations):
        monkeypatch.setattr(module, "handler", reborn(module.handler))
    for moment in ("before", "after"):
        on_aws_calls(stream, moment, lambda operation, moment=moment: strike(moment, operation))
    names = count()
    for life.moment in ("before", "after"):
        for life.writes in count(1):
            calls = model.count
            stream.put(traffic(next(names) + 1)[-1])
            stream.pump()
            assert model.count - calls <= 2, "only a reply that was never stored is bought again"
            if life.writes > 0:
                break
    sent = next(names)
    assert sent >= 2 * 7
    assert_all_judged(stream, sent)


def test_throttled_aws_calls_fail_only_their_part_of_a_batch(deploy, model):
    stream, calls = deploy(concurrency=1), count()
    throttled = set(random.Random(2).sample(range(150), 12))

    def throttle(operation):
        if next(calls) in throttled:
            raise ClientError({"Error": {"Code": "ThrottlingException"}}, operation)

    on_aws_calls(stream, "before", throttle)
    stream.drop("log.jsonl", json_lines(*traffic(1)))
    stream.put(*traffic(6)[1:])
    stream.pump()
    assert next(calls) > 150
    assert_all_judged(stream, 6)


def test_an_unexpected_exception_fails_one_record_and_is_logged_without_its_text(deploy, monkeypatch, caplog):
    stream, take = deploy(), Ingest.take

    def faulty(self, found):
        if found[1].conversation_id == "c1":
            raise ZeroDivisionError("a user's words")
        return take(self, found)

    monkeypatch.setattr(Ingest, "take", faulty)
    stream.put(*traffic(3))
    records = stream.read_shard()
    reply = ingest.handler({"Records": records}, CONTEXT)
    assert reply == {"batchItemFailures": [{"itemIdentifier": records[1]["kinesis"]["sequenceNumber"]}]}
    assert sorted(stream.verdicts()) == ["c0", "c2"] and "a user's words" not in caplog.text


def test_poison_records_block_nothing(deploy, model):
    stream, (first, second, third) = deploy(), traffic(3)
    poison = [b"\xff\x00\x01", gzip.compress(b"{}" * 99)[:-9], b"[" * 5000, {"messages": [7]}, {"logEvents": 7}]
    stream.put(first, *poison, second)
    stream.drop("log.jsonl", "{broken}\n" + json_lines(third) + '{"messages": [{"ro')
    stream.sqs.send_message(QueueUrl=stream.resources.queue_url, MessageBody="no ticket")
    stream.pump()
    assert (statuses(stream), model.count) == ({"judged": 3}, 3)
    assert len(list(quarantined_records(stream.runtime.blobs))) == len(poison) + 1
    assert stream.dead_letters() == ["no ticket"]


def test_a_batch_survives_a_restart_and_is_bought_once(assay, model, monkeypatch):
    def killed(seconds):
        raise Died

    play_judge(model).batches_end = False
    command = ("conversations", "ingest", write_log(*traffic(4)), "--batch", "--json")
    monkeypatch.setattr("assay.llm.batches.time", SimpleNamespace(sleep=killed, monotonic=lambda: 0))
    with pytest.raises(Died):
        assay(*command)
    model.batches_end = True
    result = assay(*command).json
    assert (result["judged"], result["signals"]["dissatisfied"], result["calls"]) == (4, 2, 4)
    assert (len(model.batches), model.count) == (1, 4)
