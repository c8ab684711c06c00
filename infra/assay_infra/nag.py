"""Exceptions to cdk-nag's AWS Solutions rules, each made where it applies and with its reason."""

import json
from typing import Any

from aws_cdk import Acknowledgment, Stack, Validations
from constructs import IConstruct


def accept(construct: IConstruct, rule: str, reason: str) -> None:
    Validations.of(construct).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))


def accept_wildcard(construct: IConstruct, arn: str, reason: str) -> None:
    accept(construct, f"IAM5[Resource::{_as_nag_names_it(Stack.of(construct).resolve(arn))}]", reason)


def _as_nag_names_it(value: Any) -> str:
    match value:
        case {"Fn::Join": [separator, parts]}:
            return str(separator).join(map(_as_nag_names_it, parts))
        case {"Fn::ImportValue": name}:
            return str(name)
        case {"Ref": name}:
            return f"<{name}>"
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
