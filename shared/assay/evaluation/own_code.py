"""The team's own agent and tools. They run in the command that names them, so they are no part of a job's input."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class OwnCode:
    agent: str | None = None
    """A command or a URL that writes each reply."""
    agent_version: str | None = None
    tools: Path | None = None
    mcp: str | None = None

    @property
    def names_any(self) -> bool:
        return any(each is not None for each in (self.agent, self.tools, self.mcp))


NO_CODE = OwnCode()
