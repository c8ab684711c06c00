"""`assay review`: handle what failed the gate."""

from typing import Annotated

from typer import Option

from assay.cli import terminal
from assay.cli.commands import JsonCommand, SignedCommand, app
from assay.cli.registry import ItemArgument
from assay.cli.terminal import print_json, say

group = app.group("review", "Read, approve or dismiss what failed the gate.")


@group.command("list")
def list_reviews(
    cli: JsonCommand, everything: Annotated[bool, Option("--all", help="Also what was approved or dismissed.")] = False
) -> None:
    """List what waits for a person."""
    from assay.cli.factory_view import print_outcomes
    from assay.factory.gate.review import as_decided
    from assay.services import review as service

    found = service.list_reviews(cli.runtime, closed_too=everything)
    if cli.as_json:
        return print_json([{**each.outcome.model_dump(), **each.model_dump(exclude={"outcome"})} for each in found])
    if not found:
        return say("Nothing waits for review.")
    print_outcomes([as_decided(review, review.outcome) for review in found])
    return say(f"Next: {cli.command(f'review show {found[0].outcome.id}')}")


@group.command()
def show(cli: JsonCommand, item_id: ItemArgument) -> None:
    """Show why an item failed: its scores, outputs and critiques."""
    from assay.factory.gate.review import as_decided
    from assay.factory.gate.rules import shown
    from assay.report.views import trials
    from assay.report.views.versions import scores_alone
    from assay.services.review import ReviewDetail

    detail = ReviewDetail(cli.runtime, item_id)
    review, outcome, evidence = detail.review, detail.review.outcome, detail.evidence
    if cli.as_json:
        return print_json({**outcome.model_dump(), **review.model_dump(exclude={"outcome"}), **evidence.model_dump()})
    say("\n  - ".join([f"{outcome.id} did not pass the gate:", *as_decided(review, outcome).reasons]))
    if not evidence.trials:
        return say(f"Next: promote its recipes, then {cli.command(f'factory run --only {outcome.id}')}")
    if len(evidence.trials) > 1:
        say("Overall by round: " + ", ".join(shown(trial.decision.overall) for trial in evidence.trials))
    last = evidence.trials[-1]
    view = [*scores_alone("Draft", last), *trials.prompt(last.body)]
    if detail.live and evidence.comparison:
        view += trials.against_live(evidence.comparison, detail.live.body, last.body)
    view += trials.graded(last)
    if evidence.suggestion:
        view += ["\nA suggested rewrite, neither tested nor applied:", *trials.prompt(evidence.suggestion)]
    terminal.show(view)
    return say(f"\nNext: edit the spec and run it again, or {cli.command(f'review approve {outcome.id} --reason ...')}")


@group.command()
def approve(
    cli: SignedCommand,
    item_id: ItemArgument,
    why: Annotated[str, Option("--reason", metavar="TEXT", help="Why it may ship although it failed.")],
    anyway: Annotated[bool, Option("--anyway", help="Even a workflow with a rolled-back recipe.")] = False,
) -> None:
    """Promote an item that failed the gate, recording who and why."""
    from assay.services import review

    done = review.approve(cli.runtime, item_id, why, anyway=anyway)
    cli.show(done, f"{done.outcome.id} is promoted as version {done.version}.")


@group.command()
def dismiss(
    cli: SignedCommand,
    item_id: ItemArgument,
    why: Annotated[str, Option("--reason", metavar="TEXT", help="Why, for the record.")] = "",
) -> None:
    """Take an item off the queue. It comes back only with a different result."""
    from assay.services import review

    done = review.dismiss(cli.runtime, item_id, why)
    cli.show(done, f"{done.outcome.id} is dismissed.")
