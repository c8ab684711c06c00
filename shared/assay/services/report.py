"""Writes the whole report: every page, and the exports beside them."""

import gc
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from assay.llm.ledger import spend_rows
from assay.llm.prices import Spend, total
from assay.report import attention, exports, folder, junit, markdown
from assay.report.conversations import write_conversations
from assay.report.experiments import write_experiments
from assay.report.factory import write_factory
from assay.report.insights import write_insights
from assay.report.site import Site
from assay.report.transcripts import write_transcript_page, write_transcripts
from assay.runtime import Runtime
from assay.storage.ports import Items


class Written(BaseModel):
    """What `assay report --json` prints."""

    index: Path
    exports: list[Path]
    items: int
    conversations: int
    """Those with a verdict of the judge version that was used last."""
    experiments: int
    attention: list[str]
    unreadable: list[str]
    """A sentence on each damaged record that was left out."""


def write_report(runtime: Runtime, out: Path, *, full: bool = False) -> Written:
    with folder.replacing(out) as draft, _rare_collections():
        site = Site(runtime, draft, full=full)
        site.copy_assets()
        rows = write_factory(site)
        latest = write_insights(site)
        tested = write_experiments(site, latest)
        judged = write_conversations(site)
        write_transcripts(site)
        write_transcript_page(site)
        needs = attention.needs(site, rows, judged, tested, latest)
        exports.write_scores(site, [row.outcome for row in rows])
        junit.write_junit(site, rows, latest.revalidations.values())
        site.write("exports/summary.md", (f"{line}\n" for line in markdown.summary(needs, rows, judged, tested)))
        names = sorted(path.name for path in (draft / "exports").iterdir())
        spend = _spend(runtime.items)
        figures = {"rows": rows, "judged": judged, "tested": tested, "needs": needs, "spend": spend}
        site.page("index.html", "overview", **figures, spent=total(spend.values()), exports=names)
    return Written(
        index=out.absolute() / "index.html",
        exports=[out.absolute() / "exports" / name for name in names],
        items=len(rows),
        conversations=judged.rates.conversations if judged else 0,
        experiments=len(tested),
        attention=[need.title for need in needs],
        unreadable=site.unreadable,
    )


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A judge version's verdicts are all in memory at once, and the collector would walk them repeatedly."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _spend(items: Items) -> dict[tuple[str, str], Spend]:
    """By role and model, the dearest first."""
    spend: dict[tuple[str, str], Spend] = defaultdict(Spend)
    for row in spend_rows(items):
        spend[row.role, row.model] += row.spend
    return dict(sorted(spend.items(), key=lambda pair: -(pair[1].cost_usd or 0)))
