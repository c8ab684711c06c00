"""`assay review`: handle what failed the gate."""

from typing import Annotated

import typer

from assay.cli.common import By, JsonFlag, command, group, open_runtime, print_json, say
from assay.cli.registry import ItemArgument

review_app = group("Read, approve or dismiss what failed the gate.")


def register(app: typer.Typer) -> None:
    app.add_typer(review_app, name="review")


@review_app.command("list")
def list_reviews(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Also what was approved or dismissed.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List what waits for a person."""
    from assay.cli.factory_view import print_outcomes
    from assay.factory.review import as_decided
    from assay.services import review as service

    with open_runtime(context) as runtime:
        found = service.list_reviews(runtime, closed_too=everything)
    if as_json:
        return print_json([{**each.outcome.model_dump(), **each.model_dump(exclude={"outcome"})} for each in found])
    if not found:
        return say("Nothing waits for review.")
    print_outcomes([as_decided(review, review.outcome) for review in found])
    return say(f"Next: {command(context, f'review show {found[0].outcome.id}')}")


@review_app.command()
def show(context: typer.Context, item_id: ItemArgument, as_json: JsonFlag = False) -> None:
    """Show why an item failed: its scores, outputs and critiques."""
    from assay.cli import terminal
    from assay.cli.trials import print_body, print_cases, print_comparison
    from assay.factory.gate import shown
    from assay.factory.review import as_decided
    from assay.report.views.versions import scores_alone
    from assay.services.review import show_review

    with open_runtime(context) as runtime:
        detail = show_review(runtime, item_id)
    review, outcome, evidence = detail.review, detail.review.outcome, detail.evidence
    if as_json:
        return print_json({**outcome.model_dump(), **review.model_dump(exclude={"outcome"}), **evidence.model_dump()})
    say("\n  - ".join([f"{outcome.id} did not pass the gate:", *as_decided(review, outcome).reasons]))
    if not evidence.trials:
        return say(f"Next: promote its recipes, then {command(context, f'factory run --only {outcome.id}')}")
    if len(evidence.trials) > 1:
        say("Overall by round: " + ", ".join(shown(trial.decision.overall) for trial in evidence.trials))
    terminal.show(scores_alone("Draft", evidence.trials[-1]))
    print_body(evidence.trials[-1].body)
    if detail.live and evidence.comparison:
        print_comparison(evidence.comparison, detail.live.body, evidence.trials[-1].body)
    print_cases(evidence.trials[-1])
    if evidence.suggestion:
        say("\nA suggested rewrite, neither tested nor applied:")
        print_body(evidence.suggestion)
    return say(
        f"\nNext: edit the spec and run it again, or {command(context, f'review approve {outcome.id} --reason ...')}"
    )


@review_app.command()
def approve(
    context: typer.Context,
    item_id: ItemArgument,
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why it may ship although it failed.")],
    anyway: Annotated[bool, typer.Option("--anyway", help="Even a workflow with a rolled-back recipe.")] = False,
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Promote an item that failed the gate, recording who and why."""
    from assay.services import review
    from assay.services.registry import sign

    with open_runtime(context) as runtime:
        done = review.approve(runtime, item_id, sign(by, why), anyway=anyway)
    return print_json(done) if as_json else say(f"{done.outcome.id} is promoted as version {done.version}.")


@review_app.command()
def dismiss(
    context: typer.Context,
    item_id: ItemArgument,
    why: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why, for the record.")] = "",
    by: By = None,
    as_json: JsonFlag = False,
) -> None:
    """Take an item off the queue. It comes back only with a different result."""
    from assay.services import review
    from assay.services.registry import sign

    with open_runtime(context) as runtime:
        done = review.dismiss(runtime, item_id, sign(by, why))
    return print_json(done) if as_json else say(f"{done.outcome.id} is dismissed.")
