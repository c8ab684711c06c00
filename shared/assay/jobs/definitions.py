"""Parts of state-machine definitions, within the subset of the States language that moto also runs.

A function appears as `${name}`, for which CDK substitutes its ARN.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

State = dict[str, Any]

EXECUTION = {"input.$": "$", "id.$": "$$.Execution.Id", "started.$": "$$.Execution.StartTime"}

BAD_INPUT = ["InputError", "Misconfigured", "NewerFormat"]
"""The errors, by name, that no retry cures and that exit 2."""

_NO_HANDLER = ["Runtime.ImportModuleError", "Runtime.HandlerNotFound"]
_RETRY = [
    {"ErrorEquals": BAD_INPUT, "MaxAttempts": 0},
    {"ErrorEquals": ["Upgrading"], "IntervalSeconds": 300, "MaxAttempts": 288, "BackoffRate": 1},
    # A deployment changes a function's handler and its code one after the other, so for a while they may not match.
    {"ErrorEquals": _NO_HANDLER, "IntervalSeconds": 30, "MaxAttempts": 10, "BackoffRate": 1},
    {
        "ErrorEquals": [
            "Lambda.TooManyRequestsException",
            "Lambda.ServiceException",
            "Lambda.AWSLambdaException",
            "Lambda.SdkClientException",
            "Sandbox.Timedout",
        ],
        "IntervalSeconds": 2,
        "MaxAttempts": 10,
        "BackoffRate": 2,
        "MaxDelaySeconds": 120,
        "JitterStrategy": "FULL",
    },
    # Tasks are idempotent, so one that died or met a storage error is safe to run again.
    {"ErrorEquals": ["States.ALL"], "IntervalSeconds": 1, "MaxAttempts": 3, "BackoffRate": 2},
]


def invoke(function: str, following: str) -> State:
    return {
        "Type": "Task",
        "Resource": "arn:aws:states:::lambda:invoke",
        "Parameters": {"FunctionName": f"${{{function}}}", "Payload.$": "$"},
        "OutputPath": "$.Payload",
        "Retry": _RETRY,
        "Next": following,
    }


def _dispatch(targets: dict[str, str], otherwise: str, suffix: str = "") -> dict[str, State]:
    """A state named `Next` that follows a `Task`: it waits if asked to, then goes where `next` says.

    Names must be unique in a whole definition, so a second use gives them a `suffix`.
    """
    choices = [{"Variable": "$.next", "StringEquals": name, "Next": state} for name, state in targets.items()]
    following, wait, waited = (name + suffix for name in ("Next", "Wait", "Waited"))
    return {
        following: {
            "Type": "Choice",
            "Choices": [{"Variable": "$.wait", "NumericGreaterThan": 0, "Next": wait}, *choices],
            "Default": otherwise,
        },
        wait: {"Type": "Wait", "SecondsPath": "$.wait", "Next": waited},
        waited: {"Type": "Pass", "Result": 0, "ResultPath": "$.wait", "Next": following},
    }


def conclude() -> dict[str, State]:
    """A state named `Complete?` that ends the execution as the last task's `ending` says."""
    return {
        "Complete?": {
            "Type": "Choice",
            "Choices": [{"Variable": "$.error", "IsPresent": True, "Next": "Incomplete"}],
            "Default": "Complete",
        },
        "Complete": {"Type": "Succeed"},
        "Incomplete": {"Type": "Fail", "ErrorPath": "$.error", "CausePath": "$.summary"},
    }


def single_task(kind: str, *, fans_out: bool = False) -> State:
    """A job that one function does, in as many invocations as it takes. Each kind has its own `${job}`."""
    states = {
        "Start": {"Type": "Pass", "Parameters": {**EXECUTION, "kind": kind}, "Next": "Work"},
        "Work": invoke("job", "Next"),
        **_dispatch({"prepare": "Work", "work": "Work"}, "Complete?"),
        **conclude(),
    }
    if fans_out:
        add_parts(states, {"work": "job"})
    return {"Comment": f"Runs `assay {kind}`.", "StartAt": "Start", "States": states}


def child(functions: Mapping[str, str], end: str, suffix: str = "") -> dict[str, State]:
    """The states of a Map's child, which calls the function that `next` names until there is none.

    It catches its own failure and returns nothing: what follows the Map learns what happened from storage.
    """
    caught = [{"ErrorEquals": ["States.ALL"], "Next": end}]
    names = {step: step.title() + suffix for step in functions}
    return {
        **{names[step]: {**invoke(each, f"Next{suffix}"), "Catch": caught} for step, each in functions.items()},
        **_dispatch(names, end, suffix),
        end: {"Type": "Pass", "Result": 0, "End": True},
    }


def add_parts(states: dict[str, State], functions: Mapping[str, str], *fields: str) -> None:
    """Let a task hand out `parts`, which run side by side before its `next` does. Each gets these `fields` of it."""
    states["Next"]["Choices"].insert(0, {"Variable": "$.parts_at_once", "NumericGreaterThan": 0, "Next": "Each part"})
    given = {f"{name}.$": f"$.{name}" for name in ("run_id", "next", *fields)}
    part = child(functions, "Part ended", " part")
    states["Each part"] = {
        "Type": "Map",
        "ItemsPath": "$.parts",
        "ItemSelector": {**given, "part.$": "$$.Map.Item.Value", "wait": 0},
        "ItemProcessor": {"ProcessorConfig": {"Mode": "INLINE"}, "StartAt": "Next part", "States": part},
        "ResultPath": "$.ended",
        "Next": "Parts ended",
    }
    states["Parts ended"] = {"Type": "Pass", "Result": 0, "ResultPath": "$.parts_at_once", "Next": "Next"}


def handler_of(function: str) -> str:
    """Where the code of a definition's function is."""
    return "assay_functions.job.handler" if function == "job" else f"assay_functions.factory.{function}"


def functions_in(definition: State) -> list[str]:
    return sorted(set(re.findall(r"\$\{(\w+)\}", json.dumps(definition))))
