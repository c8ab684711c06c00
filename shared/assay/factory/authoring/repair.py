"""What the author is told about a round that failed the gate, and a recipe's repair by the edits that it proposes."""

from assay.core.prompts import Prompt
from assay.evaluation.results import SampleResult
from assay.factory.access import ModelAccess
from assay.factory.authoring.guards import Guards
from assay.factory.authoring.proposer import Briefing, Edit, Failure, propose
from assay.factory.gate.rules import case_faults
from assay.factory.results import WORKFLOW_DIMENSIONS, Recipe, Trial
from assay.factory.specs.models import RecipeSpec
from assay.factory.user_cases import key_for
from assay.files.text import fence
from assay.llm.schema import to_json

_WORST_CASES = 3
_MOST_REASONS = 20


def repair_recipe(access: ModelAccess, spec: RecipeSpec, failed: Trial) -> Recipe:
    """All the edits at once, since the gate then tests the result on old and fresh cases."""
    recipe, cases = failed.body, failed.cases
    assert isinstance(recipe, Recipe)
    guards = Guards(
        start=recipe.prompt,
        cases=dict(enumerate(cases)),
        policy=spec.policy or "",
        known=spec.model_dump(exclude={"cases"}),
        # A suggestion for a team's own prompt is never promoted, and may well restore a fact that a case expects.
        answers_are_secret=bool(failed.author),
    )

    def edited(edits: list[Edit]) -> Prompt:
        if not edits:
            raise ValueError("it has no edit")
        prompt = recipe.prompt
        for edit in edits:
            prompt = edit.applied(prompt)
        guards.check(prompt)
        return prompt

    checks = "\n".join(to_json(check.model_dump(exclude={"folder", "source_hash"})) for check in spec.checks)
    briefing = Briefing(
        prompt=recipe.prompt,
        failures=_weakest(failed),
        background=[
            ("task", spec.brief()),
            ("policy", spec.policy or ""),
            ("checks of every reply, whose fixed wording may go in the prompt", checks),
            ("why it failed its tests", _reasons(failed)),
        ],
        scope=key_for("replies", cases),
    )
    return recipe.reworded(edited(propose(access, briefing, edited)))


def feedback(trial: Trial, room: int) -> str:
    """For a workflow, whose steps are wired anew. It has at most `room` characters of each input and output."""
    return fence("critiques", "\n\n".join([_reasons(trial), *(each.text(room) for each in _weakest(trial))]))


def _reasons(trial: Trial) -> str:
    return "\n".join([*trial.decision.reasons[:_MOST_REASONS], f"consistency: {trial.consistency.critique}"])


def _weakest(trial: Trial) -> list[Failure]:
    def standing(result: SampleResult) -> tuple[bool, bool, float]:
        """The invalid come first, then those that fail a check or a criterion, and then the low scores."""
        faults = case_faults(trial.cases[result.case], result).keys() - {"score", *WORKFLOW_DIMENSIONS}
        return not (result.failure or result.violations), not faults, result.score or 0

    failures = []
    for result in sorted(trial.results, key=standing)[:_WORST_CASES]:
        case = trial.cases[result.case]
        reasons = [f"{name} {each.score}: {each.reason}" for name, each in result.scores.items()]
        given = f"case {result.case + 1} ({case.kind}), {to_json(case.given())}"
        failures.append(Failure(given, result.failure or result.as_output().answer, reasons))
    return failures
