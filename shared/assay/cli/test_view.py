"""Prints a run of `assay test`."""

from assay.cli.common import print_table, say
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import SMALL_JUDGE, Evaluation
from assay.files.text import one_line, plural
from assay.llm.prices import dollars

_LISTED = 10


def print_evaluation(evaluation: Evaluation) -> None:
    rows = [[target.name, *target.figures().values()] for target in evaluation.targets]
    numbers = list(evaluation.targets[0].figures())
    print_table(["Target", *numbers], rows, right=numbers)
    results, shown = evaluation.by_target_and_case(), set()
    for each in evaluation.comparisons:
        say(f"\n{evaluation.targets[each.target].name} against {evaluation.targets[each.baseline].name}")
        say(each.describe())
        _print_cases("Broken", evaluation, {case: results[each.target, case] for case in each.broken_cases})
        _print_cases("Fixed", evaluation, {case: [] for case in each.fixed_cases})
        shown |= {(each.target, case) for case in each.broken_cases}
    for at, target in enumerate(evaluation.targets):
        if target.reference:
            continue
        shown |= {(at, case) for case in target.unstable_cases}
        failed = {case: results[at, case] for case in evaluation.failed_cases(at) if (at, case) not in shown}
        unstable = {case: results[at, case] for case in target.unstable_cases}
        if failed or unstable:
            say(f"\n{target.name}")
        _print_cases("Failed", evaluation, failed)
        _print_cases("Unstable", evaluation, unstable)
    if errors := evaluation.errors():
        say("\nErrors, which are never a pass:")
        for reason, count in errors.most_common(_LISTED):
            say(f"  {count:,} × {one_line(reason, 400)}")
    say()
    for note in evaluation.notes:
        say(note)
    if evaluation.small_model:
        say(SMALL_JUDGE)
    say(f"Run {evaluation.run_id}: {dollars(evaluation.cost_usd)}.")
    say(evaluation.summary + (" The same command tries them again." if evaluation.resumable else ""))


def print_evaluation_json(evaluation: Evaluation) -> None:
    """A line for each case and result. As one text, a large run would take as much memory again."""
    head = evaluation.model_dump_json(indent=2, ensure_ascii=True, exclude={"cases", "results"})
    print(head.removesuffix("\n}"), end="")
    for name, rows in (("cases", evaluation.cases), ("results", evaluation.results)):
        print(f',\n  "{name}": [', end="")
        for number, row in enumerate(rows):
            print(f"{',' if number else ''}\n    {row.model_dump_json(ensure_ascii=True)}", end="")
        print("\n  ]", end="")
    print("\n}")


def _print_cases(heading: str, evaluation: Evaluation, cases: dict[int, list[SampleResult]]) -> None:
    if cases:
        say(f"{heading}:")
    for number, samples in list(cases.items())[:_LISTED]:
        failed = [each for each in samples if each.status == "failed"]
        share = f" (failed {len(failed)} of {len(samples)})" if len(samples) > 1 else ""
        say(f"  {evaluation.case_name(number)}{share}")
        if failed:
            say(f"    reply: {one_line(failed[0].reply, 160)}")
            for reason in failed[0].reasons:
                say(f"    {one_line(reason, 300)}")
    if len(cases) > _LISTED:
        say(f"  and {plural(len(cases) - _LISTED, 'more case')}; `assay report` and --json have them all")
