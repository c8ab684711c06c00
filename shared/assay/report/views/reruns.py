"""Whole conversations: each target's figures, and how far to trust the simulation."""

from collections.abc import Iterable

from assay.evaluation.reruns import RerunFigures
from assay.files.numerals import number, percent, share
from assay.files.text import plural
from assay.report.view import Line, Table, Text, View


def whole_conversations(targets: Iterable[tuple[str, RerunFigures | None]]) -> View:
    named = [(name, each) for name, each in targets if each]
    if not named:
        return
    rows: list[list[Line]] = [
        [
            Text(name, "name"),
            Text(percent(each.pass_k), detail=f"of {each.cases:,}"),
            *(number(each.turns, ".1f"), number(each.cost_usd, ".4f")),
            Text(f"{each.invented:,} of {each.conversations:,}", detail=share(each.invented, each.conversations)),
            Text(
                f"{each.simulator_retried + each.simulator_failed:,} of {each.conversations + each.simulator_failed:,}",
                detail=f"{each.simulator_failed:,} given up" if each.simulator_failed else "",
            ),
        ]
        for name, each in named
    ]
    columns = ["Conversations", f"pass^{named[0][1].k}", "Turns", "$ each", "Invented data", "Simulator faults"]
    yield Table("Whole conversations", columns, rows)
    if redacted := sum(each.redacted for _, each in named):
        yield (
            f"In {plural(redacted, 'conversation')}, your tools were given a redacted value, such as [EMAIL:1a2b], "
            "which matches no real record. A failure there may not be the agent's."
        )
