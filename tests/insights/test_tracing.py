import json
from pathlib import Path

import pytest

from assay.core.changes import PromptChange, apply_changes
from assay.insights.diagnosis import gathering
from assay.insights.instructions import outline, split
from tests.support.insights import asks, conversation, fenced, land, traced, traffic

SECTIONS = """\
You help Acme's customers.

# Email
- Keep it brief.
- Sign off.

# Chat
- Keep it brief.
- Use no emoji.

<refunds>
1. Check the order. Then say how
long it takes.
</refunds>
Be kind.
"""


def test_an_instruction_keeps_its_section():
    assert [each.section for each in split(SECTIONS)] == [None, *["Email"] * 2, *["Chat"] * 2, *["refunds"] * 2, "Chat"]
    assert "# Chat\nKeep it brief.\nUse no emoji.\n<refunds>\nCheck the order.\n" in outline(SECTIONS)


@pytest.mark.parametrize(
    ("reply", "old", "new"),
    [
        (traced("missing", "Sign off.", "Greet them."), "- Sign off.\n", "- Sign off.\n- Greet them.\n"),
        (traced("missing", "Check the order.", "Apologise."), "it takes.\n", "it takes.\n2. Apologise.\n"),
        (traced("missing", "Keep it brief.", "Be quick.") | {"section": "# Chat"}, "- Use", "- Be quick.\n- Use"),
        (
            traced(quote="Keep it brief.", new_text="Explain.") | {"section": "Chat"},
            "Keep it brief.\n- Use",
            "Explain.\n- Use",
        ),
        (traced(quote="Keep it brief.", new_text="") | {"section": "Email"}, "Email\n- Keep it brief.", "Email"),
    ],
)
def test_a_change_lands_in_the_section_that_was_meant(assay, model, reply, old, new):
    land(assay, traffic(4))
    Path("prompt.md").write_text(SECTIONS)
    model.on(asks("relation"), reply)
    [complaint] = assay("diagnose", "--prompt", "prompt.md", "--json").json["categories"]
    changes = [PromptChange(**each) for each in complaint["hypothesis"]["candidate"]["changes"]]
    assert apply_changes(SECTIONS, changes) == SECTIONS.replace(old, new)


@pytest.mark.parametrize("reply", [traced("missing", "", "Greet them."), traced(quote="Keep it brief.")])
def test_a_change_whose_section_is_not_known_is_not_guessed_at(assay, model, reply):
    land(assay, traffic(4))
    Path("prompt.md").write_text(SECTIONS)
    model.on(asks("relation"), reply)
    ran = assay("diagnose", "--prompt", "prompt.md", "--json")
    assert (ran.status, ran.json["draft"]) == (3, None)


def test_tracing_is_given_the_policy_and_rubric_that_the_judge_had(assay, model, monkeypatch):
    Path("policy.md").write_text("Never deploy on a Friday.")
    monkeypatch.setenv("ASSAY_CONVERSATIONS__POLICY", "policy.md")
    land(assay, traffic(4))
    Path("policy.md").write_text("Deploy whenever you like.")
    assert assay("diagnose").status == 0
    [call] = filter(asks("relation"), model.calls)
    assert (fenced(call.system, "policy"), "task_completeness" in call.system) == ("Never deploy on a Friday.", True)


def test_very_many_findings_are_sampled_by_user_and_it_says_so(assay, model, monkeypatch):
    land(assay, [conversation(f"c{n}", f"u{n // 2}", large=n % 4 < 2) for n in range(48)])
    whole = assay("diagnose", "--json").json
    assert (whole["sampled_from_users"], len(whole["categories"][0]["members"])) == (None, 24)
    monkeypatch.setattr(gathering, "MOST_FLAGGED", 9)
    sampled = assay("diagnose", "--json").json
    [complaint] = sampled["categories"]
    assert (sampled["sampled_from_users"], complaint["users"], complaint["conversations"]) == (24, 4, 8)
    sql = "SELECT user_id, bool_or(dissatisfied) AS flagged FROM verdicts GROUP BY 1 ORDER BY 1"
    flagged = [place for place, row in enumerate(assay("query", sql, "--json").json) if row["flagged"]]
    assert (sampled["users"], sampled["conversations"]) == (flagged[4], 2 * flagged[4])
    assert f"a random sample of {flagged[4]} of 24 users" in json.dumps(sampled["notes"])
