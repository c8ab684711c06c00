"""The options that several commands take."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from assay.insights.selection import Selection

JsonFlag = Annotated[bool, Option("--json", help="Print JSON alone on stdout.")]
Concurrency = Annotated[int | None, Option(min=1, metavar="N", help="The most model calls in flight.")]
MaxCost = Annotated[float | None, Option(min=0, metavar="USD", help="A hard cap on this run's spending.")]
DryRun = Annotated[bool, Option("--dry-run", help="Estimate calls and cost; call no model.")]
Detach = Annotated[bool, Option("--detach", help="Start the job and return; `assay jobs list` shows it.")]
By = Annotated[str | None, Option(metavar="NAME", help="Who is doing this. The default is your login name.")]
Everything = Annotated[bool, Option("--all", help="Show every dimension and slice, not only those that differ.")]
ToolsFile = Annotated[Path | None, Option(metavar="FILE.py", help="Its class Tools serves whole conversations.")]
McpServer = Annotated[str | None, Option(metavar="COMMAND|URL", help="An MCP server serves whole conversations.")]
Agent = Annotated[str | None, Option(metavar="COMMAND|URL", help="Your own agent writes each reply, on this machine.")]
AgentVersion = Annotated[str | None, Option(metavar="TEXT", help="Reuse its replies while this stays the same.")]

Since = Annotated[str | None, Option(metavar="WHEN", help="From a UTC date or time (2026-12-01), or an age: 7d.")]
CohortOption = Annotated[str | None, Option(metavar="EXPERIMENT=VARIANT", help="Only one cohort.")]
PromptIdOption = Annotated[str | None, Option(metavar="ID", help="Only the conversations that name this prompt.")]
JudgeVersionOption = Annotated[str | None, Option(metavar="ID", help="The default is the current judge.")]


@dataclass
class SelectionOptions:
    """Which judged conversations a command looks at."""

    since: Since = None
    until: Annotated[str | None, Option(metavar="WHEN", help="Up to this; a date includes its whole day.")] = None
    cohort: CohortOption = None
    surface: Annotated[str | None, Option(metavar="NAME", help="Only one surface.")] = None
    prompt_id: PromptIdOption = None
    topic: Annotated[str | None, Option(metavar="NAME", help="Only one of `assay topics`.")] = None
    judge_version: JudgeVersionOption = None

    def parse(self) -> "Selection":
        from assay.insights.selection import parse_selection

        return parse_selection(**asdict(self))
