"""An item's page: the live version first, then any draft beside it, then how it came to be."""

from dataclasses import dataclass
from itertools import pairwise

from assay.factory.gate_records import GateRecord, GateRecords
from assay.factory.outcomes import ItemTrials, Outcome, read
from assay.factory.results import Body, Recipe, Trial, Workflow
from assay.factory.specs import Spec
from assay.factory.workflows.diagram import mermaid
from assay.files.documents import to_yaml
from assay.llm.schema import to_json
from assay.report import cases, flow
from assay.report.cases import CaseTable
from assay.report.diffs import Difference, differences
from assay.report.factory import ItemRow
from assay.report.site import Page, Site


@dataclass(frozen=True)
class TrialView:
    spec: Spec
    trial: Trial
    cases: CaseTable

    @property
    def levels(self) -> list[list[flow.FlowNode]]:
        return flow.levels(self.trial.body, self.trial.runs) if isinstance(self.trial.body, Workflow) else []

    @property
    def mermaid(self) -> str:
        return mermaid(self.trial.body) if isinstance(self.trial.body, Workflow) else ""


@dataclass(frozen=True)
class RepairView:
    before: Trial
    after: Trial
    cases: CaseTable
    changes: list[Difference]


def item_page(site: Site, row: ItemRow) -> Page:
    entry, records = row.entry, GateRecords(site.runtime)
    versions = [records.read(entry, number + 1) for number in range(len(entry.versions))] if entry else []
    live = versions[entry.current - 1] if entry else None
    last = row.draft or row.outcome
    evidence = read(site.runtime.blobs, last.evidence, ItemTrials) if last and last.evidence else None
    trials = evidence.trials if evidence else []
    draft = _draft(site, row, row.draft, evidence, live) if row.draft and evidence and trials else None
    # The rounds of a version that was rolled back would be taken for the live one's.
    rounds = trials if row.draft or (last and entry and last.version == entry.current) else []
    values = {
        "row": row,
        "spec": live.spec if live else evidence.spec if evidence else None,
        "live": live and TrialView(live.spec, live.trial, _own_cases(site, live.trial, "live")),
        "approval": live.approval if live else None,
        "draft": draft,
        "against_live": differences(_parts(live.spec, live.trial), _parts(draft.spec, draft.trial))
        if live and draft
        else None,
        "repairs": [_repair(site, before, after) for before, after in pairwise(rounds)],
        "suggestion": _suggestion(evidence) if evidence and row.draft else None,
        "versions": versions,
        "changes": [differences(_parts(a.spec, a.trial), _parts(b.spec, b.trial)) for a, b in pairwise(versions)],
    }
    return Page("item", values)


def _own_cases(site: Site, trial: Trial, prefix: str) -> CaseTable:
    return cases.alone(trial, prefix, trial.decision.reasons, full=site.full)


def _draft(site: Site, row: ItemRow, outcome: Outcome, evidence: ItemTrials, live: GateRecord | None) -> TrialView:
    trial, comparison = evidence.trials[-1], evidence.comparison
    # The outcome in the queue is as the gate left it; the last run's begins with what a person said.
    queued = row.review.outcome if row.review and row.review.outcome.evidence == outcome.evidence else outcome
    if live is None or row.entry is None:
        table = cases.alone(trial, "draft", queued.reasons, full=site.full)
    elif comparison and comparison.version == row.entry.current:
        table = cases.compared(comparison, "draft", queued.reasons, full=site.full)
    else:
        headings = (f"Live, version {row.entry.current}", "Draft")
        table = cases.beside(live.trial, trial, headings, "draft", queued.reasons, full=site.full)
    return TrialView(evidence.spec, trial, table)


def _repair(site: Site, before: Trial, after: Trial) -> RepairView:
    table = _own_cases(site, before, f"round-{before.round}")
    return RepairView(before, after, table, differences(_body_parts(before.body), _body_parts(after.body)))


def _suggestion(evidence: ItemTrials) -> tuple[list[Difference], str] | None:
    """What it would change, and the text to paste into the spec."""
    if (body := evidence.suggestion) is None:
        return None
    before = _body_parts(evidence.trials[-1].body) if evidence.trials else {}
    wiring = body.model_dump(mode="json", include={"steps", "returns"}, exclude_defaults=True)
    return differences(before, _body_parts(body)), (body.template or body.text) if isinstance(
        body, Recipe
    ) else to_yaml(wiring)


def _parts(spec: Spec, trial: Trial) -> dict[str, str]:
    """As text, all that can make one version differ from another."""
    return {
        **_body_parts(trial.body),
        "Description": f"{spec.title} ({spec.department})\n{spec.description}",
        "Criteria": "\n".join(spec.criteria),
        "Checks": "\n".join(to_json(check.identity()) for check in spec.checks),
        "Cases": "\n".join(_line(run.case.model_dump(mode="json", exclude_defaults=True)) for run in trial.runs.runs),
        "Runner": ", ".join(filter(None, [trial.runs.runner, trial.runs.effort])),
    }


def _line(case: dict[str, object]) -> str:
    given = case.pop("input")
    values = {**given, **case} if isinstance(given, dict) else case
    return "; ".join(f"{name}: {value if isinstance(value, str) else to_json(value)}" for name, value in values.items())


def _body_parts(body: Body) -> dict[str, str]:
    lists = body.model_dump(mode="json", exclude_defaults=True, include={"steps", "returns", "inputs", "outputs"})
    parts = {name.capitalize(): to_yaml(value) for name, value in lists.items() if value}
    if isinstance(body, Recipe):
        return {"Prompt": body.text, **parts}
    return {"Recipes": "\n".join(f"{name} version {pin.version}" for name, pin in body.pins.items()), **parts}
