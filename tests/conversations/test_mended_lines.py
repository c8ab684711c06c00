"""A mended line ends the loss that it was, even if that named no conversation."""

from datetime import timedelta
from pathlib import Path

import pytest

from assay.conversations.intake.losses import unattributed
from assay.conversations.intake.quarantine import Quarantined, count_quarantined
from assay.conversations.store import ConversationStore
from assay.records import now
from tests.conversations.test_commands import stored, verdicts
from tests.conversations.test_lost_records import chat, line
from tests.support.conversations import COMPLAINT, play_judge, turns


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-30], lambda data: data.replace(b'"role":', b'"role"', 1)],
    ids=["cut", "broken"],
)
def test_a_loss_that_names_no_conversation_ends_with_its_mended_line_and_with_no_other(assay, model, runtime, damage):
    play_judge(model)

    def losses_after(*lines):
        Path("log.jsonl").write_bytes(b"".join(each + b"\n" for each in [line(chat("c1")), *lines]))
        assay("conversations", "ingest", "log.jsonl")
        return len(list(unattributed(runtime.items))), count_quarantined(runtime.blobs)

    lost = {"user_id": "ann", "messages": turns("Où est le zèbre?\nVite!", "Ici.", COMPLAINT, "Sorry.")}
    assert losses_after(damage(line(lost))) == (1, 1)
    assert losses_after() == (1, 1)
    assert losses_after(line(lost | {"messages": turns("Another day.", "Yes.")})) == (1, 1)
    assert losses_after(line(lost | {"user_id": "bob"})) == (1, 1)
    assert losses_after(line(lost)) == (0, 0)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-10], lambda data: data[:-1] + b', "timestamp": "soon"}'], ids=["cut", "undated"]
)
def test_a_mended_line_that_named_its_conversation_leaves_quarantine(assay, model, runtime, damage):
    play_judge(model)
    for data, left in ((damage(line(chat("c2"))), 1), (line(chat("c3")), 1), (line(chat("c2")), 0)):
        Path("log.jsonl").write_bytes(line(chat("c1")) + b"\n" + data + b"\n")
        assay("conversations", "ingest", "log.jsonl")
        assert count_quarantined(runtime.blobs) == left


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-10], lambda data: data[:-1] + b', "timestamp": "soon"}'], ids=["cut", "undated"]
)
def test_another_days_conversation_that_says_less_leaves_a_record_in_quarantine(assay, model, runtime, damage):
    def greeting(name, text):
        messages = [{"role": "user", "content": text}, {"role": "assistant", "content": "One moment, please."}]
        return line({"conversation_id": name, "user_id": "ana", "messages": messages})

    play_judge(model)
    for data in (damage(greeting("mon", "Hi, where is my order?")), greeting("tue", "Hi")):
        Path("log.jsonl").write_bytes(line(chat("c1")) + b"\n" + data + b"\n")
        assay("conversations", "ingest", "log.jsonl")
        assert count_quarantined(runtime.blobs) == 1


@pytest.mark.parametrize("user_field", [[], ["--field", "user_id=task"]])
def test_a_file_read_again_with_the_advised_field_leaves_nothing_to_redrive(assay, model, runtime, user_field):
    play_judge(model)
    rows = [{"task": n, "info": {"user_id": "ann"}, "traj": turns(f"Where is parcel {n}?", "Here.")} for n in (1, 2)]
    Path("log.json").write_bytes(b"[" + b",".join(map(line, rows)) + b"]")
    assert "--field messages=traj" in assay("conversations", "ingest", "log.json").err
    assert count_quarantined(runtime.blobs) == 2

    assert assay("conversations", "ingest", "log.json", "--field", "messages=traj", *user_field).status == 0
    assert (len(list(unattributed(runtime.items))), count_quarantined(runtime.blobs)) == (0, 0)


@pytest.mark.parametrize("user", ["ann.smith@example.com", 73914268])
@pytest.mark.parametrize("after", [b"\n", b"\r\n"])
def test_a_line_cut_inside_its_user_id_leaves_nothing_to_erase_and_is_still_mended(assay, model, runtime, user, after):
    play_judge(model)
    whole = line({"messages": turns("Where is my okapi?", "Here."), "user_id": user})

    def losses_after(data):
        Path("log.jsonl").write_bytes(line(chat("c1")) + b"\n" + data)
        assay("conversations", "ingest", "log.jsonl")
        return len(list(unattributed(runtime.items))), count_quarantined(runtime.blobs)

    assert losses_after(whole[:-4] + after) == (1, 1)
    assert not [text for text in ("okapi", str(user)[:5]) if text in stored()]
    assert losses_after(whole.replace(b"okapi", b"yak") + b"\n") == (1, 1)
    assert losses_after(whole + b"\n") == (0, 0)


def test_a_line_cut_inside_its_user_id_leaves_nothing_when_the_next_is_joined_to_it(assay, model):
    play_judge(model)
    cut = line({"messages": turns("Where is my okapi?"), "user_id": "ann.smith@example.com"})[:-9]
    Path("log.jsonl").write_bytes(line(chat("c1")) + b"\n" + cut + line(chat("c2")) + b"\n")
    assay("conversations", "ingest", "log.jsonl")
    assert "zebra" in stored() and "okapi" not in stored() and "ann.smith" not in stored()


def test_forget_finds_a_stored_record_that_ends_inside_the_users_id(assay, runtime):
    text = '{"messages": [], "user_id": "Ann.smith@exa'
    record = Quarantined(id="q", at=now(), place="log", reason="cut", text=text, expires=now() + timedelta(days=1))
    runtime.blobs.put("quarantine/q.json", record.model_dump_json().encode())
    erased = [assay("conversations", "forget", f"{name}.smith@example.com", "--json").json for name in ("bob", "ann")]
    assert [each["quarantined"] for each in erased] == [0, 1]


@pytest.mark.parametrize("result", ["Found.", '{"user_id": "ann", "mail": "ann@example.com"}'])
def test_redrive_does_not_repeat_what_a_file_of_another_name_has_stored(assay, model, runtime, result):
    play_judge(model)
    found = [*turns("Where is it?", "Let me see."), {"role": "tool", "content": result}, *turns("And?", "Here.")]
    same = {"user_id": "ann", "traj": found}
    others = [same | {"user_id": "bob"}, same | {"traj": [*found[:-1], found[-1] | {"content": "Lost."}]}]
    Path("first.jsonl").write_bytes(b"\n".join(map(line, [same, *others])) + b"\n")
    Path("copy.jsonl").write_bytes(line(same) + b"\n")
    assay("conversations", "ingest", "first.jsonl")
    assay("conversations", "ingest", "copy.jsonl", "--field", "messages=traj")

    assert assay("conversations", "quarantine", "--redrive", "--field", "messages=traj").status == 0
    assert len(list(ConversationStore(runtime.blobs, runtime.items).heads())) == 3
    assert (len(list(unattributed(runtime.items))), count_quarantined(runtime.blobs)) == (0, 0)


MAILED = turns("Write to ann@example.org.", "Sent.", COMPLAINT, "Sorry.")
LOOKED_UP = [*turns("Where is it?", "Let me see."), {"role": "tool", "content": '{"user_id": "ann"}'}, *MAILED[2:]]
ARGUMENTS = '{"user_id": "ann", "to": "ann@example.org", "password": "hunter2hunter2"}'
CALL = {"id": "t1", "type": "function", "function": {"name": "send", "arguments": ARGUMENTS}}
CALLED = [LOOKED_UP[0], LOOKED_UP[1] | {"tool_calls": [CALL]}, LOOKED_UP[2] | {"tool_call_id": "t1"}, MAILED[1]]


@pytest.mark.parametrize("redrive_first", [False, True])
@pytest.mark.parametrize(("kept", "copied"), [(4, 4), (2, 4), (4, 2)])
@pytest.mark.parametrize(
    ("who", "said"),
    [({}, MAILED), ({"user_id": "ann"}, LOOKED_UP), ({}, CALLED)],
    ids=["masked text", "masked user", "masked arguments"],
)
def test_a_redriven_record_and_its_copy_are_one_conversation(
    assay, model, runtime, who, said, kept, copied, redrive_first
):
    play_judge(model)
    Path("first.jsonl").write_bytes(line(who | {"traj": said[:kept]}) + b"\n")
    Path("copy.jsonl").write_bytes(line(who | {"traj": said[:copied]}) + b"\n")
    assay("conversations", "ingest", "first.jsonl")
    for command in [("ingest", "copy.jsonl"), ("quarantine", "--redrive")][:: -1 if redrive_first else 1]:
        assert assay("conversations", *command, "--field", "messages=traj").status == 0
    store = ConversationStore(runtime.blobs, runtime.items)
    assert [len(store.state(key).transcript.messages) for key, _ in store.heads()] == [4]


def test_redrive_ends_the_loss_of_a_record_that_a_file_of_another_name_has_stored(assay, model):
    play_judge(model)
    record = chat("c1")
    record["traj"] = record.pop("messages")
    for name, field in (("first.jsonl", []), ("copy.jsonl", ["--field", "messages=traj"])):
        Path(name).write_bytes(line(record) + b"\n")
        assay("conversations", "ingest", name, *field)
    redriven = assay("conversations", "quarantine", "--redrive", "--field", "messages=traj", "--json").json
    assert (redriven["judged"], redriven["signals"]["dissatisfied"]) == (1, 1)


@pytest.mark.parametrize("rule", ['exclude = {user_id = ["bob"]}', 'include = {user_id = ["ann"]}'])
def test_redrive_takes_the_users_that_ingest_would(assay, model, rule):
    play_judge(model)
    Path("assay.toml").write_text(f"[conversations]\n{rule}")
    rows = [{"conversation_id": f"of-{user}", "user_id": user, "traj": MAILED} for user in ("ann", "bob")]
    Path("log.jsonl").write_bytes(b"\n".join(map(line, rows)) + b"\n")
    assay("conversations", "ingest", "log.jsonl")
    redriven = assay("conversations", "quarantine", "--redrive", "--field", "messages=traj", "--json").json
    assert redriven["skipped"] == {"filtered": 1}
    assert assay("conversations", "verdicts", "--json").json["conversation_id"] == "of-ann"


@pytest.mark.parametrize("copied", [False, True])
def test_a_redriven_user_whose_id_is_an_address_under_an_unknown_key_stays_that_user(assay, model, runtime, copied):
    play_judge(model)
    fields = ("--field", "messages=traj", "--field", "user_id=who")
    for name, given in [("first.jsonl", ()), ("copy.jsonl", fields)][: 1 + copied]:
        Path(name).write_bytes(line({"who": "ann@example.org", "traj": turns("Where is my okapi?", "Here.")}) + b"\n")
        assay("conversations", "ingest", name, *given)
    assert assay("conversations", "quarantine", "--redrive", *fields).status == 0
    assert len(list(ConversationStore(runtime.blobs, runtime.items).heads())) == 1
    assert assay("conversations", "forget", "ann@example.org", "--json").json["conversations"] == 1
    assert "okapi" not in stored()


@pytest.mark.parametrize("key", ["who", "user_id"])
def test_a_redriven_address_with_capitals_is_the_user_that_ingest_makes_of_it(assay, model, key):
    play_judge(model)
    fields = ("--field", "messages=traj", "--field", f"user_id={key}")

    def ingest(name, *given):
        record = {"conversation_id": name, key: "Ann@Example.org", "traj": turns("Where is my okapi?", "Here.")}
        Path(f"{name}.jsonl").write_bytes(line(record) + b"\n")
        assay("conversations", "ingest", f"{name}.jsonl", *given)

    ingest("c1")
    assay("conversations", "quarantine", "--redrive", *fields)
    ingest("c2", *fields)
    first, second = verdicts(lambda *arguments: assay("conversations", *arguments)).values()
    assert first["user_id"] == second["user_id"]
    assert assay("conversations", "forget", "ann@example.org", "--json").json["conversations"] == 2


def test_an_id_that_only_begins_like_a_pseudonym_is_still_excluded(assay, model):
    play_judge(model)
    Path("assay.toml").write_text('[conversations]\nexclude = {user_id = ["*bob"]}')
    Path("log.jsonl").write_bytes(line(chat("c1", user_id="pseudonym:bob")) + b"\n")
    assert assay("conversations", "ingest", "log.jsonl", "--json").json["skipped"] == {"filtered": 1}
