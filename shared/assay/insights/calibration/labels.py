"""The conversation judge against a team's labels."""

from collections import Counter, defaultdict

from assay.conversations.judging.models import LABELLED, JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.errors import InputError
from assay.experiments.judge_errors import JudgeErrors, Stratum, save_judge_errors
from assay.files.text import plural
from assay.insights.calibration.agreement import agreement, cell
from assay.insights.calibration.files import Labels
from assay.insights.calibration.results import Calibration, Disagreement
from assay.insights.calibration.sample import Sample
from assay.insights.inputs import get_input, put_input
from assay.parallel import in_order
from assay.runtime import Runtime

_FEW_LABELS = 30


def put_labels(runtime: Runtime, labels: Labels) -> str:
    """Ids are stored as ingest stores them, so that one which holds an address does not get in this way."""
    pseudonyms = Pseudonyms.of(runtime)
    rows = {pseudonyms.conversation(name): said for name, said in labels.rows.items()}
    return put_input(runtime.blobs, labels.model_copy(update={"rows": rows}))


def get_labels(runtime: Runtime, name: str) -> Labels:
    return get_input(runtime.blobs, name, Labels)


def against_labels(runtime: Runtime, name: str, judge: JudgeVersion, run_id: str, workers: int) -> Calibration:
    labels, store = get_labels(runtime, name), VerdictStore(runtime.items)
    sample = get_input(runtime.blobs, labels.sample, Sample) if labels.sample else None
    found = list(filter(None, in_order(lambda each: store.get(judge.version, each), labels.rows, workers)))
    judged = [verdict for verdict in found if verdict.status == "judged"]
    if not found:
        raise InputError(
            f"none of the {len(labels.rows):,} labelled ids, such as {next(iter(labels.rows))!r}, is a conversation of "
            f"judge version {judge.version}. Ingest them first, or get ids from `assay calibrate --export FILE`"
        )
    if not judged:
        raise InputError("none of the labelled conversations is judged; run `assay conversations rejudge`")
    result = Calibration(
        run_id=run_id,
        kind="labels",
        judge_model=judge.model,
        judge_version=judge.version,
        labels=name,
        rows=len(labels.rows),
        unmatched=len(labels.rows) - len(found),
        unjudged=len(found) - len(judged),
        weighted=sample is not None,
        notes=[f"This column is no signal or dimension, and was ignored: {column}." for column in labels.ignored],
    )
    if sample is None:
        result.notes.append("The labels count as a simple random sample. If they were picked by verdict, use --export.")
    elif extra := sum(verdict.conversation_id not in sample.strata for verdict in judged):
        result.notes.append(f"Left out: {plural(extra, 'row')} not in the exported sample, whose weight is unknown.")
        judged = [verdict for verdict in judged if verdict.conversation_id in sample.strata]
    for metric in (*LABELLED, *judge.dimensions):
        labelled = [(each, said[metric]) for each in judged if metric in (said := labels.rows[each.conversation_id])]
        if labelled:
            _measure(runtime, result, metric, labelled, sample)
    return result


def _measure(
    runtime: Runtime, result: Calibration, metric: str, labelled: list[tuple[Verdict, bool]], sample: Sample | None
) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for verdict, label in labelled:
        flagged = bool(verdict.flag(metric))
        counts[sample.strata[verdict.conversation_id] if sample else ""][cell(flagged, label)] += 1
        if flagged != label:
            result.disagreements.append(
                Disagreement(conversation_id=verdict.conversation_id, metric=metric, label=label)
            )
    strata = [
        Stratum(weight=sample.sizes[stratum] / cells.total() if sample else 1, **cells)
        for stratum, cells in sorted(counts.items())
    ]
    result.metrics[metric] = agreement(strata)
    if sample and (bare := sorted(sample.sizes.keys() - counts.keys())):
        result.notes.append(
            f"{metric}: no label covers the verdicts of kind {', '.join(bare)}, so its figures are partial and "
            "experiments are not corrected by them. Label more of the file."
        )
        return
    if len(labelled) < _FEW_LABELS:
        result.notes.append(f"{metric}: {plural(len(labelled), 'label')} say little; aim for 100 or more.")
    save_judge_errors(
        runtime.items, JudgeErrors(judge_version=result.judge_version or "", metric=metric, strata=strata)
    )
