"""The prompt that a diagnosis traces complaints to, and the standard that they were found by."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from assay.conversations.judging.current import standard_for
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.standard import Standard
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.core.prompts import Prompt, PromptRef
from assay.errors import InputError
from assay.insights.system_prompts import PromptFile, SystemPrompt, recorded_prompt
from assay.jobs.inputs import get_input
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.users import user_folder

_PROMPTS_READ = 200


@dataclass(frozen=True)
class Subject:
    instructions: SystemPrompt
    standard: Standard
    ref: PromptRef | None = None
    whole: Prompt | None = None
    """These two are set for a version in the registry."""
    notes: list[str] = field(default_factory=list)

    def covers(self, prompt_version: str | None) -> bool:
        """False for a conversation that names another version, which says nothing of this one."""
        return self.ref is None or PromptRef.parse(prompt_version or "") in (None, self.ref)


def subject_of(runtime: Runtime, judge: JudgeVersion, given: str | None, verdicts: Sequence[Verdict]) -> Subject:
    """Unless a file is `given`: the version that most of the newest name or, if commoner, the prompt they record."""
    standard = standard_for(runtime, judge_version=judge.version)
    if given:
        return Subject(SystemPrompt(get_input(runtime.blobs, given, PromptFile).text), standard)
    registry, store = Registry(runtime), ConversationStore(runtime.blobs, runtime.items)
    newest = nlargest(_PROMPTS_READ, ((each.timestamp, each.conversation_id) for each in verdicts))
    recent = list(filter(None, in_order(store.load, [name for _, name in newest], runtime.host.io_workers)))
    refs = [PromptRef.parse(each.prompt_version or "") for each in recent]
    labels = Counter(filter(None, refs))
    entries = {name: entry for name in {ref.id for ref in labels} if (entry := registry.find(name))}
    named = {
        ref: count
        for ref, count in labels.items()
        if ref.id in entries and entries[ref.id].kind == "recipe" and 1 <= ref.version <= len(entries[ref.id].versions)
    }
    recording = sum(bool(each.system_prompt) for each, ref in zip(recent, refs, strict=True) if ref not in named)
    if not named or recording > sum(named.values()):
        return _recorded(recent, standard)
    entry = entries[max(entries, key=lambda name: (sum(n for ref, n in named.items() if ref.id == name), name))]
    # An edit of the live version is the one that can ship.
    ref = max((ref for ref in named if ref.id == entry.id), key=lambda ref: (ref.version == entry.current, named[ref]))
    prompt, notes = registry.read(entry, ref.version).prompt, []
    if named[ref] < len(recent):
        advice = " --prompt-id chooses one agent." if len(entries) > 1 else ""
        notes.append(f"Prompts differ: {named[ref]:,} of {len(recent):,} flagged conversations name {ref}.{advice}")
    if entry.current not in (None, ref.version):
        notes.append(f"The edits are of {ref}, and version {entry.current} is live by now.")
    text = "\n\n".join(filter(None, [prompt.system, prompt.template]))
    return Subject(SystemPrompt(text), standard, ref, prompt, notes)


def _recorded(recent: Sequence[Conversation], standard: Standard) -> Subject:
    recorded = ((user_folder(each.user_id, each.conversation_id or ""), each.system_prompt) for each in recent)
    if (prompt := recorded_prompt(recorded)) is None:
        raise InputError(
            "these conversations record no system prompt and name no version, so there are no instructions to trace. "
            "Give it with --prompt FILE, or log `prompt_version` or `system_prompt`"
        )
    note = f"Prompts differ: {prompt.share} flagged conversations had this one. --prompt sets another."
    return Subject(prompt, standard, notes=[note] if prompt.share else [])
