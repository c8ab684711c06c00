"""A version is a whole prompt. What is known about it is evidence, which its entry lists."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.records import Record, digest, now

Kind = Literal["recipe", "workflow"]
Action = Literal["promoted", "approved", "rolled back"]
EvidenceKind = Literal["gate"]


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

    @property
    def kind(self) -> Kind:
        return "workflow" if self.workflow else "recipe"

    @property
    def fingerprint(self) -> str:
        """Equal for two versions that send the same requests, whatever they were tested with."""
        return digest(self.id, self.prompt.identity(), self.workflow)


class Evidence(BaseModel):
    kind: EvidenceKind
    source: str
    """Where the whole result is stored."""
    passed: bool
    at: datetime = Field(default_factory=now)


class HistoryEntry(BaseModel):
    action: Action
    version: int
    at: datetime = Field(default_factory=now)
    by: str
    why: str = ""


class RegistryEntry(Record):
    id: str
    kind: Kind
    versions: list[str] = []
    """Fingerprints; the first is version 1."""
    current: int = 0
    withdrawn: set[int] = set()
    """Versions that a person rolled back from, which a rerun must not bring back."""
    evidence: dict[int, dict[EvidenceKind, Evidence]] = {}
    """By version, the latest of each kind."""
    history: list[HistoryEntry] = []
    announced: int = 0
    """How many changes EventBridge has heard of."""

    def checked(self, number: int | None) -> int:
        """The number of a version that exists; by default, the current one."""
        number = self.current if number is None else number
        if not 1 <= number <= len(self.versions):
            raise InputError(f"{self.id} has no version {number}; its last is {len(self.versions)}")
        return number

    def number_of(self, version: Version) -> int | None:
        """If several numbers have this prompt, the current one comes first, and then one that was rolled back."""
        fingerprint = version.fingerprint
        numbers = [number for number, each in enumerate(self.versions, start=1) if each == fingerprint]
        return max(numbers, key=lambda each: (each == self.current, each in self.withdrawn, each), default=None)
