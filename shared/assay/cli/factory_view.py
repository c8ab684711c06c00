"""Prints how a factory run went, or what it would cost."""

import shlex

from assay.cli.commands import Invocation
from assay.cli.terminal import print_table, say
from assay.errors import InputError
from assay.factory.gate.rules import shown
from assay.factory.outcomes import STAGES, Outcome, Stage
from assay.factory.results import WORKFLOW_DIMENSIONS
from assay.factory.run.summary import Summary
from assay.files.text import first_few, plural
from assay.jobs.results import SMALL_MODEL
from assay.llm.prices import dollars
from assay.services.factory import RunEstimate
from assay.services.jobs import Finished

_SHORT = {"completeness": "compl", "actionability": "action", "consistency": "consist", "integrity": "integ"}
_SHORT |= {"coherence": "coher"}
_MOST_REASONS = 3


def print_run(cli: Invocation, run: Finished[Summary], last: Stage) -> None:
    summary = run.result
    if isinstance(run.error, InputError) and summary.counts.keys() == {"error"}:
        return
    print_outcomes(summary.items, quiet_errors=summary.problem is not None)
    say(summary.sentence())
    if not run.error:
        say(f"Next: {cli.command(_next_command(cli, summary, last))}")


def print_estimate(result: RunEstimate) -> None:
    say(f"{plural(result.items, 'item')}: about {plural(result.calls, 'model call')}, {dollars(result.cost_usd)}.")
    for name, reason in result.blocked.items():
        say(f"{name} would not be tested: {reason}.")
    if result.repair_calls:
        more = f"{plural(result.repair_calls, 'more call')}, {dollars(result.repair_cost_usd)}"
        say(f"If every one needs every repair: about {more}.")
    say("Stored results are left out, and the sizes of replies are assumed. No model was called.")


def print_outcomes(outcomes: list[Outcome], *, quiet_errors: bool = False) -> None:
    dimensions = [name for name in WORKFLOW_DIMENSIONS if any(name in each.scores for each in outcomes)]
    numbers = ["cases", "overall", *(_SHORT.get(name, name) for name in dimensions)] if dimensions else []
    rows = []
    for each in outcomes:
        status = each.status + (f" v{each.version}" if each.version else "")
        scores = [each.cases or None, each.overall, *(each.scores.get(name) for name in dimensions)]
        rows.append([each.id, status, *("-" if score is None else shown(score) for score in scores[: len(numbers)])])
    print_table(["item", "status", *numbers], rows, right=numbers)
    say()
    for each in outcomes:
        reasons = [] if quiet_errors and each.status == "error" else each.reasons
        repaired = [f"after {plural(each.repairs, 'repair')}"] if each.repairs else []
        if said := [*repaired, *first_few(reasons, _MOST_REASONS)]:
            say(f"{each.id}: {'; '.join(said)}")
    if any(each.small_model for each in outcomes):
        say(SMALL_MODEL)


def _next_command(cli: Invocation, summary: Summary, last: Stage) -> str:
    if last != "promote":
        options = cli.context.params
        chosen = [str(options["catalog"])] if options["catalog"] else []
        chosen += [word for name in options["only"] or [] for word in ("--only", name)]
        chosen += ["--department", options["department"]] if options["department"] else []
        return shlex.join(["factory", STAGES[STAGES.index(last) + 1], *chosen])
    in_review = [item for item in summary.items if item.status == "review"]
    if len(in_review or summary.items) > 1:
        return "review list" if in_review else "registry list"
    return f"review show {in_review[0].id}" if in_review else f"registry show {summary.items[0].id}"
