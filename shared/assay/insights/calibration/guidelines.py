"""Guidelines for the judge, drafted from one half of the labelled users and measured on the other half."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from assay.conversations.judging.budget import within_budget
from assay.conversations.judging.models import Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.files.text import clip, fence, prompt_file
from assay.insights.calibration.label_store import LabelStore
from assay.insights.calibration.trial import Trial
from assay.llm.calls import Request
from assay.llm.gateway import Session, schema_of
from assay.records import digest
from assay.runtime import Runtime
from assay.warehouse.answers import ANSWERS

_MOST_EXAMPLES = 30
_TRANSCRIPT_CHARS, _NOTE_CHARS = 8000, 1000
_MOST_GUIDELINES, _GUIDELINE_CHARS = 8, 500
_NGRAM_WORDS = 5
"""So many words in a row, shared with a conversation, are a quote from it."""
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
# Something with a digit or an @ in it, or a capital inside a sentence.
_IDENTIFIER = re.compile(r"(?<![\w.@-])(?=[\w.@-]{4})[\w.-]*[\d@][\w.@-]*\w|(?<=[a-z,] )[A-Z][a-z]{2,}")


class _Guidelines(BaseModel):
    guidelines: list[str] = Field(max_length=_MOST_GUIDELINES, description="Empty if the cases show no pattern")


@dataclass(frozen=True)
class Drafting:
    """What the author is shown, and the labels that are kept from it."""

    request: Request
    shown: Sequence[Conversation]
    held_out: Trial


def prepare(runtime: Runtime, trial: Trial) -> Drafting:
    """One user's conversations are alike, so a user is wholly in one half."""
    users = sorted({_user(conversation) for conversation, _ in trial.rows}, key=lambda user: digest("split", user))
    held = set(users[1::2])
    if not held:
        raise InputError("guidelines are measured on other users than they are drafted from; label more users")
    room = runtime.settings.context_for("author") * 3 // 2
    shown: list[Conversation] = []
    blocks: list[str] = []
    for conversation, remarks in _examples(runtime, trial, held):
        block = _render(len(blocks) + 1, conversation, remarks, min(_TRANSCRIPT_CHARS, room // 2))
        if len(blocks) < _MOST_EXAMPLES and len(block) <= room:
            room -= len(block)
            shown.append(conversation)
            blocks.append(block)
    if not blocks:
        raise InputError(
            "the half of the labels that guidelines are drafted from has no disagreement and no note, "
            "so there is nothing to learn; label more"
        )
    request = Request(
        role="author",
        system=f"{prompt_file('assay.insights.calibration', 'guidelines')}\n\n{trial.tried.standard(None).text}",
        user="\n\n".join(blocks),
        schema=schema_of(_Guidelines),
    )
    return Drafting(request, shown, replace(trial, rows=[row for row in trial.rows if _user(row.conversation) in held]))


def draft(session: Session, drafting: Drafting) -> list[str]:
    """A reply that repeats a conversation's words is sent back, and is never stored."""
    common = drafting.request.system
    texts = [message_text(message) for conversation in drafting.shown for message in conversation.messages]
    said = [message.content for each in drafting.shown for message in each.messages if message.role == "user"]
    identifiers = {word for text in said for word in _IDENTIFIER.findall(text)}
    identifiers |= {word for text in texts for word in _IDENTIFIER.findall(text) if not word.isalpha()}
    identifiers = {word for word in identifiers if word.casefold() not in common.casefold()}
    ngrams = _ngrams(texts) - _ngrams([common])

    def check(form: _Guidelines) -> None:
        for number, guideline in enumerate(form.guidelines, 1):
            if len(guideline) > _GUIDELINE_CHARS:
                raise ValueError(f"guideline {number} is over {_GUIDELINE_CHARS} characters")
            words = {each.strip(".") for each in re.findall(r"[\w.@-]+", guideline)}
            if _ngrams([guideline]) & ngrams or words & identifiers:
                raise ValueError(f"guideline {number} repeats words, a name or a number from a conversation")

    form = session.reply_as(drafting.request, _Guidelines, check).value
    return list(dict.fromkeys(" ".join(each.split()) for each in form.guidelines if each.strip()))


def with_guidelines(trial: Trial, guidelines: Sequence[str]) -> Trial:
    rubric = trial.tried.rubric
    version = str(int(rubric.version) + 1) if rubric.version.isdecimal() else f"{rubric.version}.1"
    changed = rubric.model_copy(update={"version": version, "guidelines": [*rubric.guidelines, *guidelines]})
    return replace(trial, tried=trial.tried.model_copy(update={"rubric": changed}))


def _user(conversation: Conversation) -> str:
    return conversation.user_id or conversation.conversation_id or ""


def _examples(runtime: Runtime, trial: Trial, held: set[str]) -> Iterator[tuple[Conversation, list[str]]]:
    """Each with remarks on it. Disagreements first, then disputed findings, then notes on verdicts that were right."""
    agreed = []
    for conversation, verdict in trial.rows:
        if _user(conversation) not in held:
            answers = trial.labels.rows[verdict.conversation_id]
            wrong = [
                f"The team says that {metric} is {str(label).lower()}; the judge said {str(not label).lower()}."
                for metric, label in answers.items()
                if verdict.flag(metric) not in (None, label) and not metric.startswith(ANSWERS)
            ]
            given = [each for each in trial.labels.given if each.conversation_id == verdict.conversation_id]
            notes = [f"A reviewer's note: {clip(each.note, _NOTE_CHARS)}" for each in given if each.note]
            if wrong:
                yield conversation, [*wrong, *notes, *_answer(verdict)]
            elif notes:
                agreed.append((conversation, ["The team agrees with the judge.", *notes, *_answer(verdict)]))
    store = ConversationStore(runtime.blobs, runtime.items)
    for each in LabelStore(runtime).disputes()[::-1][:_MOST_EXAMPLES]:
        disputed = store.load(each.conversation_id)
        if disputed and _user(disputed) not in held:
            claim = "The judge was wrong to find" if each.kind == "wrong" else "The judge missed"
            remark = f'{claim} {each.dimension} in message {each.message}: "{each.quote}"'
            yield disputed, [remark, f"A reviewer's note: {clip(each.note, _NOTE_CHARS) or 'none'}"]
    yield from agreed


def _answer(verdict: Verdict) -> list[str]:
    findings = [
        f'The judge found {each.dimension} ({each.severity}) in message {each.message}: {each.summary} "{each.quote}"'
        for each in [*verdict.findings, *verdict.minor][:8]
    ]
    return [*([f"The judge's outcome: {verdict.outcome}."] if verdict.outcome else []), *findings]


def _render(number: int, conversation: Conversation, remarks: list[str], limit: int) -> str:
    transcript = "\n".join(f"[{name}] {text}" for name, text in within_budget(conversation.messages, limit, 300))
    return "\n".join([fence(f"case {number}", clip(transcript, limit * 3 // 2)), fence("review", "\n".join(remarks))])


def _ngrams(texts: Iterable[str]) -> set[tuple[str, ...]]:
    words = (_WORD.findall(text.casefold()) for text in texts)
    return {tuple(each[at : at + _NGRAM_WORDS]) for each in words for at in range(len(each) - _NGRAM_WORDS + 1)}
