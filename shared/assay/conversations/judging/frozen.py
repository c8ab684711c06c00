"""The judges that experiments froze. Each goes on judging its experiment's conversations, whatever the settings say."""

from assay.conversations.judging.current import judge_for
from assay.conversations.judging.definition import DEFINITIONS
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.standard import Standard
from assay.conversations.models import Conversation
from assay.runtime import Runtime


def rebuild(runtime: Runtime, version: str) -> Judge | None:
    """The judge of this version, or None if it can no longer be run, as after a change of server."""
    definition = DEFINITIONS.get(runtime.items, version)
    judge = Judge(definition, runtime.gateway) if definition else None
    return judge if judge and judge.version.version == version else None


def standard_for(
    runtime: Runtime, conversation: Conversation | None = None, judge_version: str | None = None
) -> Standard:
    """The rubric, policy and severity wording that apply to a conversation: a judge version's, or else today's."""
    stored = DEFINITIONS.get(runtime.items, judge_version) if judge_version else None
    definition = stored or judge_for(runtime, conversation.prompt_id if conversation else None).definition
    return definition.standard(conversation)
