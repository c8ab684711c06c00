"""What a model's name says about the parameters that it takes. Providers learn the rest from refusals."""

import re

from assay.core.request_parts import RESPONSES_PREFIX
from assay.settings import Endpoint

_OPENAI_REASONING = re.compile(r"o\d|gpt-[5-9]")
_CLAUDE_WITH_TEMPERATURE = re.compile(r"claude-(3|\w+-4-[0-6])")
_CLAUDE_WITHOUT_EFFORT = re.compile(r"claude-(3|haiku-4|sonnet-4-[05]|opus-4-[01]|(sonnet|opus)-4-20)")


def is_openai_reasoning_model(model: str) -> bool:
    return bool(_OPENAI_REASONING.match(model.removeprefix(RESPONSES_PREFIX)))


def takes_temperature(to: Endpoint) -> bool:
    if to.provider in ("anthropic", "bedrock"):
        return bool(_CLAUDE_WITH_TEMPERATURE.search(to.model))
    return to.effort == "none" or not is_openai_reasoning_model(to.model)


def claude_effort(model: str, effort: str | None) -> str | None:
    """A model without effort does not think, which is as low as effort goes. A higher level must not vanish."""
    return None if effort == "none" or (effort == "low" and _CLAUDE_WITHOUT_EFFORT.search(model)) else effort
