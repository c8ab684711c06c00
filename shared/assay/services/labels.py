"""Labelling a random sample of conversations, and disputing single findings."""

from collections import Counter
from collections.abc import Mapping

from assay.conversations.judging.evidence import locate_selection
from assay.conversations.judging.models import DISSATISFACTION, LABELLED, JudgeVersion, Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.questions.saved import SavedQuestions
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.insights.calibration import sample
from assay.insights.calibration.agreement import agreement, between_reviewers
from assay.insights.calibration.label_store import MAX_NOTE, Dispute, Label, LabelStore
from assay.insights.calibration.labels import ENOUGH_LABELS, load_labels
from assay.insights.calibration.sample import LabelQueue, Sample
from assay.insights.selection import Selection
from assay.jobs.inputs import get_input, put_input
from assay.parallel import in_order
from assay.records import digest
from assay.runtime import Runtime
from assay.services import audit
from assay.services.kept_cases import remove_test
from assay.services.people import acting

QUEUE_SIZE = 200
MAX_QUOTE = 2000
_SECOND_OPINION_EVERY = 5
_GONE = "that conversation has been erased or has expired"


class Labelling:
    """Where the queue stands."""

    def __init__(self, runtime: Runtime, queue: LabelQueue, judge: JudgeVersion) -> None:
        self.queue, self.judge = queue, judge
        labels, store = load_labels(runtime, queue.sample, queue.sample), VerdictStore(runtime.items)
        drawn = labels.sample.drawn if labels.sample else {}
        found = in_order(lambda key: store.row(judge.version, key), drawn, runtime.host.io_workers)
        self.verdicts = {each.conversation_id: each for each in found if each and each.status == "judged"}
        """By conversation id, in the sample's order, less what has been erased or has expired."""
        self.labels = [each for each in labels.given if each.conversation_id in self.verdicts]
        answered = [self.verdicts[name] for name in labels.rows if name in self.verdicts]
        unseen = [self.verdicts[name] for name in self.verdicts.keys() - {each.conversation_id for each in self.labels}]
        bare_strata = set(map(labels.stratum, unseen)) - set(map(labels.stratum, answered))
        self.labelled = len(answered)
        """Conversations with an answer."""
        self.needed = min(max(ENOUGH_LABELS - len(answered), len(bare_strata)), len(unseen))
        self.agreement = {name: agreement(each.strata) for name, each in labels.compare(judge, answered).items()}
        self.between_people = between_reviewers(self.labels)
        self.seen = _seen(runtime)

    def label_by(self, reviewer: str, conversation_id: str) -> Label | None:
        mine = (each for each in self.labels if each.reviewer.casefold() == reviewer.casefold())
        return next((each for each in mine if each.conversation_id == conversation_id), None)

    def left_for(self, reviewer: str) -> dict[str, int]:
        """With how many labels each has. Mostly what nobody has seen comes first, but every fifth time another's."""
        given = sum(each.reviewer.casefold() == reviewer.casefold() for each in self.labels)
        opinions = Counter(each.conversation_id for each in self.labels)
        wanted = 1 if (given + 1) % _SECOND_OPINION_EVERY == 0 else 0
        left = [name for name in self.verdicts if (reviewer.casefold(), name) not in self.seen]
        left.sort(key=lambda name: (opinions[name] != wanted, opinions[name]))
        return {name: opinions[name] for name in left}


def hand_out(runtime: Runtime, state: Labelling) -> str | None:
    """The next conversation to label, which nobody else is handed while this person has it."""
    reviewer = acting(runtime, "reviewer")
    return sample.take_first_free(runtime.items, state.queue.sample, reviewer, state.left_for(reviewer))


def _seen(runtime: Runtime) -> set[tuple[str, str]]:
    """Each reviewer, in lower case, with each conversation whose verdict they know from a label or a dispute."""
    store = LabelStore(runtime)
    return {(each.reviewer.casefold(), each.conversation_id) for each in (*store.every_label(), *store.disputes())}


def draw_queue(runtime: Runtime, selection: Selection, *, replacing: str | None = None) -> LabelQueue:
    """`replacing` is the sample of the queue that the person saw. Its labels are kept."""
    by = acting(runtime, "reviewer")
    drawn = put_input(runtime.blobs, sample.draw(runtime, selection, QUEUE_SIZE, {name for _, name in _seen(runtime)}))
    if drawn == replacing:
        raise InputError("the sample would be the same; choose other dates, or wait for more conversations")
    queue = LabelQueue(sample=drawn, judge_version=selection.judge(runtime).version)
    if not sample.replace_queue(runtime.items, queue, replacing):
        raise InputError("somebody has drawn a sample since you opened this page; label that one")
    audit.record(runtime, by, "drew a sample to label")
    return queue


def show_queue(runtime: Runtime) -> Labelling | None:
    queue = sample.current_queue(runtime.items)
    judge = VerdictStore(runtime.items).version(queue.judge_version) if queue else None
    return Labelling(runtime, queue, judge) if queue and judge else None


def queue_as_seen(runtime: Runtime, sample_id: str) -> LabelQueue:
    queue = sample.current_queue(runtime.items)
    if queue is None or queue.sample != sample_id:
        raise InputError("a new sample has been drawn since you opened this page")
    return queue


def give_label(runtime: Runtime, sample_id: str, key: str, answers: Mapping[str, bool], *, note: str = "") -> Label:
    """Answers are final, since the judge's are shown next and would sway a second try."""
    verdict = stored_verdict(runtime, queue_as_seen(runtime, sample_id).judge_version, key)
    if key not in get_input(runtime.blobs, sample_id, Sample).drawn:
        raise InputError("that conversation is not in the random sample; dispute its findings on its transcript")
    if unknown := answers.keys() - {*LABELLED, *SavedQuestions(runtime.items).wordings()}:
        raise InputError(f"{min(unknown)} cannot be labelled here; answer {', '.join(LABELLED)} or a saved question")
    label = Label(
        conversation_id=verdict.conversation_id,
        reviewer=acting(runtime, "reviewer"),
        note=_note(note),
        answers=dict(answers),
        batch=sample_id,
        sample=sample_id,
    )
    store = LabelStore(runtime)
    earlier = {each.reviewer.casefold() for each in (*store.every_label(key), *store.disputes(key))}
    if label.reviewer.casefold() in earlier or not store.add_label(label):
        raise InputError(f"{label.reviewer} has labelled this conversation before, or has seen its verdict")
    audit.record(runtime, label.reviewer, "labelled a conversation")
    return label


def change_note(runtime: Runtime, sample_id: str, key: str, note: str) -> None:
    store, reviewer = LabelStore(runtime), acting(runtime, "reviewer").casefold()
    mine = [each for each in store.every_label(key) if (each.sample, each.reviewer.casefold()) == (sample_id, reviewer)]
    if not key or not mine:
        raise InputError(f"you have no label there, or {_GONE}")
    if (last := max(mine, key=lambda each: each.at)).note != _note(note):
        store.change_note(last, _note(note))
        audit.record(runtime, acting(runtime, "reviewer"), "changed the note on a label")


def dispute_finding(runtime: Runtime, judge_version: str, key: str, finding_digest: str, *, note: str) -> Dispute:
    """A test of the disputed finding is removed."""
    verdict = stored_verdict(runtime, judge_version, key)
    found = next((each for each in (*verdict.findings, *verdict.minor) if digest(each) == finding_digest), None)
    if found is None:
        raise InputError("the conversation has been judged again since you opened it, and that finding is gone")
    about = {"kind": "wrong", **found.model_dump(include={"dimension", "message", "quote"})}
    dispute = _add_dispute(runtime, verdict, about, note)
    remove_test(runtime, verdict.conversation_id, if_it_checks=dispute)
    return dispute


def add_missed_finding(
    runtime: Runtime,
    judge_version: str,
    key: str,
    dimension: str,
    message: int,
    quote: str,
    *,
    note: str,
    occurrence: int | None = None,
) -> Dispute:
    """A person's quote is checked like the judge's. `occurrence` says which of several equal passages, from 0."""
    verdict, judge = stored_verdict(runtime, judge_version, key), VerdictStore(runtime.items).version(judge_version)
    if judge is None or dimension not in (DISSATISFACTION, *judge.dimensions):
        raise InputError("choose what kind of finding it is")
    if not 0 < len(quote.strip()) <= MAX_QUOTE:
        raise InputError(f"select the words that show it, {MAX_QUOTE:,} characters at most")
    transcript = ConversationStore(runtime.blobs, runtime.items).state(key).transcript
    said = transcript.by_position().get(message) if transcript else None
    text = message_text(said) if said else ""
    if said is None or (span := locate_selection(text, quote.strip(), occurrence)) is None:
        raise InputError(f"those words are not in message {message}; select them within one message")
    if dimension == DISSATISFACTION and said.role != "user":
        raise InputError("dissatisfaction shows only in the user's own words; select those, or choose another kind")
    about = {"kind": "missed", "dimension": dimension, "message": message, "quote": text[span[0] : span[1]]}
    return _add_dispute(runtime, verdict, about | {"occurrence": occurrence}, note)


def withdraw_dispute(runtime: Runtime, key: str, dispute_id: str, *, of_another: bool = False) -> None:
    """A test of a withdrawn finding goes with it."""
    store, by = LabelStore(runtime), acting(runtime, "reviewer")
    for dispute in store.disputes(key):
        if dispute.id == dispute_id:
            if dispute.reviewer.casefold() != by.casefold() and not of_another:
                raise InputError(f"that is {dispute.reviewer}'s; confirm that you mean to withdraw it")
            if dispute.kind == "missed":
                remove_test(runtime, dispute.conversation_id, if_it_checks=dispute)
            store.remove_dispute(dispute)
            audit.record(runtime, by, "withdrew a dispute by", dispute.reviewer)


def _add_dispute(runtime: Runtime, verdict: Verdict, about: Mapping[str, object], note: str) -> Dispute:
    if not note.strip():
        raise InputError("say why, in a sentence: the judge's guidelines are drafted from it")
    said = {"conversation_id": verdict.conversation_id, "judge_version": verdict.judge_version}
    dispute = Dispute.model_validate({**about, **said, "reviewer": acting(runtime, "reviewer"), "note": _note(note)})
    LabelStore(runtime).add_dispute(dispute)
    action = "disputed a finding of" if dispute.kind == "wrong" else "added a missed finding of"
    audit.record(runtime, dispute.reviewer, action, dispute.dimension)
    return dispute


def stored_verdict(runtime: Runtime, judge_version: str, key: str) -> Verdict:
    verdict = VerdictStore(runtime.items).row(judge_version, key) if key else None
    if verdict is None:
        raise InputError(_GONE)
    return verdict


def _note(note: str) -> str:
    if len(note) > MAX_NOTE:
        raise InputError(f"a note has {MAX_NOTE:,} characters at most")
    return note.strip()
