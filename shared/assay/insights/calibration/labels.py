"""The conversation judge against a team's labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from assay.conversations.judging.models import LABELLED, JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.errors import InputError
from assay.experiments.judge_errors import JudgeErrors, Stratum, save_judge_errors
from assay.files.text import plural
from assay.insights.calibration.agreement import agreement, between_reviewers, cell
from assay.insights.calibration.files import Labels
from assay.insights.calibration.label_store import Label, LabelStore, last_of_each, majority
from assay.insights.calibration.results import CALIBRATIONS, Calibration, Disagreement
from assay.insights.calibration.sample import Sample, current_queue
from assay.insights.inputs import get_input, put_input
from assay.parallel import in_order
from assay.records import digest
from assay.runtime import Runtime
from assay.warehouse.answers import ANSWERS

ENOUGH_LABELS = 100
_FEW_LABELS = 30


def put_labels(runtime: Runtime, labels: Labels) -> str:
    """Ids are stored as ingest stores them, so that one which holds an address does not get in this way."""
    pseudonyms = Pseudonyms.of(runtime)
    given = [
        each.model_copy(update={"conversation_id": pseudonyms.conversation(each.conversation_id)})
        for each in labels.given
    ]
    labels = labels.model_copy(update={"sample": labels.sample or _drawn_from(runtime, given)})
    return put_input(runtime.blobs, _store(runtime, labels, given))


def _drawn_from(runtime: Runtime, given: list[Label]) -> str | None:
    """The current sample, if these are its rows without their `sample` column. They need its weights all the same."""
    names, queue = {each.conversation_id for each in given}, current_queue(runtime.items)
    if queue is None or len(names) < _FEW_LABELS:
        return None
    return queue.sample if names <= get_input(runtime.blobs, queue.sample, Sample).strata.keys() else None


def _store(runtime: Runtime, labels: Labels, given: list[Label]) -> Labels:
    """Put each label with its user's data. What is returned only refers to them."""
    batch = digest(labels.sample, [[each.conversation_id, each.reviewer, each.answers, each.note] for each in given])
    placed = (each.model_copy(update={"batch": batch, "sample": labels.sample}) for each in given)
    in_order(LabelStore(runtime).add_label, placed, runtime.host.io_workers)
    return Labels(rows={}, batch=batch, sample=labels.sample, ignored=labels.ignored)


def queue_labels(runtime: Runtime, sample: str) -> str:
    """The name under which `get_labels` gives every label of a sample, from the app and from files."""
    return put_input(runtime.blobs, Labels(rows={}, batch=sample, sample=sample))


def of_sample(runtime: Runtime, sample: str) -> list[Label]:
    store = LabelStore(runtime)
    return store.still_valid(last_of_each(each for each in store.every_label() if each.sample == sample))


def get_labels(runtime: Runtime, name: str) -> Labels:
    labels = get_input(runtime.blobs, name, Labels)
    given = LabelStore(runtime).still_valid(_as_given(runtime, labels))
    return labels.model_copy(update={"given": given, "rows": majority(given)})


def _as_given(runtime: Runtime, labels: Labels) -> list[Label]:
    every = LabelStore(runtime).every_label()
    if labels.sample and labels.batch == labels.sample:
        return last_of_each(each for each in every if each.sample == labels.sample)
    return last_of_each(each for each in every if each.batch == labels.batch)


def sample_of(runtime: Runtime, labels: Labels) -> Sample | None:
    return get_input(runtime.blobs, labels.sample, Sample) if labels.sample else None


def last_labels(runtime: Runtime, prompt_id: str | None = None) -> str | None:
    """Those of the app's queue or those last measured, whichever are newer.

    With `prompt_id`, only labels that were given under that prompt's own standard.
    """
    own = {each.version for each in VerdictStore(runtime.items).versions() if each.prompt_id == prompt_id}
    runs = (each for each in CALIBRATIONS.all(runtime) if not prompt_id or each.judge_version in own)
    measured = next((each for each in runs if each.labels), None)
    if (queue := current_queue(runtime.items)) and (not prompt_id or queue.judge_version in own):
        given = [each for each in of_sample(runtime, queue.sample) if each.answers]
        if given and (measured is None or given[-1].at > measured.created):
            return queue_labels(runtime, queue.sample)
    return measured.labels if measured else None


def against_labels(runtime: Runtime, name: str, judge: JudgeVersion, run_id: str, workers: int) -> Calibration:
    """Also saves how often the judge erred, by which experiments correct their rates."""
    labels, store = get_labels(runtime, name), VerdictStore(runtime.items)
    if not labels.rows:
        raise InputError(
            "those labels' conversations have grown since, expired or been erased; label more in `assay serve`, or "
            "give a file"
        )
    sample = sample_of(runtime, labels)
    found = list(filter(None, in_order(lambda each: store.get(judge.version, each), labels.rows, workers)))
    if not found:
        raise InputError(
            f"none of the {len(labels.rows):,} labelled ids, such as {next(iter(labels.rows))!r}, is a conversation of "
            f"judge version {judge.version}. Ingest them first, or get ids from `assay calibrate --export FILE`"
        )
    if not any(verdict.status == "judged" for verdict in found):
        raise InputError("none of the labelled conversations is judged; run `assay conversations rejudge`")
    for metric, labelled in _by_metric(labels, sample, found, judge):
        if not _unlabelled_strata(labelled, sample):
            errors = JudgeErrors(judge_version=judge.version, metric=metric, strata=_strata(metric, labelled, sample))
            save_judge_errors(runtime.items, errors)
    result = measure(labels, sample, found, judge, run_id).model_copy(update={"labels": name})
    if grown := len(_as_given(runtime, labels)) - len(labels.given):
        result.notes.append(f"Set aside: {plural(grown, 'label')} of a conversation that has grown since.")
    return result


def measure(
    labels: Labels, sample: Sample | None, verdicts: Sequence[Verdict], judge: JudgeVersion, run_id: str
) -> Calibration:
    """`verdicts` are those of the labelled conversations. Nothing is stored."""
    judged = [verdict for verdict in verdicts if verdict.status == "judged"]
    result = Calibration(
        run_id=run_id,
        kind="labels",
        judge_model=judge.model,
        judge_version=judge.version,
        rows=len(labels.rows),
        unmatched=len(labels.rows) - len(verdicts),
        unjudged=len(verdicts) - len(judged),
        weighted=sample is not None,
        notes=[f"This column is no signal or dimension, and was ignored: {column}." for column in labels.ignored],
    )
    if sample is None:
        result.notes.append("The labels count as a simple random sample. If they were picked by verdict, use --export.")
    elif extra := sum(verdict.conversation_id not in sample.strata for verdict in judged):
        result.notes.append(f"Left out: {plural(extra, 'row')} not in the exported sample, whose weight is unknown.")
    for metric, labelled in _by_metric(labels, sample, verdicts, judge):
        result.metrics[metric] = agreement(_strata(metric, labelled, sample))
        result.disagreements += [
            Disagreement(conversation_id=verdict.conversation_id, metric=metric, label=label)
            for verdict, label in labelled
            if verdict.flag(metric) != label
        ]
        if gaps := _unlabelled_strata(labelled, sample):
            result.notes.append(
                f"{metric}: no label covers the verdicts of kind {', '.join(gaps)}, so its figures are partial and "
                "experiments are not corrected by them. Label more of the sample."
            )
        elif len(labelled) < _FEW_LABELS:
            result.notes.append(
                f"{metric}: {plural(len(labelled), 'label')} say little; aim for {ENOUGH_LABELS} or more."
            )
    asked = {metric for answers in labels.rows.values() for metric in answers}
    if unchecked := sorted(asked - result.metrics.keys()):
        result.notes.append(f"Not measured, since this judge gave no answer on them: {', '.join(unchecked)}.")
    result.notes += [
        f"{metric}: reviewers agree on {each.unanimous:,} of the {plural(each.conversations, 'conversation')} that "
        "several labelled. The majority counts, and in a tie the first label."
        for metric, each in between_reviewers(labels.given).items()
    ]
    return result


def labelled_questions(labels: Labels) -> list[str]:
    return sorted({metric for answers in labels.rows.values() for metric in answers if metric.startswith(ANSWERS)})


def _by_metric(
    labels: Labels, sample: Sample | None, verdicts: Sequence[Verdict], judge: JudgeVersion
) -> Iterator[tuple[str, list[tuple[Verdict, bool]]]]:
    """For each question that both answered, the verdicts with their labels."""
    with_weight = [each for each in verdicts if sample is None or each.conversation_id in sample.strata]
    for metric in (*LABELLED, *judge.dimensions, *labelled_questions(labels)):
        labelled = [
            (each, answers[metric])
            for each in with_weight
            if metric in (answers := labels.rows[each.conversation_id]) and each.flag(metric) is not None
        ]
        if labelled:
            yield metric, labelled


def _strata(metric: str, labelled: list[tuple[Verdict, bool]], sample: Sample | None) -> list[Stratum]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for verdict, label in labelled:
        counts[sample.strata[verdict.conversation_id] if sample else ""][cell(bool(verdict.flag(metric)), label)] += 1
    return [
        Stratum(weight=sample.sizes[stratum] / cells.total() if sample else 1, **cells)
        for stratum, cells in sorted(counts.items())
    ]


def _unlabelled_strata(labelled: list[tuple[Verdict, bool]], sample: Sample | None) -> list[str]:
    if sample is None:
        return []
    return sorted(sample.sizes.keys() - {sample.strata[verdict.conversation_id] for verdict, _ in labelled})
