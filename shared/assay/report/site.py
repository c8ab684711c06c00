"""The files of a report, as they are written: pages, data scripts and exports."""

import json
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic_core import to_json

from assay.conversations.judging.verdicts import VerdictStore
from assay.factory.gate import shown
from assay.files.text import command_for, plural, printable
from assay.llm.prices import dollars
from assay.records import now
from assay.report import wording
from assay.runtime import Runtime


class Site:
    def __init__(self, runtime: Runtime, folder: Path, *, full: bool) -> None:
        self.runtime = runtime
        self.full = full
        self.env = runtime.settings.env_name
        self.workers = runtime.host.io_workers
        self.judges = VerdictStore(runtime.items).versions()
        self.folder = folder
        self.unreadable: list[str] = []
        """A sentence on each damaged record that was left out."""
        self._jinja = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            finalize=_visible,
        )
        spellings = (wording.label, wording.number, wording.percent, wording.points, wording.when, wording.pretty)
        self._jinja.filters |= {each.__name__: each for each in (*spellings, shown, dollars, plural)}
        helpers = (wording.share, wording.item_page, wording.experiment_page, wording.transcript_page)
        self._jinja.globals |= {each.__name__: each for each in (*helpers, wording.cohort_filter)}
        self._jinja.globals |= {"site": self, "written": now()}

    def command(self, rest: str) -> str:
        return command_for(self.env, rest)

    def of_judge(self, stem: str, judge_version: str | None) -> str:
        """Each judge version has files of its own. The one used last has the plain names."""
        older = any(judge.version == judge_version for judge in self.judges[1:])
        return f"{stem}-{wording.slug(judge_version or '')}" if older else stem

    def listing(self, judge_version: str | None, **filters: str | None) -> str:
        """The address of the conversations behind a figure."""
        query = urlencode({name: value or "" for name, value in (filters or {"show": ""}).items()}, errors="replace")
        return f"{self.of_judge('conversations', judge_version)}.html#{query}"

    def open(self, name: str, encoding: str = "utf-8") -> TextIO:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        return path.open("w", encoding=encoding, errors="backslashreplace", newline="")

    def write(self, name: str, pieces: Iterable[str]) -> None:
        with self.open(name) as file:
            file.writelines(pieces)

    def page(self, name: str, template: str, **values: Any) -> None:
        page = self._jinja.get_template(f"{template}.html")
        self.write(name, [page.render(root="../" * name.count("/"), here=name, **values)])

    def data(self, name: str, value: object) -> None:
        """A page opened from disk cannot fetch, so its data comes as a script. JSON.parse keeps `__proto__` a key."""
        text = json.dumps(to_json(value).decode())
        self.write(f"data/{name}.js", [f'assayData("{name}",JSON.parse({text}));\n'])

    def copy_assets(self) -> None:
        for asset in (files(__package__) / "static").iterdir():
            self.write(f"assets/{asset.name}", [asset.read_text(encoding="utf-8")])


def _visible(value: object) -> object:
    """Control characters could reorder or hide the text around them. Markup is Assay's own, and is left alone."""
    return printable(value) if type(value) is str else value
