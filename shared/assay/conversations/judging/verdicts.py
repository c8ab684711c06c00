"""One current verdict per conversation and judge version."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.errors import InputError
from assay.storage.ports import Items, Partition, Stored
from assay.storage.users import conversation_key

# A DynamoDB partition takes 1,000 writes a second, so rows are spread by the first digit of their key.
SHARDS = "0123456789abcdef"
_Change = Callable[[Verdict], Mapping[str, Any]]
_VERSIONS = Partition("judge-versions", JudgeVersion)


class VerdictRow(Verdict):
    revision: int
    """Which state of the conversation this is about. It depends on the order of arrival, so it is not public."""


class VerdictStore:
    def __init__(self, items: Items) -> None:
        self._items = items

    def read(self, judge_version: str) -> Iterator[Verdict]:
        """Every current verdict of one judge version, a page at a time, in no meaningful order."""
        for shard in SHARDS:
            yield from _partition(judge_version, shard, Verdict).all(self._items)

    def get(self, judge_version: str, conversation_id: str) -> Verdict | None:
        key = conversation_key(conversation_id)
        return _partition(judge_version, key, Verdict).get(self._items, key)

    def row(self, judge_version: str, key: str) -> VerdictRow | None:
        return _partition(judge_version, key, VerdictRow).get(self._items, key)

    def put(self, verdict: Verdict, revision: int = 1, expires: datetime | None = None) -> bool:
        """Store a verdict unless a newer revision has one, or this revision has one that got further."""
        key = conversation_key(verdict.conversation_id)
        row = VerdictRow(**{**dict(verdict), "revision": revision})
        partition = _partition(verdict.judge_version, key, VerdictRow)
        is_first = revision == 1 and verdict.status == "pending"
        if is_first and partition.add(self._items, key, row, expires):
            return True

        def replace(current: VerdictRow | None) -> VerdictRow | None:
            return row if current is None or _progress(row) > _progress(current) else None

        return partition.update(self._items, key, replace, expires) is not None

    def relabel(self, key: str, labels: Mapping[str, Any], expires: datetime | None) -> None:
        """Change what a conversation's verdicts say of it, such as its metrics, under every judge version."""
        for judge in self.versions():
            self._amend(judge.version, key, None, lambda _: labels, expires)

    def add_answers(
        self, key: str, revision: int, answers: Mapping[str, bool | None], expires: datetime | None
    ) -> None:
        """Under every judge version, but only to verdicts of the revision that was read."""
        for judge in self.versions():
            self._amend(judge.version, key, revision, lambda row: {"answers": {**row.answers, **answers}}, expires)

    def set_topic(self, judge_version: str, key: str, revision: int, topic_id: str | None) -> None:
        """Unless the conversation has grown since: its new verdict may have another goal, and is sorted afresh."""
        if item := self._items.get(_partition(judge_version, key, VerdictRow).name, key):
            expires = datetime.fromtimestamp(item.expires, UTC) if item.expires else None
            self._amend(judge_version, key, revision, lambda _: {"topic_id": topic_id}, expires)

    def _amend(self, version: str, key: str, revision: int | None, fields: _Change, expires: datetime | None) -> None:
        def change(row: VerdictRow | None) -> VerdictRow | None:
            changed = row.model_copy(update=fields(row)) if row and revision in (None, row.revision) else row
            return None if changed == row else changed

        _partition(version, key, VerdictRow).update(self._items, key, change, expires)

    def delete(self, key: str) -> None:
        """Remove a conversation's verdicts under every judge version."""
        for judge in self.versions():
            _partition(judge.version, key, VerdictRow).delete(self._items, key)

    def register(self, judge: JudgeVersion) -> None:
        """Must come before a version's first verdict: erasing a user goes by this list."""
        _VERSIONS.put(self._items, judge.version, judge)

    def versions(self) -> list[JudgeVersion]:
        """The judge versions that have been used, the most recently used first."""
        return sorted(_VERSIONS.all(self._items), key=lambda judge: judge.last_used, reverse=True)

    def version(self, name: str | None = None) -> JudgeVersion | None:
        """The named judge version, or else the one most recently used. None if nothing was ever judged."""
        versions = self.versions()
        found = next((judge for judge in versions if name in (None, judge.version)), None)
        if found or name is None:
            return found
        known = ", ".join(judge.version for judge in versions) or "none yet"
        raise InputError(f"no verdicts have the judge version {name!r}; those in use: {known}")


def _partition(judge_version: str, key: str, model: type[Stored]) -> Partition[Stored]:
    return Partition(f"verdicts/{judge_version}/{key[0]}", model)


def _progress(row: VerdictRow) -> tuple[int, int]:
    return row.revision, ("pending", "unjudged", "judged").index(row.status)
