"""Which judged conversations a job looks at."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.scopes import Scope, scopes
from assay.errors import InputError
from assay.files.times import read_time
from assay.records import now
from assay.runtime import Runtime
from assay.warehouse.topics import topic_list

Time = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]
PromptId = Annotated[str, AfterValidator(lambda typed: typed.strip().lower())]
_AGE = re.compile(r"(\d{1,4})\s*(h|hours?|d|days?|w|weeks?)", re.IGNORECASE)
_AGE_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_TIME_OF_DAY = re.compile(r"\dT\d|:")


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

    def scopes(self, runtime: Runtime) -> list[Scope]:
        """One for each standard that the selected conversations were judged by."""
        if not (found := scopes(runtime, self.prompt_id, self.judge_version)):
            raise NothingJudged("no conversation has been judged yet; start with `assay conversations ingest FILE`")
        if self.topic:
            self.topic = topic_list(runtime.items).spelling(self.topic)
        if self.judge_version and self.cohort:
            # An experiment keeps its judge, even if its prompt gets one of its own.
            found = [replace(each, other_than=()) for each in found]
        return [replace(each, **self.model_dump(exclude={"judge_version", "prompt_id"})) for each in found]

    def scope(self, runtime: Runtime) -> Scope:
        """It refuses to choose among several standards."""
        if len(found := self.scopes(runtime)) > 1:
            options = ", or ".join(
                f"--prompt-id {each.prompt_id}"
                if each.prompt_id
                else f"--judge-version {each.judge.version} for the settings' judge"
                for each in found
            )
            raise InputError(f"these conversations are judged by different standards; choose with {options}")
        return found[0]

    def judge(self, runtime: Runtime) -> JudgeVersion:
        return self.scope(runtime).judge

    def describe(self) -> str:
        parts = [f"of {self.prompt_id}"] if self.prompt_id else []
        parts += [f"since {self.since:%Y-%m-%d %H:%M}"] if self.since else []
        parts += [f"before {self.until:%Y-%m-%d %H:%M}"] if self.until else []
        parts += [f"in cohort {name}={variant}" for name, variant in self.cohort.items()]
        parts += [f"on surface {self.surface}"] if self.surface else []
        parts += [f"on the topic {self.topic}"] if self.topic else []
        return "".join(f" {part}" for part in parts)


def parse_selection(
    since: str | None = None, until: str | None = None, cohort: str | None = None, **others: str | None
) -> Selection:
    """From what a person typed, as options or in a form. None selects everything."""
    experiment, equals, variant = (cohort or "").partition("=")
    if cohort and not equals:
        raise InputError(f"--cohort {cohort}: write the experiment's id, then =, then the variant")
    chosen = Selection(
        since=parse_time("--since", since),
        until=parse_time("--until", until, end_of_day=True),
        cohort={experiment.strip(): variant.strip()} if cohort else {},
        **others,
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
