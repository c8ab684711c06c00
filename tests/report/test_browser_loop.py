"""The example agent's whole loop in Chromium, with an owner and a reviewer who sign in through an OIDC server."""

import re

import pytest
from playwright.sync_api import expect

from assay import Prompts
from tests.support.box_office import FAULT, FIX
from tests.support.loop import CANCEL, COMPLAINT, play_loop, start_live_example, store_cohorts
from tests.support.oidc import serving_with_oidc, sign_in_browser

pytestmark = pytest.mark.browser


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).first.click()


def unfold(within, opener):
    fold = within.locator(f"details.act:has(> summary:text-is('{opener}'))")
    fold.locator("summary").click()
    return fold


def start_and_await(page, form):
    press(form, "See the estimate")
    expect(page.get_by_text("Nothing has been spent yet.")).to_be_visible()
    press(page, "Start")
    expect(page.locator("h1 .badge")).not_to_have_text("Running")
    expect(page.locator("main")).to_contain_text("Finished")


def served_versions():
    prompts = Prompts()
    return {prompts.get("box-office", user_id=f"user-{number}").label for number in range(60)}


@pytest.fixture
def people(assay, model, runtime, browser):
    """An owner's page and a reviewer's, each signed in."""
    play_loop(model)
    start_live_example(assay)
    roles, faults = {"ann@example.com": "owner", "bo@example.com": "reviewer"}, []
    with serving_with_oidc(runtime, roles, judge=False) as app, browser.new_page() as ann, browser.new_page() as bo:
        for page, email in zip((ann, bo), roles, strict=True):
            sign_in_browser(page, f"{app.url}/index.html", email)
            page.on("pageerror", lambda error: faults.append(str(error)))
        yield ann, bo
    assert faults == []


def test_two_people_go_from_a_complaint_to_a_shipped_fix_and_back(people, runtime):
    owner, reviewer = people
    for page in people:
        follow(page, "Prompts")
        follow(page, "box-office")
    step = owner.get_by_label("Next step")
    expect(step).to_contain_text("Find out what goes wrong")
    expect(reviewer.get_by_label("Next step")).to_contain_text("An owner can do this.")
    expect(reviewer.locator("main button:not(.copyable button), main .act")).to_have_count(0)

    start_and_await(owner, unfold(owner, "Diagnose"))
    reviewer.reload()
    follow(reviewer, COMPLAINT)
    expect(reviewer.locator("#complaint-1 blockquote").first).to_contain_text(CANCEL)
    reviewer.locator("#complaint-1 blockquote a").first.click()
    dispute = unfold(reviewer, "Dispute")
    dispute.locator("textarea").fill("The manager had allowed it.")
    press(dispute, "Save the dispute")
    expect(reviewer.get_by_role("alert")).to_contain_text("Your dispute is saved.")

    follow(owner, "Back to box-office")
    start_and_await(owner, unfold(owner, "Improve the prompt"))
    expect(owner.locator(".diff del").first).to_contain_text("A cancelled")
    follow(owner, "Go to version 2")

    follow(owner, "Edit with the suggested fix")
    editor = owner.get_by_label("System prompt")
    assert FIX in editor.input_value() and FAULT not in editor.input_value()
    editor.fill(editor.input_value() + "\n- Name the fare.")
    owner.get_by_label("What should it do better?").fill("Promises no refund on a saver fare.")
    press(owner, "Save as a draft")
    draft = owner.get_by_role("region", name="Version 3")
    expect(draft.locator("ins").last).to_contain_text("Name the fare.")
    expect(step).to_contain_text("Test version 3")

    test = unfold(draft, "Test against live")
    test.get_by_label("Runs of each").select_option("1")
    start_and_await(owner, test)
    follow(owner, "Go to version 3")
    expect(draft).to_contain_text(re.compile(r"Better on \d+ rerun conversations"))

    follow(draft, "Try it on users")
    owner.get_by_label("What might it make worse?").fill("More people ask for a manager.")
    owner.get_by_label("The smallest fall").fill("70")
    owner.get_by_label("The largest rise").fill("30")
    press(owner, "Plan the experiment")
    assert served_versions() == {"box-office@1"}
    press(owner, "Start the experiment")
    ramp = unfold(owner, "Ramp")
    ramp.get_by_label("Percent of users").fill("100")
    store_cohorts(runtime, "box-office-v3", 60)
    press(ramp, "Ramp up")
    expect(owner.get_by_role("alert")).to_contain_text("Not saved.")  # The results came after the page was opened.
    press(owner, "Ramp up")
    expect(owner.get_by_role("alert")).to_contain_text("It now covers 100% of users.")
    assert served_versions() == {"box-office@1", "box-office@3"}

    expect(owner.get_by_label("Candidate version-3")).to_contain_text("Recommended: SHIP")
    press(unfold(owner, "Decide"), "Record the decision")
    expect(owner.get_by_label("Candidate version-3")).to_contain_text("Decided: ship")
    assert served_versions() == {"box-office@3"}

    follow(owner, "box-office")
    back = unfold(owner, "Roll back to version 1")
    back.locator("textarea").fill("The policy changed.")
    press(back, "Make version 1 live")
    expect(owner.get_by_label("Who gets what")).to_contain_text(re.compile(r"Version 1\s*everybody"))
    assert served_versions() == {"box-office@1"}

    follow(owner, "Ask a question")
    owner.get_by_label("Question").fill('Did the agent say "is cancelled"?')
    start_and_await(owner, owner)
    expect(owner.locator("main")).to_contain_text("Yes in 27 of 30")
    expect(owner.get_by_role("link", name=CANCEL).first).to_be_visible()
    owner.get_by_label("Name").fill("Said cancelled")
    press(owner, "Save the question")
    expect(owner.locator("main")).to_contain_text("Said cancelled, for box-office. Saved by ann")

    follow(reviewer, "Activity")
    expect(reviewer.get_by_text("Finished")).to_have_count(5)  # The first judged the logs.
    follow(reviewer, "Audit")
    expect(reviewer.locator("main")).to_contain_text(
        re.compile("ann@.* rolled back to .*ann@.* shipped .*bo@example.com disputed", re.S)
    )
