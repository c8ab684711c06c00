"""A mended line ends the loss that it was, even if that named no conversation."""

from pathlib import Path

import pytest

from assay.conversations.intake.quarantine import count_quarantined
from assay.conversations.intake.unattributed import unattributed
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
