"""The policy of an experiment that has no policy file: the lines that all its cohorts' prompts have in common.

A conversation's own prompt would tell the judge its cohort, and hold each cohort to a different standard.
"""

from collections.abc import Sequence

from assay.conversations.judging.standard import MAX_POLICY_BYTES
from assay.conversations.models import Conversation
from assay.records import Record
from assay.storage.ports import Items, Partition


class SharedPolicy(Record):
    text: str


class WithSharedPolicy(Conversation):
    """A conversation in an experiment, as the judge gets it."""

    shared_policy: str


_POLICIES = Partition("shared-policies", SharedPolicy)


def shared_lines(prompts: Sequence[str]) -> str:
    first, *others = (prompt.splitlines() for prompt in prompts)
    common = set(first).intersection(*others)
    text = "\n".join(line for line in first if line in common).strip()
    return text.encode()[:MAX_POLICY_BYTES].decode(errors="ignore")


def save_shared_policy(items: Items, experiment: str, prompts: Sequence[str]) -> None:
    _POLICIES.put(items, experiment, SharedPolicy(text=shared_lines(prompts)))


def with_shared_policy(items: Items, conversation: Conversation) -> Conversation:
    found = (_POLICIES.get(items, name) for name in sorted(conversation.assignments))
    texts = dict.fromkeys(each.text for each in found if each and each.text)
    return WithSharedPolicy(**dict(conversation), shared_policy="\n\n".join(texts)) if texts else conversation
