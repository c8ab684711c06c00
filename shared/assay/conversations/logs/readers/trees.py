"""Exports in which an edit or a retry starts a branch, so that the messages form a tree."""

from collections.abc import Mapping

from assay.conversations.logs.readers.common import NotUnderstood


def branch_to(leaf: str, parents: Mapping[str, str | None]) -> list[str]:
    """The ids from the root down to `leaf`."""
    branch: list[str] = []
    name: str | None = leaf
    while name:
        if name not in parents or len(branch) == len(parents):
            raise NotUnderstood("its last message does not lead back to its first; export it again")
        branch.append(name)
        name = parents[name]
    return branch[::-1]
