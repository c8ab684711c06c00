"""How far to trust the judges: draw a sample to label, and measure a judge against labels."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assay.errors import AssayError
from assay.insights.calibration import files, job, sample
from assay.insights.calibration.job import CalibrateInput
from assay.insights.calibration.labels import put_labels
from assay.insights.calibration.results import CALIBRATIONS, Calibration
from assay.insights.inputs import put_input
from assay.insights.jobs import DEFINITIONS
from assay.insights.selection import Selection
from assay.llm.prices import Spend
from assay.runtime import Runtime
from assay.services.jobs import run_job
from assay.services.progress import SILENT, Progress

SAMPLE_SIZE = 200


class ExportedSample(BaseModel):
    file: Path
    rows: int
    strata: dict[str, int]
    """How many judged conversations each kind of verdict has."""


@dataclass(frozen=True)
class CalibrationRun:
    result: Calibration
    error: AssayError | None
    """Why it is incomplete. Show the result, then raise this."""


def export_sample(runtime: Runtime, path: Path, selection: Selection, size: int | None = None) -> ExportedSample:
    drawn = sample.export(runtime, selection, size or SAMPLE_SIZE, path)
    return ExportedSample(file=path, rows=len(drawn.strata), strata=drawn.sizes)


def with_file(runtime: Runtime, given: CalibrateInput, path: Path) -> CalibrateInput:
    """Store a file of labels, whose columns say what it holds, and return the input that refers to it."""
    if files.holds_outputs(path):
        return given.model_copy(update={"outputs": put_input(runtime.blobs, files.read_outputs(path))})
    judge = Selection(judge_version=given.judge_version).judge(runtime.items)
    return given.model_copy(update={"labels": put_labels(runtime, files.read_labels(path, judge.dimensions))})


def estimate(runtime: Runtime, given: CalibrateInput) -> Spend:
    return job.estimate(runtime, given)


def calibrate(runtime: Runtime, given: CalibrateInput, progress: Progress = SILENT) -> CalibrationRun:
    ran = run_job(runtime, "calibrate", DEFINITIONS["calibrate"], given, progress)
    result = CALIBRATIONS.get(runtime, ran.run_id)
    if result is None:
        raise ran.error or AssayError(f"{ran.run_id} stored no result")
    return CalibrationRun(result, ran.error)
