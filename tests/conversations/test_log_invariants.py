"""What a person typed is never dropped and nothing else is theirs; and nothing vanishes in silence."""

from random import Random

import pytest

from assay.conversations.logs.transcript import Transcript
from tests.support.logs import (
    CALL_WRITERS,
    LOG_WRITERS,
    chat,
    exchanges,
    export,
    indexed,
    openinference,
    parse_files,
    parse_records,
    script,
    span,
)

SEEDS = range(6)
SESSIONS_FILE = "12345678-0000-4000-8000-000000000000.jsonl"
IDENTITY = {"session_id": "c1", "user_id": "u1"}


def made_up(chance):
    """People and agents repeat themselves, and a tool may return what sounds like a complaint."""
    steps = []
    for turn in range(chance.randint(1, 6)):
        steps.append(
            ("user", chance.choice(["yes", "No, that is wrong.", f'Ask "{turn}", or\nnot; é']) if turn else "Hi")
        )
        for use in range(chance.choice([0, 0, 1, 2])):
            steps += [("call", f"t{turn}{use}"), ("tool", chance.choice(["ok", "I give up."]))]
        steps.append(("assistant", chance.choice(["Done.", f"Reply {turn}"])))
    return steps


def calls_of(steps, cut):
    """Each model call's messages, with the history that the application kept."""
    turns = [number for number, (role, _) in enumerate(steps) if role == "user"]
    calls = []
    for end, (role, _) in enumerate(steps, 1):
        if role in ("assistant", "call"):
            begun = [number for number in turns if number < end]
            start = {"whole": 0, "one turn": begun[-1]}.get(cut, begun[-2:][0])
            calls.append((steps[:1] if cut == "first and last" and start else []) + steps[start:end])
    return calls


@pytest.mark.parametrize("cut", ["whole", "window", "first and last", "one turn"])
@pytest.mark.parametrize("format", CALL_WRITERS)
def test_calls_come_back_as_their_conversation_however_they_were_cut_repeated_and_reordered(format, cut):
    for seed in SEEDS:
        chance = Random(f"{format} {cut} {seed}")
        steps = made_up(chance)
        calls = calls_of(steps, cut)
        title = chance.randrange(len(calls)) + 1
        calls.insert(title, exchanges("Give this chat a short title.", "Some title"))
        records = [CALL_WRITERS[format](call, number, IDENTITY) for number, call in enumerate(calls, 1)]
        records += chance.choices(records, k=chance.randrange(3))
        chance.shuffle(records)
        split = chance.randrange(len(records))
        parsed = parse_files(records[:split], records[split:])
        assert (script(parsed.only), parsed.only.user_id) == (steps, "u1"), seed
        assert parsed.aside["side_call"] >= 1


@pytest.mark.parametrize("format", CALL_WRITERS)
def test_calls_that_repeat_the_history_need_no_id(format):
    for seed in SEEDS:
        chance = Random(f"{format} {seed}")
        steps = made_up(chance)
        calls = enumerate(calls_of(steps, "whole"), 1)
        records = [CALL_WRITERS[format](call, number, {"user_id": "u1"}) for number, call in calls]
        chance.shuffle(records)
        assert script(parse_records(*records).only) == steps, seed


@pytest.mark.parametrize("format", LOG_WRITERS)
def test_a_log_that_is_read_as_it_grows_comes_back_once(format):
    for seed in SEEDS:
        chance = Random(f"{format} {seed}")
        steps = made_up(chance)
        lengths = [len(steps), *chance.choices(range(1, len(steps) + 1), k=3)]
        chance.shuffle(lengths)
        files = [LOG_WRITERS[format](steps[:length]) for length in lengths]
        assert script(parse_files(*files, name=SESSIONS_FILE if format == "cursor" else "log").only) == steps, seed


def test_whatever_was_stored_so_far_replays_and_takes_a_record_only_once():
    for seed in range(40):
        chance = Random(seed)
        calls = calls_of(made_up(chance), chance.choice(["whole", "window", "one turn"]))
        records = parse_records(*(CALL_WRITERS["openai"](call, n, IDENTITY) for n, call in enumerate(calls, 1))).records
        chance.shuffle(records)
        before, transcript, lines = None, Transcript(conversation_id="c1"), []
        for record in records:
            transcript = transcript.merged(record)
            lines.append(transcript.changes(before))
            before = Transcript.replay(lines)
            assert before.runs() == transcript.runs()
        assert not any(before.merged(record).changes(before) for record in records)


def test_every_span_is_used_or_counted_with_a_reason():
    said = exchanges("Where is my order?", "On its way.")
    kinds = [
        chat(said),
        openinference(said),
        indexed(said),
        chat(said) | {"gen_ai.input.messages": '[{"role": "user", "par'},
        chat(said) | {"gen_ai.input.messages": [{"role": "narrator", "content": "Once"}]},
        chat(said) | {"user.id": "u" * 600},
        chat(exchanges("Write a title for this conversation.", "Orders")),
        {"gen_ai.operation.name": "chat"},
        {"gen_ai.operation.name": "embeddings", "gen_ai.prompt.0.content": "Where is my order?"},
        {"gen_ai.operation.name": "execute_tool"},
        {"http.request.method": "GET"},
    ]
    for seed in range(150):
        chance = Random(seed)
        spans = [
            span(name, chance.choice(kinds), trace=chance.randint(1, 3), parent=chance.randrange(name), at=10 * name)
            for name in range(1, chance.randint(2, 9))
        ]
        parsed = parse_records(export(*spans))
        used = sum(record.call is not None for record in parsed.records)
        assert used + len(parsed.unreadable) + parsed.aside.total() == len(spans), seed
