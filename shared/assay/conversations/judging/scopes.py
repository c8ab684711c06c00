"""Which verdicts a figure is about. A store's are divided by standard, so that each conversation is counted once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import get_args

from assay.conversations.judging.current import chosen_judge
from assay.conversations.judging.models import DISSATISFACTION, JudgeVersion, Verdict, VerdictStatus
from assay.conversations.judging.rates import shown_as
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.files.text import did_you_mean
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.ports import Items
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, flag, in_cohort, literal
from assay.warehouse.topics import topic_list


@dataclass(frozen=True)
class Scope:
    """Some of one judge's verdicts. `condition` finds them in the warehouse, and `verdicts` in the store."""

    judge: JudgeVersion
    prompt_id: str | None = None
    other_than: tuple[str, ...] = ()
    """Prompt ids to leave out: those that have a judge of their own."""
    since: datetime | None = None
    until: datetime | None = None
    cohort: Mapping[str, str] = field(default_factory=dict)
    """An experiment's id, and a variant of it."""
    surface: str | None = None
    """In any letter case."""
    model: str | None = None
    prompt_version: str | None = None
    user_id: str | None = None
    outcome: str | None = None
    topic: str | None = None
    show: str | None = None
    """A status, a signal, a dimension with a major finding, `flagged` for any major finding, or `minor`."""

    @property
    def condition(self) -> str:
        """SQL for the view `verdicts`."""
        exact = {"judge_version": self.judge.version, **self._exact_values(), "topic": self.topic}
        tests = [f"{name} = {literal(value)}" for name, value in exact.items() if value is not None]
        tests += [in_cohort(*pair) for pair in self.cohort.items()]
        tests += [f"timestamp >= {literal(self.since)}"] if self.since else []
        tests += [f"timestamp < {literal(self.until)}"] if self.until else []
        tests += [f"lower(surface) = lower({literal(self.surface)})"] if self.surface else []
        tests += [_shown(self.show)] if self.show else []
        if self.other_than:
            tests.append(f"coalesce(prompt_id, '') NOT IN ({', '.join(map(literal, self.other_than))})")
        return " AND ".join(tests)

    def verdicts(self, items: Items) -> Iterator[Verdict]:
        """A page at a time, in no meaningful order."""
        exact, topics = self._exact_values().items(), topic_list(items).names_by_id()
        for each in VerdictStore(items).read(self.judge.version):
            if (
                all(getattr(each, name) == value for name, value in exact)
                and self.covers(each.prompt_id)
                and (not self.since or each.timestamp >= self.since)
                and (not self.until or each.timestamp < self.until)
                and (not self.surface or (each.surface or "").lower() == self.surface.lower())
                and self.cohort.items() <= each.assignments.items()
                and (not self.topic or topics.get(each.topic_id or "") == self.topic)
                and (not self.show or self.show in shown_as(each))
            ):
                yield each

    def covers(self, prompt_id: str | None) -> bool:
        return self.prompt_id in (None, prompt_id) and prompt_id not in self.other_than

    def title(self, among: int) -> str:
        return scope_title(self.prompt_id, among)

    def _exact_values(self) -> dict[str, str]:
        names = ("prompt_id", "model", "prompt_version", "user_id", "outcome")
        return {name: value for name in names if (value := getattr(self, name)) is not None}


def _shown(name: str) -> str:
    if name in get_args(VerdictStatus):
        return f"status = {literal(name)}"
    special = {"flagged": "findings > 0", "minor": "minor > 0", DISSATISFACTION: flag("dissatisfied")}
    return special.get(name) or flag(name)


def scope_title(prompt_id: str | None, among: int) -> str:
    """Whose conversations some figures are about, when `among` scopes are shown. Empty where they are about all."""
    return prompt_id or ("Other conversations" if among > 1 else "")


def scopes(runtime: Runtime, prompt_id: str | None = None, judge_version: str | None = None) -> list[Scope]:
    """The one that is asked for, or else the current ones: each prompt's that has its own judge, then the rest."""
    prompt_id = _known(runtime, prompt_id) if prompt_id else None
    if (judge := chosen_judge(runtime, judge_version, prompt_id)) is None:
        return []
    if prompt_id:
        return [Scope(judge, prompt_id)]
    if judge_version:
        current = (each for each in scopes(runtime) if each.judge.version == judge_version)
        return [next(current, Scope(judge, judge.prompt_id))]
    own = {}
    for name in sorted({each.prompt_id for each in VerdictStore(runtime.items).versions() if each.prompt_id}):
        if (latest := chosen_judge(runtime, None, name)) and latest.prompt_id == name:
            own[name] = Scope(latest, name)
    rest = Scope(judge, other_than=tuple(own))
    # An experiment, or the time before a prompt had a policy, leaves verdicts of the settings' judge on it.
    has_rest = not judge.prompt_id and (not own or _has_verdicts(runtime, rest.condition))
    return [*own.values(), *([rest] if has_rest else [])]


def _known(runtime: Runtime, typed: str) -> str:
    """A misspelt id would otherwise read as a prompt with no faults."""
    prompt_id = typed.strip().lower()
    if Registry(runtime).find(prompt_id) or _has_verdicts(runtime, f"prompt_id = {literal(prompt_id)}"):
        return prompt_id
    named = Snapshot(runtime).rows(Query("SELECT DISTINCT prompt_id FROM verdicts WHERE prompt_id <> '' LIMIT 500"))
    hint = did_you_mean(prompt_id, [row["prompt_id"] for row in named])
    raise InputError(f"no conversation names the prompt {typed!r}{hint}; a log names one as prompt_version: ID@VERSION")


def _has_verdicts(runtime: Runtime, condition: str) -> bool:
    return bool(Snapshot(runtime).rows(Query(f"SELECT 1 AS found FROM verdicts WHERE {condition} LIMIT 1")))
