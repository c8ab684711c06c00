"""A team's own tools, from an MCP server. Only a command that was given `--mcp` imports this, and so the extra."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, cast

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, ConnectionClosedError, MCPError, RequestTimeoutError, StdioServerParameters, stdio_client
from mcp.types import TextContent

from assay.core.prompts import Tool, as_text
from assay.evaluation.checks.structure import NotJson, parse_json
from assay.evaluation.simulation.scenario import ToolResult
from assay.files.text import one_line
from assay.llm.errors import Unusable

_STATE = "state"
_MOST_PAGES = 100


@contextmanager
def mcp_tools(server: str | list[str], seconds: float) -> Iterator["_Connection"]:
    """A command is started anew for each conversation. A server at an address keeps its state between them."""
    # The stack is closed without our own errors, which the client would wrap in an ExceptionGroup.
    stack, transport = ExitStack(), cast(Any, server)
    try:
        with _as_unusable():
            if isinstance(server, list):
                parameters = StdioServerParameters(command=server[0], args=server[1:], env=dict(os.environ))
                transport = stdio_client(parameters, sys.__stderr__ or sys.stderr)
            portal = stack.enter_context(start_blocking_portal())
            client = Client(transport, read_timeout_seconds=seconds)
            stack.enter_context(portal.wrap_async_context_manager(client))
            connection = _Connection(portal, client)
        yield connection
    finally:
        with suppress(Exception):  # A server that died has been reported already.
            stack.close()


class _Connection:
    def __init__(self, portal: BlockingPortal, client: Client) -> None:
        self._portal, self._client = portal, client
        listed = portal.call(self._list)
        self._reads = {tool.name for tool in listed if tool.annotations and tool.annotations.read_only_hint}
        self._has_state = any(tool.name == _STATE for tool in listed)
        offered = (tool for tool in listed if tool.name != _STATE)
        self.definitions = [
            Tool(name=tool.name, description=tool.description or "", parameters=tool.input_schema) for tool in offered
        ]

    async def _list(self) -> list[Any]:
        tools, cursor = [], None
        for _ in range(_MOST_PAGES):
            page = await self._client.list_tools(cursor=cursor)
            tools += page.tools
            if not (cursor := page.next_cursor):
                break
        return tools

    def call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        with _as_unusable():
            try:
                result = self._portal.call(self._client.call_tool, name, arguments)
            except (ConnectionClosedError, RequestTimeoutError):
                raise
            except MCPError as refusal:
                return ToolResult(name=name, result=str(refusal), is_error=True)
        parts = [each.text if isinstance(each, TextContent) else f"[{each.type}]" for each in result.content]
        text = "\n".join(parts) or as_text(result.structured_content or "")
        writes = False if name in self._reads else None
        return ToolResult(name=name, result=text, is_error=result.is_error, writes=writes)

    def state(self) -> Any:
        if not self._has_state:
            return None
        if (result := self.call(_STATE, {})).is_error:
            raise Unusable(f"the MCP server's state tool failed: {one_line(result.text)}")
        with suppress(NotJson):
            return parse_json(result.text)
        return result.text


@contextmanager
def _as_unusable() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 - Each transport raises its own kinds.
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        raise Unusable(f"no answer from the MCP server: {one_line(str(cause)) or type(cause).__name__}") from None
