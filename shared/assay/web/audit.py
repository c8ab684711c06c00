"""The audit page: a month of the trail, the newest first."""

from datetime import date, timedelta

from assay.errors import InputError
from assay.jobs.store import all_jobs
from assay.records import now
from assay.report import addresses
from assay.report.site import Page, Site
from assay.services.audit import audit_trail

_PER_PAGE = 100
_PAGE_OF = {"prompt": addresses.prompt_page, "experiment": addresses.experiment_page, "job": addresses.job_page}


def audit_page(site: Site) -> Page:
    today, person, number = now().date(), site.query.get("person", ""), site.query.get("page", "1")
    try:
        first = date.fromisoformat(f"{site.query.get('month') or f'{today:%Y-%m}'}-01")
        before, after = first - timedelta(days=1), first + timedelta(days=31)
        start = (max(int(number), 1) - 1) * _PER_PAGE
    except (ValueError, OverflowError):
        raise InputError("give the month as in 2026-03, and the page as a number") from None
    trail = audit_trail(site.runtime, f"{first:%Y-%m}")
    chosen = [each for each in trail if not person or addresses.as_filter(each.by) == person]

    def address(month: date, page: int | None = None) -> str:
        return addresses.with_query("audit.html", {"month": f"{month:%Y-%m}", "person": person, "page": page})

    values = {
        "month": first,
        "people": {addresses.as_filter(name): name for name in sorted({each.by for each in trail})},
        "person": person,
        "total": len(chosen),
        "events": chosen[start : start + _PER_PAGE],
        "job_titles": {job.run_id: job.title for job in all_jobs(site.runtime.items) if job.title},
        "page_of": _PAGE_OF,
        "older": address(first, start // _PER_PAGE + 2) if start + _PER_PAGE < len(chosen) else None,
        "month_before": address(before),
        "month_after": address(after) if after.replace(day=1) <= today else None,
    }
    return Page("audit", values)
