"""Which cells a revalidation fills, and which pairs of them answer a question."""

from dataclasses import dataclass, field, replace
from typing import Literal

from assay.core.changes import without
from assay.core.prompts import Prompt
from assay.insights.instructions import Instruction, split
from assay.insights.revalidation.results import Question
from assay.settings import Effort


@dataclass(frozen=True)
class Configuration:
    model: str
    prompt: Prompt | None
    """None is the prompt that each case recorded."""
    effort: Effort | None


@dataclass
class Cells:
    baseline: Configuration
    cells: dict[str, Configuration] = field(default_factory=dict)
    questions: list[tuple[Question, str, str, str]] = field(default_factory=list)
    """Each with its title, and the cells before and after."""
    ablations: list[tuple[Instruction, str, str]] = field(default_factory=list)
    """Each with the cells that have it and lack it."""
    ablated: dict[str, Configuration] = field(default_factory=dict)

    @property
    def everything(self) -> dict[str, Configuration]:
        return self.cells | self.ablated

    def prompt_name(self, configuration: Configuration) -> Literal["control", "new"]:
        return "control" if configuration.prompt == self.baseline.prompt else "new"

    def cell(self, configuration: Configuration) -> str:
        name = f"{configuration.model}, {self.prompt_name(configuration)} prompt"
        name += f", {configuration.effort} effort" if configuration.effort else ""
        self.cells[name] = configuration
        return name

    def ask(self, question: Question, title: str, before: Configuration, after: Configuration) -> None:
        pair = (self.cell(before), self.cell(after))
        if before != after and all(asked[2:] != pair for asked in self.questions):
            self.questions.append((question, title, *pair))

    def ablate(self, whole: Configuration, prompt: str, *, as_it_is: bool) -> None:
        """`as_it_is` says that `whole` gives every case just this prompt, so that its cell can serve."""
        name = self.cell(whole) if as_it_is else "the whole prompt"
        given = whole.prompt or Prompt(system=prompt)
        if not as_it_is:
            self.ablated[name] = replace(whole, prompt=given)
        for each in split(prompt):
            shorter = replace(given, system=without(prompt, each.start, each.end))
            self.ablated[lacking(each.id)] = replace(whole, prompt=shorter)
            self.ablations.append((each, name, lacking(each.id)))


def lacking(instruction_id: str) -> str:
    """The name of the cell whose prompt lacks that instruction."""
    return f"without {instruction_id}"


def plan(baseline: Configuration, model: str, prompt: Prompt | None, efforts: list[Effort | None]) -> Cells:
    cells = Cells(baseline)
    cells.cell(baseline)
    shipped = Configuration(baseline.model, prompt, baseline.effort)
    for effort in efforts:
        new, at = Configuration(model, prompt, effort), f" at {effort} effort" if effort else ""
        if model == baseline.model:
            cells.ask("effort", f"Is {effort} effort worse than {baseline.effort or 'the default'}?", shipped, new)
        else:
            cells.ask("model", f"Is {model}{at} worse than {baseline.model}?", shipped, new)
        title = f"Does the new prompt beat control on {model}{at}?"
        cells.ask("prompt", title, Configuration(model, baseline.prompt, effort), new)
        cells.ask("overall", f"Is the new configuration{at}, as a whole, worse than the baseline?", baseline, new)
    cells.ask("prompt_before", f"Did the new prompt beat control before, on {baseline.model}?", baseline, shipped)
    return cells
