"""Ask questions of conversations, and keep some as metrics."""

from collections.abc import Sequence

from assay.conversations.questions.models import Question, checked_wording
from assay.conversations.questions.saved import MOST_SAVED, QuestionVersion, SavedQuestion, SavedQuestions
from assay.errors import InputError
from assay.files.text import snake_case
from assay.insights.asking.complaints import draft_measuring, find_complaint, question_about
from assay.insights.asking.job import Asking, AskInput, Questions
from assay.insights.asking.results import QuestionResult
from assay.insights.selection import Selection
from assay.jobs.inputs import put_input
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import acting


def ask_input(
    runtime: Runtime, typed: Sequence[str], selection: Selection, sample: int | None = None, *, whole: bool = False
) -> AskInput:
    """The input of the job `ask`. Each of `typed` is a question, or the name of a saved one."""
    if not 1 <= len(typed) <= MOST_SAVED:
        raise InputError(f'give 1 to {MOST_SAVED} questions, each in quotes, such as "Did the user ask for a refund?"')
    if whole and sample:
        raise InputError("give --sample or --all, not both")
    asked = []
    for text in typed:
        # No question in ASCII is one word, so this also catches one that was typed without quotes.
        if text.isascii() and len(text.split()) == 1:
            metric, version = SavedQuestions(runtime.items).version(text)
            asked.append(Asking(question=version.question, metric=metric))
            if only := version.prompt_id:
                if selection.prompt_id not in (None, only):
                    raise InputError(f"{metric} is only about {only}, not {selection.prompt_id}; ask it alone")
                selection = selection.model_copy(update={"prompt_id": only})
        else:
            asked.append(Asking(question=_question(runtime, text)))
    questions = put_input(runtime.blobs, Questions(asked=asked))
    return AskInput(questions=questions, selection=selection, sample=sample, whole_selection=whole)


def save_question(runtime: Runtime, name: str, text: str, prompt_id: str | None) -> SavedQuestion:
    """It keeps today's model. Another wording or model makes a new version."""
    if text.isascii() and len(text.split()) == 1:
        raise InputError(f"--save needs the question itself, in quotes, and {text!r} is one word")
    version = QuestionVersion(question=_question(runtime, text), prompt_id=prompt_id, by=acting(runtime, "owner"))
    saved = SavedQuestions(runtime.items).save(name, version)
    audit.record(runtime, version.by, "saved the question", name)
    return saved


def retire_question(runtime: Runtime, name: str) -> SavedQuestion:
    by = acting(runtime, "owner")
    retired = SavedQuestions(runtime.items).retire(name)
    audit.record(runtime, by, "retired the question", name)
    return retired


def from_complaint(
    runtime: Runtime, complaint: str, text: str | None, name: str | None, selection: Selection
) -> tuple[str, str, Selection]:
    """A diagnosed complaint's question, its name and where to ask it, unless these are given."""
    diagnosis, found = find_complaint(runtime, complaint)
    if not (text and name):
        # The id is made of the complaint's words, so it needs the same check as they do.
        worded = question_about(runtime, diagnosis, found)
        text, name = text or worded, name or snake_case(found.id)[:60]
    return text, name, diagnosis.selection if selection == Selection() else selection


def complaint_experiment(runtime: Runtime, complaint: str, answered: QuestionResult) -> str | None:
    """A draft experiment that tests the complaint's fix, and measures it by this saved question."""
    metric = (answered.metric or "").partition("@")[0]
    return draft_measuring(*find_complaint(runtime, complaint), metric, answered.rate)


def _question(runtime: Runtime, text: str) -> Question:
    return Question(text=checked_wording(text), endpoint=runtime.settings.endpoint("ask"))
