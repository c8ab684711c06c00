"""A team's own tools, as a Python class or an MCP server. No job's input can name either: only a command line does."""

import importlib.util
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from pydantic import PydanticUserError, TypeAdapter
from pydantic_core import to_jsonable_python

from assay.core.prompts import Tool
from assay.errors import InputError
from assay.evaluation.programs import command_line, is_url
from assay.evaluation.simulation.scenario import ToolResult
from assay.evaluation.simulation.tools import ToolProvider
from assay.files.text import one_line
from assay.llm.errors import Unusable
from assay.settings import Settings

SECONDS = 60
_MODULE = "assay_own_tools"
_LOADING = threading.Lock()
Result = TypeVar("Result")


def own_tools(settings: Settings, file: Path | None, mcp: str | None) -> ToolProvider | None:
    """For `--tools` and `--mcp`. They are tried once here, before anything is paid for."""
    seconds = settings.call_timeout or SECONDS
    provider: ToolProvider
    if mcp is not None:
        if file:
            raise InputError("give --tools or --mcp, not both")
        if importlib.util.find_spec("mcp") is None:
            raise InputError("--mcp needs an extra: pip install 'prompt-assay[mcp]'")
        from assay.evaluation.simulation.mcp_tools import mcp_tools

        option, provider = "--mcp", partial(mcp_tools, mcp if is_url(mcp) else command_line(mcp, "--mcp"), seconds)
    elif file:
        option, provider = f"--tools {file}", partial(_python_tools, file, seconds)
    else:
        return None
    try:
        with redirect_stdout(sys.stderr), provider() as tools:
            if not tools.definitions:
                lack = "its class Tools has no method; add one for each tool" if file else "the server has no tools"
                raise Unusable(lack)
    except Unusable as error:
        raise InputError(f"{option}: {error}") from None
    return provider


@contextmanager
def _python_tools(path: Path, seconds: float) -> Iterator["_Instance"]:
    """The file is run anew for each conversation, so that its module's variables start afresh too."""
    if path.suffix != ".py" or not path.is_file():
        raise Unusable("there is no such Python file; give one that has a class named Tools")
    with closing(_Worker(seconds)) as worker:
        with _LOADING:
            module = worker.run("loading the tools", partial(_load, path))
        if not callable(getattr(module, "Tools", None)):
            raise Unusable("it has no class named Tools")
        yield _Instance(worker.run("Tools()", module.Tools), worker)


def _load(path: Path) -> Any:
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    spec = importlib.util.spec_from_file_location(_MODULE, path)
    assert spec and spec.loader
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class _Worker:
    """One thread for all of a conversation's calls, as SQLite demands. One that hangs is left behind."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def run(self, what: str, function: Callable[[], Result]) -> Result:
        future: Future[Result] = Future()
        self._tasks.put((function, future))
        try:
            error = future.exception(self._seconds)
        except TimeoutError:
            raise Unusable(f"{what} took over {self._seconds:g} s; ASSAY_CALL_TIMEOUT allows more") from None
        if error:
            raise Unusable(f"{what} raised {_described(error)}")
        return future.result()

    def close(self) -> None:
        self._tasks.put(None)

    def _serve(self) -> None:
        for function, future in iter(self._tasks.get, None):
            try:
                future.set_result(function())
            except BaseException as error:  # noqa: BLE001 - The team's code may call sys.exit.
                future.set_exception(error)


class _Instance:
    def __init__(self, tools: Any, worker: _Worker) -> None:
        self._tools, self._worker = tools, worker
        public = (name for name in dir(tools) if not name.startswith("_") and name != "state")
        self._methods = {name: getattr(tools, name) for name in public if _is_method(tools, name)}
        self.definitions = [_definition(name, method) for name, method in self._methods.items()]

    def call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        def run() -> ToolResult:
            try:
                value = _finished(self._methods[name](**to_jsonable_python(arguments)))
            except Exception as error:  # noqa: BLE001 - An agent in production is shown the error too.
                return ToolResult(name=name, result=_described(error), is_error=True)
            return ToolResult(name=name, result="" if value is None else _plain(value))

        return self._worker.run(f"the tool {name}", run)

    def state(self) -> Any:
        def read() -> Any:
            state = getattr(self._tools, "state", None)
            return _plain(_finished(state()) if callable(state) else state)

        return self._worker.run("state()", read)


def _is_method(tools: Any, name: str) -> bool:
    """Told without running a property."""
    found = inspect.getattr_static(tools, name, None)
    return isinstance(found, classmethod) or (callable(found) and not inspect.isclass(found))


def _definition(name: str, method: Any) -> Tool:
    description = inspect.getdoc(method) or ""
    with suppress(PydanticUserError, NameError):
        return Tool(name=name, description=description, parameters=TypeAdapter(method).json_schema())
    return Tool(name=name, description=description)


def _finished(value: Any) -> Any:
    if not inspect.isawaitable(value):
        return value
    import asyncio

    return asyncio.run(asyncio.wait_for(value, None))  # `run` alone takes no awaitable but a coroutine.


def _plain(value: Any) -> Any:
    """A copy as JSON, which a later call cannot change."""
    return to_jsonable_python(value, fallback=str)


def _described(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}", 1000)
