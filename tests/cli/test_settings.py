import subprocess
import sys
from pathlib import Path

import pytest

from assay.settings import load_settings


def test_flags_outrank_variables_which_outrank_the_file(monkeypatch):
    Path("assay.toml").write_bytes(
        b'\xef\xbb\xbfprovider = "Anthropic"\r\nconcurrency = 2\r\nmax_cost = 2\r\n[gate]\r\nmin_case = 40\r\n'
    )
    monkeypatch.setenv("ASSAY_CONCURRENCY", "3")
    monkeypatch.setenv("ASSAY_MAX_COST", "3")
    monkeypatch.setenv("ASSAY_GATE__WEIGHTS__SCHEMA", "5")
    settings = load_settings(max_cost=4, concurrency=None)
    assert (settings.provider, settings.concurrency, settings.max_cost) == ("anthropic", 3, 4)
    assert (settings.gate.min_case, settings.gate.weights.conformance) == (40, 5)


def test_a_null_in_a_variable_unsets_what_the_file_sets(monkeypatch):
    Path("assay.toml").write_text('[monitor]\nwebhook = "http://127.0.0.1:1/"\n[conversations]\nrubric = "support"')
    monkeypatch.setenv("ASSAY_MONITOR", '{"webhook": null}')
    settings = load_settings(conversations={"rubric": None})
    assert (settings.monitor.webhook, settings.conversations.rubric) == (None, Path("support"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('provder = "local"', "assay.toml: provder: unknown field; check its spelling (did you mean provider?)"),
        ("[gate]\nmin_overal = 80", "(did you mean gate.min_overall?)"),
        ("[gate]\nmin_overall = 180", "assay.toml: gate.min_overall: should be less than or equal to 100"),
        ('policy = "policy.md"', "(move it under [conversations])"),
        ('[prices]\npolicy = "policy.md"', "(move it under [conversations])"),
        ('[gate]\njudge_model = "mine"', "(move it above the first table)"),
        ("provider = local", "assay.toml: not valid TOML"),
    ],
)
def test_a_misspelt_setting_is_refused(assay, text, message):
    Path("assay.toml").write_text(text)
    ran = assay("factory", "run")
    assert (ran.status, message in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("ASSAY_JUGE_MODEL", "x", "did you mean ASSAY_JUDGE_MODEL?"),
        ("ASSAY_PROVIDER", "claude", "ASSAY_PROVIDER: provider: should be"),
        ("ASSAY_MAX_COST", "nan", "ASSAY_MAX_COST: max_cost"),
    ],
)
def test_a_misspelt_variable_is_refused(assay, monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    ran = assay("factory", "run")
    assert (ran.status, message in ran.err) == (2, True)


def test_help_loads_no_heavy_library():
    heavy = {"pydantic", "boto3", "anthropic", "moto", "rich"}
    code = f"import sys, assay.cli.main; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
