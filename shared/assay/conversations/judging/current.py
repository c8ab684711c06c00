"""Whose verdicts a command or a page shows: those of the judge that the settings ask for."""

from assay.conversations.judging.definition import define_judge
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.verdicts import VerdictStore
from assay.runtime import Runtime


def judge_versions(runtime: Runtime) -> list[JudgeVersion]:
    """All that have been used, the current one first.

    Until the settings' judge has been used, as after an upgrade, the last to take in new conversations stands for it.
    """
    versions = VerdictStore(runtime.items).versions()
    if len(versions) < 2:
        return versions
    configured = Judge(define_judge(runtime.settings), runtime.gateway).version.version
    return sorted(versions, key=lambda each: each.version != configured)


def chosen_judge(runtime: Runtime, name: str | None = None) -> JudgeVersion | None:
    """The named judge version, or else the current one. None if nothing was ever judged."""
    if name is None:
        return next(iter(judge_versions(runtime)), None)
    return VerdictStore(runtime.items).version(name)
