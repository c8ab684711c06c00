"""What ingest and the judge share, wired to one runtime."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Any

from assay.conversations.judging.current import CurrentJudges, rebuild
from assay.conversations.judging.definition import DEFINITIONS
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion, Verdict, VerdictStatus
from assay.conversations.judging.verdicts import VerdictRow, VerdictStore
from assay.conversations.logs.transcript import INCOMPLETE, MISSING, Transcript
from assay.conversations.models import Conversation
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.conversations.store import ConversationStore, Head, verdict_labels
from assay.errors import DamagedRecord, InputError
from assay.registry.splits import open_experiments
from assay.runtime import Runtime
from assay.storage.ports import Blobs, Items
from assay.storage.users import conversation_key


class Pipeline:
    def __init__(self, runtime: Runtime, scratch: tuple[Blobs, Items] | None = None) -> None:
        """With `scratch`, conversations and verdicts are kept there, as for a dry run."""
        self.runtime = runtime
        self.settings = runtime.settings.conversations
        blobs, self._items = scratch or (runtime.blobs, runtime.items)
        self.store = ConversationStore(blobs, self._items)
        self.verdicts = VerdictStore(self._items)
        self.judge_for = CurrentJudges(runtime)
        self.rejudging = False
        """Whether it only judges stored conversations again, which any judge may be tried on."""
        self._registered: set[str] = set()
        self._rebuilt: dict[str, Judge | None] = {}

    @cached_property
    def judge(self) -> Judge:
        """The settings' judge, for the conversations whose prompt has none of its own."""
        return self.judge_for(None)

    @cached_property
    def pseudonyms(self) -> Pseudonyms:
        return Pseudonyms.of(self.runtime)

    def transcript(self, name: str) -> Transcript:
        """Of the conversation that a person names, by the id in their logs or in a verdict."""
        state = self.store.state(conversation_key(self.pseudonyms.conversation(name)))
        if state.damage:
            raise DamagedRecord(state.damage)
        if state.transcript is None:
            raise InputError(f"no conversation {name!r} is stored; `assay conversations verdicts` lists them")
        return state.transcript

    def judge_of(self, version: str) -> Judge | None:
        """None if it can no longer be run, so that an experiment which froze it gets no more verdicts."""
        for judge in (self.judge, *self.judge_for.built()):
            if judge.version.version == version:
                return judge
        if version not in self._rebuilt:
            self._rebuilt[version] = rebuild(self.runtime, version)
        return self._rebuilt[version]

    def judges(self, conversation: Conversation | Verdict) -> list[Judge]:
        """Its current judge, then any other that a running experiment of this conversation froze."""
        current = self.judge_for(conversation.prompt_id)
        experiments = open_experiments(self.runtime.items, conversation.assignments)
        frozen = {each.judge_version for each in experiments if each.judge_version} - {current.version.version}
        return [current, *filter(None, map(self.judge_of, sorted(frozen)))]

    def current_row(self, key: str) -> VerdictRow | None:
        """A conversation's verdict by its current judge. Any of its verdicts says which prompt it names."""

        def versions() -> Iterator[str]:
            yield from (each.version.version for each in (self.judge, *self.judge_for.built()))
            yield from (each.version for each in self.verdicts.versions())

        if (row := next(filter(None, (self.verdicts.row(each, key) for each in versions())), None)) is None:
            return None
        current = self.judge_for(row.prompt_id).version.version
        return row if row.judge_version == current else self.verdicts.row(current, key)

    def freeze(self, version: str | None = None, prompt_id: str | None = None) -> JudgeVersion:
        """The judge for an experiment that is starting: the one named, or else the prompt's current one."""
        judge = self.judge_for(prompt_id)
        if version not in (None, judge.version.version) and (named := self.verdicts.version(version)):
            return named
        DEFINITIONS.add(self._items, judge.version.version, judge.definition)
        return judge.version

    def settled(self, key: str, head: Head, *, retry: bool) -> bool:
        """Whether this revision needs no more work from any judge. With `retry`, a judge's own failures do."""
        row = self.current_row(key)
        if row is None or not _is_final(row, head, retry):
            return False
        frozen = self.judges(row)[1:]
        return all(_is_final(self.verdicts.row(each.version.version, key), head, retry) for each in frozen)

    def pending_judges(self, key: str, head: Head, conversation: Conversation, *, retry: bool) -> list[Judge]:
        """The judges that have yet to give this revision its verdict."""
        judges = self.judges(conversation)
        return [each for each in judges if not _is_final(self.verdicts.row(each.version.version, key), head, retry)]

    def record(
        self, conversation: Conversation, head: Head, status: VerdictStatus, judge: Judge | None = None, **fields: Any
    ) -> Verdict:
        """Store a verdict under the cohort that its conversation records: for one judge, or else for all of them."""
        verdicts = []
        for each in [judge] if judge else self.judges(conversation):
            self.register(each)
            verdict = Verdict(
                conversation_id=conversation.conversation_id or "",
                **verdict_labels(conversation),
                timestamp=conversation.timestamp or head.arrived,
                status=status,
                **{"judge_version": each.version.version, "judge_model": each.version.model, **fields},
            )
            self.verdicts.put(verdict, head.revision, head.expires)
            verdicts.append(verdict)
        # Its metrics or its user may have arrived while the judge was at work.
        self.store.align_verdicts(conversation_key(verdicts[0].conversation_id), since=head)
        return verdicts[0]

    def register(self, judge: Judge) -> None:
        """List a judge version, before its first verdict. `last_used` moves only when it takes in new conversations."""
        version = judge.version
        if version.version in self._registered:
            return
        DEFINITIONS.add(self._items, version.version, judge.definition)
        if version.version == self.judge_for(version.prompt_id).version.version and not self.rejudging:
            self.verdicts.register(version)
        elif version.version not in (used := {each.version: each.last_used for each in self.verdicts.versions()}):
            earlier = min([version.last_used, *used.values()]) - timedelta(seconds=1)
            self.verdicts.register(version.model_copy(update={"last_used": earlier}))
        self._registered.add(version.version)


def _is_final(row: VerdictRow | None, head: Head, retry: bool) -> bool:
    if row is None or row.revision < head.revision or row.status == "pending":
        return False
    return not (retry and is_retryable(row))


def is_retryable(verdict: Verdict) -> bool:
    """Whether the judge failed on it. What a log lacks, only another record can supply."""
    return verdict.status == "unjudged" and verdict.reason not in (MISSING, *INCOMPLETE.values())


@lru_cache(maxsize=1)
def pipeline_of(runtime: Runtime) -> Pipeline:
    """One for the life of a warm Lambda."""
    return Pipeline(runtime)
