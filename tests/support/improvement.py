"""A simulated runner and author around the real search, sealed set and measurement."""

import random
from dataclasses import dataclass, field
from itertools import count

from assay.core.changes import PromptChange
from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.evaluation.results import SampleResult
from assay.factory.authoring.proposer import Edit
from assay.insights.improvement.measurement import measure
from assay.insights.improvement.sealed import CaseMemory
from assay.insights.improvement.search import ROUNDS, Search
from assay.storage.ports import Item, encode

START = Prompt(system="Answer.")
HELPS = "Helpful rule"


class ItemsInMemory(dict):
    def query(self, partition, prefix=""):
        return iter(self.values())

    def put(self, partition, key, record, expires=None):
        item = Item(key, encode(record), 0)
        return self.setdefault(key, item) is item


@dataclass
class World:
    """The prompt passes 60% of cases, and with a helpful edit `gain` more. One proposed edit in three is that one."""

    seed: int
    gain: float
    noise: float
    """The share of replies that are drawn afresh. The others follow from how hard their case is."""
    calls: int = 0
    items: ItemsInMemory = field(default_factory=ItemsInMemory)

    def __post_init__(self):
        self.random, self.numbers, self.cases, self.hardness = random.Random(self.seed), count(), [], []
        self.add_cases(200)

    def add_cases(self, how_many):
        self.cases += [Case(input={"q": f"{self.seed} {next(self.numbers)}"}) for _ in range(how_many)]
        self.hardness += [self.random.random() for _ in range(how_many)]

    def passes(self, text, case):
        self.calls += 1
        hardness = self.random.random() if self.random.random() < self.noise else self.hardness[case]
        return hardness < 0.6 + self.gain * (HELPS in text)

    def run(self, prompt, cases):
        statuses = {case: "passed" if self.passes(prompt.system, case) else "failed" for case in cases}
        return {case: SampleResult(target=0, case=case, sample=0, status=status) for case, status in statuses.items()}

    def instruction(self):
        return f"{HELPS if self.random.random() < 1 / 3 else 'Idle rule'} {next(self.numbers)}."

    def propose(self, *_):
        return [Edit(change=PromptChange(add=self.instruction()), fixes="", risk="") for _ in range(3)]

    def finalist(self, cases):
        search = Search(best=START, results=self.run(START, cases), run=self.run, propose=self.propose)
        search.run_rounds(ROUNDS)
        return search.best if search.lead > 0 else None

    def claims_a_gain(self):
        memory, study = CaseMemory(self.items, self.cases, ["prompt"]), str(next(self.numbers))
        try:
            split = memory.split(study)
        except InputError:
            return False
        memory.note_search(split)
        if (finalist := self.finalist(split.search)) is None:
            return False
        look = memory.open(split, study)
        before, after = (self.run(prompt, split.sealed) for prompt in (START, finalist))
        return measure(self.cases, split.groups, before, after, look).conclusion == "better"

    def claims_within(self, runs, new_cases=0):
        """Somebody runs it again until it passes."""
        for _ in range(runs):
            if self.claims_a_gain():
                return True
            self.add_cases(new_cases)
        return False


def is_proposal(call):
    return call.system.startswith("You improve a prompt")


def edits(*changes, tool=""):
    """The author's reply. Each change is an action, a quote and a text."""
    reasons = {"fixes": "The cause.", "risk": "Little.", "tool": tool}
    return {"edits": [{"action": action, "quote": quote, "text": text, **reasons} for action, quote, text in changes]}
