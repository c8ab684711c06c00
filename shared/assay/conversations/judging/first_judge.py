"""The judge of the first release, for the experiments that froze it.

Nothing here may change what it is sent or which findings stand, or its verdicts could not be pooled with those stored.
"""

import json
import unicodedata
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from assay.conversations.judging.definition import JudgeDefinition
from assay.conversations.judging.evidence import MIN_QUOTE, squeeze
from assay.conversations.judging.form import MAX_QUOTE, MAX_SUMMARY, AuditForm
from assay.conversations.judging.method import Assessment
from assay.conversations.judging.models import DISSATISFACTION, Finding, Quote
from assay.conversations.judging.rendering import block_name, message_text, windows
from assay.conversations.judging.standard import prompt
from assay.conversations.models import Conversation
from assay.core.messages import Message
from assay.llm.calls import Request
from assay.llm.errors import Overflow
from assay.llm.gateway import Session
from assay.records import digest

_MAX_TOKENS = 4000
_SMALLEST_WINDOW = 1000
_CLOSINGS = "5f7497056b0608f095d966a5b432a55a"
"""The hash of `whole.md` and `window.md`, which its version did not cover. They enter it only if they change."""


class FirstJudge:
    def __init__(self, definition: JudgeDefinition) -> None:
        rubric, self._endpoint = definition.rubric, definition.endpoint
        self._names = [DISSATISFACTION, *rubric.dimensions]
        self._system = prompt("first/judge").replace("{{rubric}}", rubric.describe())
        self._schema = json.loads((files(__package__) / "prompts/first/form.json").read_bytes())
        self._schema["properties"]["findings"]["items"]["properties"]["dimension"]["enum"] = self._names
        self._tool_chars = definition.tool_output_chars
        room = self._endpoint.context - min(_MAX_TOKENS, self._endpoint.context // 4) - len(self._system) // 3
        self._window = max(room * 2, _SMALLEST_WINDOW)
        self.checks = ["dissatisfied", "confirmed", *rubric.dimensions]
        self.identity = [1, f"{rubric.name} {rubric.version}", self._system, self._schema]
        closings = [prompt("first/whole"), prompt("first/window")]
        if digest(closings) != _CLOSINGS:
            self.identity.append(closings)

    def version(self, server: str, model: str, effort: str | None, tool_chars: int, context: int) -> str:
        """The version that this rubric had with these settings."""
        return digest(*self.identity, server, model, effort, tool_chars, context)[:12]

    def requests(self, conversation: Conversation, scope: str, window: int | None = None) -> list[Request]:
        blocks = [
            (block_name(number, each), message_text(each, self._tool_chars, spell=_plain))
            for number, each in enumerate(conversation.messages)
        ]
        texts = windows(blocks, window or self._window)
        closing = prompt("first/whole" if len(texts) == 1 else "first/window")
        return [
            Request(
                role="judge",
                endpoint=self._endpoint,
                system=self._system,
                user=f"{text}\n\n{closing}",
                schema=self._schema,
                max_tokens=_MAX_TOKENS,
                scope=scope,
            )
            for text in texts
        ]

    def assess(self, session: Session, conversation: Conversation, scope: str) -> Assessment:
        window = self._window
        while True:
            requests = self.requests(conversation, scope, window)
            try:
                forms = [session.reply_json(request, AuditForm.model_validate).value for request in requests]
            except Overflow:
                window = min(window, max(len(request.user.encode()) for request in requests)) * 2 // 3
                if window < _SMALLEST_WINDOW:
                    raise
            else:
                return self._verify(forms, conversation.messages)

    def _verify(self, forms: list[AuditForm], messages: Sequence[Message]) -> Assessment:
        findings, confirmations, discarded = [], [], set()
        for form in forms:
            for claim in form.findings:
                by_user = claim.dimension == DISSATISFACTION
                if claim.dimension not in self._names or not _holds(messages, claim.message, claim.quote, by_user):
                    discarded.add((claim.message, claim.dimension, squeeze(claim.quote)))
                elif not form.ambiguous:
                    quote, summary = claim.quote.strip()[:MAX_QUOTE], claim.summary[:MAX_SUMMARY]
                    findings.append(
                        Finding(dimension=claim.dimension, message=claim.message, quote=quote, summary=summary)
                    )
            for said in form.confirmations:
                if not _holds(messages, said.message, said.quote, by_user=True):
                    discarded.add((said.message, "", squeeze(said.quote)))
                elif not form.ambiguous:
                    confirmations.append(Quote(message=said.message, quote=said.quote.strip()[:MAX_QUOTE]))
        return Assessment(
            findings=findings,
            confirmation=max(confirmations, key=lambda each: each.message, default=None),
            ambiguous=any(form.ambiguous for form in forms),
            discarded=len(discarded),
        )


def _holds(messages: Sequence[Message], number: int, quote: str, by_user: bool) -> bool:
    if not 0 <= number < len(messages) or (by_user and messages[number].role != "user"):
        return False
    needle, text = squeeze(quote), squeeze(message_text(messages[number], spell=_plain))
    if needle not in text or not any(each.isalnum() or unicodedata.category(each) == "So" for each in needle):
        return False
    weight = sum(2 if unicodedata.east_asian_width(each) == "W" else 1 for each in needle[:MIN_QUOTE])
    return weight >= MIN_QUOTE or needle == text


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_plain(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ("\n" if any(isinstance(each, dict) for each in value) else " ").join(map(_plain, value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
