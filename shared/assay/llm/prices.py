"""What a call costs, at list prices or at those in the settings."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from assay.core.request_parts import RESPONSES_PREFIX
from assay.files.text import plural
from assay.llm.calls import Request, Usage
from assay.settings import Price, ProviderName, Settings

CACHE_WRITE = 1.25
BATCH = 0.5
BYTES_PER_TOKEN = 2.5
"""Anthropic's figure for its current models. Other families have fewer tokens, so their estimates run high."""
_MIN_CACHED_TOKENS = 1024
_PROVIDER_OVERHEAD_TOKENS = 1000
# genai-prices has all the others. It lags behind the newest models, and takes most of a second to import.
_DEFAULT_MODELS = {
    "claude-opus-5-6": Price(input=4, output=20, cache_read=0.2),
    "claude-sonnet-5-6": Price(input=2, output=10, cache_read=0.1),
    "claude-haiku-5-5": Price(input=0.1, output=0.5, cache_read=0.01),
}
_HAIKU_LONG_PROMPT = 100_000
_BEDROCK_REGIONAL = 1.1


def cost(settings: Settings, model: str, usage: Usage, provider: ProviderName) -> float | None:
    """US dollars, or None when the model's price is not known."""
    if provider == "local":
        return 0.0
    model = model if model in settings.prices else model.removeprefix(RESPONSES_PREFIX)
    if model in settings.prices:
        return _at(settings.prices[model], usage)
    model = model.rpartition("-profile/")[2]  # An inference profile's ARN ends in its id.
    name = model.rpartition("anthropic.")[2]
    if name not in _DEFAULT_MODELS or (name == "claude-haiku-5-5" and usage.input_tokens > _HAIKU_LONG_PROMPT):
        return _listed(settings, model, usage, provider)
    regional = provider == "bedrock" and not model.startswith("global.")
    return _at(_DEFAULT_MODELS[name], usage) * (_BEDROCK_REGIONAL if regional else 1)


def _at(price: Price, usage: Usage) -> float:
    fresh = usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens
    return (
        (fresh + usage.cache_write_tokens * CACHE_WRITE) * price.input
        + usage.cache_read_tokens * (price.input if price.cache_read is None else price.cache_read)
        + usage.output_tokens * price.output
    ) / 1e6


def _listed(settings: Settings, model: str, usage: Usage, provider: ProviderName) -> float | None:
    """From the data inside genai-prices, which fetches nothing unless it is asked to."""
    import genai_prices

    sellers: list[dict[str, Any]] = [{"provider_id": "aws" if provider == "bedrock" else provider}]
    if provider == "openai":
        sellers = [{"provider_api_url": settings.address_of("openai")}]
        # Behind an unknown address, these can only be their makers' own. An open model there may cost anything.
        if model.startswith("claude-"):
            sellers.append({"provider_id": "anthropic"})
        elif not model.startswith("gpt-oss"):
            sellers.append({"provider_id": "openai"})
    for seller in sellers:
        # A ValueError is a server's counts that contradict each other.
        with suppress(LookupError, ValueError):
            return float(genai_prices.calc_price(genai_prices.Usage(**dict(usage)), model, **seller).total_price)
    return None


def tokens(text: str) -> int:
    """About how many tokens a text has."""
    return round(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def request_tokens(request: Request) -> int:
    return round(request.size() / BYTES_PER_TOKEN)


def worst_case(request: Request) -> Usage:
    """More than the request can use, which is what makes a cap hard."""
    most = request.size() + _PROVIDER_OVERHEAD_TOKENS
    return Usage(input_tokens=most, cache_write_tokens=most, output_tokens=request.max_tokens)


def likely(request: Request, output_tokens: int, *, prefix_cached: bool) -> Usage:
    prefix = tokens(request.system)
    cached = prefix if prefix >= _MIN_CACHED_TOKENS else 0
    return Usage(
        input_tokens=request_tokens(request),
        output_tokens=output_tokens,
        cache_read_tokens=cached if prefix_cached else 0,
        cache_write_tokens=0 if prefix_cached else cached,
    )


class Spend(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0
    """None as soon as one call's price is not known: an unknown price is not zero."""

    @staticmethod
    def of(usage: Usage, cost_usd: float | None) -> "Spend":
        return Spend(calls=1, input_tokens=usage.input_tokens, output_tokens=usage.output_tokens, cost_usd=cost_usd)

    def __add__(self, other: "Spend") -> "Spend":
        cost_usd = None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd
        return Spend(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=cost_usd and round(cost_usd, 10),
        )

    def describe(self) -> str:
        return f"{plural(self.calls, 'model call')}, {dollars(self.cost_usd)}"


def dollars(cost_usd: float | None, unknown: str = "cost unknown (add the model to [prices] in assay.toml)") -> str:
    if cost_usd is None:
        return unknown
    if 0 < cost_usd < 0.0001:
        return "under $0.0001"
    return f"${cost_usd:,.4f}" if 0 < cost_usd < 1 else f"${cost_usd:,.2f}"
