"""`assay experiment`: an experiment's life, from its file to a decision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast, get_args

import typer

from assay.cli.common import By, JsonFlag, command, group, open_runtime, person, print_json, print_table, say
from assay.cli.compare import Everything, change, print_results, print_warnings
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.experiments.report import Report
    from assay.experiments.store import Experiment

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
    from assay.experiments import lifecycle
    from assay.experiments.store import ExperimentStore

    with open_runtime(context) as runtime:
        experiment = lifecycle.create(runtime, file, by=person(by))
        definition = ExperimentStore(runtime).definition(experiment)
    design, plan, traffic = definition.design, experiment.plan, definition.design.traffic
    if json:
        return print_json({**dict(experiment), "weights": design.weights, "variants": definition.variants})
    kinds = {each.name: each.category for each in design.candidates} | {
        each.name: " + ".join(each.candidates) for each in design.combined
    }
    say(f"{experiment.id} is {'a draft' if experiment.state == 'draft' else experiment.state}.\n")
    rows = [[name, f"{weight * design.coverage:.1%}", kinds.get(name, "")] for name, weight in design.weights.items()]
    print_table(["CandidateOption", "Users", "Kind"], rows, right=["Users"])
    say(
        f"\nIt needs {plan.users:,} users with a verdict in each cohort: enrol {plan.enrol:,} in all"
        + (f", out of {plan.traffic:,} who come by." if design.coverage < 1 else ".")
        + f"\nWith that, it has a chance of {plan.power:.0%} to show a drop of {design.effect_of_interest} in one "
        f"primary metric and rule out harm of {design.tolerable_harm} in the other.\n"
        f"The drop alone needs {plan.users_to_detect:,} a cohort.\n"
        f"This assumes {traffic.dissatisfied:.1%} dissatisfied, {traffic.quality_issue:.1%} with a quality "
        f"issue and {traffic.conversations_per_user:g} conversations a user; set your own under `traffic`."
    )
    if gaps := lifecycle.unstated(design):
        say(f"\nBefore it can start: {'; '.join(gaps)}.")
    elif experiment.state == "draft":
        say(f"\nNext: {command(context, f'experiment start {experiment.id}')}")
    return None


@app.command()
def start(
    context: typer.Context, name: ExperimentId, cohort: CandidateOption = None, by: By = None, json: JsonFlag = False
) -> None:
    """Freeze an experiment and publish it, or resume what was paused."""
    from assay.experiments import lifecycle
    from assay.experiments.store import ExperimentStore

    with open_runtime(context) as runtime:
        experiment = lifecycle.start(runtime, name, by=person(by), cohort=cohort)
        address = ExperimentStore(runtime).address
    _print_state(
        experiment,
        json,
        f"It counts verdicts of judge version {experiment.judge_version}.\nApplications read it from {address}",
    )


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
    from assay.experiments import lifecycle

    with open_runtime(context) as runtime:
        experiment = lifecycle.pause(runtime, name, by=person(by), cohort=cohort, reason=reason)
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
    from assay.experiments import assignment
    from assay.experiments.store import ExperimentStore

    with open_runtime(context) as runtime:
        store = ExperimentStore(runtime)
        experiment = store.get(name)
        design = store.definition(experiment).design
    found = [assignment.assign(user, seed=name, weights=design.weights, coverage=design.coverage) for user in users]
    live = set(design.weights) - set(experiment.paused_cohorts) if experiment.state == "running" else set()
    if json:
        print_json(
            [
                {"user_id": user, "variant": variant, "served": variant in live}
                for user, variant in zip(users, found, strict=True)
            ]
        )
        return
    for user, variant in zip(users, found, strict=True):
        why = "outside the coverage" if variant is None else experiment.state.replace("running", "paused")
        say(f"{user}\t{variant or '-'}" + ("" if variant in live else f"\t({why}: gets control, and is not counted)"))


@app.command("list")
def list_experiments(context: typer.Context, json: JsonFlag = False) -> None:
    """List the experiments."""
    from assay.experiments.store import ExperimentStore

    with open_runtime(context) as runtime:
        experiments = ExperimentStore(runtime).all()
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
    from assay.experiments.report import build_report

    with open_runtime(context) as runtime:
        built = build_report(runtime, name)
    if json:
        print_json(built)
    else:
        _print_report(built, everything=everything)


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
    """Record your decision on a candidate. Going against the recommendation needs a reason."""
    from assay.experiments import lifecycle
    from assay.experiments.decisions import Action

    action = decision.strip().lower().replace("-", "_").replace(" ", "_")
    if action not in get_args(Action):
        raise InputError(f"{decision!r} is not a decision; choose ship, revise, reject or keep-collecting")
    with open_runtime(context) as runtime:
        experiment = lifecycle.decide(runtime, name, candidate, cast(Action, action), by=person(by), reason=reason)
    more = f"Recorded for {candidate}: {action.replace('_', ' ')}."
    if action == "ship":
        more += " Make it your application's default: once the experiment ends, everybody gets that default."
    _print_state(experiment, json, more)


def _print_state(experiment: "Experiment", json: bool, more: str) -> None:
    if json:
        print_json(experiment)
        return
    say(f"{experiment.id} is {experiment.state}.")
    if experiment.state == "running" and experiment.paused_cohorts:
        say(f"Paused cohorts, whose users get control: {', '.join(experiment.paused_cohorts)}.")
    say(more)


def _print_report(report: "Report", *, everything: bool) -> None:
    say(f"{report.id} is {report.state}. Judge version {report.judge_version}.\n")
    print_results(report, everything=everything)
    if report.corrected:
        say("\nCorrected for the judge's errors, if it errs alike in every cohort:")
        numbers = ["Labels", "Control, %", "Rate, %", "Change, points"]
        rows = [
            [
                each.variant,
                each.metric,
                each.labels,
                change(each.control_rate, each.control_rate_interval, ".1f"),
                change(each.rate, each.rate_interval, ".1f"),
                change(each.difference, each.interval),
            ]
            for each in report.corrected
        ]
        print_table(["Variant", "Metric", *numbers], rows, right=numbers)
    say("\nAudit trail, in UTC:")
    for entry in report.audit:
        what = " ".join(filter(None, (entry.action.replace("_", " "), entry.cohort)))
        say(f"  {entry.at:%Y-%m-%d %H:%M}  {entry.by}: {what}" + (f" ({entry.reason})" if entry.reason else ""))
    print_warnings(report)
    say("\nRecommendations:")
    for each in report.recommendations:
        decided = report.decisions.get(each.variant)
        state = f" (decided: {decided})" if decided else " (paused)" * (each.variant in report.paused)
        say(f"  {each.variant}{state}: {each.action.replace('_', ' ').upper()}. {each.evidence}")
    for interaction in report.interactions:
        say(f"  {interaction.message}")
