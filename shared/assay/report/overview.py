"""The first page: what needs a person, the headline rates, and spend."""

from collections.abc import Sequence
from functools import partial

from assay.llm.prices import Spend
from assay.report import attention, trends
from assay.report.conversations import current_rates
from assay.report.evaluations import evaluations
from assay.report.experiments import open_experiments
from assay.report.factory import item_rows
from assay.report.site import Page, Site
from assay.report.views.conversations import screening
from assay.warehouse.spend import spend_by_role_and_model


def overview_page(site: Site, exports: Sequence[str] = ()) -> Page:
    judged, items, experiments = current_rates(site), item_rows(site), open_experiments(site)
    spend, check = spend_by_role_and_model(site.snapshot), attention.monitor_check(site)
    only = judged[0][0] if len(judged) == 1 else None
    small = {
        "the rates of conversations": any(scope.judge.provider == "local" for scope, _ in judged),
        "some items' scores": any(row.card.small_model for row in items),
        "an experiment's results": any(each.small_model for each in experiments),
    }
    values = {
        "needs": attention.needs(site),
        "experiments": experiments,
        "rows": items,
        "judged": judged,
        "screens": [block for _, rates in judged for block in screening(rates)],
        "monitor_notes": check.notes if check else [],
        "trend": site.slow_moving(f"trend {only.judge.version}", partial(trends.split, site, only)) if only else None,
        "anything": bool(judged or items or experiments or evaluations(site).recent),
        "small": [which for which, is_small in small.items() if is_small],
        "spend": dict(sorted(spend.items(), key=lambda pair: -(pair[1].cost_usd or 0))),
        "spent": sum(spend.values(), Spend()),
        "exports": exports,
    }
    return Page("overview", values)
