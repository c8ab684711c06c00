"""What the commands that start a job share: --dry-run, --detach, the wait, and the last lines."""

from collections.abc import Iterable
from typing import Any

import typer

from assay.cli.commands import Invocation
from assay.cli.progress import show_progress
from assay.cli.terminal import note
from assay.jobs.kinds import Input, JobKind, Result
from assay.jobs.results import SMALL_MODEL, JobResult
from assay.jobs.store import Job
from assay.llm.prices import Spend, dollars
from assay.report.view import View
from assay.services import jobs
from assay.settings import Role

_SHOWN = {"run_id", "kind", "status", "owner", "started", "ended", "summary", "input", "estimate", "max_cost"}
_SHOWN |= {"resumes", "resumed_as", "execution"}


def run(cli: Invocation, kind: JobKind[Input, Result], given: Input, roles: Iterable[Role]) -> Result:
    """Waits for the result, which may be incomplete. `roles` are those whose models it will call."""
    exit_unless_waiting(cli, kind, given)
    with show_progress(cli.runtime, roles) as progress:
        ran = jobs.run_job(cli.runtime, kind, given, progress)
    cli.error = ran.error
    return ran.result


def exit_unless_waiting(cli: Invocation, kind: JobKind[Input, Any], given: Input) -> None:
    """The command ends here with the estimate, given --dry-run, or with the job started, given --detach."""
    if cli.dry_run:
        show_estimate(cli, jobs.estimate_job(cli.runtime, kind, given))
        raise typer.Exit
    if cli.detach:
        show_started(cli, jobs.start_job(cli.runtime, kind, given))
        raise typer.Exit


def show_estimate(cli: Invocation, spend: Spend) -> None:
    cli.show(spend, f"About {spend.describe()}. No model was called.")


def show_started(cli: Invocation, job: Job) -> None:
    assert job.estimate
    if job.max_cost is not None and (job.estimate.cost_usd or 0) > job.max_cost:
        note(f"warning: the estimate is over --max-cost {dollars(job.max_cost)}, so the job may stop incomplete")
    started = f"Started {job.run_id}: about {job.estimate.describe()}."
    cli.show(job.model_dump(include=_SHOWN), started, f"Next: {cli.command(f'jobs show {job.run_id} --watch')}")


def report_json(report: jobs.JobReport) -> dict[str, Any]:
    return report.job.model_dump(include=_SHOWN) | report.model_dump(exclude={"job"})


def ending(result: JobResult) -> View:
    yield from ("", *result.notes)
    if result.small_model:
        yield SMALL_MODEL
    yield f"Run {result.run_id}: {dollars(result.cost_usd)}."
