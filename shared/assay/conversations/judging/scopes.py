"""Divides a store's verdicts by the standard that they were judged by, so that each conversation is counted once."""

from dataclasses import dataclass

from assay.conversations.judging.counts import not_of_prompts
from assay.conversations.judging.current import chosen_judge
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.files.text import did_you_mean
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal


@dataclass(frozen=True)
class Scope:
    """One judge's verdicts: those of one prompt, or of all but the prompts that have a judge of their own."""

    judge: JudgeVersion
    prompt_id: str | None = None
    other_than: tuple[str, ...] = ()

    @property
    def option(self) -> str:
        """What chooses it on the command line."""
        return f"--prompt-id {self.prompt_id}" if self.prompt_id else f"--judge-version {self.judge.version}"

    @property
    def condition(self) -> str:
        """SQL for the view `verdicts`."""
        tests = [f"judge_version = {literal(self.judge.version)}"]
        if self.prompt_id:
            tests.append(f"prompt_id = {literal(self.prompt_id)}")
        if self.other_than:
            tests.append(not_of_prompts(self.other_than))
        return " AND ".join(tests)

    def title(self, among: int) -> str:
        return scope_title(self.prompt_id, among)

    def holds(self, verdict: Verdict) -> bool:
        return verdict.prompt_id == self.prompt_id if self.prompt_id else verdict.prompt_id not in self.other_than


def scope_title(prompt_id: str | None, among: int) -> str:
    """Whose conversations some figures are about, when `among` scopes are shown. Empty where they are about all."""
    return prompt_id or ("Other conversations" if among > 1 else "")


def scopes(runtime: Runtime, prompt_id: str | None = None, judge_version: str | None = None) -> list[Scope]:
    """The one that is asked for, or else the current ones: each prompt's that has its own judge, then the rest."""
    prompt_id = _known(runtime, prompt_id) if prompt_id else None
    if (judge := chosen_judge(runtime, judge_version, prompt_id)) is None:
        return []
    if prompt_id or judge_version:
        return [Scope(judge, prompt_id or judge.prompt_id)]
    own = {}
    for name in sorted({each.prompt_id for each in VerdictStore(runtime.items).versions() if each.prompt_id}):
        if (current := chosen_judge(runtime, None, name)) and current.prompt_id == name:
            own[name] = Scope(current, name)
    rest = Scope(judge, other_than=tuple(own))
    # An experiment, or the time before a prompt had a policy, leaves verdicts of the settings' judge on it.
    has_rest = not judge.prompt_id and (not own or _has_verdicts(runtime, rest.condition))
    return [*own.values(), *([rest] if has_rest else [])]


def one_scope(runtime: Runtime, prompt_id: str | None = None, judge_version: str | None = None) -> Scope | None:
    """For what can be about one standard only. None if nothing was ever judged."""
    found = scopes(runtime, prompt_id, judge_version)
    if len(found) > 1:
        options = [each.option + ("" if each.prompt_id else " for the settings' judge") for each in found]
        raise InputError(f"these conversations are judged by different standards; choose with {', or '.join(options)}")
    return next(iter(found), None)


def _known(runtime: Runtime, typed: str) -> str:
    """A misspelt id would otherwise read as a prompt with no faults."""
    prompt_id = typed.strip().lower()
    if Registry(runtime).find(prompt_id) or _has_verdicts(runtime, f"prompt_id = {literal(prompt_id)}"):
        return prompt_id
    named = Snapshot(runtime).rows(Query("SELECT DISTINCT prompt_id FROM verdicts WHERE prompt_id <> '' LIMIT 500"))
    hint = did_you_mean(prompt_id, [row["prompt_id"] for row in named])
    raise InputError(f"no conversation names the prompt {typed!r}{hint}; a log names one as prompt_version: ID@VERSION")


def _has_verdicts(runtime: Runtime, condition: str) -> bool:
    return bool(Snapshot(runtime).rows(Query(f"SELECT 1 AS found FROM verdicts WHERE {condition} LIMIT 1")))
