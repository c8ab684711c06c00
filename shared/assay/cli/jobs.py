"""`assay jobs`."""

import time
from functools import partial
from typing import Annotated

from typer import Argument, Option

from assay.cli.commands import Command, JsonCommand, SignedCommand, app
from assay.cli.terminal import print_json, say
from assay.files.numerals import when
from assay.files.text import one_line
from assay.report.view import Table

JobId = Annotated[str, Argument(metavar="ID")]

group = app.group("jobs", "Watch, cancel and resume tests, factory runs and the other jobs.")

_SECONDS_BETWEEN_LOOKS = 1


@group.command("list")
def list_jobs(
    cli: JsonCommand,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many, besides those still running.")] = 20,
) -> None:
    """List the jobs with their progress and cost, the newest first."""
    from assay.cli.job_runs import report_json
    from assay.llm.prices import dollars
    from assay.parallel import in_order
    from assay.services import jobs

    runtime, rows = cli.runtime, []
    reports = in_order(partial(jobs.report_on, runtime), jobs.list_jobs(runtime, limit), runtime.host.io_workers)
    for each in reports:
        job, cost = each.job, "unknown" if each.spent.cost_usd is None else dollars(each.spent.cost_usd)
        said = each.progress() if job.status == "running" else job.summary
        rows.append([job.run_id, job.status, job.owner or "-", cost, one_line(said, 100)])
    table = Table("Jobs", ["job", "status", "owner", "cost", "progress or summary"], rows, left=5)
    cli.show(list(map(report_json, reports)), table if rows else "No job has run yet.")


@group.command()
def show(
    cli: JsonCommand,
    run_id: JobId,
    watch: Annotated[bool, Option("--watch", help="Follow it to its end first.")] = False,
) -> None:
    """Show a job's status, progress and cost; with --json, its result too. It exits 0 however the job ended."""
    from assay.cli.job_runs import report_json
    from assay.cli.progress import show_progress
    from assay.services import jobs

    with show_progress(cli.runtime) as progress:
        while (report := jobs.show_job(cli.runtime, run_id)).job.status == "running" and watch:
            progress.update(report.done, report.total, report.activity)
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    job = report.job
    if cli.as_json:
        result = jobs.job_result(cli.runtime, job)
        return print_json(report_json(report) | {"result": result.as_json() if hasattr(result, "as_json") else result})
    say(f"{job.run_id}: {job.status}. Started {when(job.started)} by {job.owner or 'somebody unknown'}.")
    if job.status == "running" and report.total:
        say(f"{report.progress()}.")
    say(f"Spent: {report.spent.describe()}." + (f" Estimated: {job.estimate.describe()}." if job.estimate else ""))
    if job.summary:
        say(job.summary)
    if job.resumed_as:
        say(f"It was resumed as {job.resumed_as}.")
    elif job.status in jobs.RESUMABLE:
        say("The same command resumes it." if job.needs_command else f"Next: {cli.command(f'jobs resume {run_id}')}")
    return None


@group.command()
def cancel(cli: Annotated[Command, "by"], run_id: JobId) -> None:
    """Stop a job. Model calls in flight finish, and what is finished stays stored."""
    from assay.services.jobs import cancel_job

    say(f"{cancel_job(cli.runtime, run_id).summary.rstrip('.')}.")


@group.command()
def resume(cli: Annotated[SignedCommand, "max_cost"], run_id: JobId) -> None:
    """Continue a job that was interrupted, was cancelled or failed, as a new job. No stored reply is bought again."""
    from assay.cli.job_runs import show_started
    from assay.services.jobs import resume_job

    show_started(cli, resume_job(cli.runtime, run_id, max_cost=cli.max_cost))
