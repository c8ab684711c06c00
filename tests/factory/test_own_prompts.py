"""Specs that hold a team's own prompt: a system prompt, messages, tools, free text, and cases from files."""

import json
from pathlib import Path

import boto3
import pytest
import yaml

from assay.errors import InputError
from assay.factory.gate.records import GateRecords
from assay.factory.run.definition import definition
from assay.factory.specs.catalog import read_catalog
from assay.jobs.engine import InProcessLambda, execute
from tests.support.factory import CASES, asks, graded, kinds, spec, write_catalog
from tests.support.faq import OTHERS, POLICY, faq, play_faq
from tests.support.improvement import edits, is_proposal
from tests.support.standin import Say

NO_REPAIR = ["--repairs", "0"]
LOOKUP = {"name": "find_booking", "description": "By code", "parameters": {"type": "object", "properties": {}}}


def read(*specs):
    return read_catalog(Path(write_catalog(*specs)))[0]


def test_an_id_and_a_template_are_enough():
    found = read(
        {
            "id": "care/faq",
            "system": "For {{ brand }}.",
            "template": "{{q}}",
            "cases": [{"input": {"q": 7, "brand": "A"}}],
        }
    )
    assert (found.department, found.title, found.outputs) == ("care", "care/faq", [])
    assert ([field.name for field in found.inputs], found.cases[0].input["q"]) == (["brand", "q"], "7")


def test_a_message_list_reads_like_system_and_template():
    turns = [
        {"role": "System", "content": [{"type": "text", "text": POLICY}]},
        {"role": "user", "content": "{{question}}"},
    ]
    assert read(faq(system=None, template=None, messages=turns)) == read(faq())


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "function", "function": {**LOOKUP, "strict": True}},
        {"name": "find_booking", "description": "By code", "input_schema": LOOKUP["parameters"]},
    ],
)
def test_a_tool_may_be_pasted_from_either_api(tool):
    assert read(faq(tools=[tool])) == read(faq(tools=[LOOKUP]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"template": None}, "messages: missing; .* the spec a user's turn"),
        ({"template": "{{question}} for {{ order-id }}"}, "order-id }} would not be filled in"),
        ({"checks": ["not-icontains: {{banned}}"]}, "{{banned}} is not an input"),
        ({"template": "Hello", "cases": None}, "needs from 1 to 100 placeholders"),
        ({"template": None, "messages": [{"role": "assistant", "content": "{{question}}"}]}, "must be the user's"),
        ({"messages": [{"role": "system", "content": "Again"}]}, "one system prompt"),
        ({"tools": [LOOKUP, LOOKUP]}, "two have the same name"),
        ({"tools": [{**LOOKUP, "parameters": {"type": "string"}}]}, "type: object"),
        ({"cases": "absent.csv"}, "support/faq: cases: .*absent.csv"),
        ({"cases": [{"input": {"qestion": "x"}}]}, r"cases\[0\].input: "),
        ({"cases": OTHERS * 2}, r"cases\[2\]: repeats cases\[0\]"),
    ],
)
def test_a_faulty_prompt_is_refused_with_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        read(faq(**changes))


def test_cases_come_from_files_beside_the_spec():
    Path("specs").mkdir()
    Path("specs/more.csv").write_text("Question;Expected\r\nIs tea free?;Yes\r\n", encoding="utf-8-sig")
    Path("specs/more.jsonl").write_text('{"input": {"question": "And coffee?"}}\n')
    write_catalog(faq(cases=[OTHERS[0], "more.csv", "more.jsonl"]), path="specs/faq.yaml")
    [found] = read_catalog(Path("specs"))
    assert [(case.input["question"], case.expected) for case in found.cases] == [
        ("Can I bring a cat?", None),
        ("Is tea free?", "Yes"),
        ("And coffee?", None),
    ]


def test_a_check_that_can_never_run_is_refused_before_any_call(factory, model):
    ran = factory(faq(checks=[{"type": "icontain", "value": "x"}]))
    assert (ran.status, model.count, "did you mean icontains" in ran.err) == (2, 0, True)


def test_the_runner_gets_the_system_prompt_the_messages_and_the_tools(factory, model, assay):
    model.on(asks("execute"), Say(tool_calls=[("find_booking", {"code": "X1"})]))
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    checks = [{"type": "tool-call", "value": "find_booking"}]
    assert (
        factory(
            faq(messages=turns, tools=[LOOKUP], cases=[*OTHERS, {"input": {"question": "Hm?"}}], checks=checks)
        ).item["status"]
        == "promoted"
    )
    sent = next(filter(asks("execute", about="cat"), model.calls))
    assert (sent.system.startswith(POLICY), sent.schema, sent.body["tools"][0]["name"]) == (True, None, "find_booking")
    assert [message["role"] for message in sent.body["messages"]] == ["user", "assistant", "user"]
    assert '[calls find_booking with {"code": "X1"}]' in next(filter(asks("judge"), model.calls)).user
    assert "find_booking" in assay("registry", "run", "support/faq", "--set", "question=Hi").out


def test_the_author_writes_a_free_text_prompt(factory, model):
    assert (
        factory(faq(system=None, template=None, inputs=[{"name": "question"}], cases=None)).item["status"] == "promoted"
    )
    assert (model.calls[0].fields, "free text" in model.calls[0].user) == ({"template"}, True)
    assert "as an AI" in model.calls[0].user


def test_a_suggestion_may_rewrite_the_system_prompt(factory, model, assay):
    play_faq(model).on(asks("judge"), graded(60))
    model.on(is_proposal, edits(("add", "", "Be helpful.")))
    assert factory(faq()).item["status"] == "review"
    suggestion = assay("review", "show", "support/faq", "--json").json["suggestion"]
    assert suggestion["system"] == f"{faq()['system'].strip()}\nBe helpful."


def test_a_python_check_runs_and_an_edit_to_it_counts(factory, model):
    play_faq(model)
    mine = faq(checks=[{"type": "python", "value": "file://short.py"}])
    for limit, status in ((100, "promoted"), (5, "review")):
        Path("short.py").write_text(f"def get_assert(output, context):\n    return len(output) < {limit}\n")
        assert factory(mine, options=NO_REPAIR).item["status"] == status
    assert model.calls == []


def test_a_check_in_code_that_only_the_live_version_has_leaves_the_draft_to_a_person(factory, model):
    play_faq(model)
    factory(faq(checks=["python: len(output) < 100"]))
    item = factory(faq(system=f"{POLICY} Be kind."), options=NO_REPAIR).item
    assert item["status"] == "review"
    assert item["reasons"][1].startswith("on version 1's case 1, it has a check that could not be run, python")


def test_a_dry_run_under_other_limits_grades_nothing(factory, model, assay, monkeypatch):
    play_faq(model)
    factory(mine := faq(checks=["python: len(output) < 100"]))
    monkeypatch.setenv("ASSAY_GATE__MIN_CASE", "60")
    ran = assay("factory", "run", write_catalog(mine), "--dry-run", "--json")
    assert (ran.status, ran.err) == (0, "")
    assert ran.json["calls"] == 0


def test_a_free_text_recipe_is_a_step_that_gives_text(factory, model):
    play_faq(model)
    step = {"id": "a", "recipe": "support/faq", "with": {"question": "input.ticket"}}
    flow = spec(
        "flow",
        recipes=["support/faq"],
        steps=[step],
        returns={"reply": "steps.a"},
        outputs=[{"name": "reply"}],
        cases=CASES,
    )
    assert [item["status"] for item in factory(faq(), flow).items] == ["promoted", "promoted"]
    assert "it is string" in factory(faq(), flow | {"outputs": [{"name": "reply", "type": "number"}]}).err


def test_a_pack_keeps_the_whole_prompt_and_its_checks(factory, model, assay, monkeypatch):
    monkeypatch.setattr("assay.factory.specs.writing._MOST_INLINE", 2)
    play_faq(model)
    factory(faq(starter=True, department="Customer Care"))
    assert (
        assay("pack", "export", "customer care", "--catalog", "specs.yaml", "--out", "pack", "--promptfoo").status == 0
    )
    assert read_catalog(Path("pack")) == read_catalog(Path("specs.yaml"))
    exported = yaml.safe_load(Path("pack/promptfooconfig.yaml").read_text())
    assert json.loads(exported["prompts"][0]["raw"])[0] == {"role": "system", "content": POLICY}
    assert [check["type"] for check in exported["tests"][0]["assert"]] == ["not-icontains", "regex", "factuality"]


class Recording(InProcessLambda):
    def __init__(self):
        super().__init__(timeout=900)
        self.tasks = []

    def invoke(self, FunctionName, Payload):
        self.tasks.append((FunctionName.strip("${}"), json.loads(Payload)))
        return super().invoke(FunctionName, Payload)


def test_in_aws_a_large_set_is_done_in_parts_with_ids_only(aws_runtime, model, monkeypatch):
    monkeypatch.setattr("assay.factory.run.parts.CASES_IN_A_PART", 2)
    s3, questions = boto3.client("s3"), ["cats", "dogs", "bags", "meals", "seats"]
    s3.create_bucket(Bucket="published")
    aws_runtime.aws.resources.published_bucket = "published"
    s3.put_object(Bucket="artifacts", Key="catalogs/cases.csv", Body="\n".join(["question", *questions]))
    for system, stages in ((POLICY, ["execute", "judge"]), (f"{POLICY} Be brief.", ["execute", "judge", "promote"])):
        s3.put_object(
            Bucket="artifacts", Key="catalogs/faq.yaml", Body=yaml.safe_dump(faq(system=system, cases="cases.csv"))
        )
        model.calls.clear()
        result = execute(
            definition(), {"catalog": "s3://artifacts/catalogs/", "concurrency": 12}, client := Recording()
        )
        assert json.loads(result["output"])["counts"] == {"promoted": 1}, result
        parts = sorted((name, task["part"]["number"]) for name, task in client.tasks if task.get("part") is not None)
        assert parts == [(stage, number) for stage in stages for number in range(3)]
        assert "cats" not in json.dumps(client.tasks)
        assert (kinds(model).count("execute"), kinds(model).count("judge")) == (5, 5)
    graded = GateRecords(aws_runtime).of("support/faq", 2).trial.graded
    assert [case.input["question"] for case, _ in graded] == questions
    assert b"Be brief." in s3.get_object(Bucket="published", Key="prompts.json")["Body"].read()


def test_with_few_calls_in_flight_a_stage_does_a_large_set_itself(runtime, model, monkeypatch):
    from assay.factory.run.plan import store_selection

    monkeypatch.setattr("assay.factory.run.parts.CASES_IN_A_PART", 2)
    play_faq(model)
    given = {"selection": store_selection(runtime, [read(faq())]), "concurrency": 1}
    assert json.loads(execute(definition(), given, client := Recording())["output"])["counts"] == {"promoted": 1}
    assert any(task.get("parts") for _, task in client.tasks)
    assert not any(task.get("part") for _, task in client.tasks)


def test_a_part_that_fails_makes_its_item_an_error(runtime, model, monkeypatch):
    from assay.factory.run.plan import store_selection

    monkeypatch.setattr("assay.factory.run.parts.CASES_IN_A_PART", 2)
    play_faq(model).on(asks("judge", about="my bag"), "Looks fine.")
    result = execute(definition(), {"selection": store_selection(runtime, [read(faq())])}, Recording())
    assert "support/faq: error (judge: no usable reply" in result["cause"]
    assert list(GateRecords(runtime).registry.entries()) == []
