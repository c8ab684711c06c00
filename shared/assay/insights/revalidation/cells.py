"""Which cells a revalidation fills, and which pairs of them answer a question."""

from dataclasses import dataclass, field, replace

from assay.core.changes import without
from assay.core.prompts import Prompt
from assay.insights.instructions import Instruction, split
from assay.insights.revalidation.results import Question
from assay.settings import Effort


@dataclass(frozen=True)
class Cell:
    model: str
    prompt: Prompt | None
    """None is each case's own."""
    effort: Effort | None


@dataclass
class Cells:
    """A cell's position counts through `compared`, and on through `ablated`."""

    baseline: Cell
    compared: dict[str, Cell] = field(default_factory=dict)
    ablated: dict[str, Cell] = field(default_factory=dict)
    questions: dict[tuple[int, int], tuple[Question, str]] = field(default_factory=dict)
    """Each with its title, by the positions of the cells before and after."""
    ablations: dict[tuple[int, int], Instruction] = field(default_factory=dict)
    """By the positions of the cells that have it and lack it."""

    @property
    def everything(self) -> dict[str, Cell]:
        return self.compared | self.ablated

    def prompt_name(self, cell: Cell) -> str:
        return "control" if cell.prompt == self.baseline.prompt else "new"

    def add(self, cell: Cell) -> int:
        name = f"{cell.model}, {self.prompt_name(cell)} prompt" + (f", {cell.effort} effort" if cell.effort else "")
        self.compared[name] = cell
        return list(self.compared).index(name)

    def ask(self, question: Question, title: str, before: Cell, after: Cell) -> None:
        pair = (self.add(before), self.add(after))
        if before != after:
            self.questions.setdefault(pair, (question, title))

    def ablate(self, cell: Cell, system: str, *, as_it_is: bool) -> None:
        """`as_it_is` says that `cell` gives every case just this system prompt, and so can stand for the whole one."""
        whole = cell.prompt or Prompt(system=system)

        def add_ablated(name: str, prompt: Prompt) -> int:
            self.ablated[name] = replace(cell, prompt=prompt)
            return list(self.everything).index(name)

        before = self.add(cell) if as_it_is else add_ablated("the whole prompt", whole)
        for each in split(system):
            shorter = replace(whole, system=without(system, each.start, each.end))
            self.ablations[before, add_ablated(lacking(each.id), shorter)] = each


def lacking(instruction_id: str) -> str:
    """The name of the cell whose prompt lacks that instruction."""
    return f"without {instruction_id}"


def plan(baseline: Cell, model: str, prompt: Prompt | None, efforts: list[Effort | None]) -> Cells:
    cells = Cells(baseline)
    cells.add(baseline)
    shipped = Cell(baseline.model, prompt, baseline.effort)
    for effort in efforts:
        new, at = Cell(model, prompt, effort), f" at {effort} effort" if effort else ""
        if model == baseline.model:
            cells.ask("effort", f"Is {effort} effort worse than {baseline.effort or 'the default'}?", shipped, new)
        else:
            cells.ask("model", f"Is {model}{at} worse than {baseline.model}?", shipped, new)
        title = f"Does the new prompt beat control on {model}{at}?"
        cells.ask("prompt", title, Cell(model, baseline.prompt, effort), new)
        cells.ask("overall", f"Is the new configuration{at}, as a whole, worse than the baseline?", baseline, new)
    cells.ask("prompt_before", f"Did the new prompt beat control before, on {baseline.model}?", baseline, shipped)
    return cells
