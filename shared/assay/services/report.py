"""Writes the static report: every page, and the exports beside them."""

from pathlib import Path

from pydantic import BaseModel

from assay.report import attention, exports, folder
from assay.report.conversations import current_rates
from assay.report.experiments import experiment_rows
from assay.report.factory import item_rows
from assay.report.site import Site
from assay.report.static_files import write_pages
from assay.runtime import Runtime


class Written(BaseModel):
    """What `assay report --json` prints."""

    index: Path
    exports: list[Path]
    items: int
    conversations: int
    """Those with a verdict of a current judge."""
    experiments: int
    attention: list[str]
    unreadable: list[str]
    """A sentence on each damaged record that was left out."""


def write_report(runtime: Runtime, out: Path, *, full: bool = False) -> Written:
    site = Site(runtime, full=full)
    with folder.replacing(out) as draft:
        exports.write_exports(site, draft)
        names = sorted(path.name for path in (draft.path / "exports").iterdir())
        write_pages(site, draft, names)
    return Written(
        index=out.absolute() / "index.html",
        exports=[out.absolute() / "exports" / name for name in names],
        items=len(item_rows(site)),
        conversations=sum(rates.conversations for _, rates in current_rates(site)),
        experiments=len(experiment_rows(site)),
        attention=[need.title for need in attention.needs(site)],
        unreadable=list(dict.fromkeys(site.unreadable)),
    )
