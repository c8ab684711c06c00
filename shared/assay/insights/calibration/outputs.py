"""The factory's judge against outputs that a team has graded, or ranked in pairs."""

from collections import Counter
from statistics import fmean
from typing import Any, cast

from assay.core.prompts import as_text
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks import Grader
from assay.evaluation.results import Output
from assay.experiments.judge_errors import Stratum
from assay.factory.work import Work
from assay.insights.calibration.agreement import agreement, cell
from assay.insights.calibration.files import LabelledOutput
from assay.insights.calibration.results import Calibration, OutputDisagreement, Pairs
from assay.intervals import Z_95, wilson
from assay.llm.errors import Unusable
from assay.parallel import in_order


def against_outputs(work: Work, rows: list[LabelledOutput], run_id: str, workers: int) -> Calibration:
    """Each output is scored alone, as the factory would score it, so the order of a pair cannot matter."""
    gate, grader = work.settings.gate, Grader(work.session, work.sample)
    weights = gate.weights.model_dump()

    def score(row: LabelledOutput) -> list[float] | None:
        # A row's input may be any value, where a case's is a set of fields.
        check, case = (
            Check(type="criteria", config={"task": row.task}),
            Case.model_construct(input=cast(Any, row.input)),
        )
        try:
            rulings = [grader.ask(check, case, Output(text=as_text(output))).parts for output in row.outputs]
        except Unusable:
            return None
        judged = [{part.type: part.score for part in parts if part.score is not None} for parts in rulings]
        return [round(fmean([*each.values()], [weights[name] for name in each]), 6) for each in judged]

    scored = [(row, scores) for row, scores in zip(rows, in_order(score, rows, workers), strict=True) if scores]
    result = Calibration(
        run_id=run_id,
        kind="graded" if rows[0].better is None else "paired",
        judge_model=work.model("judge"),
        rows=len(rows),
        unjudged=len(rows) - len(scored),
    )
    cells: Counter[str] = Counter()
    for row, scores in scored:
        if row.better is not None:
            label, agrees = f"output_{row.better + 1} is better", scores[row.better] > scores[1 - row.better]
        else:
            bad = not row.good if row.score is None else row.score < gate.min_overall
            label = ("bad" if bad else "good") if row.score is None else f"{row.score:g}"
            agrees = bad == (scores[0] < gate.min_overall)
            cells[cell(scores[0] < gate.min_overall, bad)] += 1
        if not agrees:
            result.output_disagreements.append(OutputDisagreement(row=row.row, label=label, scores=scores))
    if cells:
        result.metrics["fails_gate"] = agreement([Stratum(weight=1, **cells)])
        errors = [abs(scores[0] - row.score) for row, scores in scored if row.score is not None]
        result.mean_absolute_error = fmean(errors) if errors else None
    elif scored:
        agreed = len(scored) - len(result.output_disagreements)
        share = wilson(agreed / len(scored), len(scored), Z_95)
        tied = sum(scores[0] == scores[1] for _, scores in scored)
        result.pairs = Pairs(n=len(scored), agreed=agreed, tied=tied, agreement=share.value, interval=share.interval)
    return result
