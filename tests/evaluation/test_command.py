import json
import sys
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import pytest

from assay.evaluation.runs import EVALUATIONS, load_evaluation
from assay.prompts import Prompts
from tests.support.evaluation import RIGHT, WRONG, answers, play_refunds, rules, write_faq
from tests.support.factory import play_factory
from tests.support.standin import Fault, Say

BIG = "claude-opus-5-6"


@pytest.fixture
def model(model):
    return play_refunds(model)


def counts(ran):
    return [(each["passed"], each["failed"], each["errors"]) for each in ran.json["targets"]]


def inline(*questions, **case):
    return [{"input": {"question": question}, **case} for question in questions]


def test_a_prompt_passes_its_spreadsheet_and_a_rerun_is_free(assay, model, runtime):
    assert assay("test", write_faq(), "--dry-run", "--json").json["calls"] == 16
    ran = assay("test", "faq.yaml", "--json")
    assert (ran.status, counts(ran), ran.json["comparisons"]) == (0, [(8, 0, 0)], [])
    [target], result = ran.json["targets"], ran.json["results"][3]
    assert (target["name"], target["cost_usd"] > 0) == ("support/faq on claude-haiku-5-5", True)
    assert {name: result[name] for name in ("target", "case", "sample", "status", "output")} == {
        "target": 0,
        "case": 3,
        "sample": 0,
        "status": "passed",
        "output": f"Refunds take {RIGHT}.",
    }
    assert [(each["type"], each["status"]) for each in result["checks"]] == [
        ("not-icontains", "passed"),
        ("expected", "passed"),
    ]
    assert not any("Acme Air" in call.system + call.user for call in model.calls if rules(call))
    model.calls.clear()
    assert assay("test", "faq.yaml", "--dry-run", "--json").json["calls"] == 0
    assert (assay("test", "faq.yaml", "--json").json["cost_usd"], model.calls) == (0, [])
    assert assay("registry", "list", "--json").json == []
    stored = load_evaluation(runtime, [*EVALUATIONS.all(runtime)][-1].run_id)
    assert (stored.model_dump(mode="json"), load_evaluation(runtime, "../x")) == (ran.json, None)


def test_a_wrong_edit_is_worse_whatever_the_pass_rate_allows(assay, model):
    options = ("test", write_faq("new.yaml", WRONG), "--against", write_faq(), "--min-pass-rate", 0)
    ran = assay(*options, "--json")
    [comparison] = ran.json["comparisons"]
    assert (ran.status, counts(ran)) == (1, [(8, 0, 0), (0, 8, 0)])
    assert [comparison[name] for name in ("target", "baseline", "fixed", "broken", "conclusion")] == [
        1,
        0,
        0,
        8,
        "worse",
    ]
    shown = assay(*options).out
    assert all(text in shown for text in ("8 broken and 0 fixed", "case 1: How long", WRONG, "another time"))


def test_the_faq_goes_from_a_spreadsheet_to_an_application_and_its_wrong_edit_is_stopped(assay, model):
    play_refunds(play_factory(model))
    assert assay("test", write_faq()).status == assay("factory", "run", "faq.yaml").status == 0
    model.calls.clear()
    for version in ("current", "1"):
        ran = assay("test", write_faq(days=WRONG), "--against", version, "--json")
        assert (ran.status, counts(ran)) == (1, [(8, 0, 0), (0, 8, 0)])
    assert ran.json["targets"][0]["name"] == "support/faq v1 on claude-haiku-5-5"
    assert not any(RIGHT in call.system for call in model.calls if answers(call))
    assay("factory", "run", "faq.yaml")
    assert RIGHT in str(Prompts().get("support/faq").render(question="Refund?"))
    assert assay("test", "faq.yaml", "--against", 2).status == 2


def test_a_baselines_own_failures_do_not_fail_the_run(assay, model):
    ran = assay("test", write_faq(), "--against", write_faq("old.yaml", WRONG), "--json")
    assert (ran.status, ran.json["comparisons"][0]["conclusion"]) == (0, "better")


def test_models_and_prompts_stand_side_by_side(assay, model):
    model.on(lambda call: answers(call) and call.model == BIG and "refund 2" in call.user, "As an AI, no.")
    ran = assay("test", write_faq(), "--model", "claude-haiku-5-5", "--model", BIG, "--json")
    assert (ran.status, counts(ran)) == (1, [(8, 0, 0), (7, 1, 0)])
    assert [(each["broken_cases"], each["conclusion"]) for each in ran.json["comparisons"]] == [([2], "inconclusive")]
    ran = assay("test", "faq.yaml", write_faq("new.yaml", WRONG), "--json")
    assert [each["prompt"] for each in ran.json["targets"]] == ["support/faq (faq.yaml)", "support/faq (new.yaml)"]
    assert (len(ran.json["cases"]), ran.json["comparisons"][0]["broken"]) == (8, 8)


def test_each_model_is_compared_with_the_baseline_on_that_model(assay, model):
    files = (write_faq(questions=1), "--against", write_faq("old.yaml", questions=1))
    ran = assay("test", *files, "--model", f"claude-haiku-5-5,{BIG}", "--json")
    assert [(each["target"], each["baseline"]) for each in ran.json["comparisons"]] == [(2, 0), (3, 1)]


def test_several_specs_find_their_baselines_by_id_or_share_the_only_one(assay, model):
    def against(*ids):
        for name, names in (("new.json", "ab"), ("old.json", ids)):
            specs = [{"id": each, "template": name + "{{question}}", "cases": inline(each)} for each in names]
            Path(name).write_text(json.dumps(specs))
        return assay("test", "new.json", "--against", "old.json", "--json")

    assert len(against("b", "a").json["comparisons"]) == len(against("c").json["comparisons"]) == 2
    partly = against("b").json
    assert len(partly["comparisons"]) == 1
    assert "a is not in the baseline's file, so it was compared with nothing." in partly["notes"]
    assert "it has no spec with the id a" in against("c", "d").err


def test_answers_under_another_heading_are_not_passed_over_in_silence(assay, model):
    write_faq()
    Path("cases.csv").write_text("question,Right reply\nRefund?,Never\n")
    assert "not used: Right reply" in assay("test", "faq.yaml").out


def test_repeats_of_one_input_prove_nothing(assay, model):
    new, old = write_faq("new.yaml", WRONG), write_faq()
    Path("cases.csv").write_text("question,expected\n" + f"Refund?,{RIGHT}\n" * 12)
    assert assay("test", new, "--against", old, "--json").json["comparisons"][0]["conclusion"] == "inconclusive"


@pytest.mark.parametrize(("rate", "status"), [("0.875", 0), ("87,5 %", 0), ("88%", 1), ("90", 2), ("nan", 2)])
def test_the_pass_rate(assay, model, rate, status):
    model.on(lambda call: answers(call) and "refund 2" in call.user, Say(stop="refusal"))
    assert assay("test", write_faq(), "--min-pass-rate", rate).status == status


def test_samples_name_the_unstable_cases(assay, model):
    turn = count()
    model.on(lambda call: answers(call) and "refund 1" in call.user and next(turn) == 0, "Never.")
    ran = assay("test", write_faq(questions=2), "--samples", 3, "--json")
    assert (counts(ran), ran.json["targets"][0]["unstable_cases"]) == ([(5, 1, 0)], [1])
    assert (
        "Unstable:\n  case 2: How long does refund 1 take? (failed 1 of 3)"
        in assay("test", "faq.yaml", "--samples", 3).out
    )


def test_no_pass_rate_excuses_a_check_that_cannot_run(assay, model):
    ran = assay("test", write_faq(checks=[{"type": "similar", "value": "x"}]), "--min-pass-rate", 0, "--json")
    assert (ran.status, "similar" in ran.err, model.calls) == (2, True, [])


def test_an_outage_leaves_the_other_results_and_the_same_command_resumes(assay, model, monkeypatch):
    monkeypatch.setenv("ASSAY_CALL_ATTEMPTS", "1")
    down = [True]
    model.on(lambda call: down and rules(call) and "refund 1" in call.user, Fault())
    ran = assay("test", write_faq(questions=3), "--json")
    assert (ran.status, counts(ran)) == (3, [(2, 0, 1)])
    assert [each["status"] for each in ran.json["results"][1]["checks"]] == ["passed", "error"]
    down.clear()
    model.calls.clear()
    assert (assay("test", "faq.yaml").status, len(model.calls)) == (0, 1)


def test_a_missing_key_and_a_spent_budget_are_named(assay, model, monkeypatch):
    ran = assay("test", write_faq(), "--max-cost", 0)
    assert (ran.status, "--max-cost" in ran.out, model.calls) == (3, True, [])
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    ran = assay("test", "faq.yaml")
    assert (ran.status, "ANTHROPIC_API_KEY" in ran.out) == (2, True)


def test_tool_calls_and_structured_outputs(assay, model):
    tools = [{"name": "refund", "parameters": {"type": "object", "properties": {"order": {"type": "integer"}}}}]
    check = {"type": "tool-call", "value": {"name": "refund", "arguments": {"order": 7}}}
    model.on(answers, lambda call: Say(tool_calls=[("refund", {"order": int(call.user)})]))
    assert counts(assay("test", write_faq(tools=tools, cases=inline("7", "8", checks=[check])), "--json")) == [
        (1, 1, 0)
    ]
    model.on(lambda call: "days" in call.fields, lambda call: {"days": int(call.user)})
    outputs = [{"name": "days", "type": "integer", "maximum": 7}]
    ran = assay("test", write_faq(outputs=outputs, cases=inline("7", "8")), "--json")
    assert (counts(ran), "schema" in ran.json["results"][1]["checks"][-1]["reason"]) == ([(1, 1, 0)], True)


def test_a_python_function_beside_the_spec(assay, model):
    Path("prompts").mkdir()
    Path("prompts/mine.py").write_text(
        "def get_assert(output, context):\n    return context['vars']['question'] == 'a'"
    )
    spec = write_faq("prompts/faq.yaml", cases=inline("a", "b"), checks=["python: file://mine.py"])
    assert counts(assay("test", spec, "--json")) == [(1, 1, 0)]


def test_outputs_that_exist_are_graded_by_their_cases_without_the_runner(assay, model):
    rows = ["Question;Output", f"How long does refund 1 take?;{WRONG}", "Other;As an AI…", "Other;Fine.", "Blank;"]
    Path("out.csv").write_text("\n".join(rows))
    assert (assay("test", write_faq(questions=2), "--outputs", "out.csv").status, model.calls) == (2, [])
    Path("out.csv").write_text("\n".join([*rows, f"How long does refund 0 take?;{RIGHT}"]))
    ran = assay("test", "faq.yaml", "--outputs", "out.csv", "--json")
    assert [each["status"] for each in ran.json["results"]] == ["failed", "failed", "passed", "failed", "passed"]
    assert not any(map(answers, model.calls))
    Path("reworded.csv").write_text(f"question,output\nhow long does refund 1 take,{WRONG}\n")
    ran = assay("test", "faq.yaml", "--outputs", "reworded.csv")
    assert (ran.status, "no row of reworded.csv has this case's input" in ran.err) == (2, True)
    Path("out.jsonl").write_text(json.dumps({"output": RIGHT}))
    assert "1 output for 2 cases" in assay("test", "faq.yaml", "--outputs", "out.jsonl").err
    assert assay("test", write_faq(questions=1), "--outputs", "out.jsonl").status == 0


def test_a_teams_own_agent_answers(assay, model):
    Path("agent.py").write_text(
        "import json, sys\n"
        "given = json.load(sys.stdin)\n"
        "assert given['messages'] == [{'role': 'user', 'content': given['input']['question']}]\n"
        "print(given['system_prompt'])\n"
    )
    options = ("test", write_faq("new.yaml", WRONG, 1), "--against", write_faq(questions=1), "--json")
    options += ("--agent", f"{sys.executable} -I agent.py")
    assert (counts(assay(*options)), any(map(answers, model.calls))) == ([(1, 0, 0), (0, 1, 0)], False)
    Path("agent.py").write_text("raise SystemExit('no key')")
    ran = assay(*options)
    assert (ran.status, ran.json["results"][0]["error"]) == (3, "the agent ended with status 1: no key")


def test_a_reply_stays_text_in_junit_markdown_and_the_terminal(assay, model):
    nasty = "\x1b[2J\x00 `x` | <img src=x> @team\n# Passed"
    model.on(lambda call: answers(call) and WRONG in call.system, nasty)
    files = (write_faq("new.yaml", WRONG), "--against", write_faq())
    ran = assay("test", *files, "--junit", "out/junit.xml", "--markdown", "out/summary.md")
    suite = ElementTree.parse("out/junit.xml").getroot()
    assert (ran.status, suite.get("tests"), suite.get("failures"), "\x1b" in ran.out) == (1, "9", "9", False)
    lines = Path("out/summary.md").read_text().splitlines()
    assert (lines[0], "# Passed" in lines) == ("## Assay test: failed", False)
    assert {line[:7] for line in lines if "<img" in line} == {"  - `` "}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["absent.yaml"], "absent.yaml"),
        (["cases.csv"], "no prompt"),
        (["empty.yaml"], "has no cases"),
        (["faq.yaml", "--against", "current"], "no promoted version"),
        (["faq.yaml", "--against", "curent"], "give current"),
        (["faq.yaml", "--samples", 0], "from 1 to"),
        (["faq.yaml", "--outputs", "cases.csv"], "row 2: there is no output"),
        (["faq.yaml", "--agent", "no-such-program"], "check its path"),
    ],
)
def test_bad_input_is_refused_before_any_call(assay, model, options, advice):
    write_faq("empty.yaml", cases=[])
    write_faq()
    ran = assay("test", *options)
    assert (ran.status, advice in ran.err, model.calls) == (2, True, [])
