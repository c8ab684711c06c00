"""What people come for: a table of topics for each standard, which opens their conversations."""

from dataclasses import replace
from functools import partial

from assay.conversations.judging.scopes import Scope
from assay.insights.topics.counts import count_topics
from assay.report import filters
from assay.report.site import Page, Site
from assay.report.view import Block
from assay.report.views import topics as view


def topics_page(site: Site) -> Page:
    names = sorted(each.name for each in site.snapshot.topics.topics)
    asked = filters.asked_for(site.query, ("since", "until"))
    since, until = filters.days(asked)

    def blocks(scope: Scope) -> list[Block]:
        count = partial(count_topics, site.snapshot, replace(scope, since=since, until=until))
        report = count() if asked else site.remember(f"topics {scope.condition}", site.snapshot.version, count)
        listing = partial(site.listing, scope.judge.version, **asked)
        return list(view.topics(report, lambda name: listing(topic=site.topic_in_address(name))))

    values = {"names": names, "asked": asked, "views": list(map(blocks, site.scopes)) if names else []}
    return Page("topics", values, {"the list of topics": sorted(site.snapshot.topics.names_by_id().items())})
