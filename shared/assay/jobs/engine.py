"""Runs a definition on moto's Step Functions engine, with the real handlers in this process.

Everything private to moto that Assay relies on is in this file, which is why moto is pinned exactly. The engine is
used without `mock_aws`, so the user's own AWS credentials stay in force for Bedrock.
"""

import io
import json
import logging
import math
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pkgutil import resolve_name
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import patch
from uuid import uuid4

from assay.errors import AssayError, InputError
from assay.jobs.definitions import handler_of
from assay.records import now

_PARSER = "moto.stepfunctions.parser"


class LocalContext:
    """The part of a Lambda's context that the handlers use."""

    def __init__(self, timeout: float = math.inf) -> None:
        self._deadline = time.monotonic() + timeout

    def get_remaining_time_in_millis(self) -> float:
        return (self._deadline - time.monotonic()) * 1000


class InProcessLambda:
    """The part of a Lambda client that the engine calls."""

    def __init__(self, timeout: float = math.inf) -> None:
        self._timeout = timeout

    def invoke(self, FunctionName: str, Payload: bytes) -> dict[str, Any]:
        name = FunctionName.removeprefix("${").removesuffix("}")
        try:
            handler = resolve_name(handler_of(name))
            return _response(handler(json.loads(Payload), LocalContext(self._timeout)))
        except Exception as error:  # noqa: BLE001 (Lambda reports any exception to the state machine by name)
            if not isinstance(error, AssayError):
                traceback.print_exc()
            failure = {"errorType": type(error).__name__, "errorMessage": str(error)}
            return {**_response(failure), "FunctionError": "Unhandled"}


def _response(payload: object) -> dict[str, Any]:
    return {"StatusCode": 200, "Payload": io.BytesIO(json.dumps(payload).encode())}


def _import_engine() -> ModuleType:
    """The engine imports one helper from `moto.batch`, whose `__init__` would load all of EC2: 2 s and 135 MB."""
    name = f"{_PARSER}.backend.execution_worker"
    if "moto.batch" in sys.modules or not (batch := find_spec("moto.batch")):
        return import_module(name)
    sys.modules[batch.name] = module_from_spec(batch)
    try:
        return import_module(name)
    finally:
        del sys.modules[batch.name]


@contextmanager
def _without_waste() -> Iterator[None]:
    """The engine keeps a history that nobody reads here, and builds a JSONPath parser for each path at each state."""
    with ExitStack() as patches:
        history = f"{_PARSER}.asl.eval.event.event_manager.EventManager._publish_history_event"
        patches.enter_context(patch(history, lambda *event, **details: None))
        for name in ("utils.json_path", "component.common.path.result_path"):
            module = import_module(f"{_PARSER}.asl.{name}")
            patches.enter_context(patch.object(module, "parse", cache(module.parse)))
        yield


def handlers_in_process(client: InProcessLambda) -> AbstractContextManager[object]:
    """While this is open, moto's Lambda tasks go to `client`."""
    seam = f"{_PARSER}.asl.component.state.exec.state_task.lambda_eval_utils.boto_client_for"
    return patch(seam, lambda **where: client)


def check_installed() -> None:
    if missing := [name for name in ("moto", "antlr4") if name not in sys.modules and not find_spec(name)]:
        advice = "install Assay with its `local` extra, as in pip install '.[local]'"
        raise InputError(f"running on this machine needs {missing[0]}: {advice}")


def execute(definition: dict[str, Any], given: object, client: InProcessLambda | None = None) -> dict[str, Any]:
    """Run to the end. The result has the keys of `DescribeExecution`: status, then output or error and cause."""
    check_installed()
    workers = _import_engine()
    from moto.stepfunctions.parser.asl.eval import evaluation_details as details
    from moto.stepfunctions.parser.utils import TMP_THREADS

    logging.getLogger("moto").setLevel(logging.CRITICAL)
    # A Map worker takes its next item by recursion.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 20_000))
    name, role = uuid4().hex, "arn:aws:iam::000000000000:role/local"
    machine = "arn:aws:states:us-east-1:000000000000:stateMachine:local"
    worker = workers.SyncExecutionWorker(
        evaluation_details=details.EvaluationDetails(
            details.AWSExecutionDetails("000000000000", "us-east-1", role),
            details.ExecutionDetails(f"{machine}:{name}", name, role, given, now().isoformat()),
            details.StateMachineDetails(machine, "local", "STANDARD", json.dumps(definition)),
        ),
        exec_comm=SimpleNamespace(terminated=lambda: None),
        cloud_watch_logging_session=None,
        activity_store={},
    )
    with handlers_in_process(client or InProcessLambda()), _without_waste():
        worker.start()
    TMP_THREADS.clear()
    if failure := getattr(worker.env.program_state(), "error", None):
        return {"status": "FAILED", "error": failure.get("error"), "cause": failure.get("cause")}
    return {"status": "SUCCEEDED", "output": json.dumps(worker.env.states.get_input())}
