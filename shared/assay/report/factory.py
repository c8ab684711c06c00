"""The heat map, and a page of evidence for each item."""

from dataclasses import dataclass
from difflib import unified_diff
from itertools import pairwise

from assay.factory.outcomes import ItemTrials, Outcome, all_latest, read
from assay.factory.registry import Registry, RegistryEntry, Version
from assay.factory.results import WORKFLOW_DIMENSIONS, Body, Recipe, Workflow
from assay.factory.review import Review, reviews
from assay.factory.specs import Step
from assay.factory.summary import SMALL_MODEL
from assay.factory.workflows.diagram import mermaid
from assay.parallel import in_order
from assay.report.site import Site
from assay.report.wording import item_page, pretty


@dataclass(frozen=True)
class ItemRow:
    outcome: Outcome
    review: Review | None
    outdated: list[str]
    """For a promoted workflow, its recipes that have moved on since it was tested."""

    @property
    def state(self) -> str:
        """The outcome's status, or what a person made of it."""
        if self.review and self.review.state != "open" and self.review.outcome.evidence == self.outcome.evidence:
            return self.review.state
        return self.outcome.status

    @property
    def passed(self) -> bool:
        return self.state in ("promoted", "approved")


def write_factory(site: Site) -> list[ItemRow]:
    """Returns the items, those that need a person first."""
    items, registry = site.runtime.items, Registry(site.runtime)
    queue = {review.outcome.id: review for review in reviews(items)}
    entries = {entry.id: entry for entry in registry.entries()}
    workflows = [entry for entry in entries.values() if entry.kind == "workflow"]
    outdated = dict(
        in_order(lambda each: (each.id, registry.outdated_pins(registry.read(each))), workflows, site.workers)
    )
    rows = [ItemRow(outcome, queue.get(outcome.id), outdated.get(outcome.id, [])) for outcome in all_latest(items)]
    rows.sort(key=lambda row: (row.passed, row.state != "review", row.outcome.id))
    in_order(lambda row: _write_item(site, registry, row, entries.get(row.outcome.id)), rows, site.workers)
    dimensions = [name for name in WORKFLOW_DIMENSIONS if any(name in row.outcome.scores for row in rows)]
    site.page("factory.html", "factory", rows=rows, dimensions=dimensions, small_model=SMALL_MODEL)
    return rows


def _write_item(site: Site, registry: Registry, row: ItemRow, entry: RegistryEntry | None) -> None:
    key = row.outcome.evidence
    evidence = read(site.runtime.blobs, key, ItemTrials) if key else None
    trials = evidence.trials if evidence else []
    versions: list[Version] = [registry.read(entry, at + 1) for at in range(len(entry.versions))] if entry else []
    workflow = trials[-1].body if trials and isinstance(trials[-1].body, Workflow) else None
    suggestion = evidence.suggestion if evidence else None
    site.page(
        item_page(row.outcome.id),
        "item",
        row=row,
        spec=evidence.spec if evidence else None,
        trials=trials,
        repairs=[difference(before.body, after.body) for before, after in pairwise(trials)],
        suggestion=difference(trials[-1].body if trials else None, suggestion) if suggestion else None,
        entry=entry,
        versions=versions,
        changes=[difference(before.trial.body, after.trial.body) for before, after in pairwise(versions)],
        levels=_levels(workflow) if workflow else [],
        mermaid=mermaid(workflow) if workflow else None,
        small_model=SMALL_MODEL,
    )


def _levels(workflow: Workflow) -> list[list[Step]]:
    """Steps in the order they run. One that directly follows the step it is the alternative to stands beside it."""
    levels: list[list[Step]] = []
    for step in workflow.steps:
        if levels and step.otherwise == levels[-1][-1].id:
            levels[-1].append(step)
        else:
            levels.append([step])
    return levels


def difference(before: Body | None, after: Body) -> list[str]:
    """The lines of a unified diff, without its header."""
    return list(unified_diff(_lines(before) if before else [], _lines(after), lineterm=""))[2:]


def _lines(body: Body) -> list[str]:
    rest = body.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"template", "pins"})
    if isinstance(body, Recipe):
        return [*body.template.splitlines(), "", *pretty(rest).splitlines()]
    return [*(f"uses {name} v{pin.version}" for name, pin in body.pins.items()), *pretty(rest).splitlines()]
