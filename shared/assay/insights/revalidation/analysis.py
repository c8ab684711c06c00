"""From the results of each cell to its figures, the comparisons and the ablations. An unjudged sample is in no rate."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from assay.evaluation.cases import Case
from assay.evaluation.comparison import Comparison, compare, failure_rates
from assay.evaluation.paired import CaseChange
from assay.evaluation.reruns import rerun_figures
from assay.evaluation.results import SampleResult
from assay.insights.revalidation.cells import Cells
from assay.insights.revalidation.results import (
    Ablation,
    CaseRef,
    CaseResult,
    Cell,
    CellComparison,
    ReplayMetric,
    Reproduction,
    SampleCounts,
)

_FLAGS: tuple[ReplayMetric, ...] = ("quality_issue", "dissatisfaction_risk")


@dataclass(frozen=True)
class Replayed:
    plan: Cells
    cases: list[Case]
    refs: dict[int, CaseRef]
    """By position, the cases that were not erased meanwhile."""
    results: dict[str, list[SampleResult]]
    """By cell."""

    def cells(self) -> Iterator[Cell]:
        for name, configuration in self.plan.cells.items():
            samples = self.results[name]
            answered = [each for each in samples if each.error is None]
            priced = all(each.cost_usd is not None for each in answered)
            yield Cell(
                name=name,
                model=configuration.model,
                prompt=self.plan.prompt_name(configuration),
                effort=configuration.effort,
                samples=len(samples),
                judged=sum(each.status != "error" for each in samples),
                failed=_mean(failure_rates(samples).values()),
                quality_issue=_mean(failure_rates(samples, "quality_issue").values()),
                dissatisfaction_risk=_mean(failure_rates(samples, "dissatisfaction_risk").values()),
                input_tokens=_mean(each.input_tokens for each in answered),
                output_tokens=_mean(each.output_tokens for each in answered),
                latency_ms=_mean(each.latency_ms for each in answered),
                cost_usd=_mean(each.cost_usd for each in answered) if priced else None,
                reruns=rerun_figures(self.cases, samples, len({each.sample for each in samples})),
            )

    def reproduction(self, superseded: set[str]) -> Reproduction | None:
        """A case that was logged under another version than the baseline need not end as it did."""
        rates = failure_rates(self.results[next(iter(self.plan.cells))])
        rates = {at: rate for at, rate in rates.items() if self.refs[at].id not in superseded}
        if superseded and not rates:
            return None
        flagged = [rate >= 0.5 for at, rate in rates.items() if self.refs[at].kind == "complaint"]
        clean = [rate < 0.5 for at, rate in rates.items() if self.refs[at].kind != "complaint"]
        return Reproduction(flagged=len(flagged), flagged_again=sum(flagged), clean=len(clean), clean_again=sum(clean))

    def case_results(self) -> list[CaseResult]:
        counts: dict[int, dict[str, SampleCounts]] = defaultdict(dict)
        for name in self.plan.cells:
            for each in self.results[name]:
                tally = counts[each.case].setdefault(name, SampleCounts(judged=0, failed=0))
                tally.judged += each.status != "error"
                tally.failed += each.status == "failed"
        return [CaseResult(**dict(ref), cells=counts[at]) for at, ref in self.refs.items()]

    def comparisons(self) -> Iterator[CellComparison]:
        """What went well gets a test of its own, or fixing old complaints could hide breaking it."""
        went_well = {at for at, ref in self.refs.items() if ref.kind != "complaint"}
        is_mixed = 0 < len(went_well) < len(self.refs)
        deciding = sum(question != "prompt_before" for question, *_ in self.plan.questions)
        tests = deciding * (1 + is_mixed + len(_FLAGS))
        for question, title, before, after in self.plan.questions:
            whole = self._compare(before, after, tests)
            compared: dict[ReplayMetric, Comparison] = {"failed": whole}
            if is_mixed:
                kept = (each for each in self.results[before] if each.case in went_well)
                compared["failed_successes"] = compare(self.cases, kept, self.results[after], tests=tests)
            compared |= {flag: self._compare(before, after, tests, flag) for flag in _FLAGS}
            metrics = {name: each.test for name, each in compared.items()}
            worse = [each for each in compared.values() if each.test.conclusion == "worse"]
            changes = {ref.id: whole.changes.get(at, "unjudged") for at, ref in self.refs.items()}
            counts = Counter(changes.values())
            yield CellComparison(
                question=question,
                title=title,
                before=before,
                after=after,
                metrics=metrics,
                counts={name: counts[name] for name in get_args(CaseChange)},
                changes=changes,
                regression=question != "prompt_before" and bool(worse),
                directional=all(each.directional for each in worse or [whole]),
            )

    def ablations(self) -> Iterator[Ablation]:
        effects = {"better": "removal_helps", "worse": "needed", "inconclusive": "no_measurable_use"}
        for instruction, whole, lacking in self.plan.ablations:
            test = self._compare(whole, lacking, len(self.plan.ablations)).test
            # An interval that excludes nothing is no measurement.
            effect = "untested" if test.interval == (-1, 1) else effects[test.conclusion]
            yield Ablation(instruction_id=instruction.id, text=instruction.text, failed=test, effect=effect)

    def _compare(self, before: str, after: str, tests: int, check: str | None = None) -> Comparison:
        return compare(self.cases, self.results[before], self.results[after], tests=tests, check=check)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
