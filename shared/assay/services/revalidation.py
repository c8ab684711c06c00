"""Replay known complaints and successes on a new configuration, and look at what came of one case."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.evaluation.own_code import OwnCode
from assay.evaluation.sources import note_source
from assay.factory.specs.catalog import read_spec_file
from assay.files.documents import parse_documents, read_text, write_text
from assay.files.references import is_reference
from assay.files.text import one_line, plural
from assay.insights.revalidation import job
from assay.insights.revalidation.cases import commonest
from assay.insights.revalidation.choosing import choose_cases
from assay.insights.revalidation.controls import named_prompts, with_own_prompts
from assay.insights.revalidation.export import regression_file
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.results import REVALIDATIONS, ReplayedCase, Revalidation, evidence
from assay.insights.revalidation.whole_cases import as_whole
from assay.insights.system_prompts import recorded_prompt, store_prompt
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job
from assay.jobs.tasks import job_session
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.services.jobs import run_here
from assay.storage.users import masked_id

_FILES = ("system", "policy")
_SPEC = re.compile(r"^system:", re.MULTILINE)


@dataclass(frozen=True)
class ExportedCases:
    file: Path
    cases: int
    notes: list[str]


def job_with(given: RevalidateInput, code: OwnCode) -> JobKind[RevalidateInput, Revalidation]:
    """The job that revalidates, with the team's own agent and tools if `code` names any."""
    if code.agent is not None and given.recipes:
        raise InputError("--agent replays conversations; it does not go with --recipes")
    if (code.tools or code.mcp) and not given.whole:
        raise InputError("only a whole conversation runs tools; add --whole")
    work, calls = partial(job.revalidate, code=code), partial(job.calls, code=code)
    return replace(job.REVALIDATE, work=work, calls=calls, runs_own_code=code.names_any)


def prompt_input(runtime: Runtime, typed: str | None) -> str | None:
    """As a `RevalidateInput` takes what a person typed: a file, or a version such as `support/agent@3`."""
    if typed is None:
        return None
    path = Path(typed)
    if PromptRef.parse(typed) and not path.is_file():
        return typed.strip()
    if path.suffix.lower() in (".yaml", ".yml") and _SPEC.search(read_text(path)):
        advice = "store it with `assay registry add`, and give its version, as in ID@2"
        raise InputError(f"{path}: is a spec; {advice}. If it takes inputs, use `assay test` instead")
    return store_prompt(runtime.blobs, path)


def replayed_case(runtime: Runtime, name: str) -> ReplayedCase:
    """A case in the last run that replayed it. `name` is the case's id, or its conversation's."""
    for run in REVALIDATIONS.all(runtime):
        for ref in run.cases:
            if name == ref.id or ref.conversation_id in (name, masked_id(name)):
                if found := evidence(runtime, run.run_id, ref):
                    return found
                raise InputError(f"the conversation of {name!r} has been erased or has expired")
    raise InputError(f"no revalidation has replayed {name!r}; `assay revalidate --json` lists its cases")


def export_cases(runtime: Runtime, given: RevalidateInput, path: Path) -> ExportedCases:
    """Write the cases that `given` would replay, redacted, for `assay test`. Only whole ones take a model."""
    if given.recipes:
        raise InputError("--export writes conversations; it does not go with --recipes")
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"--export {path}: the file is YAML, so its name should end in .yaml")
    kept = _kept_fields(path)
    prompts = named_prompts(runtime, given)
    picked = choose_cases(runtime, given, prompts.prompt_id, "", runtime.settings.concurrency)
    notes, named = picked.notes, prompts.new or prompts.control
    cases = with_own_prompts(runtime, given, prompts, picked.cases, [] if named or "system" in kept else notes)
    recorded = recorded_prompt((each.case.group, each.prompt.system) for each in cases)
    chosen = named.system if named else kept.get("system")
    if not (chosen or recorded):
        notes.append(f"These conversations record no system prompt, so set `system` in {path}.")
    elif not chosen and recorded and recorded.share:
        notes.append(f"Prompts differ: {recorded.share} cases recorded the one that the file gives to all.")
    model = given.model or given.baseline_model or commonest(each.case.model for each in cases)
    logged = recorded.text if recorded else ""
    if not chosen and is_reference(logged):
        raise InputError(f"the recorded system prompt is an address, {one_line(logged)}; give one with --prompt FILE")
    prompt = kept | ({"model": model} if model else {}) | {"system": chosen or logged}
    if given.whole:

        def describe(job: Job) -> str:
            cases[:] = as_whole(job_session(runtime, job), cases, job.concurrency, notes)
            return f"Described the people of {plural(len(cases), 'conversation')}."

        if error := run_here(runtime, "export", new_run_id("export"), describe):
            raise error
    text = regression_file(runtime, cases, prompt, named.tools if named else [], given.selection.judge_version)
    for each in cases:
        note_source(runtime, each.ref.id, each.ref.conversation_id)
    write_text(path, text)
    return ExportedCases(path, len(cases), notes)


def _kept_fields(path: Path) -> dict[str, str]:
    """An earlier export's `id` and `file://` fields, or the tests would go back to the recorded prompt unnoticed."""
    documents = parse_documents(read_spec_file(path), str(path)) if path.exists() else []
    if not documents:
        return {}
    if not (isinstance(old := documents[0], dict) and old.get("kind") == "regression"):
        raise InputError(f"--export {path}: the file holds something other than regression cases; choose another name")
    return {name: value for name, value in old.items() if name == "id" or (name in _FILES and is_reference(value))}


def unjudged_causes(runtime: Runtime, result: Revalidation) -> Counter[str]:
    """How many samples each left unjudged. They may quote a conversation, so they are stored with each case."""
    if not result.incomplete and not any(each.errors for each in result.targets):
        return Counter()
    found = filter(None, (evidence(runtime, result.run_id, ref) for ref in result.cases))
    samples = (each for case in found for cell in case.replays.values() for each in cell)
    return Counter(one_line(each.critique) for each in samples if each.status == "error")
