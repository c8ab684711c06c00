import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.records import now
from assay.report import overview
from assay.report.addresses import experiment_page, item_page, slug
from assay.runtime import Runtime
from assay.services import report as build
from assay.settings import load_settings
from assay.storage.users import conversation_key
from tests.support.experiments import JUDGE
from tests.support.insights import PLANTED
from tests.support.pages import words_of
from tests.support.report import ERASED, ERASED_TASK, store_traffic


def text_of(folder):
    return "\n".join(path.read_text(encoding="utf-8") for path in Path(folder).rglob("*") if path.is_file())


def test_each_empty_section_names_the_command_that_fills_it(assay):
    said = assay("report", "--out", "site", "--json").json
    assert (said["items"], said["conversations"], said["attention"]) == (0, 0, [])
    assert "No results yet" in Path(said["index"]).read_text()
    for page, command in {
        "factory": "factory run",
        "conversations": "conversations ingest",
        "tests": "test",
        "experiments": "experiment create",
        "diagnosis": "diagnose",
        "revalidation": "revalidate",
        "calibration": "calibrate",
    }.items():
        assert f"<code>assay {command}" in Path(f"site/{page}.html").read_text()


def test_the_overview_says_what_needs_a_person(written):
    page = (written / "index.html").read_text()
    for need in ("3 items in review", "1 harmful candidate", "1 new complaint category", "found a regression"):
        assert need in page


def linked(written, page, text):
    """The words of the page that a link leads to."""
    address = re.search(rf'href="([^"]+)"[^>]*>{text}', (written / page).read_text())[1]
    return words_of(((written / page).parent / address).read_text())


def test_a_later_run_on_another_subject_hides_no_finding(written):
    assert "12 of 25 regressed" in linked(written, "index.html", "A revalidation found a regression")
    assert "No longer passes" in linked(written, "index.html", "Promoted items no longer pass")
    assert "Emptied Passed, wrongly" in linked(written, "index.html", "The judge is too lenient")


@pytest.mark.parametrize(
    ("page", "subject", "expected"),
    [
        ("revalidation.html", "Instructions", f"{PLANTED} Removal helps 25 25 users 52.0% 0.0%"),
        ("calibration.html", "Graded outputs", "Row 3: the label is 40; the judge gave 85."),
        ("calibration.html", "Paired outputs", "on 2 pairs. Ties, which do not count as agreement: 2."),
    ],
)
def test_each_subject_has_its_own_view(written, page, subject, expected):
    assert expected in linked(written, page, subject)


def test_corrected_rates_lead_to_the_labels_behind_them(written):
    assert "Corrected for the judge" in (written / experiment_page("winter")).read_text()
    assert f"version {JUDGE}, on 400 rows" in linked(written, experiment_page("winter"), r"39\d</a>")


def test_a_draft_experiment_says_how_to_start_it(written):
    assert "<code>assay experiment start diagnosis-" in (written / "experiments.html").read_text()


def test_an_item_shows_its_repairs_versions_and_branches(written):
    mended, triage, flow = (
        (written / item_page(f"support/{name}")).read_text() for name in ("mended", "triage", "flow")
    )
    assert "<ins> Rewrite 1.</ins>" in mended
    assert "A poor summary" in mended
    assert "<del>Sort</del><ins>Triage</ins> this:" in triage
    assert re.search(r"urgent .* when input.plan Never ran calm .* is false Ran in 3 of 3 cases", words_of(flow))


def test_judge_versions_are_counted_apart_and_the_small_model_is_labelled(written):
    latest, older = ((written / f"conversations{name}.html").read_text() for name in ("", f"-{slug(JUDGE)}"))
    assert re.search("25 conversations: 25 judged.* User dissatisfied 13 of 25 52.0%", words_of(latest))
    assert "960 conversations: 950 judged" in older
    assert "small local model" in older
    assert "small local model" not in latest


def test_a_rewrite_drops_a_forgotten_user_and_keeps_files_of_ones_own(assay, copied):
    own = [copied / "notes.txt", copied / "data" / "mine.js", copied / "items" / "mine.html"]
    for path in own:
        path.write_text("mine")
    assert ERASED in text_of(copied)
    assert ERASED_TASK in text_of(copied)
    assert assay("conversations", "forget", ERASED).status == assay("report").status == 0
    assert ERASED not in text_of(copied)
    assert ERASED_TASK not in text_of(copied)
    assert [path.read_text() for path in own] == ["mine"] * 3


def test_files_that_the_new_report_lacks_are_removed(assay, copied, monkeypatch):
    monkeypatch.setenv("ASSAY_HOME", "another")
    assert assay("report").status == 0
    assert sorted(path.name for path in copied.iterdir() if path.is_dir()) == ["assets", "exports"]


@pytest.mark.parametrize("name", ["index.html", "exports/summary.md", "assets", "assay-report.json"])
def test_a_file_that_assay_did_not_write_is_never_replaced(assay, name):
    path = Path("site", name)
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    ran = assay("report", "--out", "site")
    assert (ran.status, str(path) in ran.err) == (2, True)
    assert text_of("site") == "mine"


def test_a_list_of_files_cannot_reach_outside_its_folder(assay):
    Path("site").mkdir()
    Path("outside.txt").write_text("mine")
    Path("site/assay-report.json").write_text(
        json.dumps({"files": ["../outside.txt", str(Path.cwd() / "outside.txt")]})
    )
    assert assay("report", "--out", "site").status == 0
    assert Path("outside.txt").exists()
    assert "is a file" in assay("report", "--out", "outside.txt").err


def test_a_failure_leaves_the_last_report_whole(assay, monkeypatch):
    def fail(snapshot):
        raise OSError(28, "No space left on device")

    assay("report", "--out", "site")
    before = text_of("site")
    monkeypatch.setattr(overview, "spend_by_role_and_model", fail)
    assert assay("report", "--out", "site").status == 2
    assert text_of("site") == before


def test_long_tool_output_is_cut_unless_everything_is_asked_for(assay, runtime):
    store_traffic(runtime, 1)
    store = ConversationStore(runtime.blobs, runtime.items)
    said = Conversation(messages=[{"role": "tool", "content": "a" * 5000 + "the middle" + "z" * 5000}])
    transcript = Transcript(conversation_id="made-up-0").merged(said).model_dump_json().encode()
    store.save(store.state(conversation_key("made-up-0")), None, transcript, now().replace(year=2999, day=1))
    assay("report", "--out", "site")
    assert "the middle" not in text_of("site/data")
    assert "assay report --full" in text_of("site/data")
    assay("report", "--out", "site", "--full")
    assert "the middle" in text_of("site/data")


def test_aws_storage_gives_the_same_data(aws_runtime):
    with closing(Runtime(load_settings())) as local:
        for name, runtime in (("local", local), ("aws", aws_runtime)):
            store_traffic(runtime, 24, days=0)
            assert build.write_report(runtime, Path(name)).conversations == 24
    for path in (*Path("local/data").iterdir(), Path("local/exports/verdicts.csv")):
        assert (
            Path("aws", path.relative_to("local")).read_text().replace(f" --env {aws_runtime.host.name}", "")
            == path.read_text()
        )
    assert f"assay --env {aws_runtime.settings.resources.env} diagnose" in Path("aws/diagnosis.html").read_text()
