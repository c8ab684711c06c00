"""The prompts that a revalidation compares: those that its options name, and each case's own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from assay.core.prompts import Prompt, PromptRef
from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.files.text import did_you_mean
from assay.insights.inputs import PromptFile, get_input
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.options import RevalidateInput
from assay.registry.models import Version
from assay.registry.store import Registry
from assay.runtime import Runtime


@dataclass(frozen=True)
class NamedPrompts:
    control: Prompt | None
    new: Prompt | None
    control_version: PromptRef | None
    new_version: PromptRef | None

    @property
    def prompt_id(self) -> str | None:
        version = self.new_version or self.control_version
        return version.id if version else None


def named_prompts(runtime: Runtime, given: RevalidateInput) -> NamedPrompts:
    def read(name: str | None) -> Prompt | None:
        if (ref := PromptRef.parse(name or "")) is None:
            return Prompt(system=get_input(runtime.blobs, name, PromptFile).text) if name else None
        if _takes_inputs(version := Registry(runtime).version(ref.id, ref.version)):
            raise InputError(f"{ref} takes inputs, which a logged conversation does not have; use `assay test`")
        return version.prompt

    if not (given.experiment and given.candidate):
        versions = (PromptRef.parse(name or "") for name in (given.baseline_prompt, given.prompt))
        return NamedPrompts(read(given.baseline_prompt), read(given.prompt), *versions)
    store = ExperimentStore(runtime)
    first, *others = store.definition(store.get(given.experiment)).variants
    variants = {each.name: each for each in others}
    if given.candidate not in variants:
        hint = did_you_mean(given.candidate, variants)
        raise InputError(f"{given.experiment} has no candidate {given.candidate}{hint}; it has {', '.join(variants)}")
    candidate = variants[given.candidate]
    control, new = (
        read(str(each.ref)) if each.ref else None if each.prompt is None else Prompt(system=each.prompt)
        for each in (first, candidate)
    )
    if (new and new.text) == (control and control.text):
        raise InputError(f"{given.candidate} does not change the prompt; compare models or efforts by their options")
    return NamedPrompts(control, new, first.ref, candidate.ref)


def logged_prompts(runtime: Runtime, cases: Sequence[StoredCase]) -> dict[str, Prompt]:
    """By case id. What a log leaves out comes from the registered version that it names."""
    registry = Registry(runtime)

    @cache
    def registered(label: str | None) -> Prompt:
        ref = PromptRef.parse(label or "")
        entry = registry.find(ref.id) if ref else None
        is_known = ref and entry and 1 <= ref.version <= len(entry.versions)
        return registry.read(entry, ref.version).prompt if ref and entry and is_known else Prompt()

    def logged(each: StoredCase) -> Prompt:
        case, named = each.case, registered(each.conversation.prompt_version)
        return Prompt(system=case.system_prompt or named.system, tools=case.tools or named.tools, model=case.model)

    return {each.ref.id: logged(each) for each in cases}


def use_live_versions(
    runtime: Runtime, cases: Sequence[StoredCase], own: dict[str, Prompt], new: Prompt | None, notes: list[str]
) -> set[str]:
    """Puts the live version in `own` where logs name others, and returns the ids of the cases that do.

    Against an older version, undoing a shipped fix would not show, and a model would be tried on what no user gets.
    """
    registry, superseded = Registry(runtime), set[str]()
    by_prompt: dict[str, dict[str, int]] = defaultdict(dict)
    for each in cases:
        if ref := PromptRef.parse(each.conversation.prompt_version or ""):
            by_prompt[ref.id][each.ref.id] = ref.version
    for entry in filter(None, map(registry.find_live, by_prompt)):
        live, versions = registry.read(entry), by_prompt[entry.id]
        older = {case for case, version in versions.items() if version != entry.current}
        is_under_test = new in (live.prompt, Prompt(system=live.prompt.system))
        if not older or is_under_test or _takes_inputs(live):
            continue
        for case in versions:
            # With no new prompt the question is about models, and the live version may have the new one already.
            model = (live.prompt.model if new else None) or own[case].model
            own[case] = replace(live.prompt, tools=live.prompt.tools or own[case].tools, model=model)
        superseded |= older
        notes.append(
            f"The control is {entry.id}@{entry.current}, which is live. {len(older):,} of {len(cases):,} cases were "
            "logged under another version."
        )
    return superseded


def _takes_inputs(version: Version) -> bool:
    return bool(version.workflow or version.prompt.template or version.prompt.inputs)
