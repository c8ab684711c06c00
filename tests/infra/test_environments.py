import re
import subprocess
import sys
from pathlib import Path

import pytest

from assay.errors import InputError
from assay_infra.bundle import APP, FUNCTIONS, copy_sources, pins
from assay_infra.environment import Environment, load_environment
from tests.support.ministack import ROOT


@pytest.mark.parametrize(
    ("name", "written", "cause"),
    [
        (None, "", "-c env=dev"),
        ("prdo", "", "prod"),
        ("My_Env", "[My_Env]", "small letters"),
        ("dev", "[dev", "not valid TOML"),
        ("dev", "dev = 3", "should be a table"),
        ("dev", "[dev]\nshard = 2", "[dev]: shard: unknown field"),
        ("dev", "[dev]\npython = '3.11'", "'3.12', '3.13' or '3.14'"),
        ("dev", "[dev]\nstream_arn = 'ours'", "stream_arn"),
        ("dev", "[dev.settings]\ndaily_cap = -1", "[dev.settings]: daily_cap"),
        ("dev", "[dev.settings]\nprovider = 'local'", "cannot run in Lambda"),
        ("dev", "[dev.settings]\nprovider = 'azure'", "needs azure_endpoint"),
        ("dev", "[dev.settings]\nprovider = 'openai'", "has no default model"),
        ("dev", "[dev.settings.conversations]\npolicy = 'gone.md'", "gone.md"),
        ("dev", "[dev.settings.monitor]\nwebhook = 'https://example.test'", "Secrets Manager"),
        ("dev", "[dev.settings]\nhome = 'here'", "home cannot be set"),
        ("dev", "[dev.settings.conversations]\nrubric = 'gone.yaml'", "gone.yaml"),
        ("dev", f"[dev.settings.conversations.exclude]\nuser_id = ['{'u' * 3000}']", "bytes as JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_environment_is_refused_with_its_cause(name, written, cause):
    Path("environments.toml").write_text(written)
    with pytest.raises(InputError, match=re.escape(cause)):
        load_environment(name)


def test_the_deploying_machines_own_settings_are_not_deployed(monkeypatch):
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "mine")
    Path("assay.toml").write_text("concurrency = 2")
    Path("environments.toml").write_text("[prod.settings]\npatience = 60")
    prod = load_environment("prod")
    assert prod.keep_data
    assert prod.deployed_settings() == {"provider": "anthropic", "patience": 60, "daily_cap": 200}


def test_a_policy_is_bundled_and_a_bundled_rubric_stays_a_name():
    Path("deploy").mkdir()
    Path("deploy/rules.md").write_text("Be kind, déjà.", encoding="utf-8")
    Path("deploy/all.toml").write_text("[dev.settings.conversations]\npolicy = 'rules.md'\nrubric = 'support'")
    dev = load_environment("dev", Path("deploy/all.toml"))
    deployed = dev.deployed_settings()["conversations"]
    assert (deployed["rubric"], dev.files()) == ("support", {deployed["policy"]: "Be kind, déjà."})
    assert list(dev.metadata()) == ["AssayPolicy"]


def test_every_option_is_documented():
    page = (ROOT / "docs/guides/deploying.md").read_text()
    assert [name for name in Environment.model_fields if f"`{name}`" not in page] == ["name"]


def test_the_bundles_pins_are_the_tested_ones_and_leave_out_the_laptops():
    bundled, tested = (
        set(re.findall(r"^\S+", each.read_text(), re.M)) for each in (pins(), ROOT / "requirements/dev.txt")
    )
    assert bundled | set(re.findall(r"^\S+", pins(APP).read_text(), re.M)) <= tested
    assert not {each.partition("==")[0] for each in bundled} & {"typer", "rich", "moto", "aws-cdk-lib", "jinja2"}


def test_every_handler_imports_from_the_bundled_sources_alone(tmp_path, scheduled_work):
    copy_sources(load_environment("dev"), tmp_path)
    modules = ", ".join(f"assay_functions.{each.stem}" for each in (tmp_path / "assay_functions").glob("[a-z]*.py"))
    script = f"import assay, {modules}, {scheduled_work}; print(assay.__file__)"
    printed = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert Path(printed.strip()) == tmp_path / "assay/__init__.py"
    assert not (tmp_path / "assay/cli").exists()
    clients = {name for each in tmp_path.rglob("*.py") for name in re.findall(r'client\("(\w+)"', each.read_text())}
    # Only a command finds an environment.
    assert "s3" in clients - {"cloudformation"} <= FUNCTIONS.services | APP.services
