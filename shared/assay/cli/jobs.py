"""`assay jobs`, and what the commands that start a job share."""

import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assay.cli.common import By, JsonFlag, MaxCost, command, group, open_runtime, print_json, print_table, say
from assay.files.text import one_line, plural

if TYPE_CHECKING:
    from assay.jobs.kinds import Input, JobKind
    from assay.jobs.store import Job
    from assay.llm.prices import Spend
    from assay.runtime import Runtime

Detach = Annotated[bool, typer.Option("--detach", help="Start the job and return; `assay jobs` shows it.")]
JobId = Annotated[str, typer.Argument(metavar="ID")]

_SHOWN = {"run_id", "kind", "status", "owner", "started", "ended", "summary", "input", "estimate", "max_cost"}
_SHOWN |= {"resumes", "resumed_as", "execution"}
_SECONDS_BETWEEN_LOOKS = 1


def register(app: typer.Typer) -> None:
    jobs = group("Watch, cancel and resume tests, factory runs and the other jobs.")
    jobs.command("list")(list_jobs)
    for each in (show, cancel, resume):
        jobs.command()(each)
    app.add_typer(jobs, name="jobs")


def list_jobs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many, besides those still running.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """List the jobs, the newest first."""
    from assay.services import jobs

    with open_runtime(context) as runtime:
        found = jobs.list_jobs(runtime, limit)
    if as_json:
        print_json([job.model_dump(include=_SHOWN) for job in found])
    elif found:
        rows = [[job.run_id, job.status, job.owner or "-", one_line(job.summary, 100)] for job in found]
        print_table(["job", "status", "owner", "summary"], rows)
    else:
        say("No job has run yet.")


def show(
    context: typer.Context,
    run_id: JobId,
    watch: Annotated[bool, typer.Option("--watch", help="Follow it to its end first.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show a job's status, progress and cost; with --json, its result too. It exits 0 however the job ended."""
    from assay.cli.progress import show_progress
    from assay.services import jobs

    with open_runtime(context) as runtime:
        with show_progress(runtime) as progress:
            while (report := jobs.show_job(runtime, run_id)).job.status == "running" and watch:
                progress.update(report.done, report.total, report.activity)
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        job = report.job
        if as_json:
            return print_json(
                {**job.model_dump(include=_SHOWN), **report.model_dump(exclude={"job"})}
                | {"result": jobs.job_result(runtime, job)}
            )
    say(f"{job.run_id}: {job.status}. Started {job.started:%Y-%m-%d %H:%M} UTC by {job.owner or 'somebody unknown'}.")
    if job.status == "running" and report.total:
        say(f"{report.done:,} of {report.total:,}: {report.activity}.")
    say(f"Spent: {_calls(report.spent)}." + (f" Estimated: {_calls(job.estimate)}." if job.estimate else ""))
    if job.summary:
        say(job.summary)
    if job.resumed_as:
        say(f"It was resumed as {job.resumed_as}.")
    elif job.status in jobs.RESUMABLE:
        say(
            "The same command resumes it."
            if job.needs_command
            else f"Next: {command(context, f'jobs resume {run_id}')}"
        )
    return None


def cancel(context: typer.Context, run_id: JobId, by: By = None) -> None:
    """Stop a job. Model calls in flight finish, and what is finished stays stored."""
    from assay.services.jobs import cancel_job

    with open_runtime(context) as runtime:
        say(f"{cancel_job(runtime, run_id, by=by).summary.rstrip('.')}.")


def resume(
    context: typer.Context, run_id: JobId, max_cost: MaxCost = None, by: By = None, as_json: JsonFlag = False
) -> None:
    """Continue a job that was interrupted, was cancelled or failed, as a new job. No stored reply is bought again."""
    from assay.services.jobs import resume_job

    with open_runtime(context) as runtime:
        _print_started(context, resume_job(runtime, run_id, by=by, max_cost=max_cost), as_json)


def estimate_or_start(context: typer.Context, runtime: "Runtime", kind: "JobKind[Input, Any]", given: "Input") -> None:
    """What a command does with --dry-run, or else with --detach."""
    from assay.services.jobs import estimate_job, start_job

    if context.params["dry_run"]:
        print_estimate(estimate_job(runtime, kind, given), context.params["as_json"])
    else:
        _print_started(context, start_job(runtime, kind, given, by=None), context.params["as_json"])


def print_estimate(spend: "Spend", as_json: bool) -> None:
    if as_json:
        print_json(spend)
    else:
        say(f"About {_calls(spend)}. No model was called.")


def _print_started(context: typer.Context, job: "Job", as_json: bool) -> None:
    if as_json:
        print_json(job.model_dump(include=_SHOWN))
    else:
        say(f"Started {job.run_id}" + (f": about {_calls(job.estimate)}." if job.estimate else "."))
        say(f"Next: {command(context, f'jobs show {job.run_id} --watch')}")


def _calls(spend: "Spend") -> str:
    from assay.llm.prices import dollars

    return f"{plural(spend.calls, 'model call')}, {dollars(spend.cost_usd)}"
