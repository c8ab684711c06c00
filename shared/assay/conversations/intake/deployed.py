"""What the functions that take conversations in have in common."""

from assay.conversations.intake.counts import IntakeCounts
from assay.conversations.intake.held import HoldingIngest
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.tickets import SqsQueue
from assay.conversations.pipeline import pipeline_of
from assay.jobs.telemetry import emit
from assay.runtime import Runtime

TOKEN_SECRET_VARIABLE = "ENDPOINT_TOKEN_SECRET"


def deployed_ingest(runtime: Runtime) -> Ingest:
    return (HoldingIngest if runtime.is_upgrading() else Ingest)(pipeline_of(runtime), SqsQueue(runtime))


def emit_counts(runtime: Runtime, counts: IntakeCounts) -> None:
    emit(runtime, {**counts.totals(), "conflicts": counts.conflicts})
    for name, by_reason in (("skipped", counts.skipped), ("set_aside", counts.set_aside)):
        for reason, number in by_reason.items():
            emit(runtime, {name: number}, reason=reason)
