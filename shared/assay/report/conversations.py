"""The list of one judge version's conversations, with its rates. Two versions are never counted together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from assay.conversations.judging import counts
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.rates import Rates
from assay.conversations.judging.scopes import Scope
from assay.conversations.judging.verdicts import VerdictStore
from assay.files.text import plural
from assay.parallel import in_order
from assay.report import filters
from assay.report.site import Page, Site, read_once
from assay.report.transcripts import annotations
from assay.report.views import conversations as view
from assay.storage.users import conversation_key

PAGE = 25
SEARCHED_AT_ONCE = 5000
"""The warehouse holds no text, so a search reads the verdicts themselves."""
MOST_LISTED = 10_000
ROWS_A_FILE = 5000


@read_once
def current_rates(site: Site) -> list[tuple[Scope, Rates]]:
    """For each current standard that has verdicts."""
    counted = [(scope, counts.totals(site.snapshot, scope)) for scope in site.scopes]
    return [(scope, rates) for scope, rates in counted if rates.conversations]


def conversations_page(site: Site, judge: JudgeVersion | None = None) -> Page:
    judge = judge or next(iter(site.judges), None)
    empty = Page("conversations", {"judge": judge, "listing": None})
    if judge is None:
        return empty
    asked = filters.asked_for(site.query, ("q", "show", *filters.SCOPE))
    chosen = site.scoped(filters.verdict_filter(site, judge, asked))
    totals = counts.totals(site.snapshot, replace(chosen, show=None))
    if not totals.conversations and not asked:
        return empty
    listed = totals.conversations if site.full else min(totals.conversations, MOST_LISTED)
    scope = filters.asked_for(asked, filters.SCOPE)
    links = view.Links(
        listing=lambda name: site.listing(judge.version, show=name, **scope),
        trend=partial(site.trend, judge.version, **scope),
    )
    values = {
        "judge": judge,
        "totals": totals,
        "scope": scope,
        "options": filters.options(site, judge, has_outcomes=bool(totals.outcomes)),
        "rates": view.rates(totals, judge, links=links),
        "listing": _listing(site, asked, chosen, totals) if site.live else {},
        "asked": asked,
        "listed": listed,
        "files": [list_file(site, judge, start) for start in range(0, listed, ROWS_A_FILE)],
    }
    return Page("conversations", values)


def list_file(site: Site, judge: JudgeVersion, start: int) -> str:
    return f"{site.of_judge('list', judge.version)}-{start // ROWS_A_FILE}"


def verdict_row(site: Site, verdict: Verdict) -> Markup:
    quoted = [each for each in annotations(verdict) if each.kind != "minor"]
    key = conversation_key(verdict.conversation_id)
    return Markup(site.fragment("row", verdict=verdict, key=key, quoted=quoted, about=filters.about(verdict)))


def read_verdicts(site: Site, judge_version: str, conversation_ids: Sequence[str]) -> list[Verdict]:
    """Less any that has been erased since it was counted."""
    store = VerdictStore(site.runtime.items)
    return list(filter(None, in_order(lambda name: store.get(judge_version, name), conversation_ids, site.workers)))


def _listing(site: Site, asked: Mapping[str, str], chosen: Scope, totals: Rates) -> dict[str, object]:
    matching = _matching(site, chosen, totals)
    skip, reach = 0, matching
    if "q" in asked:
        skip = min(whole_number(site.query.get("skip")), matching)
        reach = min(skip + SEARCHED_AT_ONCE, matching)
        found = _found(site, asked, chosen, skip)
        status = f"{len(found):,} of {plural(reach - skip, 'conversation')}"
        if skip or reach < matching:
            status += f" searched: numbers {skip + 1:,} to {reach:,} of {matching:,}"
        page, pages = _place(site, len(found))
        shown = found[(page - 1) * PAGE : page * PAGE]
    else:
        is_rate = chosen.show in totals.signals | totals.dimensions
        of = plural(totals.judged, "judged conversation") if is_rate else plural(totals.conversations, "conversation")
        status = f"{matching:,} of {of}"
        page, pages = _place(site, matching)
        names = counts.newest(site.snapshot, chosen, PAGE, (page - 1) * PAGE)
        shown = read_verdicts(site, chosen.judge.version, names)

    def address(page: int, skip: int) -> str:
        return site.listing(chosen.judge.version, **asked, skip=skip, page=page if page > 1 else None)

    newer = address(1, max(skip - SEARCHED_AT_ONCE, 0)) if skip else None
    older = address(1, reach) if reach < matching else None
    return {
        "rows": [verdict_row(site, each) for each in shown],
        "status": f"{status}, the newest first. Page {page:,} of {pages:,}" if pages > 1 else status,
        "newer": address(page - 1, skip) if page > 1 else newer,
        "older": address(page + 1, skip) if page < pages else older,
        # A short list of which some is pending keeps itself up to date.
        "waiting": bool(totals.pending) and totals.conversations <= PAGE,
    }


def _matching(site: Site, chosen: Scope, totals: Rates) -> int:
    known = {"judged": totals.judged, "pending": totals.pending, "unjudged": totals.unjudged}
    known |= totals.signals | totals.dimensions
    if chosen.show is None:
        return totals.conversations
    return known[chosen.show] if chosen.show in known else counts.size(site.snapshot, chosen)


def _found(site: Site, asked: Mapping[str, str], chosen: Scope, skip: int) -> list[Verdict]:
    """A whole id is found however old it is."""
    names = counts.newest(site.snapshot, chosen, SEARCHED_AT_ONCE, skip)
    if asked.keys() == {"q"} and not skip:
        names = list(dict.fromkeys([asked["q"], *names]))
    wanted = filters.terms(asked["q"])
    searched = ((each, filters.searchable(each)) for each in read_verdicts(site, chosen.judge.version, names))
    return [verdict for verdict, words in searched if all(term in words for term in wanted)]


def _place(site: Site, rows: int) -> tuple[int, int]:
    pages = max((rows + PAGE - 1) // PAGE, 1)
    return min(max(whole_number(site.query.get("page")), 1), pages), pages


def whole_number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 12 else 0
