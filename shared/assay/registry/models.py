"""A version is a whole prompt. What is known about it is evidence, which its entry lists."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.files.numerals import day
from assay.records import Record, digest, now

Kind = Literal["recipe", "workflow"]
Action = Literal["promoted", "approved", "rolled back"]
EvidenceKind = Literal["test", "gate", "experiment", "forecast", "improvement"]


class Signed(BaseModel):
    by: str = Field(max_length=200)
    why: str = Field(max_length=1000)
    at: datetime = Field(default_factory=now)


class Wiring(BaseModel):
    """What a workflow has in place of a prompt's text."""

    steps: list[dict[str, Any]]
    returns: dict[str, str]
    recipes: dict[str, int]
    """The version of each recipe that it calls."""


class Version(Record):
    id: str
    prompt: Prompt
    workflow: Wiring | None = None
    policy: str | None = None
    rubric: dict[str, Any] | None = None
    """These two judge the conversations that name this version. The rubric is a whole `Rubric`, dumped."""

    @property
    def kind(self) -> Kind:
        return "workflow" if self.workflow else "recipe"

    @property
    def fingerprint(self) -> str:
        """Equal for two versions that send the same requests and are held to the same standard.

        Another policy or rubric makes another version, so that it is staged, promoted and rolled back like any edit.
        """
        standard = self.model_dump(include={"policy", "rubric"}, exclude_none=True)
        return digest(self.id, self.prompt.identity(), self.workflow, *([standard] if standard else []))


class Evidence(BaseModel):
    kind: EvidenceKind
    source: str
    """Where the whole result is: the id of a job or an experiment, or the key of the gate's record."""
    passed: bool | None
    """None for a result that neither passes nor fails."""
    summary: str = Field(default="", max_length=500)
    """A sentence of figures. It outlives retention and erasure, so it holds no user's words."""
    at: datetime = Field(default_factory=now)

    @property
    def brief(self) -> str:
        return self.kind + {True: " passed", False: " failed", None: ""}[self.passed]

    def describe(self) -> str:
        source = "" if self.kind == "gate" else f" ({self.source})"
        return f"{self.brief} on {day(self.at)}{source}: {self.summary}".removesuffix(": ")


class HistoryEntry(BaseModel):
    action: Action
    version: int
    at: datetime = Field(default_factory=now)
    by: str
    why: str = ""
    evidence: list[Evidence] | None = None
    """What was known of the version at that moment. None where that was not recorded."""

    @property
    def evidence_then(self) -> list[str]:
        said = ["not recorded"] if self.evidence is None else [each.describe() for each in self.evidence]
        return [f"Evidence then: {each}" for each in said or ["none"]]


class RegistryEntry(Record):
    id: str
    kind: Kind
    versions: list[str] = []
    """Fingerprints; the first is version 1."""
    current: int | None = None
    """The live version."""
    added: dict[int, Signed] = {}
    """Who stored each version that did not come through the gate."""
    specs: dict[int, str] = {}
    """The key of the spec that a version was last added from, which has its fields, cases and checks."""
    withdrawn: set[int] = set()
    """Versions that a person rolled back from, which a rerun must not bring back."""
    evidence: dict[int, dict[EvidenceKind, Evidence]] = {}
    """By version, the latest of each kind."""
    history: list[HistoryEntry] = []
    announced: int = 0
    """How many changes EventBridge has heard of."""

    @property
    def live_or_newest(self) -> int:
        """The version that the id alone stands for."""
        return self.current or len(self.versions)

    def checked(self, number: int | None) -> int:
        """The number of a version that exists; by default, the current one."""
        number = self.current if number is None else number
        if number is None:
            promote = f"assay registry promote {self.id} --version {len(self.versions)}"
            raise InputError(f"{self.id} has no live version; name one, or run `{promote}`")
        if not 1 <= number <= len(self.versions):
            raise InputError(f"{self.id} has no version {number}; its last is {len(self.versions)}")
        return number

    def attach(self, number: int, evidence: Evidence) -> None:
        """It replaces the version's earlier evidence of that kind. The history keeps what it has."""
        self.evidence.setdefault(self.checked(number), {})[evidence.kind] = evidence

    def point_at(self, number: int, action: Action, signed: Signed) -> None:
        known = list(self.evidence.get(number, {}).values())
        self.history.append(HistoryEntry(action=action, version=number, by=signed.by, why=signed.why, evidence=known))
        self.current = number
        self.withdrawn.discard(number)

    def live_before(self, number: int) -> list[int]:
        """The other versions that were live before this one was last promoted, the latest first."""
        changes = enumerate(self.history)
        last = max((at for at, each in changes if each.version == number and each.action != "rolled back"), default=0)
        return [each.version for each in reversed(self.history[:last]) if each.version != number]

    def verb_of(self, change: HistoryEntry) -> str:
        """`rollback` also brings back a later version, which people call restoring it."""
        if change.action != "rolled back":
            return change.action
        before = [each.version for each in self.history[: self.history.index(change)]]
        return "restored" if before and before[-1] < change.version else "rolled back to"

    def compared_with(self, number: int) -> int | None:
        """What a version replaced or, if it was never live, would replace. Failing that, the one before it."""
        if self.current and all(change.version != number for change in self.history):
            return self.current
        return next(iter(self.live_before(number)), number - 1) or None

    def number_of(self, version: Version) -> int | None:
        """If several numbers have this prompt, the current one comes first, and then one that was rolled back."""
        fingerprint = version.fingerprint
        numbers = [number for number, each in enumerate(self.versions, start=1) if each == fingerprint]
        return max(numbers, key=lambda each: (each == self.current, each in self.withdrawn, each), default=None)
