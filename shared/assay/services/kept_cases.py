"""Conversations that a person keeps as tests: each is in every later regression set, until it is removed."""

from assay.conversations.judging.current import chosen_judge
from assay.conversations.judging.models import Finding
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.store import ConversationStore
from assay.errors import InputError
from assay.insights.calibration.label_store import Dispute, LabelStore
from assay.insights.revalidation.cases import KeptCase, keep, kept_test, remove_kept
from assay.insights.revalidation.picking import case_to_keep
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import acting
from assay.storage.users import conversation_key


def keep_as_test(
    runtime: Runtime, conversation_id: str, *, judge_version: str | None = None, finding: Finding | None = None
) -> KeptCase:
    """`finding` is the fault to test for. Without one it is the judge's, but never one that a person disputes."""
    by = acting(runtime, "reviewer")
    conversation = ConversationStore(runtime.blobs, runtime.items).load(conversation_id)
    if conversation is None:
        raise InputError(f"{conversation_id!r} is not stored, or has been erased or has expired")
    judge = chosen_judge(runtime, judge_version, conversation.prompt_id)
    if verdict := VerdictStore(runtime.items).get(judge.version, conversation_id) if judge else None:
        disputes = LabelStore(runtime).disputes(conversation_key(conversation_id))
        verdict.findings, verdict.minor = (
            [each for each in found if not any(dispute.is_against(each, verdict) for dispute in disputes)]
            for found in (verdict.findings, verdict.minor)
        )
    stored = case_to_keep(conversation, verdict, finding)
    if stored is None:
        raise InputError("there is no turn to replay: it needs its opening, and a user's message before the agent's")
    kept = keep(runtime, stored, by)
    audit.record(runtime, by, "kept a conversation as a test")
    return kept


def remove_test(runtime: Runtime, conversation_id: str, *, if_it_checks: Dispute | None = None) -> None:
    by, test = acting(runtime, "reviewer"), kept_test(runtime, conversation_id)
    if test and (if_it_checks is None or test.checks(if_it_checks)):
        remove_kept(runtime, test.kept)
        audit.record(runtime, by, "removed a conversation from the tests")
