"""Finds a deployed environment's settings and resources from its stacks."""

import json
from typing import Any

import boto3

from assay.errors import InputError
from assay.settings import Settings, load_settings


def deployed_settings(env: str, **flags: Any) -> Settings:
    """The environment's own settings, which outrank this machine's so that both name the same judge; then flags."""
    stacks = boto3.client("cloudformation")
    try:
        stack = stacks.describe_stacks(StackName=f"assay-{env}-stateful")["Stacks"][0]
    except stacks.exceptions.ClientError as error:
        if error.response["Error"]["Code"] != "ValidationError":
            raise
        raise InputError(
            f"no environment {env!r} in this account and region; run: cdk deploy --all -c env={env}"
        ) from None
    outputs = {output["OutputKey"]: output["OutputValue"] for output in stack.get("Outputs", [])}
    return load_settings(**json.loads(outputs["Settings"]) | {k: v for k, v in flags.items() if v is not None})
