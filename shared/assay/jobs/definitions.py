"""Parts of state-machine definitions, within the subset of the States language that moto also runs.

A function appears as `${name}`, for which CDK substitutes its ARN.
"""

import json
import re
from typing import Any

State = dict[str, Any]

EXECUTION = {"input.$": "$", "id.$": "$$.Execution.Id", "started.$": "$$.Execution.StartTime"}

BAD_INPUT = ["InputError", "Misconfigured", "NewerFormat"]
"""The errors, by name, that no retry cures and that exit 2."""

_RETRY = [
    {"ErrorEquals": BAD_INPUT, "MaxAttempts": 0},
    {"ErrorEquals": ["Upgrading"], "IntervalSeconds": 300, "MaxAttempts": 288, "BackoffRate": 1},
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


def dispatch(targets: dict[str, str], otherwise: str, suffix: str = "") -> dict[str, State]:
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
        **dispatch({"work": "Work", **({"prepare": "Work", "parts": "Each part"} if fans_out else {})}, "Complete?"),
        **(_each_part() if fans_out else {}),
        **conclude(),
    }
    return {"Comment": f"Runs `assay {kind}`.", "StartAt": "Start", "States": states}


def _each_part() -> dict[str, State]:
    """A part catches its own failure and returns nothing, since `Work` then does whatever has no stored result."""
    part = {
        "Part": {**invoke("job", "Next part"), "Catch": [{"ErrorEquals": ["States.ALL"], "Next": "Part ended"}]},
        **dispatch({"part": "Part"}, "Part ended", " part"),
        "Part ended": {"Type": "Pass", "Result": 0, "End": True},
    }
    return {
        "Each part": {
            "Type": "Map",
            "ItemsPath": "$.parts",
            "ItemSelector": {"run_id.$": "$.run_id", "part.$": "$$.Map.Item.Value", "next": "part"},
            "ItemProcessor": {"ProcessorConfig": {"Mode": "INLINE"}, "StartAt": "Part", "States": part},
            "ResultPath": "$.ended",
            "Next": "Parts ended",
        },
        "Parts ended": {"Type": "Pass", "Parameters": {"run_id.$": "$.run_id", "next": "work"}, "Next": "Work"},
    }


def handler_of(function: str) -> str:
    """Where the code of a definition's function is."""
    return "assay_functions.job.handler" if function == "job" else f"assay_functions.factory.{function}"


def functions_in(definition: State) -> list[str]:
    return sorted(set(re.findall(r"\$\{(\w+)\}", json.dumps(definition))))
