"""The `conversation` check: production's judge reads a transcript. No verdict is stored, so no rate counts it."""

from collections.abc import Iterator

from pydantic import ValidationError

from assay.conversations.judging.definition import JudgeDefinition, define_judge
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import Finding
from assay.conversations.judging.rubric import Rubric
from assay.conversations.models import Conversation
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.base import CannotCheck, Observation, Subject, part, text_value
from assay.files.documents import problems
from assay.llm import prices
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Gateway, Session

TYPE = "conversation"
_LIKELY_TOKENS = 1500


def conversation_check(policy: str | None, rubric: Rubric | None) -> Check:
    """With neither, the settings' standard applies. With either, their policy is another agent's, and stays out."""
    return Check(type=TYPE, value=policy, config={"rubric": rubric.model_dump()} if rubric else {})


def judged_whole(case: Case, check: Check) -> Case:
    """A whole conversation is always judged, beside its own checks."""
    has_one = any(each.base_type == TYPE for own in case.checks for each in own.with_members())
    return case.model_copy(update={"checks": [*case.checks, check]}) if case.user and not has_one else case


def own_standard(check: Check) -> dict[str, object]:
    """The fields of the judge's definition that the check replaces."""
    if check.value is None and "rubric" not in check.config:
        return {}
    own: dict[str, object] = {"policy": check.value and text_value(check.value)}
    try:
        return own | ({"rubric": Rubric.model_validate(check.config["rubric"])} if "rubric" in check.config else {})
    except ValidationError as error:
        raise CannotCheck(f"config.rubric: {problems(error)[0]}") from None


class ConversationJudge:
    """`stand_in` serves as the policy where there is none, as a logged system prompt does in production."""

    def __init__(self, gateway: Gateway, check: Check, stand_in: str, sample: int | str) -> None:
        # A screen saves money on real traffic by missing a few faults, which a test must not.
        fields = own_standard(check) | {"screen": None, "audit_share": None}
        definition: JudgeDefinition = define_judge(gateway.settings).model_copy(update=fields)
        self._judge, self._stand_in = Judge(definition, gateway, checkpoints=False), stand_in
        # Another folder has no stored reply, so the judge is asked afresh.
        self._folder = f"/{sample}" if sample else ""

    def planned_calls(self, subject: Subject, *, is_known: bool) -> Iterator[Request | PlannedCall]:
        """The length of a transcript that is not known yet is a guess."""
        said = _LIKELY_TOKENS + sum(prices.tokens(each.text) for each in subject.case.tool_results)
        for request in self._judge.requests(self._conversation(subject), scope=subject.case.replies + self._folder):
            size = prices.request_tokens(request) + said
            yield request if is_known else PlannedCall(role="judge", input_tokens=size, output_tokens=500)

    def observe(self, session: Session, subject: Subject) -> Observation:
        verdict = self._judge.assess(session, self._conversation(subject), scope=subject.case.replies + self._folder)
        findings: list[Finding] = verdict["findings"]
        has_failed = bool(findings) or verdict["outcome"] == "failed"
        if verdict["ambiguous"] and not has_failed:
            raise CannotCheck("the judge cannot tell how the conversation went")
        parts = [part(each.dimension, False, each.summary, about=each.quote) for each in findings]
        parts += [
            part("quality_issue", not verdict["quality_issue"]),
            part("dissatisfaction_risk", not verdict["dissatisfied"]),
        ]
        faults = " ".join(f'{each.summary} ({each.dimension}: "{each.quote}")' for each in findings)
        fact = faults or ("the person's task failed" if has_failed else "the judge found no major fault")
        return Observation(not has_failed, fact, parts=parts)

    def _conversation(self, subject: Subject) -> Conversation:
        messages = [*subject.case.messages, *subject.output.messages]
        return Conversation(messages=messages, system_prompt=self._stand_in, ended=True)
