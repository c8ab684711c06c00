import io
import shutil
from contextlib import closing, redirect_stderr, redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from assay.cli.main import main
from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support.experiments import FILE
from tests.support.report import fill_factory, fill_insights, fill_other_subjects, label_traffic, store_traffic
from tests.support.standin import KEY, StandIn


def _assay(*arguments):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as err, pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    return SimpleNamespace(status=ended.value.code or 0, err=err.getvalue())


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The report of a store with every kind of result, and an older judge version with an experiment. Read only."""
    folder = tmp_path_factory.mktemp("written")
    with pytest.MonkeyPatch.context() as patch, StandIn() as model:
        patch.chdir(folder)
        patch.setenv("ASSAY_PROVIDER", "anthropic")
        patch.setenv("ANTHROPIC_API_KEY", KEY)
        patch.setenv("ANTHROPIC_BASE_URL", model.url)
        fill_factory(_assay, model)
        fill_insights(_assay, model)
        fill_other_subjects(_assay, model)
        with closing(Runtime(load_settings())) as runtime:
            store_traffic(runtime, 960, provider="local", used=datetime(2020, 1, 1, tzinfo=UTC))
            label_traffic(_assay, runtime)
        Path("winter.yaml").write_text(FILE.replace("60%", "30%").replace("20 points", "3 points"))
        for command in (
            "experiment create draft-experiment.yaml",
            "experiment create winter.yaml",
            "experiment start winter",
            "report",
        ):
            ran = _assay(*command.split())
            assert ran.status == 0, ran.err
    return folder / "assay-report"


@pytest.fixture
def copied(written):
    """That store and its report, in the test's own folder."""
    shutil.copytree(written.parent, ".", dirs_exist_ok=True)
    return Path("assay-report")
