"""A stored diagnosis. `DIAGNOSES.latest(runtime)` and `DIAGNOSES.all(runtime)` read them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from assay.conversations.judging.models import Finding
from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import PromptRef
from assay.experiments.design.models import Candidate
from assay.insights.categories import Category
from assay.insights.instructions import Instruction
from assay.insights.selection import Selection
from assay.jobs.results import History, JobResult
from assay.storage.ports import Items


class FindingRef(BaseModel):
    conversation_id: str
    dimension: str
    message: int


class Hypothesis(BaseModel):
    """A model's guess at a cause, which only an experiment can confirm."""

    relation: Literal["contributing", "missing", "neither"]
    explanation: str
    instruction_id: str | None = None
    quote: str | None = None
    """Words of the contributing instruction; code has checked that they are there."""
    section: str | None = None
    """The heading under which that instruction is, or the missing one belongs."""
    new_text: str | None = None
    """The reworded or missing instruction; empty to remove it."""
    candidate: Candidate | None = None


class Trend(BaseModel):
    """The same category in the last complete diagnosis of the same cohort and surface."""

    run_id: str
    users: int
    of_users: int


class Complaint(Category):
    """A category, as one diagnosis counted it."""

    users: int
    """Like its other counts, without the conversations that name another version than the one traced."""
    users_by_version: dict[str, int] = {}
    owner: str | None = None
    """The folder of its only user, with whom it is erased."""
    sources: list[list[str]] | None = None
    """For each rare word or phrase that it repeats, the conversations that have it. It is erased with any such group.

    None means that they are not known, and then it is erased with any of its conversations.
    """
    conversations: int
    findings: int
    dimensions: dict[str, int]
    new: bool
    """No earlier diagnosis had it."""
    previous: Trend | None = None
    examples: list[FindingRef]
    members: list[FindingRef] = []
    """One finding from each of its conversations, under any version."""
    hypothesis: Hypothesis | None = None
    untraced: str | None = None
    """Why there is no hypothesis."""

    @property
    def candidate(self) -> Candidate | None:
        return self.hypothesis.candidate if self.hypothesis else None


class DraftSize(BaseModel):
    users: int
    """Those who must come by, in all."""
    days: int | None
    """None if the diagnosed conversations cannot tell."""


class Diagnosis(JobResult):
    selection: Selection
    judge_version: str
    model: str
    as_of: datetime | None = None
    """Later verdicts may be missing. None means that none is."""
    sampled_from_users: int | None = None
    """If every count is of a random sample of users: how many there were."""
    users: int
    """Those with a judged conversation. A conversation with no user counts as a user of its own."""
    users_by_version: dict[str, int] = {}
    """By each `prompt_version` that the conversations name, the commonest first."""
    conversations: int
    unjudged: int
    findings: int
    uncategorised: int
    prompt: str
    prompt_source: Literal["file", "recorded", "registry"]
    prompt_version: PromptRef | None = None
    instructions: list[Instruction]
    categories: list[Complaint]
    """Most users first."""
    draft: str | None
    """An experiment file, if any category has a candidate."""
    draft_size: DraftSize | None = None
    is_complete: bool = True
    """False if a step failed, which a note then says."""


DIAGNOSES = History("diagnose", Diagnosis)


def examples(items: Items, diagnosis: Diagnosis, category: Complaint) -> Iterator[tuple[str, Finding]]:
    """A category's example findings with their conversations' ids, less those erased or expired since."""
    store = VerdictStore(items)
    for ref in category.examples:
        verdict = store.get(diagnosis.judge_version, ref.conversation_id)
        for finding in verdict.findings if verdict else []:
            if (finding.dimension, finding.message) == (ref.dimension, ref.message):
                yield ref.conversation_id, finding
                break
