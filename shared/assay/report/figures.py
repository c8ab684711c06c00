"""The list that a figure of an experiment opens in the app."""

from urllib.parse import urlencode

from assay.experiments.report.figures import Figure, list_figure
from assay.files.documents import validate
from assay.report.conversations import PAGE, read_verdicts, row, whole_number
from assay.report.site import Page, Site

ADDRESS = "figure.html"


def figure_address(experiment: str, figure: Figure, page: int = 1) -> str:
    values = {"experiment": experiment, **figure.model_dump(exclude_defaults=True)}
    return f"{ADDRESS}?{urlencode(values | ({'page': page} if page > 1 else {}))}"


def figure_page(site: Site) -> Page:
    name, page = site.query.get("experiment", ""), max(whole_number(site.query.get("page")), 1)
    figure = validate(Figure, dict(site.query), "the address")
    judge_version, listed = list_figure(site.runtime, site.snapshot, name, figure, PAGE, (page - 1) * PAGE)
    values = {
        "name": name,
        "figure": figure,
        "listed": listed,
        "rows": [row(site, each) for each in read_verdicts(site, judge_version, listed.conversation_ids)],
        "newer": figure_address(name, figure, page - 1) if page > 1 else None,
        "older": figure_address(name, figure, page + 1) if page * PAGE < listed.found else None,
    }
    return Page("figure", values)
