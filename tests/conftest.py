import gc
import json
import os
from contextlib import closing
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from assay.runtime import Runtime, using
from assay.settings import load_settings
from tests.support.environment import DUMMY, foreign
from tests.support.standin import KEY, StandIn

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# Done at import, so that fixtures of any scope and child processes are covered too.
for _name in foreign(os.environ):
    del os.environ[_name]
os.environ.update(DUMMY)

# With CDK and moto loaded, a full collection takes a second.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _reuse():
    from tests.support.reuse import reuse_commands, reuse_syntax_trees

    with pytest.MonkeyPatch.context() as patch:
        reuse_commands(patch)
        reuse_syntax_trees(patch)
        yield


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def model(monkeypatch):
    """The stand-in, with the anthropic provider pointed at it."""
    with StandIn() as server:
        monkeypatch.setenv("ASSAY_PROVIDER", "anthropic")
        monkeypatch.setenv("ASSAY_BACKOFF", "0")
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server


@pytest.fixture
def runtime(model):
    """A laptop's runtime on the same `.assay` folder as the `assay` fixture. Handlers see it as current."""
    with closing(Runtime(load_settings())) as runtime, using(runtime):
        yield runtime


@pytest.fixture
def aws(monkeypatch):
    """moto with the bucket and the table; returns the resources. Add to them before building a runtime."""
    from tests.support.aws import mocked_aws

    with mocked_aws() as resources:
        yield resources


@pytest.fixture
def aws_runtime(model, aws):
    with closing(Runtime(load_settings(resources=aws))) as runtime, using(runtime):
        yield runtime


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def assay(capsys):
    """Run the command line in this process: `assay("catalog", "list", "--json").json`."""
    from assay.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run
