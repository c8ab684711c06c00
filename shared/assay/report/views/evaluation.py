"""A run of `assay test`, and what other runs of a grid share with it."""

from collections.abc import Iterable, Iterator, Sequence

from assay.evaluation.checks.kinds import SCORING, SET
from assay.evaluation.reruns import RerunFigures
from assay.evaluation.results import CheckResult, SampleResult
from assay.evaluation.runs import SMALL_JUDGE, Evaluation
from assay.files.numerals import number, percent, share
from assay.files.text import one_line, plural
from assay.llm.prices import dollars
from assay.report.view import Bullets, Line, Notice, Section, Table, Text, View, badge, first

_LISTED = 10


def targets(run: Evaluation) -> Table:
    rows: list[list[Line]] = [
        [
            Text(each.name, "name", "baseline" if each.reference else ""),
            Text(f"{each.passed:,} of {each.samples:,}", detail=share(each.passed, each.samples)),
            *(number(each.failed), number(each.errors), dollars(each.cost_usd, "–")),
            *(number(each.latency_ms), number(each.latency_p95_ms)),
        ]
        for each in run.targets
    ]
    return Table("Targets", ["Target", "Passed", "Failed", "Errors", "Cost", "Median ms", "p95 ms"], rows)


def outcomes(run: Evaluation, *, name_cases: bool = True) -> View:
    """A page has every case in full, and so names none here."""
    results = run.by_target_and_case()
    yield from whole_conversations((each.name, each.reruns) for each in run.targets)

    def cases(title: str, target: int, numbers: Sequence[int]) -> Bullets:
        items: list[list[Line]] = []
        for case in numbers if name_cases else ():
            samples = results[target, case]
            failed = [each for each in samples if each.status == "failed"]
            items.append(
                [Text(run.case_name(case), "name", f"failed {len(failed)} of {len(samples)}" if samples[1:] else "")]
            )
            for each in failed[:1]:
                items[-1] += [f"reply: {one_line(each.reply, 160)}", *(one_line(why, 300) for why in each.reasons)]
        return Bullets(f"{title}:", first(items, _LISTED, "the report and --json"))

    for each in run.comparisons:
        after, before = (Text(run.targets[at].name, "name") for at in (each.target, each.baseline))
        listed = [cases("Broken", each.target, each.broken_cases), cases("Fixed", each.target, each.fixed_cases)]
        yield Section((after, " against ", before, ": ", badge(each.conclusion)), [each.describe(), *listed])
    for at, target in enumerate(run.targets):
        broken = {case for each in run.comparisons if each.target == at for case in each.broken_cases}
        named = broken | set(target.unstable_cases)
        failed = [case for case in run.failed_cases(at) if case not in named]
        if name_cases and not target.reference and (failed or target.unstable_cases):
            listed = [cases("Failed", at, failed), cases("Unstable", at, target.unstable_cases)]
            yield Section(Text(target.name, "name"), listed)
    errors = [[f"{count:,} × {one_line(reason, 400)}"] for reason, count in run.errors().most_common(_LISTED)]
    yield Bullets("Errors, which are never a pass:", errors)


def whole_conversations(targets: Iterable[tuple[str, RerunFigures | None]]) -> View:
    """Each target's figures, and how far to trust the simulation."""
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


def rulings(result: SampleResult) -> Iterator[Line]:
    """What each check said of one output. Of the judge's scoring, each score, criterion and finding has a line."""
    if result.error:
        yield badge("error", detail=result.error)
    for check, parts in result.rulings():
        if check.type == SET:
            yield from (badge("", f"{each.type}, in a set: {each.status}", each.reason) for each in parts)
        is_explained = check.status == "passed" or any(each.status == "failed" for each in parts)
        if not (check.type in SCORING and is_explained):
            yield badge(check.status, f"{check.type} {check.status}", check.reason)
        if check.type in SCORING:
            yield from map(_part, parts)


def _part(part: CheckResult) -> Line:
    if part.score is not None:
        where = f" Data is first lost at the hand-off to {part.about}." if part.about else ""
        name = Text(f"{part.type.capitalize()}.", "strong")
        return Text(str(part.score), "score"), " ", name, f" {part.reason}{where}"
    if part.type == "criterion":
        is_met = part.status == "passed"
        return (
            badge(part.status, "met" if is_met else "not met"),
            " ",
            Text(part.about, "quote", "" if is_met else part.reason),
        )
    quote = Text(part.about, "quote" if part.about else "plain", part.reason)
    return badge(part.status, part.type.replace("-", " ")), " ", quote


def whole(run: Evaluation) -> View:
    yield from (targets(run), *outcomes(run), *map(Notice, run.notes))
    if run.small_model:
        yield Notice(SMALL_JUDGE)
    yield f"Run {run.run_id}: {dollars(run.cost_usd)}."
