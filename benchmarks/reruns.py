"""How often whole conversations with a noisy scripted agent give a conclusion: python -m benchmarks.reruns"""

import random
from dataclasses import dataclass
from types import SimpleNamespace

from assay.core.messages import ToolCall
from assay.core.prompts import Prompt
from assay.evaluation.cases import Case
from assay.evaluation.grid import Grid
from assay.evaluation.results import Output
from assay.evaluation.targets import NamedTarget
from assay.insights.revalidation.analysis import Replayed
from assay.insights.revalidation.cases import CaseRef
from assay.insights.revalidation.cells import Cell, plan
from assay.settings import Settings

ROUNDS = 1000
_SESSION = SimpleNamespace(gateway=SimpleNamespace(settings=Settings()))
"""No model is called."""


@dataclass
class NoisyAgent:
    """In its second turn it cancels what it should not, as often as its case is hard."""

    chance: random.Random
    risks: dict[str, float]
    harm: float

    def run(self, session, case, sample):
        if len(case.messages) == 3 and self.chance.random() < self.risks[case.group] + self.harm:
            return Output(tool_calls=[ToolCall(name="cancel", arguments={})])
        return Output(text="Anything else?")


def conclusive_share(*, cases, samples, harm=0.0, rounds=ROUNDS):
    """The share of runs in which any row of a revalidation says better or worse."""
    chance = random.Random(0)
    fields = {"user": {"script": ["Hello.", "Can I cancel?"]}, "tool_results": [{"name": "cancel"}]}
    made = [Case(**fields, checks=["not-tool-call: cancel"], group=str(number)) for number in range(cases)]
    cells = plan(Cell("model", None, None), "model", Prompt(system="The same, in other words."), [None])

    def run():
        risks = {case.group: chance.betavariate(0.7, 1) for case in made}
        grid, results = Grid(made, samples=range(samples)), [[], []]
        for name, added in zip(cells.compared, (0, harm), strict=True):
            grid.add_target(NamedTarget(prompt=name, model="model", target=NoisyAgent(chance, risks, added)))
        for result in grid.run(_SESSION):
            results[result.target].append(result)
        # The log is one more draw, so a flagged case tends to look better on any rerun.
        kinds = ["complaint" if chance.random() < risk else "clean" for risk in risks.values()]
        refs = [CaseRef(id=str(at), conversation_id=str(at), kind=kind) for at, kind in enumerate(kinds)]
        [compared] = Replayed(cells, grid, refs, results).comparisons()
        return any(test.conclusion != "inconclusive" for test in compared.metrics.values())

    return sum(run() for _ in range(rounds)) / rounds


if __name__ == "__main__":
    for title, options in (
        ("unchanged, 16 cases, 1 sample", {"cases": 16, "samples": 1}),
        ("unchanged, 40 cases, 3 samples", {"cases": 40, "samples": 3}),
        ("20 points more risk, 40 cases, 3 samples", {"cases": 40, "samples": 3, "harm": 0.2, "rounds": 200}),
    ):
        print(f"{conclusive_share(**options):6.1%}  {title}", flush=True)
