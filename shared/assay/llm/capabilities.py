"""Which parameters a model takes: what its name says, and what its refusals show."""

import re
from collections.abc import Callable, Hashable, Mapping

from assay.core.request_parts import RESPONSES_PREFIX
from assay.llm.calls import Reply
from assay.llm.errors import Rejected
from assay.settings import Endpoint

_OPENAI_REASONING = re.compile(r"o\d|gpt-[5-9]")
_CLAUDE_WITH_TEMPERATURE = re.compile(r"claude-(3|\w+-4-[0-6])")


def is_openai_reasoning_model(model: str) -> bool:
    return bool(_OPENAI_REASONING.match(model.removeprefix(RESPONSES_PREFIX)))


def takes_temperature(to: Endpoint) -> bool:
    if to.provider in ("anthropic", "bedrock"):
        return bool(_CLAUDE_WITH_TEMPERATURE.search(to.model))
    return to.effort == "none" or not is_openai_reasoning_model(to.model)


class OptionalFeatures:
    """The parts of a request that it can do without, each with the words in which a provider refuses it."""

    def __init__(self, refusals: Mapping[str, re.Pattern[str]]) -> None:
        self._refusals = refusals
        self._unsupported: dict[Hashable, frozenset[str]] = {}

    def negotiate(self, model: Hashable, send_without: Callable[[frozenset[str]], Reply]) -> Reply:
        """Send without what the model has refused so far, and again whenever it refuses another feature."""
        while True:
            unsupported = self._unsupported.get(model, frozenset())
            try:
                return send_without(unsupported)
            except Rejected as error:
                refused = {name for name, words in self._refusals.items() if words.search(error.reason)}
                if refused <= unsupported:
                    raise
                self._unsupported[model] = unsupported | refused
