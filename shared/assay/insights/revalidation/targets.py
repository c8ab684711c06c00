"""What answers a cell's cases: its own prompt or each case's logged one, on a model or through the team's agent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from assay.core.prompts import Prompt, PromptRef
from assay.evaluation.agent import AgentTarget, CommandAgent
from assay.evaluation.cases import Case
from assay.evaluation.results import Output
from assay.evaluation.simulation.tools import ToolProvider
from assay.evaluation.targets import PromptTarget, Target
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.cells import Configuration
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.registry.store import Registry
from assay.runtime import Runtime


@dataclass(frozen=True)
class OwnCode:
    """The team's own agent and tools. Only a command on a laptop gives any; no job's input can name them."""

    agent: CommandAgent | None = None
    tools: ToolProvider | None = None


NO_CODE = OwnCode()


@dataclass(frozen=True)
class CellTarget:
    cell: Configuration
    logged: Mapping[str, Prompt]
    """By the id of a case."""
    seed: int
    agent: CommandAgent | None

    def run(self, session: Session, case: Case, sample: int) -> Output:
        target, case = self._for(case)
        return target.run(session, case, sample)

    def calls(self, case: Case, sample: int) -> Iterable[Request | PlannedCall]:
        target, case = self._for(case)
        return target.calls(case, sample)

    def _for(self, case: Case) -> tuple[Target, Case]:
        logged = self.logged[case.source]
        prompt = replace(self.cell.prompt or logged, effort=self.cell.effort)
        if tools := prompt.tools or logged.tools:
            case = case.model_copy(update={"tools": tools})
        model = PromptTarget(prompt, generation=self.seed).on(self.cell.model)
        return AgentTarget(self.agent, model.request) if self.agent else model, case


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
        named = registered(each.conversation.prompt_version)
        return Prompt(system=each.case.system_prompt or named.system, tools=each.case.tools or named.tools)

    return {each.ref.id: logged(each) for each in cases}
