"""Writes the static report's pages, and the data files that stand in for a server."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import groupby
from typing import TypeVar

from pydantic_core import to_json

from assay.conversations.judging import counts
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.scopes import Scope
from assay.errors import DamagedRecord
from assay.insights.calibration.label_store import LabelStore, Remark
from assay.parallel import in_order
from assay.report import conversations, filters
from assay.report.folder import Folder
from assay.report.overview import overview_page
from assay.report.pages import pages
from assay.report.site import Page, Site
from assay.report.transcripts import TranscriptView, verdicts_of
from assay.storage.users import conversation_key

_TRANSCRIPTS_A_FILE = 200

SomeRemark = TypeVar("SomeRemark", bound=Remark)


def write_pages(site: Site, folder: Folder, exports: Sequence[str]) -> None:
    for asset in (files(__package__) / "static").iterdir():
        folder.write(f"assets/{asset.name}", asset.read_text(encoding="utf-8"))
    for name, make in pages(site):
        try:
            page = make(site)
        except DamagedRecord as error:
            site.unreadable.append(str(error))
            page = Page("problem", {"heading": "This page's record is damaged", "cause": str(error)})
        folder.write(name, site.render(name, page))
    listed = {key for judge in site.judges for key in _write_list(site, folder, judge)}
    transcripts = Page("transcript", {"view": None, "files": _write_transcripts(site, folder, listed | site.linked)})
    for name, page in (("transcript.html", transcripts), ("index.html", overview_page(site, exports))):
        folder.write(name, site.render(name, page))


def _write_list(site: Site, folder: Folder, judge: JudgeVersion) -> list[str]:
    """Returns the keys of the conversations in it."""
    limit = 10**12 if site.full else conversations.MOST_LISTED
    names = counts.newest(site.snapshot, site.scoped(Scope(judge)), limit)
    topic_names = site.snapshot.topics.names_by_id()
    for start in range(0, len(names), conversations.ROWS_A_FILE):
        verdicts = conversations.read_verdicts(site, judge.version, names[start : start + conversations.ROWS_A_FILE])
        rows = [
            {
                "day": each.timestamp.date(),
                "tags": filters.tags(each, topic_names),
                "words": filters.searchable(each),
                "html": str(conversations.verdict_row(site, each)),
            }
            for each in verdicts
        ]
        _write_data(folder, conversations.list_file(site, judge, start), rows)
    return list(map(conversation_key, names))


def _write_transcripts(site: Site, folder: Folder, keys: set[str]) -> list[str]:
    """The first digits of a conversation's key name its file. Returns those digits."""
    store = LabelStore(site.runtime)
    labels, disputes = _by_key(store.labels()), _by_key(store.disputes())

    def rendered(key: str) -> tuple[str, list[tuple[str, str]]]:
        verdicts = verdicts_of(site, key)
        views = [TranscriptView(site, verdicts, each, labels.get(key, []), disputes.get(key, [])) for each in verdicts]
        return key, [(view.judge.version, site.fragment("conversation", view=view)) for view in views]

    digits = next(digits for digits in range(1, 32) if len(keys) <= _TRANSCRIPTS_A_FILE * 16**digits)
    prefixes = []
    for prefix, group in groupby(sorted(keys), lambda key: key[:digits]):
        found = in_order(rendered, group, site.workers)
        _write_data(folder, f"transcripts-{prefix}", {key: views for key, views in found if views})
        prefixes.append(prefix)
    return prefixes


def _write_data(folder: Folder, name: str, value: object) -> None:
    """A page opened from disk cannot fetch, so its data comes as a script, in ASCII."""
    folder.write(f"data/{name}.js", f'assayData("{name}",JSON.parse({json.dumps(to_json(value).decode())}));\n')


def _by_key(remarks: Iterable[SomeRemark]) -> dict[str, list[SomeRemark]]:
    found = defaultdict(list)
    for each in remarks:
        found[conversation_key(each.conversation_id)].append(each)
    return found
