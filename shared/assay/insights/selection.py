"""Which judged conversations a job looks at."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from assay.conversations.judging.counts import VerdictFilter
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.scopes import Scope, one_scope, scopes
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.files.times import read_time
from assay.records import now
from assay.runtime import Runtime
from assay.storage.ports import Items
from assay.warehouse.sql import SqlValue
from assay.warehouse.topics import topic_list

Time = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]
PromptId = Annotated[str, AfterValidator(lambda typed: typed.strip().lower())]
_AGE = re.compile(r"(\d{1,4})\s*(h|hours?|d|days?|w|weeks?)", re.IGNORECASE)
_AGE_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_TIME_OF_DAY = re.compile(r"\dT\d|:")
_NOTHING_JUDGED = "no conversation has been judged yet; start with `assay conversations ingest FILE`"


class NothingJudged(InputError):
    pass


class Selection(BaseModel, extra="forbid"):
    since: Time | None = None
    until: Time | None = None
    cohort: dict[str, str] = {}
    """An experiment's id, and a variant of it."""
    surface: str | None = None
    judge_version: str | None = None
    prompt_id: PromptId | None = None
    topic: str | None = None
    """Its name, in any letter case."""

    def judge(self, runtime: Runtime) -> JudgeVersion:
        """It refuses to choose among several standards."""
        scope = one_scope(runtime, self.prompt_id, self.judge_version)
        if scope is None:
            raise NothingJudged(_NOTHING_JUDGED)
        self._check_topic(runtime)
        return scope.judge

    def scopes(self, runtime: Runtime) -> list[Scope]:
        """For what can span several standards."""
        if not (found := scopes(runtime, self.prompt_id, self.judge_version)):
            raise NothingJudged(_NOTHING_JUDGED)
        self._check_topic(runtime)
        return found

    def where(self, among: Sequence[Scope]) -> tuple[str, dict[str, SqlValue]]:
        """A SQL condition and its parameters."""
        where, values = self.filter(among[0].judge).where(any_judge=True)
        return f"({' OR '.join(f'({each.condition})' for each in among)}) AND {where}", values

    def _check_topic(self, runtime: Runtime) -> None:
        if self.topic:
            self.topic = topic_list(runtime.items).spelling(self.topic)

    def filter(self, judge: JudgeVersion) -> VerdictFilter:
        prompt_id = self.prompt_id or judge.prompt_id
        return VerdictFilter(
            judge.version, self.since, self.until, self.cohort, self.surface, prompt_id=prompt_id, topic=self.topic
        )

    def verdicts(self, items: Items, judge: JudgeVersion) -> Iterator[Verdict]:
        prompt_id = self.prompt_id or judge.prompt_id
        verdicts = filter(self._holds, VerdictStore(items).read(judge.version))
        if self.topic:
            names = topic_list(items).names_by_id()
            verdicts = filter(lambda each: names.get(each.topic_id or "") == self.topic, verdicts)
        return (each for each in verdicts if prompt_id in (None, each.prompt_id))

    def describe(self) -> str:
        parts = [f"of {self.prompt_id}"] if self.prompt_id else []
        parts += [f"since {self.since:%Y-%m-%d %H:%M}"] if self.since else []
        parts += [f"before {self.until:%Y-%m-%d %H:%M}"] if self.until else []
        parts += [f"in cohort {name}={variant}" for name, variant in self.cohort.items()]
        parts += [f"on surface {self.surface}"] if self.surface else []
        parts += [f"on the topic {self.topic}"] if self.topic else []
        return "".join(f" {part}" for part in parts)

    def _holds(self, verdict: Verdict) -> bool:
        return (
            (self.since is None or verdict.timestamp >= self.since)
            and (self.until is None or verdict.timestamp < self.until)
            and (self.surface is None or (verdict.surface or "").casefold() == self.surface.casefold())
            and self.cohort.items() <= verdict.assignments.items()
        )


def parse_selection(
    since: str | None = None,
    until: str | None = None,
    cohort: str | None = None,
    surface: str | None = None,
    judge_version: str | None = None,
    prompt_id: str | None = None,
    topic: str | None = None,
) -> Selection:
    """From what a person typed, as options or in a form. None selects everything."""
    experiment, equals, variant = (cohort or "").partition("=")
    if cohort and not equals:
        raise InputError(f"--cohort {cohort}: write the experiment's id, then =, then the variant")
    chosen = Selection(
        since=parse_time("--since", since),
        until=parse_time("--until", until, end_of_day=True),
        cohort={experiment.strip(): variant.strip()} if cohort else {},
        surface=surface,
        judge_version=judge_version,
        prompt_id=prompt_id,
        topic=topic,
    )
    if chosen.since and chosen.until and chosen.since >= chosen.until:
        raise InputError("--since is not before --until; swap them")
    return chosen


def parse_time(option: str, text: str | None, *, end_of_day: bool = False) -> datetime | None:
    """A date, a time, or an age such as `7d`. With `end_of_day`, a date includes its whole day."""
    if text is None:
        return None
    text = text.strip()
    if age := _AGE.fullmatch(text):
        return now() - int(age[1]) * _AGE_UNITS[age[2][0].lower()]
    try:
        time = read_time(text)
        return time + timedelta(days=1) if end_of_day and not _TIME_OF_DAY.search(text) else time
    except (ValueError, OverflowError) as error:
        advice = "write a date as 2026-12-01, a time as 2026-12-01T09:00, or an age as 7d"
        raise InputError(f"{option} {text}: {error}; {advice}") from None
