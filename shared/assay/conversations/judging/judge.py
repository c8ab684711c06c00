"""One model call per conversation, and then code decides which of its findings stand."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from assay.conversations.judging.evidence import holds, squeeze
from assay.conversations.judging.models import DISSATISFACTION, Finding, JudgeVersion, Quote
from assay.conversations.judging.rendering import windows
from assay.conversations.judging.rubric import load_rubric
from assay.conversations.models import Message
from assay.files.text import prompt_file
from assay.llm.calls import Request
from assay.llm.errors import Overflow
from assay.llm.gateway import Session
from assay.llm.schema import inline
from assay.records import digest, now
from assay.settings import Settings

_METHOD = 1
"""Part of the judge version. Raise it when rendering or the evidence check would give other verdicts."""
_FIRST_CLOSINGS = "5f7497056b0608f095d966a5b432a55a"
"""The hash of `whole.md` and `window.md` as they were before the judge version covered them."""
_MAX_TOKENS = 4000
_BYTES_PER_TOKEN = 2
"""Fewer than English or code has, so that most other scripts fit too. An overflow shrinks the window."""
_SMALLEST_WINDOW = 1000
# Together these keep a verdict inside one DynamoDB item.
_MAX_FINDINGS, _MAX_QUOTE, _MAX_SUMMARY = 64, 500, 300


# Each item ends with a short field: after long free text, constrained decoding tends to close the array.
class _Claim(BaseModel):
    dimension: str
    quote: str = Field(description="Copied exactly from the message")
    summary: str = Field(description="What went wrong")
    message: int = Field(description="The number of the quoted message")


class _Confirmation(BaseModel):
    quote: str
    message: int


class _Form(BaseModel):
    findings: list[_Claim] = Field(description="Empty when nothing went wrong")
    confirmations: list[_Confirmation] = Field(description="Empty unless the person confirmed success")
    ambiguous: bool


class Judge:
    def __init__(self, settings: Settings, server: str | None = None) -> None:
        """`server` tells apart two servers that have a model of one name."""
        self.rubric = load_rubric(settings.conversations.rubric)
        self._names = [DISSATISFACTION, *self.rubric.dimensions]
        self._system = prompt_file("assay.conversations.judging", "judge").replace("{{rubric}}", self.rubric.describe())
        self._schema = inline(_Form.model_json_schema())
        self._schema["properties"]["findings"]["items"]["properties"]["dimension"]["enum"] = self._names
        self._tool_chars = settings.conversations.tool_output_chars
        provider, context = settings.provider_for("judge"), settings.context_for("judge")
        room = context - min(_MAX_TOKENS, context // 4) - len(self._system) // 3
        self._window = max(room * _BYTES_PER_TOKEN, _SMALLEST_WINDOW)
        model, rubric = settings.model_for("judge"), f"{self.rubric.name} {self.rubric.version}"
        determined_by = (server or provider, model, settings.effort_for("judge"), self._tool_chars, context)
        identity: list[object] = [_METHOD, rubric, self._system, self._schema, *determined_by]
        # They enter only once they have changed, so that stored verdicts keep their version.
        closings = [prompt_file("assay.conversations.judging", name) for name in ("whole", "window")]
        if digest(closings) != _FIRST_CLOSINGS:
            identity.append({"closings": closings})
        self.version = JudgeVersion(
            version=digest(*identity)[:12],
            provider=provider,
            model=model,
            rubric=rubric,
            dimensions=list(self.rubric.dimensions),
            last_used=now(),
        )

    def requests(self, messages: Sequence[Message], scope: str, window: int | None = None) -> list[Request]:
        """The judge is blind: it is given messages, and nothing else of their conversation."""
        texts = windows(messages, self._tool_chars, window or self._window)
        ask = prompt_file("assay.conversations.judging", "whole" if len(texts) == 1 else "window")
        return [
            Request(
                role="judge",
                system=self._system,
                user=f"{text}\n\n{ask}",
                schema=self._schema,
                max_tokens=_MAX_TOKENS,
                scope=scope,
            )
            for text in texts
        ]

    def assess(self, session: Session, messages: Sequence[Message], scope: str) -> dict[str, Any]:
        """The judged fields of a `Verdict`. Raises the errors of `assay.llm.errors`."""
        window = self._window
        while True:
            requests = self.requests(messages, scope, window)
            try:
                forms = [session.reply_json(request, _Form.model_validate).value for request in requests]
            except Overflow:
                window = min(window, max(len(request.user.encode()) for request in requests)) * 2 // 3
                if window < _SMALLEST_WINDOW:
                    raise
            else:
                return self._verify(forms, messages)

    def _verify(self, forms: list[_Form], messages: Sequence[Message]) -> dict[str, Any]:
        findings: dict[tuple[int, str, str], Finding] = {}
        confirmations, discarded = [], set()
        for form in forms:
            for claim in form.findings:
                key = (claim.message, claim.dimension, squeeze(claim.quote))
                by_user = claim.dimension == DISSATISFACTION
                if claim.dimension not in self._names or not holds(
                    messages, claim.message, claim.quote, by_user=by_user
                ):
                    discarded.add(key)
                elif not form.ambiguous:
                    shown = {"quote": claim.quote.strip()[:_MAX_QUOTE], "summary": claim.summary[:_MAX_SUMMARY]}
                    findings.setdefault(key, Finding(dimension=claim.dimension, message=claim.message, **shown))
            for said in form.confirmations:
                if not holds(messages, said.message, said.quote, by_user=True):
                    discarded.add((said.message, "", squeeze(said.quote)))
                elif not form.ambiguous:
                    confirmations.append(Quote(message=said.message, quote=said.quote.strip()[:_MAX_QUOTE]))
        counts: Counter[str] = Counter()
        kept = []
        for _, finding in sorted(findings.items()):
            counts[finding.dimension] += 1
            if counts[finding.dimension] <= _MAX_FINDINGS // len(self._names):
                kept.append(finding)
        return {
            "dissatisfied": DISSATISFACTION in counts,
            "quality_issue": any(name != DISSATISFACTION for name in counts),
            "confirmed": bool(confirmations),
            # What one window proves stands, however unclear another is.
            "ambiguous": any(form.ambiguous for form in forms) and not kept and not confirmations,
            "findings": kept,
            "confirmation": max(confirmations, key=lambda each: each.message, default=None),
            "discarded": len(discarded),
        }
