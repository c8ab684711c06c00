"""`assay experiment`: an experiment's life, from its file to a decision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from assay.cli.commands import Invocation, JsonCommand, SignedCommand, app
from assay.cli.options import Everything
from assay.cli.terminal import note
from assay.files.numerals import when
from assay.report.view import Table

if TYPE_CHECKING:
    from assay.experiments.detail import ExperimentDetail

group = app.group("experiment", "Test prompt changes on live traffic, and decide whether to ship them.")

ExperimentId = Annotated[str, Argument(metavar="ID", help="The experiment's id.")]
CandidateOption = Annotated[str | None, Option("--candidate", metavar="NAME", help="Only this candidate's cohort.")]
Reason = Annotated[str, Option(metavar="TEXT", help="Why, for the audit trail.")]


@group.command()
def create(cli: SignedCommand, file: Path) -> None:
    """Check an experiment file, store it as a draft, and say how many users it needs."""
    from assay.report.views.experiments import plan
    from assay.services.experiments import create_experiment

    detail = create_experiment(cli.runtime, file)
    experiment, design = detail.experiment, detail.definition.design
    following = f"\nNext: {cli.command(f'experiment start {experiment.id}')}" if experiment.state == "draft" else ""
    cli.show(
        {**dict(experiment), "weights": design.weights, "variants": detail.definition.variants},
        *plan(detail),
        f"\nBefore it can start: {'; '.join(design.unstated)}." if design.unstated else following,
    )


@group.command()
def start(
    cli: SignedCommand,
    name: ExperimentId,
    cohort: CandidateOption = None,
    anyway: Annotated[bool, Option("--anyway", help="Resume a combined cohort although a part is stopped.")] = False,
) -> None:
    """Freeze an experiment and publish it, or resume what was paused."""
    from assay.services.experiments import start_experiment

    detail = start_experiment(cli.runtime, name, cohort=cohort, anyway=anyway)
    counts = f"It counts verdicts of judge version {detail.experiment.judge_version}."
    _show_state(cli, detail, f"{counts}\nApplications read it from {detail.address}")


@group.command()
def ramp(
    cli: SignedCommand, name: ExperimentId, coverage: Annotated[str, Argument(help="The share of users, as in 50%.")]
) -> None:
    """Raise the share of users who are in an experiment. Nobody changes cohort."""
    from assay.services.experiments import ramp_experiment

    detail = ramp_experiment(cli.runtime, name, coverage)
    _show_state(cli, detail, f"It covers {detail.coverage * 100:g}% of users.")


@group.command()
def pause(cli: SignedCommand, name: ExperimentId, cohort: CandidateOption = None, reason: Reason = "") -> None:
    """Serve control to everybody, or to one candidate's users. Nobody changes cohort."""
    from assay.services.experiments import pause_experiment

    detail = pause_experiment(cli.runtime, name, cohort=cohort, reason=reason)
    resume = cli.command(f"experiment start {name}") + (f" --candidate {cohort}" if cohort else "")
    _show_state(cli, detail, f"To resume: {resume}")


@group.command()
def assign(cli: JsonCommand, name: ExperimentId, users: Annotated[list[str], Argument(metavar="USER...")]) -> None:
    """Say which cohort each user falls in."""
    from assay.services.experiments import show_experiment

    found, lines = list(map(show_experiment(cli.runtime, name).cohort_of, users)), []
    for each in found:
        remark = "" if each.served else f"\t({each.why_not}: is not served as a cohort, and is not counted)"
        lines.append(f"{each.user_id}\t{each.variant or '-'}{remark}")
    cli.show(found, *lines)


@group.command("list")
def list_all(cli: JsonCommand) -> None:
    """List the experiments."""
    from assay.experiments.store import ExperimentStore

    experiments = ExperimentStore(cli.runtime).all()
    rows = [[each.id, each.state, f"{each.plan.users:,}", f"{each.audit[-1].at:%Y-%m-%d}"] for each in experiments]
    table = Table("Experiments", ["Experiment", "State", "Planned users", "Last step"], rows, left=2)
    none = f"There are no experiments. `{cli.command('experiment create FILE')}` makes one."
    cli.show(experiments, table if rows else none)


@group.command()
def report(cli: JsonCommand, name: ExperimentId, everything: Everything = False) -> None:
    """Compare the cohorts and recommend a decision. Look as often as you like."""
    from assay.experiments.report.build import build_report
    from assay.report.views import experiments

    built = build_report(cli.runtime, name)
    counted = f" Counted up to {when(built.as_of)}." if built.as_of else ""
    lead = f"{built.id} is {built.state}. Judge version {built.judge_version}.{counted}"
    figures = [*experiments.results(built), *experiments.corrected(built)]
    cli.show(built, lead, *figures, experiments.audit_trail(built), *experiments.advice(built), everything=everything)


@group.command()
def decide(
    cli: SignedCommand,
    name: ExperimentId,
    candidate: str,
    decision: Annotated[str, Argument(help="ship, revise, reject or keep-collecting.")],
    reason: Reason = "",
) -> None:
    """Decide on a candidate; ship gives it to everybody. Going against the recommendation needs a reason."""
    from assay.services.experiments import decide_experiment

    detail = decide_experiment(cli.runtime, name, candidate, decision, reason=reason)
    step = next(each for each in reversed(detail.experiment.audit) if each.cohort == candidate and each.recommendation)
    more = f"Recorded for {candidate}: {step.action.replace('_', ' ')}."
    if advice := step.recommendation:
        more += "".join(f"\nWarning: {warning}" for warning in advice.warnings)
    if step.action == "ship" and (split := detail.experiment.split):
        undo = cli.command(f"registry rollback {split.prompt_id}")
        more += f"\n{split.prompt_id}@{split.versions[candidate]} is live for everybody. To undo that: {undo}"
    elif step.action == "ship":
        then = cli.command(f"experiment close {name}")
        more += f"\nEverybody now gets it. Once it is your application's default: {then}"
    _show_state(cli, detail, more)


@group.command()
def close(cli: SignedCommand, name: ExperimentId, reason: Reason = "") -> None:
    """Stop serving an experiment, or a winner that is not in the registry."""
    from assay.services.experiments import close_experiment

    detail = close_experiment(cli.runtime, name, reason=reason)
    split = detail.experiment.split
    default = f"the live version of {split.prompt_id}" if split else "your application's default"
    _show_state(cli, detail, f"Everybody gets {default}.")


def _show_state(cli: Invocation, detail: "ExperimentDetail", more: str) -> None:
    experiment = detail.experiment
    if cause := detail.why_not_served:
        note(f"warning: everybody gets the live version, whatever the state of {experiment.id}: {cause}")
    state = f"{experiment.id} is {'closed' if experiment.closed else experiment.state}."
    if experiment.state == "running" and experiment.paused_cohorts:
        state += f"\nPaused cohorts, whose users get control: {', '.join(experiment.paused_cohorts)}."
    cli.show(experiment, state, more)
