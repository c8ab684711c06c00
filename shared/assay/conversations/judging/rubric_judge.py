"""A strong model reads the conversation and fills in a form, and then code decides which of its findings stand."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from assay.conversations.judging import growth
from assay.conversations.judging.budget import MAX_TOKENS, shown_blocks, smaller_window, window_for
from assay.conversations.judging.definition import JudgeDefinition
from assay.conversations.judging.form import MAX_SUMMARY, AuditForm, CheckedForm, check_form, form_schema
from assay.conversations.judging.models import DISSATISFACTION, Assessment
from assay.conversations.judging.rendering import visible_messages, windows
from assay.conversations.judging.standard import Standard
from assay.conversations.models import Conversation
from assay.core.messages import Message
from assay.files.text import clip, fence
from assay.llm.calls import Request
from assay.llm.errors import Overflow, Unusable
from assay.llm.gateway import Gateway, Session
from assay.records import digest
from assay.settings import Endpoint

_METHOD = 2
"""Part of the judge version. Raise it when rendering or the evidence check would give other verdicts."""
_TOOL_NAME_CHARS = 2000


@dataclass(frozen=True)
class _Reading:
    """What there is to ask about a conversation, given what was asked before."""

    standard: Standard
    messages: Sequence[Message]
    requests: list[Request]
    earlier: growth.Checkpoint | None = None
    continues: bool = False


class RubricJudge:
    def __init__(
        self, definition: JudgeDefinition, gateway: Gateway, checkpoints: bool, screen: Endpoint | None = None
    ) -> None:
        """With `screen`, that model is asked in place of the judge's own, and is never asked twice."""
        self._definition, self._prompts = definition, definition.prompts
        self._blobs, self._checkpoints = gateway.blobs, checkpoints
        self._endpoint, self._asks_again = screen or definition.endpoint, screen is None
        self._schema = form_schema([DISSATISFACTION, *definition.rubric.dimensions])
        limits = definition.tool_output_chars, definition.transcript_chars
        self.identity = [_METHOD, self._prompts, definition.standard(None).text, self._schema, *limits]
        """All that determines its verdicts, but for the model and its server."""
        to = self._endpoint
        self._name = digest(self.identity, gateway.servers.name(to.provider), to.model, to.effort, to.context)

    def requests(self, conversation: Conversation, scope: str) -> list[Request]:
        """What `assess` would ask first, for an estimate or a batch."""
        return self._plan(conversation, scope).requests

    def assess(self, session: Session, conversation: Conversation, scope: str) -> Assessment:
        """Nothing that differs by cohort may reach the model."""
        window = None
        while True:
            reading = self._plan(conversation, scope, window)
            if reading.earlier and not reading.requests:
                return reading.earlier.assessment
            try:
                assessment = self._read(session, reading)
                break
            except Overflow as overflow:
                window = smaller_window(window, reading.requests, overflow)
        if reading.earlier and reading.continues:
            assessment = growth.carried_on(reading.earlier.assessment, assessment)
        if self._checkpoints and _may_grow(conversation, reading):
            checkpoint = growth.Checkpoint(
                messages=len(reading.messages),
                fingerprint=growth.fingerprint(reading.standard.text + _preface(conversation), reading.messages),
                ended=conversation.ended,
                assessment=assessment,
                sent=_size(reading.requests) + (reading.earlier.sent if reading.earlier else 0),
            )
            growth.save_checkpoint(self._blobs, self._checkpoint_key(conversation, scope), checkpoint)
        return assessment

    def _plan(self, conversation: Conversation, scope: str, window: int | None = None) -> _Reading:
        standard, messages = self._definition.standard(conversation), visible_messages(conversation)
        system, preface = f"{self._prompts['judge']}\n\n{standard.text}", _preface(conversation)
        window = window or window_for(self._endpoint, system + preface)
        blocks = shown_blocks(messages, window, self._definition.transcript_chars, self._definition.tool_output_chars)
        blank = Request(role="judge", endpoint=self._endpoint, schema=self._schema, max_tokens=MAX_TOKENS, scope=scope)

        def request(text: str, closing: str) -> Request:
            return replace(blank, system=system, user=f"{preface}{text}\n\n{closing}")

        texts = windows(blocks.values(), window)
        whole = [request(text, self._prompts["whole" if len(texts) == 1 else "window"]) for text in texts]
        earlier = None
        if self._checkpoints and sum(map(len, texts)) >= growth.WORTH_KEEPING:
            key = self._checkpoint_key(conversation, scope)
            earlier = growth.load_checkpoint(self._blobs, key, standard.text + preface, messages)
        if earlier is None or earlier.messages == len(messages):
            return _Reading(standard, messages, [] if earlier else whole, earlier)
        parts = windows(growth.continuation(earlier, messages, blocks), window)
        continued = [request(parts[0], self._prompts["continued"].replace("{{first}}", str(earlier.messages)))]
        is_cheaper = growth.worth_continuing(earlier, _size(continued), _size(whole), ended=conversation.ended)
        continues = len(parts) == 1 and is_cheaper
        return _Reading(standard, messages, continued if continues else whole, earlier, continues)

    def _read(self, session: Session, reading: _Reading) -> Assessment:
        forms = [session.reply_json(request, AuditForm.model_validate).value for request in reading.requests]
        checked = [self._check(session, reading, *pair) for pair in zip(reading.requests, forms, strict=True)]
        confirmations = [quote for each in checked for quote in each.confirmations]
        return Assessment(
            goal=next((form.goal.strip()[:MAX_SUMMARY] for form in forms if form.goal.strip()), None),
            outcome=forms[-1].outcome,
            findings=[finding for each in checked for finding in each.findings],
            confirmation=max(confirmations, key=lambda each: each.message, default=None),
            ambiguous=any(form.ambiguous for form in forms),
            discarded=len({claim for each in checked for claim in each.unproven}),
        )

    def _check(self, session: Session, reading: _Reading, request: Request, form: AuditForm) -> CheckedForm:
        checked = check_form(form, reading.messages, reading.standard)
        if checked.unproven and self._asks_again:
            listed = fence("unchecked", clip(checked.describe_unproven(), 4000))
            again = replace(request, user=f"{request.user}\n\n{listed}\n{self._prompts['again']}")
            with suppress(Unusable):
                second = session.reply_json(again, AuditForm.model_validate).value
                checked.recover(check_form(second, reading.messages, reading.standard))
        return checked

    def _checkpoint_key(self, conversation: Conversation, scope: str) -> str:
        return f"{scope}/checkpoint-{digest(self._name, conversation.conversation_id)}.json"


def _may_grow(conversation: Conversation, reading: _Reading) -> bool:
    """Even one that has ended may: some logs mark every record so."""
    is_long = sum(len(request.user) for request in reading.requests) >= growth.WORTH_KEEPING
    return bool(conversation.conversation_id) and (is_long or reading.earlier is not None)


def _size(requests: Sequence[Request]) -> int:
    return sum(len(request.system) + len(request.user) for request in requests)


def _preface(conversation: Conversation) -> str:
    """The date and the tools. Cohorts may differ in their tools, so an experiment's judge is not told them."""
    lines = [f"The conversation began on {conversation.timestamp:%Y-%m-%d} (UTC)."] if conversation.timestamp else []
    names = [str(tool["name"]) for tool in conversation.tools if tool.get("name")]
    if names and not conversation.assignments:
        lines.append(fence("the agent's tools", clip(", ".join(names), _TOOL_NAME_CHARS)))
    return "".join(f"{line}\n" for line in lines)
