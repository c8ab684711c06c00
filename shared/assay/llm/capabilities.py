"""What a model's name says about the parameters that it takes. Providers learn the rest from refusals."""

import re

from assay.core.request_parts import RESPONSES_PREFIX
from assay.settings import Endpoint

_OPENAI_REASONING = re.compile(r"o\d|gpt-[5-9]")
_CLAUDE_WITH_TEMPERATURE = re.compile(r"claude-(3|\w+-4-[0-6])")


def is_openai_reasoning_model(model: str) -> bool:
    return bool(_OPENAI_REASONING.match(model.removeprefix(RESPONSES_PREFIX)))


def takes_temperature(to: Endpoint) -> bool:
    if to.provider in ("anthropic", "bedrock"):
        return bool(_CLAUDE_WITH_TEMPERATURE.search(to.model))
    return to.effort == "none" or not is_openai_reasoning_model(to.model)
