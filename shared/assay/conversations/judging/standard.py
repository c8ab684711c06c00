"""What an agent is held to: a rubric, a policy, and the line between a major and a minor fault."""

from dataclasses import dataclass
from pathlib import Path

from assay.conversations.judging.rubric import Rubric
from assay.errors import InputError
from assay.files.documents import read_text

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
