"""All that makes one judge. It is stored, so that the judge can be built again after the settings have changed."""

from typing import Literal

from pydantic import Field

from assay.conversations.judging.narrow import suits
from assay.conversations.judging.rubric import Rubric, load_rubric
from assay.conversations.judging.standard import Standard, WithSharedPolicy, read_policy
from assay.conversations.models import Conversation
from assay.errors import InputError
from assay.files.text import clip, fence, prompt_file
from assay.records import Record
from assay.registry.models import Version
from assay.settings import Endpoint, Settings, split_model
from assay.storage.ports import Partition

PROMPTS = ("judge", "severity", "policy", "whole", "window", "continued", "again")


def prompt(name: str) -> str:
    return prompt_file("assay.conversations.judging", name)


class JudgeDefinition(Record):
    method: Literal["rubric", "narrow"]
    endpoint: Endpoint
    rubric: Rubric
    tool_output_chars: int
    transcript_chars: int = 0
    policy: str | None = None
    policy_name: str | None = None
    prompt_id: str | None = Field(default=None, exclude_if=lambda prompt_id: prompt_id is None)
    screen: Endpoint | None = None
    audit_share: float | None = None
    prompts: dict[str, str] = Field(default_factory=lambda: {name: prompt(name) for name in PROMPTS})
    """Kept here so that a release which rewords them leaves a frozen judge as it was."""

    def standard(self, conversation: Conversation | None) -> Standard:
        policy = self.policy
        if policy is None and conversation:
            # In an experiment, the logged system prompt would tell the cohort.
            own = "" if conversation.assignments else (conversation.system_prompt or "").strip()
            own = conversation.shared_policy if isinstance(conversation, WithSharedPolicy) else own
            # As many characters as half the context has tokens leaves most of it to the transcript.
            policy = clip(own, self.endpoint.context // 2) or None
        parts = [f"Rubric:\n{self.rubric.describe()}", self.prompts["severity"]]
        if guidelines := "\n".join(f"- {each}" for each in self.rubric.guidelines):
            parts.append(f"The team's guidelines, which outrank the above:\n{guidelines}")
        if policy:
            parts.append(f"{self.prompts['policy']}\n{fence('policy', policy)}")
        return Standard(self.rubric, policy, "\n\n".join(parts))


DEFINITIONS = Partition("judge-definitions", JudgeDefinition)
"""By judge version."""


def define_judge(settings: Settings, version: Version | None = None) -> JudgeDefinition:
    """The settings' judge or, given a version, its prompt's. The settings' policy is another agent's, and stays out."""
    own, endpoint = settings.conversations, settings.endpoint("judge")
    narrow = own.method == "narrow" or (own.method == "auto" and suits(endpoint))
    if version:
        policy, policy_name = version.policy, f"of {version.id}"
    else:
        policy, policy_name = (read_policy(own.policy), own.policy.name) if own.policy else (None, "")
    definition = JudgeDefinition(
        method="narrow" if narrow else "rubric",
        endpoint=endpoint,
        rubric=Rubric.model_validate(version.rubric) if version and version.rubric else load_rubric(own.rubric),
        tool_output_chars=own.tool_output_chars,
        transcript_chars=own.transcript_chars,
        policy=policy,
        policy_name=policy_name if policy else None,
        prompt_id=version.id if version else None,
    )
    # Refusing one prompt's policy here would stop every other's conversations. Its own become unjudged.
    if not (narrow or version) and len((definition.policy or "").encode()) > endpoint.context:
        raise InputError(
            f"{own.policy}: leaves too little of the judge's {endpoint.context:,} tokens for a conversation; "
            "shorten it, or raise context_tokens"
        )
    if own.screen_model:
        if narrow:
            raise InputError("screen_model needs a judge that fills in the rubric; change the provider, or remove it")
        # A screen is meant to be cheap, and the cheapest models refuse an effort.
        screen = settings.endpoint("judge", *split_model(own.screen_model)).model_copy(update={"effort": None})
        definition.screen, definition.audit_share = screen, own.audit_share
    return definition
