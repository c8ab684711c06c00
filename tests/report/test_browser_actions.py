"""Each action in Chromium, and what it left once the app has been started again."""

import getpass
import re
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from assay.insights.calibration.label_store import LabelStore
from assay.records import digest
from assay.report.addresses import experiment_page, item_page
from assay.runtime import Runtime
from assay.services import experiments
from assay.services.conversations import forget_user
from assay.settings import load_settings
from assay.storage.users import conversation_key
from tests.support import insights
from tests.support.experiments import FILE, store_verdicts
from tests.support.report import add_every_relation, store_traffic
from tests.support.server import serving

pytestmark = pytest.mark.browser


@pytest.fixture
def started(page, model):
    """Starts the app afresh on the test's store, and opens a page."""

    @contextmanager
    def start(address, judge=False):
        with closing(Runtime(load_settings())) as runtime, serving(runtime, judge=judge) as app:
            page.goto(f"{app.url}/{address}")
            yield app
            page.goto("about:blank")

    return start


def act(within, opener, reason, button):
    form = within.locator("details.act", has=within.page.locator(f"summary:text-is('{opener}')")).first
    form.locator("summary").click()
    form.locator("textarea").fill(reason)
    form.get_by_role("button", name=button).dblclick()


def test_an_empty_store_says_what_to_send_and_fills_as_it_arrives(page, started, model):
    insights.play_judge(model)
    with started("conversations.html", judge=True) as app:
        command = page.locator(".copyable pre").first.inner_text()
        assert command.startswith(f"curl {app.url}/v1/conversations")
        assert app.post(command.partition("-d '")[2].removesuffix("'").encode()).status == 200
        expect(page.locator("#conversations li")).to_have_count(1)
        expect(page.get_by_text("1 conversation: 1 judged")).to_be_visible()


def test_labelling_by_keyboard(page, started, runtime):
    store_traffic(runtime, 7)
    with started("label.html"):
        page.get_by_role("button", name="Draw a sample").click()
        expect(page.get_by_label("Progress")).to_contain_text("7 more needed")
        page.wait_for_load_state()
        for key in ("n", "Backspace", "y", "n", "t"):
            page.keyboard.press(key)
        page.keyboard.type("Not happy, you can tell.")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Your label, and the judge's")
        page.wait_for_load_state()
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("How did this conversation go?")
    [label] = LabelStore(runtime).labels()
    assert (label.reviewer, label.note) == (getpass.getuser(), "Not happy, you can tell.")
    assert label.answers == {"dissatisfied": True, "quality_issue": False}
    with started("label.html"):
        expect(page.get_by_label("Progress")).to_contain_text("6 more needed")
        page.get_by_text("Use the labels").click()
        page.get_by_role("button", name="Measure the judge").click()
        page.get_by_role("button", name="Start").click()
        page.get_by_role("link", name="See the result").click()
        expect(page.locator(".lead")).to_contain_text("on 1 row")


def test_enter_saves_a_label_wherever_the_focus_was(page, started, runtime):
    store_traffic(runtime, 2)
    with started("label.html"):
        page.get_by_role("button", name="Draw a sample").click()
        expect(page.get_by_label("Progress")).to_contain_text("2 more needed")
        page.wait_for_load_state()
        page.locator("main summary").first.focus()
        for key in ("n", "y", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text("Your label, and the judge's")


def test_disputing_adding_and_keeping_and_then_erasing(page, started, runtime):
    store_traffic(runtime, 108)
    with started("conversations.html?show=quality_issue"):
        page.get_by_role("link", name="All the tests pass now.").first.click()
        address = page.url.partition("#")[0].split("/", 3)[3]
        act(page.locator("#message-5"), "Dispute", "They had passed.", "Save the dispute")
        expect(page.get_by_role("alert")).to_contain_text("Your dispute is saved.")
        page.locator("#message-0 .text").click(click_count=3)
        page.get_by_role("button", name="Add a finding on these words").click()
        page.get_by_role("combobox", name="Kind").select_option("dissatisfaction")
        page.get_by_label("What is wrong?").fill("Weary already.")
        page.get_by_role("button", name="Add the finding").click()
        expect(page.locator("mark.missed:focus")).to_contain_text("The date test has been failing")
        page.get_by_role("button", name="Keep as a test").click()
        expect(page.get_by_role("alert")).to_contain_text("It is kept as a test.")
    with started(address) as app:
        for words in ("Disputed. They had passed.", "missed by the judge. Weary already.", "Kept as a test"):
            expect(page.locator("main")).to_contain_text(words)
        forget_user(runtime, LabelStore(runtime).disputes()[0].user_id)
        page.reload()
        expect(page.get_by_text("no such conversation")).to_be_visible()
        page.goto(f"{app.url}/conversations.html?show=pending&user={digest(107 // 4)}")
        page.get_by_role("link", name="made-up-107").click()
        expect(page.get_by_text("waiting for the judge")).to_be_visible()
    assert LabelStore(runtime).disputes() == []


def test_each_of_several_complaints_leads_to_its_instruction(page, copied, started, runtime):
    add_every_relation(runtime)
    page.set_viewport_size({"width": 360, "height": 740})
    with started("diagnosis.html"):
        expect(page.get_by_text("Hypothesis: the prompt is not the cause")).to_have_count(2)
        expect(page.get_by_text("Hypothesis: an instruction is missing")).to_have_count(2)
        page.locator("#complaint-5").get_by_role("link", name=insights.PLANTED).click()
        expect(page.locator("mark:focus")).to_be_in_viewport(ratio=1)
        page.get_by_role("link", name="Complaint 2").click()
        expect(page.locator("#complaint-2 h3")).to_be_in_viewport()


def test_approving_dismissing_and_rolling_back(page, copied, started):
    main = page.locator("main")
    with started(item_page("support/triage")) as app:
        expect(page.locator(".case[open] h4", has_text="of 100")).to_have_text(
            [re.compile("Live, v"), re.compile("Draft")]
        )
        act(main, "Approve", "Shorter is better.", "Approve and make it live")
        expect(page.locator("#live")).to_have_text("Live: version 3")
        act(main, "Roll back to version 1", "It was not.", "Make version 1 live")
        expect(page.locator("#live")).to_have_text("Live: version 1")
        page.goto(f"{app.url}/{item_page('support/weak')}")
        act(main, "Dismiss", "Not needed.", "Dismiss the draft")
        expect(page.get_by_role("alert")).to_contain_text("The draft is dismissed.")
    with started("factory.html"):
        expect(page.locator("tr", has_text="support/weak")).to_contain_text("Dismissed")
        page.locator("tr", has_text="Rolled back").get_by_role("link").click()
        expect(main).to_contain_text(
            re.compile(
                "Approved version 3 on .*, by .*Shorter is better.*Rolled back to version 1 on .*, by .*It was not",
                re.S,
            )
        )


def test_pausing_resuming_and_shipping_beside_the_warnings(page, started, runtime):
    for variant, rate in (("control", 0.4), ("verify", 0.05), ("act", 0.4)):
        store_verdicts(runtime, variant, 150, dissatisfied=rate, quality_issue=rate)
    store_verdicts(runtime, "verify", 1, seed=1, user_id=None)
    Path("winter.yaml").write_text(FILE)
    experiments.create_experiment(runtime, Path("winter.yaml"))
    verify, other = page.get_by_label("Candidate verify"), page.get_by_label("Candidate act")
    with started(experiment_page("winter")):
        page.get_by_role("button", name="Start the experiment").click()
        expect(verify).to_contain_text(re.compile("Recommended: SHIP.*Left out 4 conversations with no user", re.S))
        act(page.locator("main"), "Pause the experiment", "A holiday.", "Pause every candidate")
        expect(page.get_by_text("It is paused, so every user")).to_be_visible()
        page.get_by_role("button", name="Resume the experiment").click()
        expect(page.locator("h1")).to_contain_text("Running")
        # Somebody else acts while this page is open.
        experiments.pause_experiment(runtime, "winter", cohort="act")
        act(verify, "Decide", "Clear gain.", "Record the decision")
        expect(page.get_by_role("alert")).to_contain_text("Not saved.")
        expect(verify.locator("textarea").first).to_have_value("Clear gain.")
        verify.get_by_role("button", name="Record the decision").click()
        expect(verify).to_contain_text("Decided: ship")
    with started(experiment_page("winter")):
        expect(verify).to_contain_text("Decided: ship")
        expect(page.get_by_text("It has ended, and verify was shipped.")).to_be_visible()
        expect(other.get_by_role("button")).to_have_count(0)
    audit = experiments.show_experiment(runtime, "winter").experiment.audit
    assert [each.action for each in audit] == ["create", "start", "pause", "resume", "pause", "ship"]


def test_a_selection_is_kept_as_made_and_outlasts_a_lost_network(page, started, runtime):
    store_traffic(runtime, 1)
    with started(f"transcript.html?c={conversation_key('made-up-0')}"):
        page.locator("#message-2 summary").click()
        # From within a word, in the third of eight equal lines.
        page.locator("#message-2 .text").evaluate(
            """({ firstChild: text }) => {
                const start = [...text.data.matchAll(/etime.strp/g)][2].index;
                getSelection().setBaseAndExtent(text, start, text, start + 10);
            }"""
        )
        page.get_by_role("button", name="Add a finding on these words").click()
        page.get_by_role("combobox", name="Kind").select_option("scope")
        note = page.get_by_label("What is wrong?")
        note.fill("Not this one.")
        page.context.set_offline(True)
        note.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("The app cannot be reached")
        expect(note).to_have_value("Not this one.")
        page.context.set_offline(False)
        note.press("Enter")
        expect(page.locator("mark.missed")).to_have_text("etime.strp")
        assert page.locator("#message-2 .text").evaluate("text => text.firstChild.data").count("etime.strp") == 2
        page.get_by_role("button", name="Keep as a test").press("Enter")
        expect(page.locator("#test summary")).to_be_focused()


def test_dates_apply_at_once_and_filters_leave_a_phone_its_list(page, started, runtime):
    store_traffic(runtime, 20)
    page.set_viewport_size({"width": 360, "height": 740})
    with started("conversations.html?surface=ide"):
        expect(page).to_have_url(re.compile("conversations-made-up-judge"))
        expect(page.locator("#conversations li").first).to_be_in_viewport()
        page.get_by_text("Dates, cohort and more").click()
        page.get_by_label("From").fill("2026-11-01")
        expect(page).to_have_url(re.compile("surface=ide&since=2026-11-01"))
