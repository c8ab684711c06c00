"""The first page: what needs a person, the headline rates, and spend."""

from collections.abc import Sequence
from functools import partial

from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.scopes import Scope
from assay.llm.prices import total
from assay.report import trends
from assay.report.attention import Need
from assay.report.contents import Contents
from assay.report.site import Page, Site
from assay.warehouse.spend import spend_by_role_and_model


def overview_page(contents: Contents, needs: list[Need], exports: Sequence[str] = ()) -> Page:
    site, judged = contents.site, contents.judged
    spend = spend_by_role_and_model(site.snapshot)
    small = {
        "the rates of conversations": judged and judged.judge.provider == "local",
        "some items' scores": any(row.card.small_model for row in contents.items),
        "an experiment's results": any(each.small_model for each in contents.open_experiments),
    }
    values = {
        "needs": needs,
        "experiments": contents.open_experiments,
        "rows": contents.items,
        "judged": judged,
        "agents": contents.every_judged if len(contents.every_judged) > 1 else [],
        "monitor_notes": contents.monitor_check.notes if contents.monitor_check else [],
        "trend": judged and _trend(site, judged.judge),
        "anything": bool(judged or contents.items or contents.open_experiments or contents.evaluations.recent),
        "small": [which for which, is_small in small.items() if is_small],
        "spend": dict(sorted(spend.items(), key=lambda pair: -(pair[1].cost_usd or 0))),
        "spent": total(spend.values()),
        "exports": exports,
    }
    return Page("overview", values)


def _trend(site: Site, judge: JudgeVersion) -> trends.Split:
    count = partial(trends.split, site, site.scoped(Scope(judge)))
    return site.slow_moving(f"trend {judge.version}", count)
