"""The judge that a conversation gets now, and the earlier ones that can be built again, as for an experiment.

A prompt whose live version has a policy or a rubric has a judge of its own. All others share the settings' judge.
"""

from assay.conversations.judging.definition import DEFINITIONS, JudgeDefinition, define_judge
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.standard import Standard
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.registry.models import RegistryEntry, Version
from assay.registry.store import Registry
from assay.runtime import Runtime


class CurrentJudges:
    """It builds each judge once, and looks in the registry every time, since a process may outlive a live version."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._registry = Registry(runtime)
        self._built: dict[str | None, Judge] = {}
        """By the fingerprint of a version; the settings' judge is under None."""

    def __call__(self, prompt_id: str | None = None) -> Judge:
        entry = self._registry.find(prompt_id or "")
        key = entry.versions[entry.live_or_newest - 1] if entry else None
        if key not in self._built:
            version = _with_standard(self._registry, entry)
            if entry and not version:
                return self._built.setdefault(key, self())
            self._built.setdefault(key, self._as_worded_before(define_judge(self._runtime.settings, version)))
        return self._built[key]

    def built(self) -> list[Judge]:
        return list(dict.fromkeys(list(self._built.values())))

    def _as_worded_before(self, definition: JudgeDefinition) -> Judge:
        """A release that rewords the judge's instructions must not outdate a store's verdicts and paid replies."""
        runtime = self._runtime
        latest = Judge(definition, runtime.gateway)
        used = VerdictStore(runtime.items).versions() if runtime.settings.conversations.keep_wording else []
        if any(each.version == latest.version.version for each in used):
            return latest
        for each in used:
            if (stored := DEFINITIONS.get(runtime.items, each.version)) and stored.prompts != definition.prompts:
                kept = Judge(definition.model_copy(update={"prompts": stored.prompts}), runtime.gateway)
                if kept.version.version == each.version:
                    return kept
        return latest


def standard_version(runtime: Runtime, prompt_id: str | None) -> Version | None:
    """The version whose policy and rubric judge a prompt's conversations. None if the settings' do."""
    registry = Registry(runtime)
    return _with_standard(registry, registry.find(prompt_id or ""))


def _with_standard(registry: Registry, entry: RegistryEntry | None) -> Version | None:
    """One version sets the standard for all, or they could not be compared."""
    version = registry.read(entry, entry.live_or_newest) if entry else None
    return version if version and (version.policy or version.rubric) else None


def judge_for(runtime: Runtime, prompt_id: str | None = None) -> Judge:
    """The judge that a new conversation of this prompt would get."""
    return CurrentJudges(runtime)(prompt_id)


def judge_versions(runtime: Runtime, prompt_id: str | None = None) -> list[JudgeVersion]:
    """All that have been used, the prompt's current one first.

    Until that has been used, the last to take in the prompt's conversations stands for it.
    """
    versions = VerdictStore(runtime.items).versions()
    if len(versions) > 1:
        current = judge_for(runtime, prompt_id).version.version
        versions.sort(key=lambda each: (each.version != current, each.prompt_id != prompt_id, bool(each.prompt_id)))
    return versions


def chosen_judge(runtime: Runtime, name: str | None = None, prompt_id: str | None = None) -> JudgeVersion | None:
    """The named judge version, or else the prompt's current one. None if nothing was ever judged."""
    if name is None:
        return next(iter(judge_versions(runtime, prompt_id)), None)
    return VerdictStore(runtime.items).version(name)


def rebuild(runtime: Runtime, version: str) -> Judge | None:
    """The judge of this version, or None if it can no longer be run, as after a change of server."""
    definition = DEFINITIONS.get(runtime.items, version)
    judge = Judge(definition, runtime.gateway) if definition else None
    return judge if judge and judge.version.version == version else None


def standard_for(
    runtime: Runtime, conversation: Conversation | None = None, judge_version: str | None = None
) -> Standard:
    """The rubric, policy and severity wording that apply to a conversation: a judge version's, or else today's."""
    stored = DEFINITIONS.get(runtime.items, judge_version) if judge_version else None
    definition = stored or judge_for(runtime, conversation.prompt_id if conversation else None).definition
    return definition.standard(conversation)
