"""From each cell's samples to its figures, the comparisons and the ablations. An unjudged sample is in no rate."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from assay.evaluation.comparison import compare, failure_rates
from assay.evaluation.evaluate import compare_targets, summarise
from assay.evaluation.grid import ByTarget, Grid
from assay.files.text import plural
from assay.insights.revalidation.cases import CaseRef
from assay.insights.revalidation.cells import Cells
from assay.insights.revalidation.results import (
    Ablation,
    CaseResult,
    CellComparison,
    CellSummary,
    ReplayMetric,
    Reproduction,
    SampleCounts,
)

_FLAGS: tuple[ReplayMetric, ...] = ("quality_issue", "dissatisfaction_risk")
_USAGE = ("input_tokens", "output_tokens", "latency_ms", "cost_usd")
_EFFECTS = {"better": "removal_helps", "worse": "needed", "inconclusive": "no_measurable_use"}


@dataclass(frozen=True)
class Replayed:
    cells: Cells
    grid: Grid
    refs: Sequence[CaseRef]
    """For each of the grid's cases."""
    results: ByTarget

    def summaries(self) -> Iterator[CellSummary]:
        for at, (name, cell) in enumerate(self.cells.compared.items()):
            samples = self.results[at]
            summary = summarise(self.grid, at, samples)
            usage = {use: _mean(getattr(each, use) for each in samples if each.error is None) for use in _USAGE}
            yield CellSummary(
                **dict(summary) | {"name": name, "prompt": self.cells.prompt_name(cell)},
                effort=cell.effort,
                failure_rates={
                    flag or "failed": _mean(failure_rates(samples, flag).values()) for flag in (None, *_FLAGS)
                },
                usage=usage | ({"cost_usd": None} if summary.cost_usd is None else {}),
            )

    def cases(self) -> Iterator[CaseResult]:
        tallies = [
            Counter((each.case, each.status) for each in own) for own in self.results[: len(self.cells.compared)]
        ]
        for at, ref in enumerate(self.refs):
            counts = [SampleCounts(judged=n[at, "passed"] + n[at, "failed"], failed=n[at, "failed"]) for n in tallies]
            yield CaseResult(**dict(ref), counts=counts)

    def comparisons(self) -> Iterator[CellComparison]:
        """What went well gets a test of its own, or fixing old complaints could hide breaking it."""
        went_well = {at for at, ref in enumerate(self.refs) if ref.kind != "complaint"}
        is_mixed = 0 < len(went_well) < len(self.refs)
        deciding = sum(question != "prompt_before" for question, _ in self.cells.questions.values())
        cases, tests = self.grid.cases, deciding * (1 + is_mixed + len(_FLAGS))
        for (baseline, target), (question, title) in self.cells.questions.items():
            overall = compare_targets(self.grid, self.results, target, baseline, tests=tests)
            before, after = self.results[baseline], self.results[target]
            others = {flag: compare(cases, before, after, tests=tests, check=flag) for flag in _FLAGS}
            if is_mixed:
                successes = compare(cases, (each for each in before if each.case in went_well), after, tests=tests)
                others = {"failed_successes": successes, **others}
            rows = [(overall.failure_rate, overall.directional), *((c.test, c.directional) for c in others.values())]
            if worse := [is_directional for test, is_directional in rows if test.conclusion == "worse"]:
                overall.directional = all(worse)
            yield CellComparison(
                **dict(overall),
                question=question,
                title=title,
                other_rates={name: each.test for name, each in others.items()},
                regression=question != "prompt_before" and bool(worse),
            )

    def ablations(self) -> Iterator[Ablation]:
        tests = len(self.cells.ablations)
        for (whole, lacking), instruction in self.cells.ablations.items():
            test = compare(self.grid.cases, self.results[whole], self.results[lacking], tests=tests).test
            # An interval that excludes nothing is no measurement.
            effect = "untested" if test.interval == (-1, 1) else _EFFECTS[test.conclusion]
            yield Ablation(instruction_id=instruction.id, text=instruction.text, failed=test, effect=effect)

    def reproduction(self, superseded: Collection[str]) -> Reproduction | None:
        """A case that was logged under another version than the baseline need not end as it did."""
        rates = {at: rate for at, rate in failure_rates(self.results[0]).items() if self.refs[at].id not in superseded}
        if superseded and not rates:
            return None
        flagged = [rate >= 0.5 for at, rate in rates.items() if self.refs[at].kind == "complaint"]
        clean = [rate < 0.5 for at, rate in rates.items() if self.refs[at].kind != "complaint"]
        return Reproduction(flagged=len(flagged), flagged_again=sum(flagged), clean=len(clean), clean_again=sum(clean))

    def why_incomplete(self) -> str | None:
        """An error's own words may quote a conversation, so they stay with each case."""
        if retryable := sum(each.retry for own in self.results for each in own):
            return f"{plural(retryable, 'sample')} met an error; the same command tries them again"
        compared = self.results[: len(self.cells.compared)]
        if not self.refs or any(fmean(each.status == "error" for each in own) > 0.5 for own in compared):
            return "most samples of a cell are unjudged, so the run shows little; --case ID says why"
        if all(rate >= 0.5 for rate in failure_rates(self.results[0]).values()):
            return (
                "the baseline passes no case, so none could regress; check its model and prompt, "
                "or ingest conversations that went well"
            )
        return None


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
