"""The conversation judge against a team's labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from assay.conversations.judging.models import LABELLED, JudgeVersion, Verdict
from assay.conversations.judging.scopes import Scope
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.errors import InputError
from assay.experiments.judge_errors import JudgeErrors, Stratum, save_judge_errors
from assay.files.text import plural
from assay.insights.calibration.agreement import agreement, between_reviewers, cell
from assay.insights.calibration.files import LabelFile
from assay.insights.calibration.label_store import Label, LabelStore, last_of_each, majority
from assay.insights.calibration.results import CALIBRATIONS, Calibration, Disagreement
from assay.insights.calibration.sample import Sample, current_queue
from assay.jobs.inputs import get_input, put_input
from assay.parallel import in_order
from assay.records import Record, digest
from assay.runtime import Runtime
from assay.warehouse.answers import ANSWERS

ENOUGH_LABELS = 100
_FEW_LABELS = 30


class LabelBatch(Record):
    """A job's input. It only refers to labels, each of which is stored with its user's data."""

    batch: str
    sample: str | None = None
    """If it is also the batch, that means every label of the sample, from the app and from files."""
    ignored: list[str] = []


class Comparison(NamedTuple):
    """A judge's answers to one question, against the labels."""

    strata: list[Stratum]
    wrong: list[Disagreement]
    unlabelled: list[str]
    """The sample's strata that have no label."""


@dataclass(frozen=True)
class Labels:
    given: Sequence[Label]
    sample: Sample | None
    notes: Sequence[str] = ()
    verdicts: Sequence[Verdict] = ()
    """Of the labelled conversations, once `beside` has read them."""

    @cached_property
    def rows(self) -> dict[str, dict[str, bool]]:
        """By conversation, what most of its reviewers said."""
        return majority(self.given)

    @property
    def asked(self) -> list[str]:
        return sorted({metric for answers in self.rows.values() for metric in answers})

    @property
    def saved_questions(self) -> list[str]:
        return [metric for metric in self.asked if metric.startswith(ANSWERS)]

    def stratum(self, verdict: Verdict) -> str | None:
        """None outside the sample, where the weight is unknown. Without a sample there is one stratum."""
        return self.sample.stratum(verdict.conversation_id) if self.sample else ""

    def weights(self, verdicts: Sequence[Verdict]) -> dict[str | None, float]:
        """By stratum, how many conversations each of these stands for."""
        drawn = Counter(name for name in map(self.stratum, verdicts) if name is not None)
        return {name: self.sample.sizes[name] / count if self.sample else 1 for name, count in drawn.items()}

    def beside(self, runtime: Runtime, scope: Scope) -> Self:
        """With the verdicts of this scope. A stratum of the sample shrinks by the share that is outside it."""
        store, workers = VerdictStore(runtime.items), runtime.host.io_workers
        found = list(filter(None, in_order(lambda name: store.get(scope.judge.version, name), self.rows, workers)))
        kept, sample = [each for each in found if scope.covers(each.prompt_id)], self.sample
        if sample and len(kept) < len(found):
            weights, left = self.weights(found), Counter(map(self.stratum, kept))
            sizes = sample.sizes | {name: round(weight * left[name]) for name, weight in weights.items()}
            sample = Sample(sizes={name: size for name, size in sizes.items() if name and size}, drawn=sample.drawn)
        return replace(self, sample=sample, verdicts=kept)

    def compare(self, judge: JudgeVersion, verdicts: Sequence[Verdict]) -> dict[str, Comparison]:
        """For each question that both the judge and the labels answer."""
        found, with_weight = {}, [each for each in verdicts if self.stratum(each) is not None]
        for metric in (*LABELLED, *judge.dimensions, *self.saved_questions):
            answered = [v for v in with_weight if metric in self.rows[v.conversation_id] and v.flag(metric) is not None]
            cells: dict[str | None, Counter[str]] = defaultdict(Counter)
            wrong = []
            for each in answered:
                label = self.rows[each.conversation_id][metric]
                cells[self.stratum(each)][cell(bool(each.flag(metric)), label)] += 1
                if each.flag(metric) != label:
                    wrong.append(Disagreement(conversation_id=each.conversation_id, metric=metric, label=label))
            if weights := self.weights(answered):
                strata = [Stratum(weight=weights[name], **cells[name]) for name in sorted(cells, key=str)]
                unlabelled = sorted(self.sample.sizes.keys() - cells) if self.sample else []
                found[metric] = Comparison(strata, wrong, unlabelled)
        return found


def put_labels(runtime: Runtime, file: LabelFile) -> str:
    """Ids are stored as ingest stores them, so that one which holds an address does not get in this way."""
    pseudonym = Pseudonyms.of(runtime).conversation
    given = [each.model_copy(update={"conversation_id": pseudonym(each.conversation_id)}) for each in file.given]
    sample = file.sample or _drawn_from(runtime, given)
    batch = digest(sample, [[each.conversation_id, each.reviewer, each.answers, each.note] for each in given])
    placed = (each.model_copy(update={"batch": batch, "sample": sample}) for each in given)
    in_order(LabelStore(runtime).add_label, placed, runtime.host.io_workers)
    return put_input(runtime.blobs, LabelBatch(batch=batch, sample=sample, ignored=file.ignored))


def _drawn_from(runtime: Runtime, given: list[Label]) -> str | None:
    """The current sample, if these are its rows without their `sample` column. They need its weights all the same."""
    names, queue = {each.conversation_id for each in given}, current_queue(runtime.items)
    if queue is None or len(names) < _FEW_LABELS:
        return None
    return queue.sample if all(map(get_input(runtime.blobs, queue.sample, Sample).stratum, names)) else None


def queue_labels(runtime: Runtime, sample: str) -> str:
    """The name under which `get_labels` gives every label of a sample."""
    return put_input(runtime.blobs, LabelBatch(batch=sample, sample=sample))


def get_labels(runtime: Runtime, name: str) -> Labels:
    stored = get_input(runtime.blobs, name, LabelBatch)
    return load_labels(runtime, stored.batch, stored.sample, stored.ignored)


def load_labels(runtime: Runtime, batch: str, sample: str | None, ignored: Sequence[str] = ()) -> Labels:
    store = LabelStore(runtime)
    given = last_of_each(each for each in store.every_label() if batch in (each.batch, each.sample))
    valid = store.still_valid(given)
    notes = [f"This column is no signal or dimension, and was ignored: {column}." for column in ignored]
    if grown := len(given) - len(valid):
        notes.append(f"Set aside: {plural(grown, 'label')} of a conversation that has grown since.")
    return Labels(valid, get_input(runtime.blobs, sample, Sample) if sample else None, notes)


def last_labels(runtime: Runtime, prompt_id: str | None = None) -> str | None:
    """Those of the app's queue or those last measured, whichever are newer.

    With `prompt_id`, only labels that were given under that prompt's own standard.
    """
    own = {each.version for each in VerdictStore(runtime.items).versions() if each.prompt_id == prompt_id}
    runs = (each for each in CALIBRATIONS.all(runtime) if not prompt_id or each.judge_version in own)
    measured = next((each for each in runs if each.labels), None)
    if (queue := current_queue(runtime.items)) and (not prompt_id or queue.judge_version in own):
        given = [each for each in load_labels(runtime, queue.sample, queue.sample).given if each.answers]
        if given and (measured is None or given[-1].at > measured.created):
            return queue_labels(runtime, queue.sample)
    return measured.labels if measured else None


def against_labels(runtime: Runtime, labels: Labels, judge: JudgeVersion, run_id: str) -> Calibration:
    """Also saves how often the judge erred, by which experiments correct their rates."""
    if not labels.rows:
        raise InputError(
            "those labels' conversations have grown since, expired or been erased; label more in `assay serve`, or "
            "give a file"
        )
    if not labels.verdicts:
        raise InputError(
            f"none of the {len(labels.rows):,} labelled ids, such as {next(iter(labels.rows))!r}, is a conversation of "
            f"judge version {judge.version}. Ingest them first, choose their prompt with --prompt-id, or get ids from "
            "`assay calibrate --export FILE`"
        )
    if not (judged := [each for each in labels.verdicts if each.status == "judged"]):
        raise InputError("none of the labelled conversations is judged; run `assay conversations rejudge`")
    compared, notes = labels.compare(judge, labels.verdicts), []
    if labels.sample is None:
        notes.append("The labels count as a simple random sample. If they were picked by verdict, use --export.")
    elif extra := sum(labels.stratum(each) is None for each in judged):
        notes.append(f"Left out: {plural(extra, 'row')} not in the exported sample, whose weight is unknown.")
    metrics = {metric: agreement(each.strata) for metric, each in compared.items()}
    for metric, each in compared.items():
        if each.unlabelled:
            notes.append(
                f"{metric}: no label covers the verdicts of kind {', '.join(each.unlabelled)}, so its figures are "
                "partial and experiments are not corrected by them. Label more of the sample."
            )
            continue
        save_judge_errors(runtime.items, JudgeErrors(judge_version=judge.version, metric=metric, strata=each.strata))
        if (count := metrics[metric].n) < _FEW_LABELS:
            notes.append(f"{metric}: {plural(count, 'label')} say little; aim for {ENOUGH_LABELS} or more.")
    if unchecked := [metric for metric in labels.asked if metric not in metrics]:
        notes.append(f"Not measured, since this judge gave no answer on them: {', '.join(unchecked)}.")
    notes += [
        f"{metric}: reviewers agree on {each.unanimous:,} of the {plural(each.conversations, 'conversation')} that "
        "several labelled. The majority counts, and in a tie the first label."
        for metric, each in between_reviewers(labels.given).items()
    ]
    return Calibration(
        run_id=run_id,
        small_model=judge.provider == "local",
        notes=[*notes, *labels.notes],
        kind="labels",
        judge_model=judge.model,
        judge_version=judge.version,
        rows=len(labels.rows),
        unmatched=len(labels.rows) - len(labels.verdicts),
        unjudged=len(labels.verdicts) - len(judged),
        weighted=labels.sample is not None,
        metrics=metrics,
        disagreements=[one for each in compared.values() for one in each.wrong],
    )
