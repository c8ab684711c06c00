"""The labelling page. Until the person has answered, it holds nothing of the verdict or the cohort."""

from assay.conversations.judging.current import standard_for
from assay.conversations.judging.models import Verdict
from assay.conversations.questions.saved import SavedQuestions
from assay.conversations.store import ConversationStore
from assay.insights.calibration.label_store import Label
from assay.insights.calibration.labels import ENOUGH_LABELS
from assay.report.site import Page, Site
from assay.report.transcripts import annotations, shown_messages
from assay.services.labels import Labelling, hand_out, show_queue
from assay.storage.users import conversation_key

QUESTIONS = {
    "dissatisfied": (
        "Was the user dissatisfied?",
        "With the agent or its work, in their own words. Annoyance at something else does not count.",
    ),
    "quality_issue": (
        "Did the agent make a major mistake?",
        "One that changed the outcome or would cost somebody something. A harmless or repaired slip does not count.",
    ),
}


def label_page(site: Site) -> Page:
    assert site.visit
    state, view = show_queue(site.runtime), None
    if state:
        # A form that failed stays on its own conversation, so that what was typed is still there.
        key = site.visit.submitted.get("key") or site.query.get("c")
        asked = next((name for name in state.verdicts if conversation_key(name) == key), None)
        person, may_label = site.visit.person, "label" not in site.visit.forbidden
        if asked and (person.casefold(), asked) in state.seen and not state.label_by(person, asked):
            asked = None
        if name := asked or (hand_out(site.runtime, state) if may_label else None):
            view = _view(site, state, state.verdicts[name], state.label_by(person, name))
    saved = SavedQuestions(site.runtime.items).wordings(state.judge.prompt_id if state else None)
    questions = QUESTIONS | {metric: (text, "A question that your team saved.") for metric, text in saved.items()}
    values = {"state": state, "view": view, "questions": questions, "enough": ENOUGH_LABELS}
    shown = {"the sample": state and state.queue.sample, "the conversation": view and (view["key"], view["revision"])}
    return Page("label", values, shown)


def _view(site: Site, state: Labelling, verdict: Verdict, label: Label | None) -> dict[str, object]:
    key = conversation_key(verdict.conversation_id)
    stored = ConversationStore(site.runtime.blobs, site.runtime.items).state(key)
    transcript = stored.transcript
    found = annotations(verdict) if label else []
    standard = standard_for(site.runtime, transcript.runs()[0] if transcript else None, state.judge.version)
    return {
        "key": key,
        "revision": stored.head and stored.head.revision,
        "messages": shown_messages(site, transcript.by_position() if transcript else {}, found),
        # What the judge was told. In an experiment that is never the prompt, which would tell the cohort.
        "policy": standard.policy,
        "label": label,
        "verdict": verdict if label else None,
        "annotations": found,
    }
