"""Counting verdicts: 30 days, 20 a user, in one experiment of 3 cohorts, with 3 surfaces, 2 models and 4 dimensions.

Only the newest are stored whole, since a page reads no more than it shows. The rest are written straight into the
warehouse. The whole ones are in its recent segment, as the last day's always are.
"""

from datetime import timedelta
from pathlib import Path

from assay.core.prompts import Prompt
from assay.insights.asking.job import SAMPLE_SIZE, draw
from assay.insights.selection import Selection
from assay.records import now
from assay.registry.models import Signed, Version
from assay.registry.store import Registry
from assay.report import experiments, overview, pages
from assay.report.addresses import experiment_page, prompt_page
from assay.report.site import Site
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.topics import change_topics
from benchmarks.everything.entries import Entry, Scenario, command, every_page, opened, prepare, request, run_command
from benchmarks.everything.limits import sums_by_user
from benchmarks.topics import TOPICS
from tests.support.experiments import FILE, JUDGE
from tests.support.facts import DIMENSIONS, write_facts
from tests.support.report import store_traffic

STORED = 500
PROMPT = "support/agent"
FILES = "'.assay/warehouse/verdicts/2*.parquet'"
PRIMARY = ["dissatisfied", "quality_issue"]
MEASURES = [*PRIMARY, "ambiguous", "discarded > 0", "status = 'pending'", "status = 'unjudged'"]
MEASURES += [f"contains(dimensions, '{name}')" for name in DIMENSIONS]
BY_USER = list(sums_by_user(FILES, "assignments['winter']", MEASURES, PRIMARY))
_COUNTS = ", ".join(f"count_if({each})" for each in MEASURES)
BY_DAY = [f"SELECT day, surface, model, cohorts, {_COUNTS} FROM {FILES} GROUP BY ALL"]
QUERY = "SELECT surface, avg(quality_issue::INT) FROM {} GROUP BY 1"


def fill(verdicts):
    with opened() as runtime:
        write_facts(runtime, verdicts - STORED, users=verdicts // 20, prompt_id=PROMPT)
        store_traffic(runtime, STORED, days=0, start=now() - timedelta(minutes=10), dimensions=DIMENSIONS)
    Path("winter.yaml").write_text(FILE)
    for line in ("experiment create winter.yaml", "experiment start winter", "query 'SELECT count(*) FROM verdicts'"):
        run_command(line)


def static_pages(run):
    """The overview shows each experiment's result and the monitor's alerts, so the whole includes both."""
    with opened() as runtime, run.timed():
        site = Site(runtime)
        assert experiments.experiment_rows(site)
        with run.timed("static overview and trends, less the experiment's report"):
            site.render("index.html", overview.overview_page(site))
            trends = [(name, make) for name, make in pages.pages(site) if name.startswith("trends/")]
            assert all("verify" in site.render(name, make(site)) for name, make in trends)


def name_topics(verdicts):
    with opened() as runtime:
        change_topics(runtime.items, lambda listed: listed.topics.extend(TOPICS))


def add_versions(verdicts):
    """The three that the verdicts name, and two drafts."""
    with opened() as runtime:
        registry, signed = Registry(runtime), Signed(by="ann", why="Shorter.")
        for number in range(1, 6):
            registry.add(Version(id=PROMPT, prompt=Prompt(system="Be brief.\n" * 200 + f"Rule {number}.")), signed)
            if number <= 3:
                registry.make_live(PROMPT, number, signed, replacing=number - 1 or None)


def draw_sample(run):
    with opened() as runtime, run.timed():
        draw(Snapshot(runtime), Selection(judge_version=JUDGE).scope(runtime), SAMPLE_SIZE)


SCENARIO = Scenario(
    "verdicts",
    100_000,
    [
        prepare(fill),
        command("experiment report winter", sql=BY_USER),
        Entry("static overview and trends", static_pages, sql=BY_USER),
        command("monitor", sql=BY_DAY),
        command(f"query '{QUERY.format('verdicts')}'", sql=[QUERY.format(FILES)]),
        Entry("the sample that a question is asked of", draw_sample, sql=[f"FROM {FILES} ORDER BY key LIMIT 400"]),
        request("GET / before any count is kept", sql=BY_DAY),
        request("GET a filtered list", "/conversations.html?show=quality_issue&cohort=winter:act", sql=BY_DAY),
        prepare(add_versions),
        every_page(sql=BY_DAY),
        prepare(name_topics),
        request("GET the page of 50 topics", "/topics.html", sql=[BY_DAY[0].replace("surface, model", "topic_id")]),
        request("GET a prompt's page before any count is kept", f"/{prompt_page(PROMPT)}", sql=BY_DAY),
        request("GET an experiment's page with topics", f"/{experiment_page('winter')}", sql=BY_USER),
    ],
)
