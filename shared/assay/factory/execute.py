"""Execute: a recipe on one case. Whatever the runner does with it is an outcome."""

from dataclasses import dataclass
from functools import cached_property

from assay.core.messages import Message
from assay.core.prompts import Prompt
from assay.evaluation.cases import Case
from assay.factory.results import CaseRun, Recipe
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.llm.schema import read_json, violations
from assay.settings import Effort, ProviderName


@dataclass(frozen=True, kw_only=True)
class Runner:
    """How the runner is asked. What is None comes from its settings."""

    max_tokens: int
    provider: ProviderName | None = None
    model: str | None = None
    effort: Effort | None = None
    generation: int | str = 0
    """Another value asks afresh."""
    stores_replies: bool = True
    """Off for a user's own input, which is neither kept nor answered from storage."""


@dataclass(frozen=True)
class RecipeTarget:
    recipe: Recipe
    runner: Runner

    @cached_property
    def _prompt(self) -> Prompt:
        return self.recipe.prompt

    def request(self, case: Case, sample: int) -> Request:
        prompt, runner = self._prompt, self.runner
        system, (*history, last) = prompt.filled(case.input)
        return Request(
            role="runner",
            system=system,
            history=[Message.model_validate(turn) for turn in history],
            user=last["content"],
            tools=prompt.tools,
            schema=prompt.output_schema,
            max_tokens=runner.max_tokens,
            provider=runner.provider,
            model=runner.model,
            effort=runner.effort,
            sample=f"{runner.generation}-{sample}" if sample else runner.generation,
        )

    def calls(self, case: Case, sample: int) -> list[Request]:
        return [self.request(case, sample)]

    def run(self, session: Session, case: Case, sample: int) -> CaseRun:
        request = self.request(case, sample)
        run = CaseRun.of(
            session.reply(request) if self.runner.stores_replies else session.reply_uncached(request), case=case
        )
        if run.failure:
            return run
        if request.schema is None:
            run.output = run.text
        elif not run.tool_calls:  # A turn that calls a tool is not yet the answer that the schema describes.
            try:
                run.output = read_json(run.text, request.schema)
            except ValueError as error:
                run.failure = str(error)
            else:
                run.violations = violations(run.output, request.schema)
        return run
