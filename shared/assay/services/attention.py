"""Taking a run's bad news off the overview, when nobody will run that file or model again."""

from assay.insights.set_aside import set_run_aside
from assay.registry.models import Signed
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import by_an_owner


def set_aside(runtime: Runtime, run_id: str, signed: Signed) -> None:
    signed = by_an_owner(runtime, signed)
    set_run_aside(runtime.items, run_id, signed)
    audit.record(runtime, signed.by, "set aside the result of", run_id, reason=signed.why)
