"""One judge version: its method, the screen before it if it has one, and the verdict that their findings make."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

from assay.conversations.judging.definition import JudgeDefinition
from assay.conversations.judging.evidence import squeeze
from assay.conversations.judging.models import DISSATISFACTION, Assessment, Finding, JudgeVersion, Screening
from assay.conversations.judging.narrow import NarrowJudge
from assay.conversations.judging.rubric_judge import RubricJudge
from assay.conversations.models import Conversation
from assay.llm.calls import Request
from assay.llm.errors import OutOfTime, Unusable
from assay.llm.gateway import Gateway, Session
from assay.records import digest, draw, now
from assay.settings import Endpoint
from assay.storage.users import user_folder

PASSED_ON = 0.2
"""The share of conversations that an estimate expects a screen to pass on."""
_MAX_MAJOR, _MAX_MINOR = 64, 12
"""These keep a verdict inside one DynamoDB item."""

BatchStage = Callable[[Conversation], list[Request]]


class Judge:
    def __init__(self, definition: JudgeDefinition, gateway: Gateway, *, checkpoints: bool = True) -> None:
        self.definition = definition
        self._gateway, is_narrow = gateway, definition.method == "narrow"
        self._method = NarrowJudge(definition.endpoint) if is_narrow else RubricJudge(definition, gateway, checkpoints)
        self._screen = RubricJudge(definition, gateway, checkpoints, definition.screen) if definition.screen else None
        rubric = definition.rubric
        self.version = JudgeVersion(
            version=self._version(),
            provider=definition.endpoint.provider,
            model=definition.endpoint.model,
            rubric=f"{rubric.name} {rubric.version}",
            dimensions=list(rubric.dimensions),
            last_used=now(),
            prompt_id=definition.prompt_id,
            policy=None if is_narrow else definition.policy_name,
            not_checked=["quality_issue", *rubric.dimensions] if is_narrow else [],
            screen_model=definition.screen.model if definition.screen else None,
            audit_share=definition.audit_share,
        )

    @cached_property
    def without_checkpoints(self) -> "Judge":
        """The same judge, always reading a conversation from its start and keeping nothing to go on from."""
        return Judge(self.definition, self._gateway, checkpoints=False)

    def requests(self, conversation: Conversation, scope: str | None = None) -> list[Request]:
        """What judging it is likely to take, for an estimate."""
        scope = scope or _scope(conversation)
        if self._screen is None:
            return self._method.requests(conversation, scope)
        requests = self._screen.requests(conversation, scope)
        if draw("estimate", conversation.conversation_id) < PASSED_ON or self._is_audited(conversation):
            requests += self._method.requests(conversation, scope)
        return requests

    def stages(self) -> list[BatchStage]:
        """For batches: each stage asks one model, and needs the replies of the stage before it to be stored."""
        if (screen := self._screen) is None:
            return [self.requests]

        def after_screen(conversation: Conversation) -> list[Request]:
            try:
                stored = self._gateway.session("stored", seconds=0)
                screening, _ = self._screened(screen, stored, conversation, _scope(conversation))
            except OutOfTime:
                return []  # The batch left it unanswered.
            return [] if screening == "cleared" else self._method.requests(conversation, _scope(conversation))

        return [lambda conversation: screen.requests(conversation, _scope(conversation)), after_screen]

    def assess(self, session: Session, conversation: Conversation, scope: str | None = None) -> dict[str, Any]:
        """The judged fields of a `Verdict`. Raises the errors of `assay.llm.errors`.

        Replies are stored in the folder `scope`, by default that of the conversation's user.
        """
        scope = scope or _scope(conversation)
        if self._screen is None:
            return self._fields(self._method.assess(session, conversation, scope))
        screening, assessment = self._screened(self._screen, session, conversation, scope)
        fields = {"screen": screening, "audit_share": self.definition.audit_share}
        if screening == "cleared":
            return self._fields(assessment) | fields | {"judge_model": self.version.screen_model}
        return self._fields(self._method.assess(session, conversation, scope)) | fields

    def _screened(
        self, screen: RubricJudge, session: Session, conversation: Conversation, scope: str
    ) -> tuple[Screening, Assessment]:
        """The screen clears only what it has no doubt about."""
        try:
            found = screen.assess(session, conversation, scope)
        except Unusable:
            return "passed_on", Assessment()
        if found.findings or found.discarded or found.ambiguous or found.outcome not in ("achieved", "declined"):
            return "passed_on", found
        return "audited" if self._is_audited(conversation) else "cleared", found

    def _is_audited(self, conversation: Conversation) -> bool:
        return draw("audit", conversation.conversation_id) < (self.definition.audit_share or 0)

    def _fields(self, assessment: Assessment) -> dict[str, Any]:
        distinct: dict[tuple[int, str, str], Finding] = {}
        for each in sorted(assessment.findings, key=lambda each: each.severity != "major"):
            distinct.setdefault((each.message, each.dimension, squeeze(each.quote)), each)
        findings, counts = [finding for _, finding in sorted(distinct.items())], Counter[str]()
        major = []
        for finding in (each for each in findings if each.severity == "major"):
            counts[finding.dimension] += 1
            if counts[finding.dimension] <= _MAX_MAJOR // (len(self.version.dimensions) + 1):
                major.append(finding)
        signals = {
            "dissatisfied": DISSATISFACTION in counts,
            "quality_issue": any(name != DISSATISFACTION for name in counts),
            "confirmed": assessment.confirmation is not None,
        }
        return {
            **dict(assessment),
            **{name: None if name in self.version.not_checked else value for name, value in signals.items()},
            # What is proved stands, however unclear the judge found the rest.
            "ambiguous": assessment.ambiguous and not any(signals.values()),
            "findings": major,
            "minor": [each for each in findings if each.severity == "minor"][:_MAX_MINOR],
            "not_checked": self.version.not_checked,
        }

    def _version(self) -> str:
        """A new field of the definition must enter only when it is set, so that stored verdicts keep their version."""
        definition, method, to = self.definition, self._method, self.definition.endpoint
        identity: list[object] = [definition.method, method.identity, definition.rubric.name, definition.rubric.version]
        identity += [list(definition.rubric.dimensions), self._model_identity(to)]
        if definition.screen:
            identity += [self._model_identity(definition.screen), definition.audit_share]
        if definition.prompt_id:
            identity.append(definition.prompt_id)
        return digest(*identity)[:12]

    def _model_identity(self, to: Endpoint) -> list[object]:
        return [self._gateway.servers.name(to.provider), to.model, to.effort, to.context]


def _scope(conversation: Conversation) -> str:
    return user_folder(conversation.user_id, conversation.conversation_id or "")
