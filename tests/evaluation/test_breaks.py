"""A fix does not offset a break, and noise is no break."""

from itertools import count
from pathlib import Path

import pytest

from assay.files.documents import to_yaml
from benchmarks.breaks import failing_runs
from tests.support.standin import Fault


def letters(name, known):
    spec = {"id": "t/x", "system": known, "template": "{{q}}", "checks": [{"type": "contains", "value": "{{q}}"}]}
    Path(name).write_text(to_yaml(spec | {"cases": [{"input": {"q": letter}} for letter in "12345"]}))
    return name


@pytest.fixture
def compare(assay, model):
    model.on(lambda call: True, lambda call: call.system[:4])
    files = (letters("new.yaml", "2345"), "--against", letters("old.yaml", "1234"))
    return lambda *options: assay("test", *files, "--min-pass-rate", "80%", *options)


def test_a_confirmed_break_fails_whatever_was_fixed(compare, model):
    ran = compare("--json", "--junit", "junit.xml")
    [comparison] = ran.json["comparisons"]
    assert (ran.status, comparison["fixed_cases"], comparison["confirmed_cases"]) == (1, [4], [0])
    assert (len(ran.json["results"]), len(model.calls)) == (10, 10 + 2 * 4)
    assert "Fresh samples confirm 1 break" in Path("junit.xml").read_text()
    assert "breaks 1 case" in compare().out.splitlines()[-1]
    assert (compare("--allow-broken", 1).status, len(model.calls)) == (0, 18)


def test_a_case_that_failed_once_is_not_confirmed(compare, model):
    turn = count()
    model.on(lambda call: call.system.startswith("2345") and call.user == "1" and next(turn), "1")
    ran = compare("--json")
    assert (ran.status, [ran.json["comparisons"][0][name] for name in ("broken", "confirmed_cases")]) == (0, [1, []])


def test_a_break_that_could_not_be_sampled_again_is_no_pass(compare, model, monkeypatch):
    monkeypatch.setenv("ASSAY_CALL_ATTEMPTS", "1")
    model.on(lambda call: len(model.calls) > 10, Fault())
    assert compare().status == 3


def test_a_run_in_which_nothing_passes_shows_nothing(assay, model):
    model.on(lambda call: True, "I like turtles")
    ran = assay("test", letters("new.yaml", "a"), "--against", letters("old.yaml", "b"), "--min-pass-rate", 0)
    assert (ran.status, "none could break" in ran.out) == (1, True)


@pytest.mark.parametrize("risk", [0.1, 0.3, 0.5])
def test_a_harmless_edit_with_noisy_replies_seldom_fails(risk):
    assert failing_runs(risk, runs=400) <= 0.05


def test_one_true_break_among_noisy_cases_is_found():
    assert failing_runs(0.1, broken=(0, 1), runs=100) == 1
