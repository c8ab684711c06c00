"""A log that the first release stored as plain chat is the same conversation when today's readers take it."""

import json
from io import BytesIO

import pytest

from assay.conversations.intake.ingest import Ingest
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from tests.conversations.test_schedules import Inbox
from tests.support import logs
from tests.support.logs import exchanges, openai, script

TALK = exchanges("Find my walrus.", "It left today.", "It did not.", "Sorry.", "Well?", "Tomorrow.")
DEVICE = "user_d1_account__session_s1"


def litellm(steps, **who):
    return {"messages": openai(steps[:-1]), "response": {"choices": [{"message": openai(steps)[-1]}]}, **who}


def cline_as_chat(steps):
    for number, (role, text) in enumerate(steps):
        if role == "user":
            tag = "feedback" if number else "task"
            yield {"role": role, "content": f"<{tag}>\n{text}\n</{tag}>"}
            yield {"role": "system", "content": "<environment_details>\n</environment_details>"}
        else:
            yield {"role": role, "content": text}


# The log, what the first release read from it, the id that it derived, and the user as they are known today.
LOGS = {
    "litellm": (
        lambda steps: litellm(steps, end_user="u1"),
        {"messages": openai(TALK[:4])},
        "16b71ffeb6f9cfd2ecb6",
        "u1",
    ),
    "claude-code": (
        lambda steps: litellm(steps, metadata={"user_id": DEVICE}),
        {"messages": openai(TALK[:4]), "user_id": DEVICE},
        "a994567da8060add6947",
        "d1",
    ),
    "cline": (
        lambda steps: {"messages": logs.LOG_WRITERS["cline"](steps)[0]["messages"], "user_id": "u1"},
        {"messages": list(cline_as_chat(TALK[:4])), "user_id": "u1"},
        "c741da7060d5975ebcec",
        "u1",
    ),
}


class Store:
    def __init__(self, runtime):
        self.pipeline = Pipeline(runtime)
        self.intake = Ingest(self.pipeline, Inbox(), FieldMapping())

    def take_as_read(self, fields):
        self.intake.take(("log", Conversation(**fields)))

    def ingest(self, record, *, as_new=False):
        for place, found in self.intake.read(BytesIO(json.dumps(record).encode()), "log"):
            self.intake.take((place, found.model_copy(update={"plain_reading": None}) if as_new else found))

    def conversations(self):
        rows = self.pipeline.verdicts.read(self.pipeline.judge.version.version)
        return {row.conversation_id: script(self.pipeline.store.load(row.conversation_id)) for row in rows}

    def forget(self, user):
        self.pipeline.store.forget(self.pipeline.pseudonyms.user(user))


@pytest.fixture(params=LOGS)
def upgraded(request, runtime):
    write, first_reading, first_id, user = LOGS[request.param]
    store = Store(runtime)
    store.take_as_read(first_reading)
    assert list(store.conversations()) == [first_id]
    return store, write, first_id, user


def test_the_log_goes_on_under_its_first_id_and_is_erased_with_its_user(upgraded):
    store, write, first_id, user = upgraded
    for end in (2, 4, 6, 4):
        store.ingest(write(TALK[:end]))
    assert store.conversations() == {first_id: TALK}
    store.forget(user)
    assert store.conversations() == {} and store.pipeline.store.load(first_id) is None


def test_a_log_that_was_stored_both_ways_becomes_one(upgraded):
    store, write, first_id, _ = upgraded
    store.ingest(write(TALK[:4]), as_new=True)
    assert len(store.conversations()) == 2
    store.ingest(write(TALK[:4]))
    assert list(store.conversations().values()) == [TALK[:4]] and store.pipeline.store.load(first_id) is None


def test_the_log_of_a_user_who_was_erased_meanwhile_takes_the_first_copy_with_it(upgraded):
    store, write, _, user = upgraded
    store.forget(user)
    store.ingest(write(TALK[:4]))
    assert store.conversations() == {}


def test_a_visitor_who_says_the_same_keeps_their_own_conversation(runtime):
    store = Store(runtime)
    for who in ({}, {"end_user": "u1"}, {"end_user": "u2"}):
        store.ingest(litellm(TALK[:2], **who))
    assert len(store.conversations()) == 3
