from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.conversations.judging.models import Finding
from assay.core.changes import without
from assay.insights.diagnosis.categories import ComplaintCategoriser, SortedFinding
from assay.insights.instructions import split
from tests.support.insights import PLAN, PLANTED, PROMPT, UNTESTED, asks, conversation, land, traced, traffic
from tests.support.standin import Fault


def test_a_prompt_splits_into_sentences_items_and_code():
    prompt = (
        "# Role\nYou help, e.g. With code. Be kind,\nand be quick.\n\n<rules>\n1. Test.\n- Test.\n</rules>\n---\n"
        "```sh\n# One. Two.\n```\n先读。再改。"
    )
    texts = ["You help, e.g. With code.", "Be kind,\nand be quick.", "Test.", "Test.", "```sh\n# One. Two.\n```"]
    found = split(prompt)
    assert [each.text for each in found] == [*texts, "先读。", "再改。"]
    assert "<rules>\n- Test.\n" in without(prompt, found[2].start, found[2].end)
    assert "# Role\nBe kind," in without(prompt, found[0].start, found[0].end)


def test_an_id_survives_edits_elsewhere():
    before, after = split(PROMPT), split(f"Be safe.\n{PROMPT}".replace("- ", "* ").replace("brief", "short"))
    assert [each.id for each in before[:2]] == [each.id for each in after[1:3]]
    assert before[2].id != after[3].id


@given(st.lists(st.sampled_from(["Go.", " ", "\n", "\r\n", "- ", "1. ", "```", "# ", "a", "<b>", "。"])).map("".join))
def test_instructions_are_distinct_ordered_spans(prompt):
    found, end = split(prompt), 0
    assert len({each.id for each in found}) == len(found)
    for each in found:
        assert (prompt[each.start : each.end], each.start >= end) == (each.text, True)
        end = each.end


def test_users_and_not_findings_rank_a_category_and_later_runs_show_trends(assay, model):
    land(assay, [conversation(f"a{n}", "loud", large=True) for n in range(4)] + traffic(1))
    first = assay("diagnose", "--json").json
    assert [(each["users"], each["findings"], each["new"]) for each in first["categories"]] == [(2, 10, True)]
    model.calls.clear()
    assay("diagnose")
    assert not model.calls

    Path("draft-experiment.yaml").write_text("edited")
    land(assay, [conversation(f"b{n}", f"quiet{n}", large=False, turn=UNTESTED) for n in range(3)])
    second = assay("diagnose", "--json").json
    new, old = second["categories"]
    assert (new["id"], new["users"], new["new"], new["hypothesis"]["relation"]) == (
        "changes-not-tested",
        3,
        True,
        "missing",
    )
    assert (old["new"], old["previous"]["users"], old["examples"][0]["quote"][:4] in (PLAN[:4], "Stop")) == (
        False,
        2,
        True,
    )
    assert Path("draft-experiment.yaml").read_text() == "edited"
    prompts = [
        each["prompt"] for each in assay("experiment", "create", second["draft_file"], "--json").json["variants"]
    ]
    assert prompts[1].endswith("Run the tests before you say that a task is done.\n")
    assert prompts[2] == PROMPT.replace(PLANTED, "Carry the task out.")


def test_many_findings_go_to_the_model_in_batches(runtime, model):
    findings = [
        SortedFinding(
            f"users/u{n}", f"c{n}", Finding(dimension="scope", message=1, quote="secret", summary=f"Only planned {n}.")
        )
        for n in range(500)
    ]
    categoriser = ComplaintCategoriser(runtime, findings, 4)
    assert categoriser.discover(runtime.gateway.session("run"), findings) is None
    assert {each.category for each in findings} == {"task-left-incomplete"}
    assert len(model.calls) == 1 + -(-500 // categoriser.batch_size)
    assert all(len(call.user) < 3000 and "secret" not in call.user for call in model.calls)


def test_an_invented_quote_blames_nothing_and_is_tried_again(assay, model):
    land(assay, traffic(4))
    model.on(asks("relation"), traced(quote="Never finish anything."))
    ran = assay("diagnose", "--json")
    assert (ran.status, ran.json["categories"][0]["hypothesis"], ran.json["draft"]) == (3, None, None)
    model.on(asks("relation"), traced("neither"))
    ran = assay("diagnose")
    assert (ran.status, "the prompt is not the cause" in ran.out, "no draft" in ran.out) == (0, True, True)


def test_a_window_cohort_or_surface_selects(assay, model):
    marked = {"timestamp": "2026-03-02T18:00:00Z", "surface": "IDE", "assignments": {"winter": "act"}}
    land(assay, traffic(6) + [conversation(f"m{n}", f"m{n}", large=True, **marked) for n in range(2)])
    for options in (["--until", "2026-03-02"], ["--surface", "ide"], ["--cohort", "winter=act"]):
        assert assay("diagnose", *options, "--json").json["conversations"] == 2
    assert assay("diagnose", "--since", "2 days", "--json").json["conversations"] == 6
    assert "Widen the selection" in assay("diagnose", "--surface", "web").err


@pytest.mark.parametrize(
    ("options", "advice"),
    [([], "conversations ingest"), (["--since", "03/02/2026"], "2026-12-01"), (["--cohort", "act"], "then =")],
)
def test_bad_input_says_what_to_do(assay, model, options, advice):
    ran = assay("diagnose", *options)
    assert (ran.status, advice in ran.err, ran.out) == (2, True, "")


def test_a_log_with_no_prompt_needs_a_file(assay, model):
    land(assay, traffic(4, prompt=None))
    model.calls.clear()
    Path("prompt.md").write_text(PROMPT)
    assert "--prompt FILE" in assay("diagnose").err
    assert "--baseline-prompt FILE" in assay("revalidate").err
    assert assay("diagnose", "--prompt", "prompt.md", "--dry-run", "--json").json["calls"] == 7
    assert not model.calls
    assert f'under "Rules" contributes: "{PLANTED}"' in assay("diagnose", "--prompt", "prompt.md").out


def test_last_time_is_never_a_run_that_failed(assay, model):
    land(assay, [conversation(f"a{n}", f"loud{n}", large=True) for n in range(2)])
    first = assay("diagnose", "--json").json
    land(assay, [conversation(f"b{n}", f"quiet{n}", large=False, turn=UNTESTED) for n in range(3)])
    outage = [True]
    model.on(lambda call: outage and asks("assignments")(call), Fault(400, "no"))
    assert assay("diagnose").status == 3
    outage.clear()
    assert {each["previous"]["run_id"] for each in assay("diagnose", "--json").json["categories"]} == {first["run_id"]}
