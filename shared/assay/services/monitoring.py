"""Look for a drop in quality, and tell people of it."""

from dataclasses import dataclass

from assay.errors import AssayError
from assay.insights.monitor.check import check
from assay.insights.monitor.notices import send_alerts
from assay.insights.monitor.results import MonitorCheck, store_check
from assay.runtime import Runtime


@dataclass(frozen=True)
class MonitorRun:
    check: MonitorCheck
    sent: int
    error: AssayError | None = None
    """Why an alert could not be sent. Show the alerts, then this."""


def monitor(runtime: Runtime, judge_version: str | None = None, prompt_id: str | None = None) -> MonitorRun:
    """A look at one judge version or prompt is only shown: the overview and notices cover all that is current."""
    found = check(runtime, judge_version, prompt_id)
    if judge_version or prompt_id:
        return MonitorRun(found, 0)
    store_check(runtime.items, found)
    try:
        return MonitorRun(found, send_alerts(runtime, found))
    except AssayError as error:
        return MonitorRun(found, 0, error)
