import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from assay.report.wording import experiment_page, slug
from tests.support.experiments import JUDGE
from tests.support.insights import ANGRY, PLANTED

pytestmark = pytest.mark.browser
# A page may take seconds to load on a busy machine.
expect.set_options(timeout=30_000)
OLDER = f"conversations-{slug(JUDGE)}.html"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need `chromium` on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, written):
    """Fails its test on any console error, and on any request for what is not a file of the report."""
    context = browser.new_context(base_url=f"{written.as_uri()}/", offline=True)
    page, faults = context.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(written.as_uri()) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []


def assert_inert(page):
    assert page.evaluate("[window.ran ?? null, document.querySelectorAll('img, body script').length]") == [None, 0]


def test_every_page_fits_a_phone_runs_no_hostile_text_and_has_no_dead_link(page, written):
    page.set_viewport_size({"width": 360, "height": 740})
    pages = {path.as_uri() for path in written.rglob("*") if path.is_file()}
    for path in written.rglob("*.html"):
        page.goto(path.as_uri())
        expect(page.locator("h1")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert set(page.evaluate("[...document.links].map(link => link.href.split('#')[0])")) <= pages
        assert_inert(page)


def test_on_a_phone_a_wide_table_gives_each_figure_its_heading(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(experiment_page("winter"))
    table = page.get_by_label("Primary metrics")
    assert table.evaluate("each => each.scrollWidth <= each.clientWidth")
    assert table.locator("td").last.evaluate("each => getComputedStyle(each, ':before').content") == '"Relative, %"'


def test_the_heat_map_filters_and_sorts_by_keyboard(page):
    page.goto("index.html")
    page.get_by_role("link", name="2 items in review").click()
    names = page.locator("tbody tr:visible th")
    expect(names).to_have_text(["support/flow", "support/weak"])
    page.get_by_label("Status").select_option("")
    page.get_by_role("button", name="Overall").press("Enter")
    expect(names.first).to_have_text("support/weak")
    page.keyboard.press("Enter")
    expect(names.last).to_have_text("support/weak")
    page.get_by_label("Search").fill("MEND")
    expect(page.get_by_role("status")).to_have_text("1 of 4 items")


def test_a_figure_leads_to_its_conversations_and_a_finding_to_its_quote(page):
    page.goto(OLDER)
    page.get_by_label("Cohorts").select_option(label="winter")
    figure = page.locator("[data-split='1'] .trend").nth(1).locator("li", has_text="act").get_by_role("link")
    flagged = figure.inner_text().split()[0]
    figure.click()
    expect(page.get_by_role("status")).to_contain_text(f"{flagged} of 960 conversations")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#conversations li")).to_have_count(50)
    page.get_by_role("link", name="All the tests pass now.").first.click()
    expect(page.locator("mark:focus")).to_have_text("All the tests pass now.")
    expect(page.locator("mark:focus")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_role("status")).to_contain_text(f"{flagged} of 960 conversations")


def test_hostile_text_is_shown_as_text_in_the_list_and_the_transcript(page):
    page.goto("conversations.html")
    page.get_by_label("Surface").select_option(index=1)
    page.locator("[name=cohort]").select_option(index=1)
    page.get_by_label("Search").fill("onerror")
    expect(page.locator("#conversations li")).to_have_count(1)
    assert_inert(page)
    page.get_by_role("link", name=ANGRY).click()
    expect(page.locator("mark:focus")).to_contain_text("<script>window.ran=1</script>")
    assert_inert(page)


def test_a_directional_result_is_drawn_dashed_and_its_count_leads_to_the_list(page):
    page.goto(experiment_page("winter"))
    plot = page.locator("svg").first
    expect(plot).to_contain_text("act: worse, directional")
    assert plot.locator("[stroke-dasharray]").count() == 2
    figure = page.get_by_label("Primary metrics").get_by_role("link").last
    events = figure.inner_text().split()[0]
    figure.click()
    expect(page.get_by_role("status")).to_contain_text(f"{events} of 960 conversations")


def test_the_improvement_cycle_leads_to_its_evidence(page):
    page.goto("diagnosis.html")
    expect(page.locator("mark")).to_have_text(PLANTED)
    link = page.locator("#complaint-1 blockquote a").first
    quote = link.inner_text().strip("“”")
    link.click()
    expect(page.locator("mark:focus")).to_have_text(quote)
    page.goto("index.html")
    page.get_by_role("link", name="found a regression").click()
    page.get_by_role("combobox", name="Change").select_option("regressed")
    expect(page.get_by_role("status")).to_have_text("12 of 25 cases")
    page.goto("calibration.html")
    page.get_by_role("link", name="Labels, judge").last.click()
    expect(page.locator(".confusion b")).to_have_text(["11", "1", "2", "10"])
    page.goto("transcript.html#c=constructor")
    expect(page.get_by_text("no such conversation")).to_be_visible()
