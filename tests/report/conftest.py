import io
import re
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
from tests.support.pages import Visitor
from tests.support.report import (
    fill_edit_and_test,
    fill_factory,
    fill_insights,
    fill_other_subjects,
    label_traffic,
    store_traffic,
)
from tests.support.server import serving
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
        fill_edit_and_test(_assay, model)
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


@pytest.fixture
def server(runtime):
    """The app on the test's own store. Ask for `copied` first to fill that."""
    with serving(runtime, judge=False) as served:
        yield served


@pytest.fixture
def visitor(server):
    return Visitor(server)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need `chromium` on PATH"
    # A page may take seconds to load on a busy machine.
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails its test on any console error, and on any request for what is neither a file nor on loopback."""
    context = browser.new_context()
    page, faults = context.new_page(), []

    def note(message):
        # A refused form comes back with such a status on purpose, and one test cuts the network.
        if message.type in ("error", "warning") and not re.search("status of 409|INTERNET_DISCONNECTED", message.text):
            faults.append(message.text)

    page.on("console", note)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda each: each.url.startswith(("file:", "http://127.0.0.1:")) or faults.append(each.url))
    yield page
    context.close()
    assert faults == []
