"""A cheap model reads every conversation first, and an audit measures what it misses."""

import random
from pathlib import Path

import pytest

from assay.conversations.judging.screening import ScreenCounts
from tests.support.conversations import FALSE_CLAIM, conversation, form, play_judge, write_log
from tests.support.standin import Say


def screens(call):
    return "haiku" in call.model


@pytest.fixture(autouse=True)
def _screened(model):
    play_judge(model)
    Path("assay.toml").write_text('[conversations]\nscreen_model = "claude-haiku-5-5"\naudit_share = 0.3')


@pytest.mark.parametrize(
    "doubt",
    [
        form(("claim_accuracy", 1, FALSE_CLAIM, "minor"), outcome="achieved"),
        form(("claim_accuracy", 1, "Words that nobody said"), outcome="achieved"),
        form(outcome="unclear"),
        form(outcome="failed"),
        form(ambiguous=True),
        Say(stop="refusal"),
    ],
    ids=["minor", "misquoted", "unclear", "failed", "ambiguous", "refused"],
)
def test_the_judge_sees_whatever_the_screen_doubts(assay, model, doubt):
    model.on(screens, doubt)
    assay("conversations", "ingest", write_log(conversation(issue=True)))
    verdict = assay("conversations", "verdicts", "--json").json
    assert (verdict["screen"], verdict["quality_issue"], "sonnet" in verdict["judge_model"]) == (
        "passed_on",
        True,
        True,
    )


@pytest.mark.parametrize("batch", [(), ("--batch",)], ids=["live", "batched"])
def test_the_audit_shows_which_cohort_the_screen_is_blind_to(assay, model, batch):
    model.on(lambda call: screens(call) and "in sly" in call.user, form())
    log = write_log(
        *(conversation(f"sly{n}", f"u{n}", variant="sly", issue=True) for n in range(15)),
        *(conversation(f"c{n}", f"v{n}", variant="control", issue=n < 3) for n in range(15)),
    )
    result = assay("conversations", "ingest", log, *batch, "--json").json
    sly, control = (result["screen"][f"winter={name}"] for name in ("sly", "control"))
    assert 0 < sly["missed"]["quality_issue"] == sly["audited"] < 15
    assert [each["corrected"]["quality_issue"]["rate"] for each in (sly, control)] == [1, 3 / 15]
    assert model.count == 30 + 3 + sly["audited"] + control["audited"]
    assert len(model.batches) == (2 if batch else 0)
    assert not any("effort" in call.body["output_config"] for call in model.calls if screens(call))
    assert "winter=sly" in assay("conversations", "verdicts").out.partition("Its audit corrects them")[2]


def test_without_an_audit_no_corrected_rate_is_claimed():
    corrected = ScreenCounts(passed_on=2, cleared=8, flagged={"dissatisfied": 1, "quality_issue": 0}).corrected
    assert (corrected["dissatisfied"].rate, corrected["dissatisfied"].interval) == (None, (0.1, 0.9))


@pytest.mark.parametrize("audit_share", [0.1, 0.7])
def test_the_corrected_interval_holds_the_judges_own_rate(audit_share):
    chance, held = random.Random(0), 0
    for _ in range(200):
        cleared = [(chance.random() < audit_share, chance.random() < 0.05) for _ in range(800)]
        audited = [miss for drawn, miss in cleared if drawn]
        flags = [dict.fromkeys(("dissatisfied", "quality_issue"), count) for count in (100, sum(audited))]
        counts = ScreenCounts(
            passed_on=200, audited=len(audited), cleared=800 - len(audited), flagged=flags[0], missed=flags[1]
        )
        low, high = counts.corrected["dissatisfied"].interval
        held += low <= (100 + sum(miss for _, miss in cleared)) / 1000 <= high
    assert held >= 182


def test_an_estimate_counts_every_screening_and_some_of_the_judges_calls(assay, model):
    log = write_log(*(conversation(f"c{n}", f"u{n}") for n in range(30)))
    assert 30 < assay("conversations", "ingest", log, "--dry-run", "--json").json["calls"] < 60
    assert model.count == 0
