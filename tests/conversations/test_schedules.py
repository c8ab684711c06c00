"""Any duplication, reordering and crash schedule ends in the same verdicts."""

from contextlib import closing, suppress
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import given, settings
from hypothesis import strategies as st

from assay.conversations.intake.ingest import Ingest
from assay.conversations.judging.worker import work
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from tests.support.conversations import COMPLAINT, CONFIRMATION, FALSE_CLAIM, conversation, play_judge, turns

SAID = turns("Fix the test.", FALSE_CLAIM, COMPLAINT, "Sorry.", CONFIRMATION)
RECORDS = [
    conversation("parts", variant="new", ended=False, messages=SAID[:2]),
    {"conversation_id": "parts", "offset": 2, "messages": SAID[2:4]},
    {"conversation_id": "parts", "offset": 4, "messages": SAID[4:], "assignments": {"winter": "drifted"}},
    *(conversation("resent", "u2", variant="control", messages=SAID[:length]) for length in (1, 3)),
    *(conversation(None, "u3", messages=SAID[:length]) for length in (2, 4)),
]


class CrashError(Exception):
    pass


class Fragile:
    """A store or a queue whose process dies, as `fates` says, before or after a write."""

    def __init__(self, inner, fates):
        self._inner, self._fates = inner, fates

    def __getattr__(self, name):
        def write(*arguments, **keywords):
            fate = next(self._fates, None)
            result = fate == "before" or getattr(self._inner, name)(*arguments, **keywords)
            if fate:
                raise CrashError
            return result

        return write if name in ("put", "delete", "send") else getattr(self._inner, name)


class Inbox(list):
    def send(self, ticket, delay=0):
        self.append(ticket)


def play(runtime, records, picks=(), fates=()):
    """Records and tickets wait in one inbox. `picks` says which comes next; what crashed is delivered again."""
    folder, picks, fates = Path(mkdtemp(dir=".")), iter(picks), iter(fates)
    inbox, session = Inbox(Conversation(**each) for each in records), runtime.gateway.session("test")
    with closing(SqliteItems(folder / "items.sqlite")) as items:
        pipeline = Pipeline(runtime, (Fragile(FolderBlobs(folder), fates), Fragile(items, fates)))
        ingest = Ingest(pipeline, Fragile(inbox, fates), FieldMapping())
        while inbox:
            at = next(picks, 0) % len(inbox)
            with suppress(CrashError):
                if isinstance(inbox[at], Conversation):
                    ingest.take(("stream", inbox[at]))
                else:
                    work(pipeline, session, inbox[at])
                del inbox[at]
        return sorted(pipeline.verdicts.read(pipeline.judge.version.version), key=lambda each: each.conversation_id)


def test_any_schedule_ends_in_the_same_verdicts(runtime, model):
    play_judge(model)
    expected = play(runtime, RECORDS)
    assert {
        (*each.assignments.values(), each.dissatisfied, each.quality_issue, each.confirmed) for each in expected
    } == {
        ("new", True, True, True),
        ("control", True, True, False),
        (True, True, False),
    }

    @settings(max_examples=40)
    @given(st.randoms(use_true_random=True), st.sampled_from([0, 0.1, 0.4]))
    def check(chance, crashes):
        records = RECORDS + chance.choices(RECORDS, k=chance.randrange(6))
        fates = chance.choices([None, "before", "after"], [1, crashes, crashes], k=80)
        assert play(runtime, records, chance.choices(range(100), k=200), fates) == expected

    check()
