import re
from pathlib import Path
from unittest.mock import Mock

import boto3

from assay.services.doctor import all_checks
from assay.settings import load_settings
from tests.support.factory import play_factory
from tests.support.standin import Fault


def test_what_init_writes_runs_as_it_is_and_with_every_example_switched_on(assay, model):
    play_factory(model)
    assay("init")
    assert assay("factory", "run", "specs", "--json").json["counts"] == {"promoted": 1}
    settings, spec = Path("assay.toml"), Path("specs/meeting-actions.yaml")
    settings.write_text(re.sub(r"(?m)^# (?=\S+ = )", "", settings.read_text()))
    spec.write_text(re.sub(r"(?m)^# (?=template:|cases:|  -)", "", spec.read_text()))
    assert (load_settings().max_cost, assay("catalog", "check", "specs").status) == (5, 0)


def test_init_keeps_existing_files(assay):
    Path("assay.toml").write_text("concurrency = 3")
    assert "Kept assay.toml" in assay("init").out
    assert Path("assay.toml").read_text() == "concurrency = 3"


def test_init_is_told_the_kind_of_agent(assay):
    assert "did you mean support?" in assay("init", "--rubric", "suport").err
    assay("init", "--rubric", "Support")
    assert "action_accuracy" in assay("conversations", "rubric").out


def test_init_asks_a_terminal_for_the_kind_of_agent(assay, monkeypatch):
    monkeypatch.setattr("assay.cli.init.sys", Mock())
    monkeypatch.setattr("typer.prompt", lambda *question, default: "research")
    assay("init")
    assert str(load_settings().conversations.rubric) == "research"


def test_doctor_calls_each_model_once(assay, model):
    assert assay("doctor", "--json").json["ok"]
    assert sorted(call.model for call in model.calls) == ["claude-haiku-5-5", "claude-sonnet-5-6"]


def test_doctor_says_how_to_fix_a_key_and_a_model(assay, model, monkeypatch):
    model.on(lambda call: "haiku" in call.model, Fault(404, "model: claude-haiku-5-5"))
    ran = assay("doctor")
    assert (ran.status, "Check the model settings" in ran.out) == (1, True)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "Fix: there is no API key. Set ANTHROPIC_API_KEY" in assay("doctor").out


def test_doctor_downloads_nothing(assay, monkeypatch, tmp_path):
    monkeypatch.setenv("ASSAY_MODEL_CACHE", str(tmp_path / "models"))
    ran = assay("doctor")
    assert (ran.status, "not downloaded yet" in ran.out, Path("models").exists()) == (0, True, False)


def test_doctor_finds_dead_letters_and_missing_resources(aws_runtime):
    resources, sqs = aws_runtime.settings.resources, boto3.client("sqs")
    resources.dead_letter_url = sqs.create_queue(QueueName="dead")["QueueUrl"]
    resources.stream = "gone"
    sqs.send_message(QueueUrl=resources.dead_letter_url, MessageBody="x")
    failed = {check.name: check.fix for check in all_checks(aws_runtime) if check.status == "failed"}
    assert failed.keys() == {"stream", "dead letters"}
    assert failed["dead letters"].endswith("assay --env test redrive")


def test_h_is_short_for_help(assay):
    for command in ((), ("compare",), ("topics",), ("experiment", "create")):
        ran = assay(*command, "-h")
        assert (ran.status, ran.out) == (0, assay(*command, "--help").out)
