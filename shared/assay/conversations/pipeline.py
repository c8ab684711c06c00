"""What ingest and the judge share, wired to one runtime."""

from functools import cached_property, lru_cache
from typing import Any

from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion, Verdict, VerdictStatus
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.conversations.store import ConversationStore, Head
from assay.runtime import Runtime
from assay.storage.ports import Blobs, Items

NO_MESSAGES = "no message bodies"
MISSING = "some messages have not arrived"
"""Reasons for being unjudged that only another record can cure. The rest are the judge's."""


class Pipeline:
    def __init__(self, runtime: Runtime, scratch: tuple[Blobs, Items] | None = None) -> None:
        """With `scratch`, conversations and verdicts are kept there, as for a dry run."""
        self.runtime = runtime
        self.settings = runtime.settings.conversations
        blobs, items = scratch or (runtime.blobs, runtime.items)
        self.store = ConversationStore(blobs, items)
        self.verdicts = VerdictStore(items)
        self._registered = False

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.runtime.settings, self.runtime.gateway.server("judge"))

    @cached_property
    def pseudonyms(self) -> Pseudonyms:
        return Pseudonyms.of(self.runtime)

    def settled(self, key: str, head: Head, *, retry: bool) -> bool:
        """Whether this revision needs no more work. With `retry`, the judge's own failures do."""
        row = self.verdicts.row(self.judge.version.version, key)
        if row is None or row.revision < head.revision or row.status == "pending":
            return False
        return not (retry and curable(row))

    def record(self, conversation: Conversation, head: Head, status: VerdictStatus, **fields: Any) -> Verdict:
        """Store a verdict under the cohort that its conversation records."""
        self.register()
        labels = ("conversation_id", "user_id", "assignments", "surface", "model", "prompt_version")
        verdict = Verdict(
            **{name: getattr(conversation, name) for name in labels},
            timestamp=conversation.timestamp or head.arrived,
            status=status,
            judge_version=self.judge.version.version,
            judge_model=self.judge.version.model,
            **fields,
        )
        self.verdicts.put(verdict, head.revision, head.expires)
        return verdict

    def freeze(self, version: str | None = None) -> JudgeVersion:
        """The judge for an experiment that is starting: the one named, or else the current one."""
        if version in (None, self.judge.version.version):
            return self.judge.version
        return self.verdicts.version(version) or self.judge.version

    def can_judge(self, version: str) -> bool:
        """Whether new conversations of an experiment that froze this judge get its verdicts."""
        return version == self.judge.version.version

    def register(self) -> None:
        """Make this judge version the one most recently used."""
        if not self._registered:
            self.verdicts.register(self.judge.version)
            self._registered = True


def curable(verdict: Verdict) -> bool:
    return verdict.status == "unjudged" and verdict.reason not in (NO_MESSAGES, MISSING)


@lru_cache(maxsize=1)
def pipeline_of(runtime: Runtime) -> Pipeline:
    """One for the life of a warm Lambda."""
    return Pipeline(runtime)
