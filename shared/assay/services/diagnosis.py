"""Diagnose the judged conversations, and keep the draft experiment that comes of it."""

from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from assay.conversations.judging.models import Finding
from assay.errors import AssayError
from assay.insights.diagnosis import job
from assay.insights.diagnosis.results import DIAGNOSES, Diagnosis, examples
from assay.insights.inputs import store_prompt
from assay.insights.jobs import DEFINITIONS
from assay.insights.selection import Selection
from assay.llm.prices import Spend
from assay.runtime import Runtime
from assay.services.jobs import run_job
from assay.services.progress import SILENT, Progress

_QUOTES = 3


@dataclass(frozen=True)
class DiagnosisRun:
    diagnosis: Diagnosis
    quotes: dict[str, list[tuple[str, Finding]]]
    """By category id, a few findings with their conversations' ids."""
    error: AssayError | None
    """Why the diagnosis is incomplete. Show what there is, then raise this."""


def diagnose(
    runtime: Runtime, selection: Selection, prompt: Path | None = None, top: int = 5, progress: Progress = SILENT
) -> DiagnosisRun:
    """Without `prompt`, the system prompt is the one that the conversations record."""
    ran = run_job(runtime, "diagnose", DEFINITIONS["diagnose"], _input(runtime, selection, prompt, top), progress)
    diagnosis = DIAGNOSES.get(runtime, ran.run_id)
    if diagnosis is None:
        raise ran.error or AssayError(f"the result of {ran.run_id} has been erased")
    quotes = {each.id: list(islice(examples(runtime.items, diagnosis, each), _QUOTES)) for each in diagnosis.categories}
    return DiagnosisRun(diagnosis, quotes, ran.error)


def estimate_diagnosis(runtime: Runtime, selection: Selection, prompt: Path | None = None, top: int = 5) -> Spend:
    return job.estimate(runtime, _input(runtime, selection, prompt, top))


def save_draft(draft: str, path: Path) -> Path:
    """A person may have edited an earlier draft, so nothing is overwritten: the name gets a number."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    data = draft.encode()
    free = next(name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == data))
    free.parent.mkdir(parents=True, exist_ok=True)
    free.write_bytes(data)
    return free


def _input(runtime: Runtime, selection: Selection, prompt: Path | None, top: int) -> job.DiagnoseInput:
    return job.DiagnoseInput(selection=selection, prompt=store_prompt(runtime.blobs, prompt), top=top)
