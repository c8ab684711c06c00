"""Finds a deployed environment's settings and resources from its stacks."""

import atexit
import json
import shutil
from base64 import b64decode
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import boto3

from assay.errors import InputError
from assay.files.documents import validate
from assay.settings import Settings, overlaid
from assay.settings.resources import FILE_METADATA, SETTINGS_OUTPUT, stack_name


def deployed_settings(env: str, **flags: Any) -> Settings:
    """Flags, then the environment's own settings. This machine's are ignored, so that both name the same judge."""
    stacks, name = boto3.client("cloudformation"), stack_name(env, "judging")
    try:
        described = stacks.describe_stacks(StackName=name)["Stacks"][0].get("Outputs", [])
    except stacks.exceptions.ClientError as error:
        if error.response["Error"]["Code"] != "ValidationError":
            raise
        described = []
    outputs = {output["OutputKey"]: output["OutputValue"] for output in described}
    if SETTINGS_OUTPUT not in outputs:
        raise InputError(f"no environment {env!r} in this account and region; run: cdk deploy --all -c env={env}")
    values = json.loads(outputs[SETTINGS_OUTPUT])
    validate(Settings, values, f"environment {env}, which may come from a newer version of Assay")
    own = values.get("conversations", {})
    if named := [setting for setting in FILE_METADATA if own.get(setting)]:
        template: Any = stacks.get_template(StackName=name)["TemplateBody"]
        for setting in named:
            # A bundled rubric is only a name.
            if encoded := template.get("Metadata", {}).get(FILE_METADATA[setting]):
                own[setting] = _scratch_file(own[setting], b64decode(encoded))
    return validate(Settings, overlaid(values, flags), "option")


def _scratch_file(name: str, content: bytes) -> Path:
    path = Path(mkdtemp(prefix="assay-"), Path(name).name)
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    path.write_bytes(content)
    return path
