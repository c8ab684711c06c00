"""The prompts that a revalidation compares: those that its options name, and each case's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from assay.core.prompts import Prompt, PromptRef
from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.files.text import did_you_mean
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.system_prompts import PromptFile
from assay.jobs.inputs import get_input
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
        if (ref := PromptRef.parse(name)) is None:
            return Prompt(system=get_input(runtime.blobs, name, PromptFile).text) if name else None
        if _takes_inputs(version := Registry(runtime).version(ref.id, ref.version)):
            raise InputError(f"{ref} takes inputs, which a logged conversation does not have; use `assay test`")
        return version.prompt

    if not (given.experiment and given.candidate):
        versions = (PromptRef.parse(name) for name in (given.baseline_prompt, given.prompt))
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


def with_own_prompts(
    runtime: Runtime, given: RevalidateInput, named: NamedPrompts, cases: Sequence[StoredCase], notes: list[str]
) -> list[StoredCase]:
    """Each with its logged prompt, or the live version where logs name others and no option names the control.

    Against an older version, undoing a shipped fix would not show, and a model would be tried on what no user gets.
    """
    registry = Registry(runtime)
    refs = [PromptRef.parse(each.conversation.prompt_version) for each in cases]
    logged, live = dict[PromptRef | None, Prompt](), dict[str, tuple[int, Prompt]]()
    for entry in filter(None, map(registry.find, sorted({ref.id for ref in refs if ref}))):
        own = [ref for ref in refs if ref and ref.id == entry.id]
        known = {ref for ref in own if 1 <= ref.version <= len(entry.versions)}
        logged |= {ref: registry.read(entry, ref.version).prompt for ref in known}
        older = sum(ref.version != entry.current for ref in own)
        if named.control or given.experiment or not (entry.current and older):
            continue
        version = registry.read(entry)
        is_under_test = named.new in (version.prompt, Prompt(system=version.prompt.system))
        if not (is_under_test or _takes_inputs(version)):
            live[entry.id] = entry.current, version.prompt
            notes.append(
                f"The control is {entry.id}@{entry.current}, which is live. {older:,} of {len(cases):,} cases were "
                "logged under another version."
            )

    def with_prompt(stored: StoredCase, ref: PromptRef | None) -> StoredCase:
        case, registered = stored.case, logged.get(ref, Prompt())  # It gives what the log leaves out.
        tools = case.tools or registered.tools
        if ref is None or ref.id not in live:
            system = case.system_prompt or registered.system
            return replace(stored, prompt=Prompt(system=system, tools=tools, model=case.model))
        number, prompt = live[ref.id]
        # With no new prompt the question is about models, and the live version may have the new one already.
        prompt = replace(prompt, tools=prompt.tools or tools, model=(prompt.model if named.new else None) or case.model)
        return replace(stored, prompt=prompt, is_superseded=ref.version != number)

    return list(map(with_prompt, cases, refs))


def _takes_inputs(version: Version) -> bool:
    return bool(version.workflow or version.prompt.template or version.prompt.inputs)
