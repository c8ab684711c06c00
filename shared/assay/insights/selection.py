"""Which judged conversations a job looks at."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.storage.ports import Items

Time = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]


class NothingJudged(InputError):
    pass


class Selection(BaseModel, extra="forbid"):
    since: Time | None = None
    until: Time | None = None
    cohort: dict[str, str] = {}
    """An experiment's id, and a variant of it."""
    surface: str | None = None
    judge_version: str | None = None

    def judge(self, items: Items) -> JudgeVersion:
        judge = VerdictStore(items).version(self.judge_version)
        if judge is None:
            raise NothingJudged("no conversation has been judged yet; start with `assay conversations ingest FILE`")
        return judge

    def verdicts(self, items: Items, judge: JudgeVersion) -> Iterator[Verdict]:
        return filter(self._holds, VerdictStore(items).read(judge.version))

    def describe(self) -> str:
        parts = [f"since {self.since:%Y-%m-%d %H:%M}"] if self.since else []
        parts += [f"before {self.until:%Y-%m-%d %H:%M}"] if self.until else []
        parts += [f"in cohort {name}={variant}" for name, variant in self.cohort.items()]
        parts += [f"on surface {self.surface}"] if self.surface else []
        return "".join(f" {part}" for part in parts)

    def _holds(self, verdict: Verdict) -> bool:
        return (
            (self.since is None or verdict.timestamp >= self.since)
            and (self.until is None or verdict.timestamp < self.until)
            and (self.surface is None or (verdict.surface or "").casefold() == self.surface.casefold())
            and self.cohort.items() <= verdict.assignments.items()
        )
