"""The last task of a run: reads the stored outcomes and says how the run ended."""

from collections import Counter
from typing import Any

from assay.experiments.store import ExperimentStore
from assay.factory.gate.rules import shown
from assay.factory.outcomes import Outcome, run_items, save_error
from assay.files.text import plural
from assay.jobs.store import Problem, load_job
from assay.jobs.tasks import conclude_job
from assay.llm.ledger import run_spend
from assay.llm.prices import Spend
from assay.runtime import Runtime

_MOST_LINES = 500


class Summary(Spend):
    run_id: str
    counts: dict[str, int]
    problem: Problem | None
    items: list[Outcome]

    def sentence(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        return f"{plural(len(self.items), 'item')}: {counts}. {self.describe()}."


def summarize(runtime: Runtime, run_id: str) -> Summary:
    """A Distributed Map may succeed with failed children, so an item without an outcome is an error."""
    outcomes = []
    for item in run_items(runtime.items, run_id):
        crash = f"{item.stage or 'generate'}: stopped unexpectedly ({item.crash or 'see the log of that function'})"
        outcomes.append(item.outcome or item.ended(run_id, "error", [crash]))
    return Summary(
        run_id=run_id,
        **run_spend(runtime.items, run_id).model_dump(),
        counts=Counter(outcome.status for outcome in outcomes),
        problem=load_job(runtime.items, run_id).problem,
        items=outcomes,
    )


def finish(runtime: Runtime, run_id: str) -> dict[str, Any]:
    """The execution's output, small enough for a state."""
    summary = summarize(runtime, run_id)
    errors = [outcome for outcome in summary.items if outcome.status == "error"]
    for outcome in errors:
        save_error(runtime.items, outcome)
    if summary.counts.keys() & {"promoted", "review", "error"}:
        ExperimentStore(runtime).publish_live_versions({outcome.id for outcome in summary.items})
    if summary.problem:
        text, exit_status = summary.problem.message, summary.problem.exit_status
    elif errors:
        scope = f"{len(errors)} of {plural(len(summary.items), 'item')}"
        text, exit_status = f"{scope} could not be scored; running it again resumes.\n{_line(errors[0])}", 3
    else:
        text, exit_status = summary.sentence(), 0
    first = sorted(summary.items, key=lambda outcome: outcome.status == "promoted")[:_MOST_LINES]
    return {
        **conclude_job(runtime, run_id, text, exit_status, Spend.model_validate(summary, from_attributes=True)),
        **summary.model_dump(include={"run_id", "calls", "counts"}),
        "items": [_line(outcome) for outcome in first],
    }


def _line(outcome: Outcome) -> str:
    score = "" if outcome.overall is None else f" {shown(outcome.overall)}"
    line = f"{outcome.id}: {outcome.status}{score}" + (f" ({'; '.join(outcome.reasons)})" if outcome.reasons else "")
    # The limit on a state is in bytes.
    return line.encode()[:300].decode(errors="ignore")
