"""From a stored version to an edit of it, a test against the live one, and an experiment. None takes a file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from assay.conversations.questions.saved import SavedQuestions
from assay.core.changes import check_placeholders
from assay.core.prompts import Prompt, PromptRef
from assay.errors import InputError
from assay.evaluation.job import TEST
from assay.experiments.design.models import Design
from assay.experiments.drafting import store_draft
from assay.experiments.results import PRIMARY
from assay.experiments.store import Experiment
from assay.files.documents import validate
from assay.insights.diagnosis.draft import planning_rate, traffic_of
from assay.insights.diagnosis.gathering import judged_activity
from assay.insights.improvement.job import IMPROVE
from assay.insights.revalidation.job import REVALIDATE
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.selection import NothingJudged, Selection
from assay.jobs.store import Job
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.services import improvement, testing
from assay.services.jobs import plan_job
from assay.services.people import acting, sign
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, flag, metric

Material = Literal["cases", "conversations", "turns"]
"""What a version is tested on: its own cases, logged conversations rerun whole, or single turns of them."""


def texts_of(prompt: Prompt) -> dict[str, tuple[str, str]]:
    """What a person may edit: by the field's name, its title and its text."""
    found = {"system": ("System prompt", prompt.system)} if prompt.system or not prompt.template else {}
    for at, turn in enumerate(prompt.messages):
        found[f"turn-{at}"] = (f"Fixed turn {at + 1}, by the {turn['role']}", turn["content"])
    if prompt.template:
        found["template"] = ("Template", prompt.template)
    return found | {f"tool-{at}": (tool.name, tool.description) for at, tool in enumerate(prompt.tools)}


def save_edit(runtime: Runtime, base: PromptRef, typed: Mapping[str, str], why: str) -> PromptRef:
    """A new version with these of `texts_of` replaced. It is not live, and keeps the base's cases and standard."""
    registry, signed = Registry(runtime), sign(runtime, why)
    version = registry.recipe(base.id, base.version)
    before = version.prompt

    def text(name: str, old: str) -> str:
        # A browser changes line endings, which is no edit.
        new = typed.get(name, old)
        return old if new.strip().splitlines() == old.strip().splitlines() else new.strip()

    after = replace(
        before,
        system=text("system", before.system),
        messages=[turn | {"content": text(f"turn-{at}", turn["content"])} for at, turn in enumerate(before.messages)],
        template=before.template and text("template", before.template),
        tools=[replace(tool, description=text(f"tool-{at}", tool.description)) for at, tool in enumerate(before.tools)],
    )
    if after == before:
        raise InputError(f"nothing differs from version {base.version}")
    if not ((after.template or "") if before.template else after.system).strip():
        raise InputError("the prompt is empty")
    check_placeholders(before, after)
    return PromptRef(version.id, registry.add(version.model_copy(update={"prompt": after}), signed))


def plan_improvement(runtime: Runtime, base: PromptRef, *, whole: bool) -> Job:
    acting(runtime, "owner")
    given = improvement.input_for_version(runtime, str(base), whole=whole)
    if improvement.job_with(runtime, given).runs_own_code:
        raise InputError(f"{base} has a check in code, so only `assay improve` on your machine can run it")
    return plan_job(runtime, IMPROVE, given, f"Improve version {base.version} of {base.id}", base.id)


def plan_test(runtime: Runtime, draft: PromptRef, live: int | None, material: Material, samples: int) -> Job:
    acting(runtime, "owner")
    title = f"Test version {draft.version} of {draft.id}" + (f" against version {live}" if live else "")
    if material == "cases":
        options = testing.EvaluationOptions(version=str(draft), against=str(live) if live else None, samples=samples)
        planned = testing.plan_evaluation(runtime, replace(options, min_pass_rate=0 if live else 1))
        return plan_job(runtime, TEST, testing.job_input(runtime, planned), title, draft.id)
    versions = {"prompt": str(draft), "baseline_prompt": f"{draft.id}@{live}" if live else None}
    given = validate(RevalidateInput, versions | {"whole": material == "conversations", "samples": samples}, "the test")
    return plan_job(runtime, REVALIDATE, given, title, draft.id)


def experiment_metrics(runtime: Runtime, prompt_id: str) -> list[str]:
    """Those that a draft's experiment can be about. Each is a rate that should fall."""
    saved = SavedQuestions(runtime.items).wordings(prompt_id)
    return [*sorted(PRIMARY, reverse=True), *(name.partition("@")[0] for name in saved)]


def draft_experiment(
    runtime: Runtime, draft: PromptRef, live: int, goal: str, candidate: Mapping[str, str], design: Mapping[str, str]
) -> Experiment:
    """One candidate against the live version, sized by the prompt's own traffic. It does not start.

    `candidate` and `design` hold fields of an experiment's file. The signals that are not the `goal` are guardrails.
    """
    by = acting(runtime, "owner")
    if goal not in experiment_metrics(runtime, draft.id):
        raise InputError(f"{goal[:80]!r} is neither a signal nor a saved question")
    if draft.version == live:
        raise InputError(f"version {live} is the live one")
    traffic, rate, unchecked = _observed(runtime, draft.id, goal)
    fields: dict[str, Any] = {
        **design,
        "control": {"registry": f"{draft.id}@{live}"},
        "candidates": [{**candidate, "name": f"version-{draft.version}", "registry": str(draft)}],
        "metrics": [goal if goal in PRIMARY else {"name": goal, "better": "lower", "rate": rate}],
        "guardrails": [name for name in PRIMARY if name not in (goal, *unchecked)],
        "traffic": traffic,
    }
    return store_draft(runtime, validate(Design, fields, "the experiment"), Path(), by=by, may_replace=False)


def _observed(runtime: Runtime, prompt_id: str, goal: str) -> tuple[dict[str, float], float | None, list[str]]:
    """The prompt's traffic, a saved question's rate in it, and what its judge does not check."""
    snapshot, rate = Snapshot(runtime), None
    try:
        scope = Selection(prompt_id=prompt_id).scope(runtime)
    except NothingJudged:
        return {}, None, []
    if goal not in PRIMARY:
        name = SavedQuestions(runtime.items).current_metrics([goal])[goal]
        sql = f"SELECT count({metric(name)}) AS answered, count(*) FILTER (WHERE {flag(name)}) AS yes"
        [row] = snapshot.rows(Query(f"{sql} FROM verdicts WHERE {scope.condition}"))
        if not row["answered"]:
            raise InputError("that question has no answers yet to size the experiment by; ask it first")
        rate = planning_rate(row["yes"], row["answered"])
    activity = judged_activity(snapshot, scope.condition)
    return traffic_of(activity) if activity.users else {}, rate, list(scope.judge.not_checked)
