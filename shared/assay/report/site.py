"""What a page is made with: the store, the addresses of other pages and, in the app, the person's visit."""

import shlex
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast

from jinja2 import Environment, PackageLoader, StrictUndefined

from assay.conversations.judging import counts
from assay.conversations.judging.counts import FilterChoices
from assay.conversations.judging.current import judge_versions
from assay.conversations.judging.models import Finding, JudgeVersion, Quote
from assay.conversations.judging.scopes import Scope, scopes
from assay.core.people import TeamRole
from assay.factory.gate.rules import shown
from assay.files import numerals
from assay.files.text import command_for, one_line, plural, printable
from assay.jobs.results import FROM_SMALL_MODEL
from assay.llm.prices import dollars
from assay.records import digest, now
from assay.report import addresses, view, wording
from assay.report.views.evaluation import rulings
from assay.runtime import Runtime
from assay.storage.users import conversation_key
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query

MANY_VERDICTS = 50_000
_TEN_MINUTES = 600

Value = TypeVar("Value")
Memory = dict[Hashable, tuple[object, Any]]
"""By name, a version and what was read for it."""

_FILTERS: tuple[Callable[..., object], ...] = (
    *(wording.label, wording.labelled, wording.sentence, wording.pretty, wording.measure, wording.minus, shown),
    *(wording.abridged, numerals.number, numerals.day, numerals.when, one_line, plural, dollars),
)
_FUNCTIONS: tuple[Callable[..., object], ...] = (
    *(addresses.item_page, addresses.experiment_page, addresses.run_page, addresses.cohort_filter),
    *(addresses.prompt_page, addresses.edit_page, addresses.job_page),
    *(addresses.with_query, addresses.slug, numerals.share, view.pieces_of, rulings),
)


@dataclass(frozen=True)
class Page:
    template: str
    values: dict[str, Any]
    shown: Mapping[str, object] = field(default_factory=dict)
    """What a person decides by here, each part under its name in a sentence. If one changes, the forms are refused."""

    @property
    def fingerprints(self) -> dict[str, str]:
        return {name: digest(name, value)[:16] for name, value in self.shown.items()}


@dataclass(frozen=True)
class Visit:
    """One request to the app. The static report has none, and so shows no form."""

    origin: str
    person: str
    new_token: Callable[[], str]
    query: Mapping[str, str] = field(default_factory=dict)
    done: str | None = None
    """What the last action did."""
    error: str | None = None
    submitted: Mapping[str, str] = field(default_factory=dict)
    """The form that `error` is about."""
    senders_token: str | None = None
    role: TeamRole = "owner"
    forbidden: Collection[str] = ()
    """The actions that the role does not allow."""
    can_sign_out: bool = False

    @property
    def curl_authorization(self) -> str:
        """The option that a `curl` to this server needs, if any, with a space before it."""
        return f" -H {shlex.quote(f'Authorization: Bearer {self.senders_token}')}" if self.senders_token else ""

    def typed(self, action: str, subject: str) -> Mapping[str, str]:
        """What to put back into a form, if it is the one that failed."""
        failed = (self.submitted.get("action"), self.submitted.get("subject"))
        return self.submitted if failed == (action, subject) else {}


class Site:
    def __init__(
        self, runtime: Runtime, *, full: bool = False, visit: Visit | None = None, memory: Memory | None = None
    ) -> None:
        """`memory` may outlive the site, as it does in the app."""
        self.runtime = runtime
        self.full = full
        self.visit = visit
        self.live = visit is not None
        self.query = visit.query if visit else {}
        self.env = runtime.host.name
        self.workers = runtime.host.io_workers
        self.linked: set[str] = set()
        """The key of each transcript that a page has linked to."""
        self.unreadable: list[str] = []
        """A sentence on each damaged record that was left out."""
        self._memory = {} if memory is None else memory
        self._read: dict[Hashable, Any] = {}
        self.shown = ""
        """The fingerprints of the page being drawn, which each of its forms carries."""

    @cached_property
    def judges(self) -> list[JudgeVersion]:
        """The current ones first."""
        current = [each.judge for each in self.scopes]
        return [*current, *(each for each in judge_versions(self.runtime) if not self.is_current(each.version))]

    @cached_property
    def scopes(self) -> list[Scope]:
        """One for each current standard, that of the settings first."""
        return sorted(scopes(self.runtime), key=lambda each: each.prompt_id or "")

    def is_current(self, judge_version: str | None) -> bool:
        return any(each.judge.version == judge_version for each in self.scopes)

    def scoped(self, chosen: Scope) -> Scope:
        """Less the conversations that another judge's pages count, unless their cohort or version is asked for."""
        scope = next((each for each in self.scopes if each.judge.version == chosen.judge.version), None)
        if scope is None or chosen.cohort or chosen.prompt_version:
            return chosen
        return replace(chosen, prompt_id=scope.prompt_id, other_than=scope.other_than)

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.runtime)

    @property
    def as_of(self) -> datetime | None:
        """When the counts on this page were taken, if it has any and they may be behind."""
        return self.snapshot.as_of if "snapshot" in vars(self) else None

    @cached_property
    def counts_slowly(self) -> bool:
        """A deployed warehouse is a network away, and a large one takes seconds, which a request cannot wait."""
        if not self.live or self.snapshot.as_of:
            return self.live
        [row] = self.snapshot.rows(Query("SELECT count(*) AS stored FROM verdicts"))
        return bool(row["stored"] >= MANY_VERDICTS)

    def once(self, key: Hashable, read: Callable[[], Value]) -> Value:
        """For what several pages and exports draw on: it is read when it is first needed."""
        if key not in self._read:
            self._read[key] = read()
        return cast(Value, self._read[key])

    def remember(self, name: str, version: object, read: Callable[[], Value]) -> Value:
        """What `read` gave in an earlier request, unless `version` has changed since."""
        if (kept := self._memory.get(name)) is None or kept[0] != version:
            kept = self._memory[name] = (version, read())
        return cast(Value, kept[1])

    def slow_moving(self, name: str, count: Callable[[], Value]) -> Value:
        """For what a few more verdicts hardly change. Where counting is slow, it may be ten minutes old."""
        version = now().timestamp() // _TEN_MINUTES if self.counts_slowly else self.snapshot.version
        return self.remember(name, version, count)

    def choices(self, judge: JudgeVersion) -> FilterChoices:
        count = partial(counts.choices, self.snapshot, Scope(judge))
        return self.slow_moving(f"choices {judge.version}", count)

    def command(self, rest: str) -> str:
        return command_for(self.env, rest)

    def of_judge(self, stem: str, judge_version: str | None) -> str:
        """Each judge version has pages of its own. In a static report the first has the plain names."""
        is_named = any(judge.version == judge_version for judge in self.judges[0 if self.live else 1 :])
        return f"{stem}-{addresses.slug(judge_version or '')}" if is_named else stem

    def topic_name(self, name_or_id: str) -> str:
        return self.snapshot.topics.names_by_id().get(name_or_id, name_or_id)

    def topic_in_address(self, name: str) -> str:
        """The app's addresses have its id, which outlasts a new name or a merge."""
        topic = self.snapshot.topics.find(name) if self.live else None
        return topic.id if topic else name

    def listing(self, judge_version: str | None, **filters: object) -> str:
        """The address of the conversations behind a figure."""
        return addresses.with_query(f"{self.of_judge('conversations', judge_version)}.html", filters)

    def trend(self, judge_version: str, metric: str, **filters: object) -> str:
        return addresses.with_query(f"{self.of_judge('trends', judge_version)}/{metric}.html", filters)

    def transcript(self, conversation_id: str, judge_version: str | None, at: Finding | Quote | None = None) -> str:
        key = conversation_key(conversation_id)
        self.linked.add(key)
        address = addresses.with_query("transcript.html", {"c": key, "judge": judge_version})
        return f"{address}#{addresses.quote_anchor(at.message, at.quote)}" if at else address

    def render(self, name: str, page: Page) -> str:
        """`name` is the page's address, such as `items/triage.html`."""
        self.shown = " ".join(page.fingerprints.values())
        template = _templates().get_template(f"{page.template}.html")
        return template.render(site=self, root="../" * name.count("/"), here=name, written=now(), **page.values)

    def fragment(self, template: str, **values: Any) -> str:
        """A part of a top-level page, which the static report keeps in a data file until it is needed."""
        return _templates().get_template(f"{template}.html").render(site=self, root="", **values)


def read_once(read: Callable[[Site], Value]) -> Callable[[Site], Value]:
    return lambda site: site.once(read, partial(read, site))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_visible,
    )
    templates.filters |= {each.__name__: each for each in _FILTERS}
    templates.globals |= {each.__name__: each for each in _FUNCTIONS} | {"from_small_model": FROM_SMALL_MODEL}
    return templates


def _visible(value: object) -> object:
    """Control characters could reorder or hide the text around them. Markup is Assay's own, and is left alone."""
    return printable(value) if type(value) is str else value
