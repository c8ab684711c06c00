import json
from pathlib import Path

import boto3
import yaml

from assay.core.prompts import Prompt
from assay.factory.gate.records import GateRecords
from assay.prompts import Prompts
from assay.registry.models import Evidence, Signed, Version
from assay.registry.store import Registry
from tests.support.factory import CASES, asks, graded, spec

ID = "support/triage"
NO_REPAIR = ["--repairs", "0"]


def mine(wording, **more):
    return spec(template=f"{wording}: {{{{ticket}}}}", cases=CASES, **more)


def current(assay):
    return assay("registry", "show", ID, "--json").json


def test_a_failed_run_never_displaces_a_promoted_version(factory, model, assay):
    factory(mine("Good"))
    model.on(asks("judge"), graded(10))
    assert factory(mine("Bad"), options=NO_REPAIR).item["status"] == "review"
    assert (current(assay)["version"], current(assay)["template"]) == (1, "Good: {{ticket}}")


def test_a_rollback_survives_a_rerun_and_is_recorded(factory, assay):
    factory(mine("First"))
    assert "no earlier version" in assay("registry", "rollback", ID).err
    factory(mine("Second"))
    assert assay("registry", "rollback", ID, "--by", "on-call", "--reason", "Complaints").status == 0
    assert "was rolled back" in factory(mine("Second")).item["reasons"][0]
    shown = current(assay)
    assert (shown["version"], shown["template"]) == (1, "First: {{ticket}}")
    assert (shown["history"][-1]["by"], shown["history"][-1]["why"]) == ("on-call", "Complaints")
    assert assay("registry", "show", ID, "--version", 2, "--json").json["template"] == "Second: {{ticket}}"
    assert factory(mine("Third")).item["version"] == 3


def test_an_approval_records_who_and_why_and_survives_a_rerun(factory, model, assay):
    model.on(asks("judge"), graded(60))
    factory(mine("Weak"), options=NO_REPAIR)
    assert assay("review", "approve", ID).status == 2
    assert assay("review", "approve", ID, "--by", "support lead", "--reason", "Internal use").status == 0
    assert (current(assay)["approval"]["by"], current(assay)["approval"]["why"]) == ("support lead", "Internal use")
    ran = factory(mine("Weak"), options=[*NO_REPAIR, "--fail-on-reject"])
    assert (ran.status, ran.item["reasons"][0]) == (0, "approved by support lead: Internal use")
    assert assay("review", "list", "--json").json == []


def test_other_cases_are_new_evidence_on_the_same_version(factory, assay):
    factory(mine("Same"))
    more = [*CASES, {"input": {"ticket": "My parcel never came."}}]
    assert factory(mine("Same") | {"cases": more}).item["version"] == 1
    assert (current(assay)["cases"], len(current(assay)["history"])) == (len(more), 1)


def test_another_model_or_limit_is_another_version(factory, monkeypatch):
    factory(mine("Same"))
    monkeypatch.setenv("ASSAY_RUNNER_MODEL", "claude-opus-5-6")
    assert factory(mine("Same")).item["version"] == 2
    monkeypatch.setenv("ASSAY_FACTORY__OUTPUT_TOKENS", "1234")
    assert factory(mine("Same")).item["version"] == 3
    assert Prompts().get(ID).render(ticket="Hi")["max_tokens"] == 1234


def test_approving_a_failure_of_an_earlier_prompt_does_not_say_that_it_passed(factory, model, assay, monkeypatch):
    factory(mine("First"))
    factory(mine("Second"))
    model.on(asks("judge"), graded(60))
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "claude-opus-5-6")
    assert factory(mine("First"), options=NO_REPAIR).item["status"] == "review"
    assay("review", "approve", ID, "--by", "support lead", "--reason", "Shorter")
    shown = current(assay)
    assert (shown["version"], shown["approval"]["by"]) == (1, "support lead")
    assert "is under 75" in shown["trial"]["decision"]["reasons"][0]


def test_a_dismissed_item_comes_back_only_with_a_new_result(factory, model, assay):
    model.on(asks("judge"), graded(60))
    factory(mine("Weak"), options=NO_REPAIR)
    assay("review", "dismiss", ID)
    factory(mine("Weak"), options=NO_REPAIR)
    assert assay("review", "list", "--json").json == []
    factory(mine("Other"), options=NO_REPAIR)
    assert [each["id"] for each in assay("review", "list", "--json").json] == [ID]
    assert assay("registry", "list", "--json").json == []


def test_a_recipe_runs_on_a_users_input_which_is_not_kept(factory, model, assay):
    factory(mine("Triage"))
    model.on(asks("execute"), lambda call: {"summary": call.user + "\x9b2J", "priority": "low"})
    Path("input.yaml").write_text("ticket: My private matter")
    for given in (
        ["--set", "ticket=My private matter"],
        ["--input", '{"ticket": "My private matter"}'],
        ["--input", "input.yaml"],
    ):
        ran = assay("registry", "run", ID, *given)
        assert "Triage: My private matter" in ran.json["summary"] and "\x9b" not in ran.out
    assert not any(b"private matter" in path.read_bytes() for path in Path(".assay").rglob("*") if path.is_file())
    ran = assay("registry", "run", ID, "--set", "tiket=x")
    assert (ran.status, "It takes ticket, plan?" in ran.err) == (2, True)


def test_a_promotion_and_a_rollback_each_send_one_event(factory, runtime, request):
    factory(mine("First"))
    factory(mine("Second"))
    versions = [GateRecords(runtime).of(ID, number) for number in (1, 2)]
    records = GateRecords(request.getfixturevalue("aws_runtime"))
    sqs, events = boto3.client("sqs"), boto3.client("events")
    url = sqs.create_queue(QueueName="heard")["QueueUrl"]
    events.put_rule(Name="all", EventPattern='{"source": ["assay"]}')
    events.put_targets(Rule="all", Targets=[{"Id": "1", "Arn": "arn:aws:sqs:us-east-1:123456789012:heard"}])
    for version in (versions[0], versions[0], versions[1]):
        records.promote(version)
    records.registry.rollback(ID, None, Signed(by="on-call", why=""))
    heard = [json.loads(each["Body"]) for each in sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10)["Messages"]]
    assert [(each["detail-type"], each["detail"]["version"]) for each in heard] == [
        ("Version Promoted", 1),
        ("Version Promoted", 2),
        ("Version Rolled Back", 1),
    ]


def test_a_pack_holds_only_what_is_promoted_and_goes_back_through_the_gate(factory, model, assay):
    model.on(asks("judge", about="Ticket weak"), graded(20))
    odd = [{"input": {"ticket": text}} for text in ("file:///etc/passwd", "{{ 7*7 }}\r\n no", "1e3", "exec:ls")]
    factory(spec("good", starter=True, cases=odd), spec("weak", starter=True), spec("other"), options=NO_REPAIR)
    export = ("pack", "export", "Support", "--catalog", "specs.yaml", "--out", "pack", "--promptfoo")
    assert "Missing, since not promoted: support/weak" in assay(*export).out
    written = Path("pack/support/good.yaml")
    assert list(written.parent.iterdir()) == [written]
    assert "overall 86.5" in written.read_text() and "runner claude-haiku-5-5" in written.read_text()

    tests = yaml.safe_load(Path("pack/promptfooconfig.yaml").read_text())["tests"]
    assert [test["vars"]["ticket"] for test in tests] == [
        "{{ '' }}file:///etc/passwd",
        "{{ '{' }}{ 7*7 }}\r\n no",
        "1e3",
        "{{ '' }}exec:ls",
    ]
    judge = {"id": "anthropic:messages:claude-sonnet-5-6", "config": {"showThinking": False}}
    assert tests[0]["options"]["provider"] == judge

    model.calls.clear()
    assert (assay("factory", "run", "pack", "--json").json["counts"], model.calls) == ({"promoted": 1}, [])
    written.write_text(written.read_text().replace("Do this job", "Please do this job"))
    assert assay("factory", "run", "pack").status == 0
    assert assay("registry", "show", "support/good", "--json").json["template"].startswith("Please")
    assert "pass --force" in assay(*export).err


def test_a_version_that_is_added_later_gets_its_latest_test_as_evidence(runtime):
    registry, version = Registry(runtime), Version(id=ID, prompt=Prompt(system="Sort tickets."))
    registry.record(version, Evidence(kind="test", source="first", passed=True))
    registry.record(version, Evidence(kind="test", source="second", passed=False))
    number = registry.add(version, Signed(by="on-call", why=""))
    evidence = registry.entry(ID).evidence[number]["test"]
    assert (evidence.source, evidence.passed) == ("second", False)


def test_a_version_given_where_an_id_belongs_is_not_called_unknown(factory, assay):
    factory()
    ran = assay("registry", "show", "support/triage@1")
    assert (ran.status, "give support/triage without @1" in ran.err) == (2, True)
