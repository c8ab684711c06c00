"""The forms that are pages of their own: editing a prompt, and planning an experiment on a draft."""

from itertools import count

from assay.core.changes import edit_prompt
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.experiments.store import ExperimentStore
from assay.factory.versions import Versions
from assay.insights.diagnosis.results import DIAGNOSES
from assay.registry.models import RegistryEntry
from assay.registry.store import Registry
from assay.report.addresses import slug
from assay.report.diffs import Diff
from assay.report.site import Page, Site
from assay.report.views.versions import changes
from assay.services import drafts


def edit_page(site: Site) -> Page | None:
    """Given a diagnosis and one of its complaints, it starts from the change that was suggested for that."""
    if (found := _version(site)) is None:
        return None
    entry, base = found
    before = after = Registry(site.runtime).read(entry, base.version).prompt
    run_id = site.query.get("diagnosis", "")[:200]
    diagnosis, unfit = DIAGNOSES.get(site.runtime, run_id) if run_id else None, None
    complaints = diagnosis.categories if diagnosis else []
    complaint = next((each for each in complaints if each.id == site.query.get("complaint") and each.candidate), None)
    if complaint and complaint.candidate:
        try:
            after = edit_prompt(before, complaint.candidate.changes)
        except InputError as error:
            unfit = str(error).partition(";")[0]
    texts = drafts.texts_of(after)
    values = {
        "base": base,
        "texts": texts,
        "tools": len(after.tools),
        "tools_changed": after.tools != before.tools,
        "complaint": complaint,
        "unfit": unfit,
        "suggested": Diff(dict(drafts.texts_of(before).values()), dict(texts.values())),
    }
    return Page("edit", values, {"the live version": entry.current})


def new_experiment_page(site: Site) -> Page | None:
    if (found := _version(site)) is None:
        return None
    (entry, draft), versions = found, Versions(site.runtime)
    if entry.current is None:
        raise InputError(f"no version of {entry.id} is live, so there is nothing to compare this one with")
    taken = {each.id for each in ExperimentStore(site.runtime).all()}
    stem = f"{slug(entry.id).rpartition('-')[0][:48]}-v{draft.version}"
    added = entry.added.get(draft.version)
    values = {
        "draft": draft,
        "live": entry.current,
        "name": next(name for at in count(1) if (name := stem if at == 1 else f"{stem}-{at}") not in taken),
        "intent": added.why if added else "",
        "metrics": drafts.experiment_metrics(site.runtime, entry.id),
        "changes": changes(versions.read(entry), versions.read(entry, draft.version)),
    }
    return Page("new_experiment", values, {"the live version": entry.current})


def _version(site: Site) -> tuple[RegistryEntry, PromptRef] | None:
    ref = PromptRef.parse(f"{site.query.get('prompt', '')[:200]}@{site.query.get('version', '')}")
    entry = Registry(site.runtime).find(ref.id) if ref else None
    return (entry, ref) if ref and entry and entry.kind == "recipe" and 0 < ref.version <= len(entry.versions) else None
