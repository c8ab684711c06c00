"""A need stays on the overview until that very need is met, and no run is too old to count."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from assay.insights.calibration.results import CALIBRATIONS
from assay.insights.revalidation.results import REVALIDATIONS
from assay.report import evaluations
from assay.report.addresses import item_page, run_page
from tests.support import factory, insights
from tests.support.standin import KEY, Fault, Say


def again(runtime, history, run, times, **changes):
    """Later runs like this one."""
    for number in range(times):
        created = history.latest(runtime).created + timedelta(seconds=1)
        later = {"run_id": f"later-{created:%H%M%S}-{number}", "created": created}
        history.save(runtime, run.model_copy(update=later | changes))


def write_test(path, expected, template="Say: {{word}}"):
    cases = [{"input": {"word": word}, "checks": [{"type": "contains", "value": expected}]} for word in "abc"]
    spec = {"id": "support/say", "title": "Say", "department": "support", "description": "Say.", "cases": cases}
    return factory.write_catalog(spec | {"template": template}, path=path)


def test_a_failing_file_is_cleared_only_by_its_own_pass_or_by_a_person(assay, model, visitor):
    model.on(lambda call: True, "Hello.")
    assert assay("test", write_test("refunds.yaml", "refund")).status == 1
    assert assay("test", write_test("greeting.yaml", "Hello")).status == 0
    page = visitor.get("/")
    assert ("refunds.yaml" in page.words, "greeting.yaml" in page.words) == (True, False)
    assert "Nothing needs a person" in page.submit("set_aside", reason="We dropped that file.").words
    assay("test", "refunds.yaml")
    assert "A test is failing" in visitor.get("/").words
    assay("test", write_test("refunds.yaml", "Hello"))
    assert "Nothing needs a person" in visitor.get("/").words


def test_a_test_run_shows_its_edit_and_searches_every_case(assay, model, visitor, monkeypatch):
    model.on(lambda call: True, lambda call: "Hello, needle." if call.user.endswith("c") else "Hello.")
    old, new = write_test("old.yaml", "Hello"), write_test("new.yaml", "Hello", "Whisper: {{word}}")
    assay("test", new, "--against", old)
    monkeypatch.setattr(evaluations, "MOST_CASES", 1)
    page = visitor.get("tests.html?q=needle")
    assert "<del>Say</del><ins>Whisper</ins>" in page.html
    assert all(words in page.words for words in ("new.yaml", "1 of 3 cases", "Case 3: c"))


def test_ten_unrelated_revalidations_hide_no_failure_and_an_old_run_opens(copied, runtime, visitor):
    runs = list(REVALIDATIONS.all(runtime))
    failed, items = (next(each for each in runs if getattr(each, part)) for part in ("comparisons", "recipes"))
    ablation = next(each for each in runs if each.ablations)
    passes = [each.model_copy(update={"regression": False}) for each in failed.comparisons]
    elsewhere = [failed.targets[0], failed.targets[1].model_copy(update={"name": "another model"})]
    again(runtime, REVALIDATIONS, ablation, 1)
    again(runtime, REVALIDATIONS, failed, 10, comparisons=passes, targets=elsewhere)
    again(runtime, REVALIDATIONS, failed, 1, comparisons=passes, incomplete="The cap was reached.")
    again(runtime, REVALIDATIONS, failed, 1, comparisons=passes, prompt_ids=["another/agent"])
    on_old = [each.model_copy(update={"status": "passes", "runner": insights.OLD}) for each in items.recipes]
    again(runtime, REVALIDATIONS, items, 1, recipes=on_old)
    page = visitor.get("/")
    assert "no longer pass the gate" in page.words
    found = page.follow("A revalidation found a regression")
    assert ("12 of 25 regressed" in found.words, "The request Do the small task" in found.words) == (True, True)
    assert visitor.get(run_page(ablation.run_id)).status == 200
    again(runtime, REVALIDATIONS, failed, 1, comparisons=passes)
    assert not [each for each in ("found a regression", "is incomplete") if each in visitor.get("/").words]


def test_what_was_measured_stays_measured(copied, runtime, visitor):
    first = next(each for each in CALIBRATIONS.all(runtime) if "dissatisfied" in each.metrics)
    agreement = first.metrics["dissatisfied"]
    again(
        runtime, CALIBRATIONS, first, 1, metrics={"dissatisfied": agreement.model_copy(update={"n": 50, "kappa": 0.2})}
    )
    again(runtime, CALIBRATIONS, first, 11, metrics={"confirmed": agreement})
    assert "User dissatisfied : kappa 0.20 on 50 labels" in visitor.get("calibration.html").words
    assert all(words in visitor.get("/").words for words in ("often disagrees with people", "too lenient"))


def test_a_live_item_that_cannot_be_scored_needs_a_person_until_it_is(assay, model, visitor):
    factory.play_factory(model)
    model.on(factory.asks("generate", about="Harder"), Say(stop="refusal"))
    for description, status, heading in (("Sort.", 0, "Nothing"), ("Harder.", 3, "1 thing"), ("Sort.", 0, "Nothing")):
        path = factory.write_catalog(factory.spec(cases=factory.CASES, description=description))
        assert assay("factory", "run", path).status == status
        assert f"<h1>{heading} needs a person" in visitor.get("/").html
        assert ("could not be scored" in visitor.get(item_page("support/triage")).words) == bool(status)


@pytest.mark.parametrize(("fault", "cause"), [(Fault(401, "invalid API key"), "key"), (Fault(529), "529")])
def test_a_judge_that_cannot_work_is_a_need_until_it_has_judged(assay, model, visitor, fault, cause):
    model.on(lambda call: True, fault)
    Path("log.jsonl").write_text(json.dumps(insights.traffic(1)[0]))
    assert assay("conversations", "ingest", "log.jsonl").status in (2, 3)
    page = visitor.get("/").words
    assert cause in page[page.index("The judge cannot work") :]
    assert KEY not in page
    insights.play_judge(model)
    assert assay("conversations", "ingest", "log.jsonl").status == 0
    assert "Nothing needs a person" in visitor.get("/").words
