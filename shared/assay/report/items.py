"""An item's page: the live version first, then any draft beside it, then how it came to be."""

from dataclasses import dataclass
from itertools import pairwise

from assay.factory.gate.records import GateRecord
from assay.factory.gate.review import approval_warning
from assay.factory.outcomes import ItemTrials, Outcome, read
from assay.factory.results import Recipe, Trial, Workflow
from assay.factory.specs.models import Spec
from assay.factory.versions import StoredVersion, Versions
from assay.factory.workflows.diagram import mermaid
from assay.files.documents import to_yaml
from assay.report import cases, flow
from assay.report.cases import CaseTable
from assay.report.diffs import Diff
from assay.report.factory import ItemRow
from assay.report.site import Page, Site
from assay.report.views import versions as view
from assay.report.views.trials import consistency


@dataclass(frozen=True)
class TrialView:
    spec: Spec
    trial: Trial
    cases: CaseTable

    @property
    def levels(self) -> list[list[flow.FlowNode]]:
        return flow.levels(self.trial.body, self.trial) if isinstance(self.trial.body, Workflow) else []

    @property
    def consistency(self) -> str:
        return consistency(self.trial)

    @property
    def mermaid(self) -> str:
        return mermaid(self.trial.body) if isinstance(self.trial.body, Workflow) else ""


@dataclass(frozen=True)
class RepairView:
    before: Trial
    after: Trial
    cases: CaseTable
    changes: Diff


def item_page(site: Site, row: ItemRow) -> Page:
    entry, stored = row.registered, Versions(site.runtime)
    versions = [stored.read(entry, number + 1) for number in range(len(entry.versions))] if entry else []
    live = versions[entry.current - 1] if entry and entry.current else None
    gate = live.gate if live else None
    last = row.draft or row.outcome
    evidence = read(site.runtime.blobs, last.evidence, ItemTrials) if last and last.evidence else None
    trials = evidence.trials if evidence else []
    draft = _draft(site, row, row.draft, evidence, live) if row.draft and evidence and trials else None
    # The rounds of a version that was rolled back would be taken for the live one's.
    rounds = trials if row.draft or (last and entry and last.version == entry.current) else []
    warning = approval_warning(site.runtime, evidence) if evidence and row.draft else None
    values = {
        "approval_warning": warning,
        "row": row,
        "spec": live.spec if live else evidence.spec if evidence else versions[-1].spec if versions else None,
        "live": gate and TrialView(gate.spec, gate.trial, _own_cases(site, gate.trial, "live")),
        "shown": live or (versions[-1] if versions else None),
        "version_view": view,
        "approval": gate.approval if gate else None,
        "draft": draft,
        "against_live": Diff(view.parts(live), _draft_parts(draft)) if live and draft else None,
        "repairs": [_repair(site, before, after) for before, after in pairwise(rounds)],
        "suggestion": _suggestion(evidence) if evidence and row.draft else None,
        "versions": versions,
        "changes": {
            each.number: (before, Diff(view.parts(versions[before - 1]), view.parts(each)))
            for each in versions
            if entry and (before := entry.compared_with(each.number))
        },
    }
    return Page("item", values, shown_of_item(row) | {"a recipe of the draft": warning})


def shown_of_item(row: ItemRow) -> dict[str, object]:
    entry = row.registered
    return {
        "the live version": (entry.current, len(entry.history)) if entry else None,
        "the list of versions": entry.versions if entry else [],
        "the draft": (row.draft and row.draft.evidence, row.review),
        "the evidence": (entry and entry.evidence, row.failed_rerun and row.failed_rerun[0], row.outdated),
    }


def _draft_parts(draft: TrialView) -> dict[str, str]:
    return view.parts(StoredVersion.of_draft(GateRecord(spec=draft.spec, trial=draft.trial, run_id="")))


def _own_cases(site: Site, trial: Trial, prefix: str) -> CaseTable:
    return cases.alone(trial, prefix, trial.decision.reasons, full=site.full)


def _draft(site: Site, row: ItemRow, outcome: Outcome, evidence: ItemTrials, live: StoredVersion | None) -> TrialView:
    trial, comparison = evidence.trials[-1], evidence.comparison
    # The outcome in the queue is as the gate left it; the last run's begins with what a person said.
    queued = row.review.outcome if row.review and row.review.outcome.evidence == outcome.evidence else outcome
    if live and comparison and comparison.version == live.number:
        table = cases.compared(comparison, "draft", queued.reasons, full=site.full)
    elif live and live.gate:
        headings = (f"Live, version {live.number}", "Draft")
        table = cases.beside(live.gate.trial, trial, headings, "draft", queued.reasons, full=site.full)
    else:
        table = cases.alone(trial, "draft", queued.reasons, full=site.full)
    return TrialView(evidence.spec, trial, table)


def _repair(site: Site, before: Trial, after: Trial) -> RepairView:
    table = _own_cases(site, before, f"round-{before.round}")
    return RepairView(before, after, table, Diff(view.body_parts(before.body), view.body_parts(after.body)))


def _suggestion(evidence: ItemTrials) -> tuple[Diff, str] | None:
    """What it would change, and the text to paste into the spec."""
    if (body := evidence.suggestion) is None:
        return None
    before = view.body_parts(evidence.trials[-1].body) if evidence.trials else {}
    wiring = body.model_dump(mode="json", include={"steps", "returns"}, exclude_defaults=True)
    text = (body.template or body.text) if isinstance(body, Recipe) else to_yaml(wiring)
    return Diff(before, view.body_parts(body)), text
