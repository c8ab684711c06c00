"""What an agent is held to: a rubric, a policy, and the line between a major and a minor fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assay.conversations.judging.rubric import Rubric
from assay.conversations.models import Conversation
from assay.errors import InputError
from assay.files.documents import read_text
from assay.records import Record
from assay.storage.ports import Items, Partition

MAX_POLICY_BYTES = 100_000


@dataclass(frozen=True)
class Standard:
    rubric: Rubric
    policy: str | None
    text: str
    """All three in words, for a model's system prompt."""


def read_policy(path: Path) -> str:
    """Spacing that nobody can see is evened out, so that saving the file again makes no new judge version."""
    try:
        saved = read_text(path)
    except InputError as error:
        raise InputError(f"the policy file {error}") from None
    text = "\n".join(line.rstrip() for line in saved.replace("\xa0", " ").splitlines()).strip()
    if not text:
        raise InputError(f"{path}: is empty; write what the agent must and must not do, or remove the policy setting")
    if "\x00" in text:
        raise InputError(f"{path}: is not plain text; save the policy as text or Markdown, in UTF-8")
    if len(text.encode()) > MAX_POLICY_BYTES:
        raise InputError(f"{path}: a policy may have {MAX_POLICY_BYTES:,} bytes; keep the rules that matter most")
    return text


class SharedPolicy(Record):
    text: str


class WithSharedPolicy(Conversation):
    """A conversation in an experiment, as the judge gets it."""

    shared_policy: str


_POLICIES = Partition("shared-policies", SharedPolicy)


def shared_lines(prompts: Sequence[str]) -> str:
    """The policy of an experiment that has no policy file.

    A conversation's own prompt would tell the judge its cohort, and hold each cohort to a different standard.
    """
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
