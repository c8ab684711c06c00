"""`assay experiment`: an experiment's life, from its file to a decision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import By, JsonFlag, command, group, note, open_runtime, print_json, print_table, say
from assay.cli.compare import Everything

if TYPE_CHECKING:
    from assay.experiments.design.goals import Goal
    from assay.experiments.store import Experiment
    from assay.runtime import Runtime

app = group("Test prompt changes on live traffic, and decide whether to ship them.")

ExperimentId = Annotated[str, typer.Argument(metavar="ID", help="The experiment's id.")]
CandidateOption = Annotated[
    str | None, typer.Option("--candidate", metavar="NAME", help="Only this candidate's cohort.")
]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the audit trail.")]


def register(root: typer.Typer) -> None:
    root.add_typer(app, name="experiment")


@app.command()
def create(context: typer.Context, file: Path, by: By = None, json: JsonFlag = False) -> None:
    """Check an experiment file, store it as a draft, and say how many users it needs."""
    from assay.services.experiments import create_experiment

    with open_runtime(context) as runtime:
        detail = create_experiment(runtime, file, by=by)
    experiment, definition = detail.experiment, detail.definition
    design, plan, traffic = definition.design, experiment.plan, definition.design.traffic
    if json:
        return print_json({**dict(experiment), "weights": design.weights, "variants": definition.variants})
    kinds = {each.name: each.category for each in design.candidates} | {
        each.name: " + ".join(each.candidates) for each in design.combined
    }
    say(f"{experiment.id} is {'a draft' if experiment.state == 'draft' else experiment.state}.\n")
    shares = {name: weight * experiment.coverage_of(design) for name, weight in design.weights.items()}
    rows = [
        [each.name, f"{shares[each.name]:.1%}", kinds.get(each.name, ""), str(each.ref or "")]
        for each in definition.variants
    ]
    print_table(["Cohort", "Users", "Kind", "Version" if definition.variants[0].ref else ""], rows, right=["Users"])
    if detail.why_not_versions:
        say(f"\nOnly ExperimentClient serves it, and shipping makes nothing live: {detail.why_not_versions}.")
    say()
    print_table(["Metric", "Role", "Better", "Assumed", "Gain sought", "Tolerable harm"], map(_goal_row, detail.goals))
    say(
        f"\nIt needs {plan.users:,} users with a verdict in each cohort: enrol {plan.enrol:,} in all"
        + (f", out of {plan.traffic:,} who come by." if design.coverage < 1 else ".")
        + f"\nWith that, it has a chance of {plan.power:.0%} to show the gain in one primary metric and rule out "
        f"harm in the others.\nThe gain alone needs {plan.users_to_detect:,} a cohort."
    )
    if plan.users_if_usage_differs:
        say(f"If a candidate changes how much people use the product, it needs {plan.users_if_usage_differs:,}.")
    usage = f"{traffic.conversations_per_user:g} conversation{'' if traffic.conversations_per_user == 1 else 's'}"
    say(f"This assumes {usage} a user; set your own under `traffic`.")
    if detail.unstated:
        say(f"\nBefore it can start: {'; '.join(detail.unstated)}.")
    elif experiment.state == "draft":
        say(f"\nNext: {command(context, f'experiment start {experiment.id}')}")
    return None


@app.command()
def start(
    context: typer.Context,
    name: ExperimentId,
    cohort: CandidateOption = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Resume a combined cohort although a part is stopped.")
    ] = False,
    by: By = None,
    json: JsonFlag = False,
) -> None:
    """Freeze an experiment and publish it, or resume what was paused."""
    from assay.services.experiments import start_experiment

    with open_runtime(context) as runtime:
        detail = start_experiment(runtime, name, cohort=cohort, by=by, anyway=anyway)
        _warn_if_not_served(runtime, name)
    counts = f"It counts verdicts of judge version {detail.experiment.judge_version}."
    _print_state(detail.experiment, json, f"{counts}\nApplications read it from {detail.address}")


@app.command()
def ramp(
    context: typer.Context,
    name: ExperimentId,
    coverage: Annotated[str, typer.Argument(help="The share of users, as in 50%.")],
    by: By = None,
    json: JsonFlag = False,
) -> None:
    """Raise the share of users who are in an experiment. Nobody changes cohort."""
    from assay.services.experiments import ramp_experiment

    with open_runtime(context) as runtime:
        experiment = ramp_experiment(runtime, name, coverage, by=by)
    _print_state(experiment, json, f"It covers {(experiment.coverage or 0) * 100:g}% of users.")


@app.command()
def pause(
    context: typer.Context,
    name: ExperimentId,
    cohort: CandidateOption = None,
    reason: Reason = "",
    by: By = None,
    json: JsonFlag = False,
) -> None:
    """Serve control to everybody, or to one candidate's users. Nobody changes cohort."""
    from assay.services.experiments import pause_experiment

    with open_runtime(context) as runtime:
        experiment = pause_experiment(runtime, name, by=by, cohort=cohort, reason=reason)
        _warn_if_not_served(runtime, name)
    resume = command(context, f"experiment start {name}") + (f" --candidate {cohort}" if cohort else "")
    _print_state(experiment, json, f"To resume: {resume}")


@app.command()
def assign(
    context: typer.Context,
    name: ExperimentId,
    users: Annotated[list[str], typer.Argument(metavar="USER...")],
    json: JsonFlag = False,
) -> None:
    """Say which cohort each user falls in."""
    from assay.services.experiments import assign_users

    with open_runtime(context) as runtime:
        found = assign_users(runtime, name, users)
    if json:
        print_json(found)
        return
    for each in found:
        remark = "" if each.served else f"\t({each.why_not}: is not served as a cohort, and is not counted)"
        say(f"{each.user_id}\t{each.variant or '-'}{remark}")


@app.command("list")
def list_all(context: typer.Context, json: JsonFlag = False) -> None:
    """List the experiments."""
    from assay.services.experiments import list_experiments

    with open_runtime(context) as runtime:
        experiments = list_experiments(runtime)
    if json:
        print_json(experiments)
    elif experiments:
        rows = [[each.id, each.state, f"{each.plan.users:,}", f"{each.audit[-1].at:%Y-%m-%d}"] for each in experiments]
        print_table(["Experiment", "State", "Planned users", "Last step"], rows, right=["Planned users"])
    else:
        say(f"There are no experiments. `{command(context, 'experiment create FILE')}` makes one.")


@app.command()
def report(context: typer.Context, name: ExperimentId, everything: Everything = False, json: JsonFlag = False) -> None:
    """Compare the cohorts and recommend a decision. Look as often as you like."""
    from assay.cli.terminal import show
    from assay.report.views import experiments
    from assay.services.experiments import report_experiment

    with open_runtime(context) as runtime:
        built = report_experiment(runtime, name)
    if json:
        print_json(built)
        return
    counted = f" Counted up to {built.as_of:%Y-%m-%d %H:%M} UTC." if built.as_of else ""
    lead = f"{built.id} is {built.state}. Judge version {built.judge_version}.{counted}"
    figures = [*experiments.results(built), *experiments.corrected(built)]
    show([lead, *figures, experiments.audit_trail(built), *experiments.advice(built)], everything=everything)


@app.command()
def decide(
    context: typer.Context,
    name: ExperimentId,
    candidate: str,
    decision: Annotated[str, typer.Argument(help="ship, revise, reject or keep-collecting.")],
    reason: Reason = "",
    by: By = None,
    json: JsonFlag = False,
) -> None:
    """Decide on a candidate; ship gives it to everybody. Going against the recommendation needs a reason."""
    from assay.services.experiments import decide_experiment

    with open_runtime(context) as runtime:
        experiment = decide_experiment(runtime, name, candidate, decision, reason=reason, by=by)
        _warn_if_not_served(runtime, name)
    step = next(each for each in reversed(experiment.audit) if each.cohort == candidate and each.recommendation)
    more = f"Recorded for {candidate}: {step.action.replace('_', ' ')}."
    if advice := step.recommendation:
        more += "".join(f"\nWarning: {warning}" for warning in advice.warnings)
    if step.action == "ship" and (split := experiment.split):
        undo = command(context, f"registry rollback {split.prompt_id}")
        more += f"\n{split.prompt_id}@{split.versions[candidate]} is live for everybody. To undo that: {undo}"
    elif step.action == "ship":
        then = command(context, f"experiment close {name}")
        more += f"\nEverybody now gets it. Once it is your application's default: {then}"
    _print_state(experiment, json, more)


@app.command()
def close(
    context: typer.Context, name: ExperimentId, reason: Reason = "", by: By = None, json: JsonFlag = False
) -> None:
    """Stop serving an experiment, or a winner that is not in the registry."""
    from assay.services.experiments import close_experiment

    with open_runtime(context) as runtime:
        experiment = close_experiment(runtime, name, reason=reason, by=by)
    default = f"the live version of {experiment.split.prompt_id}" if experiment.split else "your application's default"
    _print_state(experiment, json, f"Everybody gets {default}.")


def _warn_if_not_served(runtime: "Runtime", name: str) -> None:
    from assay.services.experiments import why_not_served

    if cause := why_not_served(runtime, name):
        note(f"warning: everybody gets the live version, whatever the state of {name}: {cause}")


def _goal_row(goal: "Goal") -> list[object]:
    metric = goal.metric
    assumed = (
        f"{goal.expected:.1%}" if goal.deviation is None else f"spread {goal.deviation / goal.expected:.2g} × mean"
    )
    role, effect = ("guardrail", "") if metric.guardrail else ("primary", goal.effect)
    return [metric.name, role, "higher" if metric.higher_is_better else "lower", assumed, effect, goal.harm]


def _print_state(experiment: "Experiment", json: bool, more: str) -> None:
    if json:
        print_json(experiment)
        return
    say(f"{experiment.id} is {'closed' if experiment.closed else experiment.state}.")
    if experiment.state == "running" and experiment.paused_cohorts:
        say(f"Paused cohorts, whose users get control: {', '.join(experiment.paused_cohorts)}.")
    say(more)
