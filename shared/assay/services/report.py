"""Writes the static report: every page, and the exports beside them."""

from pathlib import Path

from pydantic import BaseModel

from assay.report import attention, exports, folder, junit
from assay.report.contents import Contents
from assay.report.markdown import markdown
from assay.report.site import Site
from assay.report.static_files import Folder, write_pages
from assay.report.summary import summary
from assay.runtime import Runtime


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
    contents = Contents(Site(runtime, full=full))
    with folder.replacing(out) as draft:
        files, needs = Folder(draft), attention.needs(contents)
        exports.write_exports(contents, files)
        files.write("exports/gate.xml", [junit.gate(contents.items)])
        files.write("exports/revalidation.xml", [junit.revalidations(contents.revalidations.last.values())])
        files.write("exports/summary.md", [markdown("Assay", summary(needs, contents))])
        names = sorted(path.name for path in (draft / "exports").iterdir())
        write_pages(contents, files, needs, names)
    return Written(
        index=out.absolute() / "index.html",
        exports=[out.absolute() / "exports" / name for name in names],
        items=len(contents.items),
        conversations=contents.judged.rates.conversations if contents.judged else 0,
        experiments=len(contents.experiments),
        attention=[need.title for need in needs],
        unreadable=list(dict.fromkeys(contents.site.unreadable)),
    )
