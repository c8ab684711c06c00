"""The providers, and each one's default models."""

import os
from functools import cache
from typing import Annotated, Literal, cast, get_args

from pydantic import BaseModel, BeforeValidator

from assay.errors import InputError

AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
ProviderName = Literal["local", "anthropic", "bedrock", "openai", "azure"]
Role = Literal["author", "runner", "judge", "user", "ask"]
Effort = Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], AnyCase]

LOCAL_MODEL = "ibm-granite/granite-3.3-2b-instruct:Q4_K"
OPENAI_URL = "https://api.openai.com/v1"
KEY_VARIABLES: dict[ProviderName, str] = {
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "azure": "AZURE_OPENAI_API_KEY",
}
_CLAUDE = {
    "author": "claude-sonnet-5-6",
    "runner": "claude-haiku-5-5",
    "judge": "claude-sonnet-5-6",
    "ask": "claude-haiku-5-5",
}
# The inference profile that keeps a region's calls in its geography, by the start of the region's name.
_GEOGRAPHIES = {
    "us-gov-": "us-gov",
    "us-": "us",
    "ca-": "us",
    "eu-": "eu",
    "ap-northeast-1": "jp",
    "ap-northeast-3": "jp",
    "ap-southeast-2": "au",
    "ap-southeast-4": "au",
}


class Endpoint(BaseModel, frozen=True):
    """A model, and how it is asked. Its server's address always comes from the settings in force."""

    provider: ProviderName
    model: str
    effort: Effort | None = None
    context: int
    """In tokens."""


def split_model(name: str) -> tuple[ProviderName | None, str]:
    """A model's name may start with its provider, as in `openai:gpt-5`."""
    prefix, _, rest = name.partition(":")
    return (cast(ProviderName, prefix), rest) if rest and prefix in get_args(ProviderName) else (None, name)


def default_model(provider: ProviderName, role: Role) -> str | None:
    if provider == "bedrock":
        region = aws_region()
        geography = next((name for start, name in _GEOGRAPHIES.items() if region.startswith(start)), None)
        if geography is None:
            raise InputError(
                f"Assay knows no inference profile that keeps calls from {region} in its geography. Set {role}_model, "
                f"for example to global.anthropic.{_CLAUDE[role]}, which may send conversations to any region"
            )
        return f"{geography}.anthropic.{_CLAUDE[role]}"
    return {"local": LOCAL_MODEL, "anthropic": _CLAUDE[role]}.get(provider)


def aws_region() -> str:
    """The region that Bedrock is called in. While the CDK builds the stacks, it is the one that they are for."""
    given = (os.environ.get(name) for name in ("CDK_DEFAULT_REGION", "AWS_DEFAULT_REGION", "AWS_REGION"))
    return next(filter(None, given), None) or _configured_region()


@cache
def _configured_region() -> str:
    import boto3

    return boto3.Session().region_name or "us-east-1"
