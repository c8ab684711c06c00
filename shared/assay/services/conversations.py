"""Looking at what is stored, and erasing a user. `services.ingest` takes conversations in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pydantic import BaseModel

from assay.conversations.intake.quarantine import Quarantined, quarantined_records
from assay.conversations.judging.current import judge_versions
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.scopes import Scope, scopes
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.erasure import Erasure, erase_user
from assay.jobs.store import erase_summaries
from assay.local.retention import expire
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import acting
from assay.storage.ports import delete_folder
from assay.storage.users import EXPORTED


@dataclass(frozen=True)
class VerdictListing:
    scope: Scope
    versions: list[JudgeVersion]
    """Every judge version that has been used on such conversations."""
    verdicts: Iterator[Verdict]
    """Read a page at a time, while the runtime is open."""


class JudgedConversation(BaseModel):
    conversation: Conversation
    verdict: Verdict | None
    conflicts: dict[str, list[str]] = {}
    """For each experiment in which its records disagree: the variant that it counts in, then the others."""


def list_verdicts(
    runtime: Runtime,
    judge_version: str | None = None,
    *,
    prompt_id: str | None = None,
    flagged: bool = False,
    cohort: Mapping[str, str] | None = None,
) -> list[VerdictListing]:
    """The current verdicts, apart for each standard. It is empty if nothing was judged."""
    expire(runtime)
    versions = VerdictStore(runtime.items).versions()

    def listing(scope: Scope) -> VerdictListing:
        chosen = replace(scope, cohort=cohort or {}, show="flagged" if flagged else None).verdicts(runtime.items)
        return VerdictListing(scope, [each for each in versions if each.prompt_id in (None, scope.prompt_id)], chosen)

    return [listing(scope) for scope in scopes(runtime, prompt_id, judge_version)]


def show_conversation(runtime: Runtime, conversation_id: str, judge_version: str | None = None) -> JudgedConversation:
    """A redacted conversation, with the named judge version's verdict, or else the current one's or another's."""
    expire(runtime)
    pipeline = Pipeline(runtime)
    transcript = pipeline.transcript(conversation_id)
    conversation = transcript.runs()[0]
    judges = (
        [pipeline.verdicts.version(judge_version)] if judge_version else judge_versions(runtime, conversation.prompt_id)
    )
    verdicts = (pipeline.verdicts.get(judge.version, transcript.conversation_id) for judge in judges if judge)
    return JudgedConversation(
        conversation=conversation, verdict=next(filter(None, verdicts), None), conflicts=transcript.conflicts()
    )


def list_quarantined(runtime: Runtime) -> Iterator[Quarantined]:
    expire(runtime)
    return quarantined_records(runtime.blobs)


def forget_user(runtime: Runtime, user_id: str) -> Erasure:
    """Erase a user, named by their own id or by their pseudonym, with all that came from their conversations."""
    from assay.conversations.intake.held import store_held
    from assay.insights.diagnosis.erasure import erase_forgotten
    from assay.insights.references import erase_references
    from assay.insights.topics.naming import erase_small_topics

    by = acting(runtime, "owner")
    erasure = erase_user(Pipeline(runtime), user_id)
    delete_folder(runtime.blobs, EXPORTED)
    erase_forgotten(runtime)
    erase_small_topics(runtime)
    erase_references(runtime)
    erase_summaries(runtime)
    audit.record(runtime, by, "erased a user")
    runtime.host.purge_deleted()
    # This drops what is known to be an erased user's. An unreadable record is searched only once it is in quarantine.
    if store_held(runtime):
        erasure.quarantined += erase_user(Pipeline(runtime), user_id).quarantined
    return erasure
