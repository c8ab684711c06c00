"""A figure opens the very conversations that it counts, and an address keeps naming them."""

import html
import random
import re
from datetime import timedelta
from urllib.parse import parse_qs, urljoin, urlsplit

from assay.records import now
from assay.report.addresses import experiment_page
from assay.services import experiments
from assay.warehouse.topics import Topic, change_topics
from tests.support.experiments import ONE_CANDIDATE, rows, started, store_rows
from tests.support.pages import words_of
from tests.support.report import store_traffic

OWN_METRICS = """
guardrails:
  - {name: cost_usd, better: lower, tolerable_harm: 100%}
  - {name: resolved, better: higher, rate: 60%, tolerable_harm: 20 points}
"""
WINTER = experiment_page("winter")


def store_mess(runtime):
    """A pause, missing outcomes, users who come back in one cohort only, no user, a stray variant and another trial."""
    started(runtime, ONE_CANDIDATE + OWN_METRICS)
    topics = [Topic(id=name, name=name.title(), description="") for name in ("bags", "seats")]
    change_topics(runtime.items, lambda listed: listed.topics.extend(topics))
    paused = experiments.pause_experiment(runtime, "winter", cohort="verify").experiment.pauses[0].since
    experiments.start_experiment(runtime, "winter", cohort="verify")
    chance, rates = random.Random(1), {"dissatisfied": 0.3, "quality_issue": 0.4}
    table = [*rows("control", 70, each=1, **rates), *rows("verify", 70, each=3, **rates), *rows("stray", 3, **rates)]
    for number, row in enumerate(table):
        row |= {"surface": chance.choice(("web", "Web", "app")), "topic_id": chance.choice(("bags", "seats"))}
        row |= {"goal": "Travel", "outcome": "achieved"}
        row["assignments"] = {"winter": row["variant"], "spring": chance.choice("ab")}
        # Seconds apart, since Athena keeps only milliseconds and would see ties.
        earlier = now() - timedelta(seconds=number)
        row["timestamp"] = paused if chance.random() < 0.2 else earlier - timedelta(days=chance.randint(1, 5))
        if chance.random() < 0.8:
            row["metrics"] = {"cost_usd": chance.random(), "resolved": chance.random() < 0.6}
        if chance.random() < 0.05:
            row["user_id"] = None
        if chance.random() < (0.6 if row["variant"] == "verify" else 0.03):
            row |= {
                "status": chance.choice(("pending", *["unjudged"] * 5)),
                "dissatisfied": None,
                "quality_issue": None,
            }
            row |= {"goal": None, "outcome": None, "topic_id": None}
    store_rows(runtime, table[:20], judge="an-earlier-judge")
    store_rows(runtime, table)


def figures(page):
    """Each link to a list with the numbers that it shows: a count, a denominator, or both."""
    for href, inner in re.findall(r'<a [^>]*href="([^"]*(?:figure|conversations)[^"]*)"[^>]*>(.*?)</a>', page.html):
        found = re.search(r"(?:^|\s)(?:mean|([\d,]+)) of ([\d,]+)|^([\d,]+)(?: pending| unjudged)?$", words_of(inner))
        if found:
            yield urljoin(page.address, html.unescape(href)), found[1] or found[3] or found[2], found[2]


def counts(page):
    return re.search(r'role="status"[^>]*>([\d,]+) of ([\d,]+)', page.html).groups()


def test_every_figure_opens_as_many_conversations_as_it_counts(runtime, visitor):
    store_mess(runtime)
    pages = ["/", WINTER, "conversations.html?surface=web", "trends/quality_issue.html"]
    pages += ["trends/dissatisfied.html?cohort=winter:verify&topic=bags"]
    followed = {address: shown for page in pages for address, *shown in figures(visitor.get(page))}
    for address, (count, of) in followed.items():
        listed = visitor.get(address)
        assert (address, *counts(listed)) == (address, count, of or counts(listed)[1])
        assert listed.html.count('<li id="c-') == min(int(count), 25)
    asked = {(name, value) for each in followed for name, [value] in parse_qs(urlsplit(each).query).items()}
    kinds = [("name", "cost_usd"), ("name", "resolved"), ("first_only", "True"), ("reading", "missing_as_high")]
    assert {*kinds, ("slice", "topic"), ("cohort", "spring:a"), ("show", "pending")} <= asked
    topics = visitor.get("topics.html")
    for name in ("Bags", "Seats"):
        assert counts(topics.follow(name))[0] == re.search(rf"{name} .*? of \d+ (\d+)", topics.words)[1]


def test_behind_a_screen_the_list_says_what_its_conversations_stand_for(runtime, visitor):
    started(runtime, ONE_CANDIDATE)
    screens = [("passed_on", 1)] * 3 + [("audited", 1)] * 2 + [("audited", 0)] * 2 + [("cleared", 0)] * 23
    table = [
        row | {"screen": screen, "audit_share": 0.2, "quality_issue": issue, "dissatisfied": 0}
        for name in ("control", "verify")
        for row, (screen, issue) in zip(rows(name, 30, each=1), screens, strict=True)
    ]
    store_rows(runtime, table)
    listed = visitor.get(WINTER).follow("13 of 30")
    assert (counts(listed), "stand for about 13" in listed.words) == (("5", "30"), True)
    for wrong in ("variant=none&name=dissatisfied", "variant=verify&name=none", "variant=verify&name=x&slice=user_id"):
        assert visitor.get(f"figure.html?experiment=winter&{wrong}").status == 400


def test_a_lists_address_outlasts_a_change_of_judge(runtime, visitor):
    store_traffic(runtime, 12)
    listed = visitor.get("conversations.html")
    shared = [listed.follow("Clear filters").address, listed.follow("Quality issue</a>").address]
    store_traffic(runtime, 3, judge="a-later-judge")
    assert [counts(visitor.get(each))[0] for each in (shared[0], "conversations.html")] == ["12", "3"]
    trend = visitor.get(f"{shared[1]}?surface=ide").words
    assert "version made-up-judg, which is no longer current. Surface: ide." in trend
