"""Reading in Chromium: every test runs on the static report and on the app."""

import re
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect

from assay.report.addresses import experiment_page, item_page, slug
from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support.experiments import JUDGE
from tests.support.insights import ANGRY, PLANTED
from tests.support.server import serving

pytestmark = pytest.mark.browser
OLDER = f"conversations-{slug(JUDGE)}.html"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module", params=["static", "live"])
def site(request, written):
    if request.param == "static":
        yield written.as_uri()
        return
    with (
        closing(Runtime(load_settings(home=written.parent / ".assay"))) as runtime,
        serving(runtime, judge=False) as app,
    ):
        yield app.url


def assert_inert(page):
    assert page.evaluate("[window.ran ?? null, document.querySelectorAll('img, body script').length]") == [None, 0]


def test_every_page_fits_a_phone_runs_no_hostile_text_and_has_no_dead_link(page, site, written):
    page.set_viewport_size(PHONE)
    names = {path.relative_to(written).as_posix() for path in written.rglob("*") if path.is_file()}
    opened = set()
    # One trend stands for the rest.
    for name in sorted(each for each in names if re.fullmatch(r"(?!trends).*\.html|.*/dissatisfied\.html", each)):
        page.goto(f"{site}/{name}")
        width, links = page.evaluate(
            """() => {
                document.querySelectorAll('details').forEach(each => each.open = true);
                const links = [...document.links].map(link => link.href);
                return [document.documentElement.scrollWidth, links];
            }"""
        )
        assert width <= 360, name
        by_path = {re.split("[?#]", link)[0].removeprefix(f"{site}/"): link for link in links}
        only_in_app = by_path.keys() - names
        assert site.startswith("http") or not only_in_app, name
        for path in only_in_app - opened:
            assert page.request.get(by_path[path]).ok, (name, path)
        opened |= only_in_app
        assert_inert(page)


def test_on_a_phone_each_figure_has_its_heading(page, site):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/{experiment_page('winter')}")
    table = page.get_by_label("Primary metrics")
    assert table.evaluate("each => each.scrollWidth <= each.clientWidth")
    assert table.locator("td").last.evaluate("each => getComputedStyle(each, ':before').content") == '"Relative, %"'
    page.goto(f"{site}/factory.html")
    page.locator("tbody tr").last.scroll_into_view_if_needed()
    expect(page.locator("tbody td").last).to_be_in_viewport()
    expect(page.get_by_role("button", name="Item")).to_be_in_viewport()
    page.goto(f"{site}/{item_page('support/weak')}")
    assert page.locator(".case[open] .checks li").first.bounding_box()["width"] > 240


def test_the_heat_map_keeps_its_filter_and_order_in_the_address(page, site):
    page.goto(f"{site}/index.html")
    page.get_by_role("link", name="3 items in review").click()
    names = page.locator("tbody tr:visible th a")
    expect(names).to_have_text(["Ticket flow", "Ticket triage", "Ticket weak"])
    page.get_by_role("button", name="Overall").press("Enter")
    expect(names.first).to_have_text("Ticket weak")
    page.keyboard.press("Enter")
    page.reload()
    expect(names.last).to_have_text("Ticket weak")
    page.get_by_role("link", name="Skip to content").press("Enter")
    names.last.click()
    page.locator(".crumb a").click()
    expect(names).to_have_count(3)
    expect(names.last).to_have_text("Ticket weak")
    page.get_by_role("combobox", name="Status").select_option("")
    page.get_by_label("Search").fill("TICKET TRIAGE")
    expect(page.get_by_role("status")).to_have_text("1 of 4 items")


def test_a_figure_leads_to_its_conversations_a_finding_to_its_quote_and_back(page, site):
    page.goto(f"{site}/{OLDER}")
    page.get_by_label("Rates").get_by_role("link", name="Quality issue").click()
    figure = page.locator(".trend").nth(1).locator("li", has_text="act").get_by_role("link")
    flagged = figure.inner_text().split()[0]
    figure.click()
    page.get_by_role("link", name="Older").click()
    place = re.compile(f"^{flagged} of .* Page 2 of")
    expect(page.get_by_role("status")).to_have_text(place)
    for back in (page.go_back, page.locator(".crumb a").click):
        link = page.get_by_role("link", name="All the tests pass now.").nth(20)
        link.click()
        expect(page.locator("mark:focus")).to_have_text("All the tests pass now.")
        expect(page.locator("mark:focus")).to_be_in_viewport()
        page.get_by_role("link", name="Skip to content").press("Enter")
        expect(page.locator("h1")).to_contain_text("Fix the date test")
        if back == page.go_back:
            back()
        back()
        expect(page.get_by_role("status")).to_have_text(place)
        expect(page.get_by_role("combobox", name="Cohort")).to_have_value("winter:act")
        expect(link).to_be_in_viewport()


def test_search_finds_what_is_on_the_screen_and_hostile_text_stays_text(page, site):
    page.goto(f"{site}/conversations.html")
    for words, found in (("Task completeness", 13), ("“That works, thank you", 12), ("onerror", 1)):
        page.get_by_label("Search").fill(words)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(f"{found} of 25")
    page.get_by_text("Dates, cohort and more").click()
    for name in ("surface", "cohort"):
        page.locator(f"[name={name}]").select_option(index=1)
        page.wait_for_url(re.compile(f"{name}="))
    expect(page.locator("#conversations li")).to_have_count(1)
    assert_inert(page)
    page.get_by_role("link", name=ANGRY).click()
    expect(page.locator("mark:focus")).to_contain_text("<script>window.ran=1</script>")
    assert_inert(page)


def test_a_directional_result_is_drawn_dashed_and_its_count_leads_to_the_list(page, site):
    page.goto(f"{site}/{experiment_page('winter')}")
    plot = page.locator("svg").first
    expect(plot).to_contain_text("act: worse (directional)")
    assert plot.locator("[stroke-dasharray]").count() == 2
    figure = page.get_by_label("Primary metrics").get_by_role("link").last
    events = figure.inner_text().split()[0]
    figure.click()
    expect(page.get_by_role("status")).to_contain_text(f"{events} of ")


def test_the_improvement_cycle_leads_to_its_evidence(page, site):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/diagnosis.html")
    page.get_by_role("link", name=PLANTED).click()
    expect(page.locator("mark")).to_have_text(PLANTED)
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="13 conversations").click()
    links = page.locator("#conversations-1 a:visible")
    expect(links).to_have_count(13)
    quote = links.first.inner_text().strip("“”")
    links.first.click()
    expect(page.locator("mark:focus")).to_have_text(quote)
    page.goto(f"{site}/index.html")
    page.get_by_role("link", name="found a regression").click()
    page.get_by_role("combobox", name="Change").select_option("regressed")
    expect(page.get_by_role("status")).to_have_text("12 of 25 cases")
    page.goto(f"{site}/calibration.html")
    expect(page.locator(".confusion b")).to_have_text(["11", "1", "2", "10"])
    page.goto(f"{site}/transcript.html?c=constructor")
    expect(page.get_by_text("no such conversation")).to_be_visible()


def test_a_reason_opens_its_case_and_a_suggestion_can_be_copied(page, site):
    page.goto(f"{site}/{item_page('support/weak')}")
    page.locator(".faults").get_by_role("link", name="Case 2").click()
    expect(page.locator("#draft-2 .checks")).to_be_visible()
    page.locator("h2:text('Suggested rewrite') + section").get_by_role("button", name="Copy").click()
    assert page.evaluate("getSelection().toString()").endswith("{{ticket}} {{plan}} Rewrite 1.")


def test_a_data_file_that_is_cut_short_is_named(page, written, tmp_path):
    shutil.copytree(written, tmp_path / "cut")
    (tmp_path / "cut/data/list-0.js").write_text("")
    page.goto((tmp_path / "cut/conversations.html").as_uri())
    expect(page.get_by_role("status")).to_contain_text("data/list-0.js is missing or cut short")
