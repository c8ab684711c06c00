from dataclasses import replace

import pytest

from assay.llm import batches
from assay.llm.calls import Request
from assay.llm.errors import BudgetSpent, OutOfTime
from assay.llm.ledger import spend_rows
from assay.storage.users import ErasedUsers, user_folder
from tests.support.standin import Fault, Say

REQUESTS = [Request(role="judge", user=f"Question {number}", max_tokens=1000) for number in range(6)]


class Died(BaseException):
    pass


def test_batched_replies_cost_half_and_are_then_found_stored(runtime, model):
    model.respond = lambda call: call.user.upper()
    session = runtime.gateway.session("run")
    batches.prefetch(session, [*REQUESTS, REQUESTS[0]])
    replies = [session.reply(request) for request in REQUESTS]
    assert [reply.text for reply in replies] == [request.user.upper() for request in REQUESTS]
    assert model.count == 6
    assert replies[0].cost_usd == pytest.approx(session.reply_uncached(REQUESTS[0]).cost_usd / 2)


def test_what_a_batch_did_not_answer_or_an_erased_user_asked_stays_unstored(runtime, model):
    model.on(lambda call: call.user == "Question 1", Fault())
    requests = [*REQUESTS[:2], replace(REQUESTS[2], scope=user_folder("gone", "c1")), *REQUESTS[3:]]
    keys = [runtime.gateway.key(request) for request in requests]
    ErasedUsers(runtime.items).add("gone")
    batches.prefetch(runtime.gateway.session("run"), requests)
    assert [number for number, key in enumerate(keys) if runtime.blobs.get(key) is None] == [1, 2]


def test_a_backlog_is_split_into_batches_of_bounded_size(runtime, model, monkeypatch):
    monkeypatch.setattr(batches, "MAX_REQUESTS", 4)
    batches.prefetch(runtime.gateway.session("run"), REQUESTS)
    assert (len(model.batches), model.count, runtime.gateway.estimate(REQUESTS).calls) == (2, 6, 0)


def test_an_unusable_batched_reply_is_asked_for_again(runtime, model):
    model.respond = lambda call: "Prose."
    session = runtime.gateway.session("run")
    batches.prefetch(session, REQUESTS[:1])
    model.respond = lambda call: {"score": 1}
    assert session.reply_json(REQUESTS[0], lambda value: value["score"]).value == 1


def test_a_restart_waits_for_the_batch_that_is_under_way(runtime, model):
    model.batches_end = False
    with pytest.raises(OutOfTime):
        batches.prefetch(runtime.gateway.session("first", seconds=10), REQUESTS)
    model.batches_end = True
    batches.prefetch(runtime.gateway.session("second"), REQUESTS)
    assert (len(model.batches), model.count) == (1, 6)


@pytest.mark.parametrize("write", range(1, 5))
@pytest.mark.parametrize("when", ["before", "after"])
def test_a_crash_at_any_write_neither_submits_nor_counts_twice(runtime, model, monkeypatch, write, when):
    put, writes = runtime.items.put, iter(range(1, 100))

    def dying(*arguments, **keywords):
        if next(writes) != write:
            return put(*arguments, **keywords)
        if when == "after":
            put(*arguments, **keywords)
        raise Died

    monkeypatch.setattr(runtime.items, "put", dying)
    with pytest.raises(Died):
        batches.prefetch(runtime.gateway.session("first"), REQUESTS)
    batches.prefetch(runtime.gateway.session("second"), REQUESTS)
    assert len(model.batches) == 1
    assert sum(row.spend.calls for row in spend_rows(runtime.items)) == 6
    assert runtime.gateway.estimate(REQUESTS).calls == 0


def test_a_cap_holds_for_batches(runtime, model):
    model.respond = lambda call: Say("ok", output_tokens=1000)
    session = runtime.gateway.session("run", max_cost=0.02)
    with pytest.raises(BudgetSpent):
        batches.prefetch(session, REQUESTS)
    assert session.spent.calls == 3
    assert session.spent.cost_usd <= 0.02
