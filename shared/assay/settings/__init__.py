"""Every setting. Flags come first, then `ASSAY_*` variables, then `assay.toml` in the working folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import BaseModel, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

from assay.errors import InputError
from assay.files.documents import place, problems, read_toml
from assay.files.text import did_you_mean
from assay.settings.conversations import ConversationSettings
from assay.settings.endpoints import (
    OPENAI_URL,
    AnyCase,
    Effort,
    Endpoint,
    ProviderName,
    Role,
    default_model,
    split_model,
)
from assay.settings.factory import FactorySettings, GateSettings
from assay.settings.monitor import MonitorSettings
from assay.settings.resources import Resources

__all__ = ["AnyCase", "Effort", "Endpoint", "ProviderName", "Role", "split_model"]

FILE = Path("assay.toml")
OIDC_SECRET_VARIABLE = "ASSAY_OIDC_CLIENT_SECRET"
TOKEN_VARIABLE = "ASSAY_TOKEN"
"""The bearer token of `assay serve`. It is no setting, so that it is never deployed or printed."""
_FOLLOWS: dict[Role, Role] = {"user": "author", "ask": "judge"}
"""Whose provider a role has, unless it is given its own."""
_OwnProvider = Annotated[ProviderName | None, AnyCase]
_TABLES = ("ASSAY_PRICES__", "ASSAY_PROVIDER_CONTEXT_TOKENS__")


class Price(BaseModel, extra="forbid", allow_inf_nan=False):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0, description="Without it, cached input costs the same.")


class Settings(BaseModel, extra="forbid", allow_inf_nan=False):
    """`load_settings` fills it from this machine. A deployed environment has its own."""

    home: Path = Field(default=Path(".assay"), description="The folder of local state.")
    provider: Annotated[ProviderName, AnyCase] = Field(
        default="local", description="Where models run: local, anthropic, bedrock, openai or azure."
    )
    author_provider: _OwnProvider = Field(default=None, description="The author's provider, when it is not `provider`.")
    runner_provider: _OwnProvider = Field(default=None, description="The runner's provider, when it is not `provider`.")
    judge_provider: _OwnProvider = Field(default=None, description="The judge's provider, when it is not `provider`.")
    user_provider: _OwnProvider = Field(
        default=None, description="The simulated user's provider, when it is not the author's."
    )
    ask_provider: _OwnProvider = Field(
        default=None, description="The provider that answers questions, when it is not the judge's."
    )
    author_model: str | None = Field(default=None, description="Writes templates, cases and diagnoses.")
    runner_model: str | None = Field(default=None, description="Runs recipes: the model that you ship on.")
    judge_model: str | None = Field(default=None, description="Scores outputs and judges conversations.")
    user_model: str | None = Field(
        default=None, description="Plays the user, and any tool that nothing else serves; by default the author's."
    )
    ask_model: str | None = Field(
        default=None, description="Answers questions about conversations; the judge's where there is no default."
    )
    author_effort: Effort | None = Field(default=None, description="The author's reasoning effort.")
    runner_effort: Effort | None = Field(default=None, description="The runner's reasoning effort.")
    judge_effort: Effort | None = Field(default=None, description="The judge's reasoning effort; low on Claude.")
    user_effort: Effort | None = Field(default=None, description="The simulated user's effort; low on Claude.")
    ask_effort: Effort | None = Field(default=None, description="The reasoning effort for questions.")
    base_url: str | None = Field(
        default=None, description="The openai provider's server, ending in /v1; OpenAI's by default."
    )
    azure_endpoint: str | None = Field(default=None, description="The azure provider's https://NAME.openai.azure.com.")
    moved_servers: dict[str, str] = Field(
        default={}, description="New address = old address, for a model server that moved and keeps its replies."
    )
    context_tokens: int | None = Field(
        default=None, ge=1024, description="The models' context: 200,000 on Claude, 8,192 on local, else 32,768."
    )
    provider_context_tokens: dict[ProviderName, Annotated[int, Field(ge=1024)]] = Field(
        default={}, description="The context by provider, when the roles' providers differ in it."
    )
    model_cache: Path = Field(default=Path("~/.cache/assay/models"), description="Where local models are kept.")
    concurrency: int = Field(default=8, ge=1, le=512, description="The most model calls in flight.")
    call_timeout: float | None = Field(
        default=None, gt=0, description="Seconds to wait for one reply: 240, or 1,800 on the local model."
    )
    call_attempts: int = Field(default=8, ge=1, description="Tries of a call that meets a transient error.")
    backoff: float = Field(default=0.25, ge=0, description="Seconds before the second try; it doubles, up to 8.")
    patience: int = Field(
        default=0, ge=0, description="Seconds that a job waits for an outage or the daily cap to end before it stops."
    )
    max_cost: float | None = Field(default=None, ge=0, description="A hard cap on one run, in US dollars.")
    daily_cap: float | None = Field(default=None, ge=0, description="A hard cap on one UTC day, in US dollars.")
    ledger_shards: int = Field(
        default=1, ge=1, le=256, description="Parts that the daily cap is split into, to spread its writes."
    )
    prices: dict[str, Price] = Field(default={}, description="Prices by model, per million tokens.")
    factory: FactorySettings = FactorySettings()
    gate: GateSettings = GateSettings()
    conversations: ConversationSettings = ConversationSettings()
    monitor: MonitorSettings = MonitorSettings()
    resources: Resources | None = Field(default=None, description="Set by the stacks in a deployed environment.")

    def endpoint(self, role: Role, provider: ProviderName | None = None, model: str | None = None) -> Endpoint:
        """The role's endpoint, or the one that it would have with another provider or model."""
        provider = provider or self.provider_for(role)
        return Endpoint(
            provider=provider,
            model=model or self.model_for(role, provider),
            effort=self.effort_for(role, provider),
            context=self.context_of(provider),
        )

    def provider_for(self, role: Role) -> ProviderName:
        provider: ProviderName | None = getattr(self, f"{role}_provider")
        return provider or (self.provider_for(_FOLLOWS[role]) if role in _FOLLOWS else self.provider)

    def model_for(self, role: Role, provider: ProviderName | None = None) -> str:
        provider = provider or self.provider_for(role)
        chosen: str | None = getattr(self, f"{role}_model") if provider == self.provider_for(role) else None
        if role == "user" and not chosen:
            return self.model_for("author", provider)
        model = chosen or default_model(provider, role)
        if role == "ask" and model is None and provider == self.provider_for("judge"):
            return self.model_for("judge")
        if model is None:
            raise InputError(f"the {provider} provider has no default model: set ASSAY_{role.upper()}_MODEL")
        return model

    def effort_for(self, role: Role, provider: ProviderName | None = None) -> Effort | None:
        provider = provider or self.provider_for(role)
        effort: Effort | None = getattr(self, f"{role}_effort") if provider == self.provider_for(role) else None
        return effort or ("low" if role in ("judge", "user") and provider in ("anthropic", "bedrock") else None)

    def context_for(self, role: Role, provider: ProviderName | None = None) -> int:
        return self.context_of(provider or self.provider_for(role))

    def context_of(self, provider: ProviderName) -> int:
        defaults = {"local": 8192, "anthropic": 200_000, "bedrock": 200_000}
        return self.stated_context(provider) or defaults.get(provider, 32_768)

    def stated_context(self, provider: ProviderName) -> int | None:
        return self.provider_context_tokens.get(provider, self.context_tokens)

    def timeout_of(self, provider: ProviderName) -> float:
        return self.call_timeout or (1800 if provider == "local" else 240)

    def address_of(self, provider: ProviderName) -> str:
        """The provider's server; empty where a model's name alone says what answers."""
        # A deployed environment is the same from every machine, whatever variables each has.
        variables = {} if self.resources else os.environ
        if provider == "openai":
            return self.base_url or variables.get("OPENAI_BASE_URL") or OPENAI_URL
        if provider == "azure":
            resource = (self.azure_endpoint or variables.get("AZURE_OPENAI_ENDPOINT", "")).rstrip("/")
            return resource and f"{resource.removesuffix('/openai/v1')}/openai/v1"
        if provider == "bedrock":
            return variables.get("ANTHROPIC_BEDROCK_BASE_URL") or "AWS"
        if provider == "anthropic":
            return variables.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
        return ""


def load_settings(**flags: Any) -> Settings:
    """The settings in force; a flag that is None was not given. Anything misspelt is refused."""
    known = {_variable(path) for path in setting_paths(Settings)} | {TOKEN_VARIABLE, OIDC_SECRET_VARIABLE}
    for name in os.environ:
        if name.startswith("ASSAY_") and name not in known and not name.startswith(_TABLES):
            raise InputError(f"environment variable {name}: not a setting{did_you_mean(name, known)}")
    variables = EnvSettingsSource(
        cast(type[BaseSettings], Settings), env_prefix="ASSAY_", env_nested_delimiter="__", env_ignore_empty=True
    )
    try:
        written = {name.lower(): value for name, value in read_toml(FILE).items()} if FILE.exists() else {}
        return Settings.model_validate(overlaid(overlaid(written, variables(), not_given=...), flags))
    except SettingsError as error:
        raise InputError(f"environment: {error}; a list or a table must be written as JSON") from None
    except ValidationError as error:
        lines = []
        for each, problem in zip(error.errors(), problems(error), strict=True):
            path, unknown = each["loc"], each["type"] == "extra_forbidden"
            source = _variable(path) if _variable(path) in os.environ else FILE
            hint = _misplaced(path) if unknown or path[:-1] == ("prices",) else ""
            if unknown and not hint:
                hint = did_you_mean(place(path), map(place, setting_paths(Settings)))
            lines.append(f"{'option' if flags.get(str(path[0])) is not None else source}: {problem}{hint}")
        raise InputError("\n".join(lines)) from None


def overlaid(values: Any, newer: Any, not_given: object = None) -> Any:
    """Tables are merged at any depth. A flag that is None was not given, but a variable's null unsets."""
    if not isinstance(newer, dict):
        return newer
    older = values if isinstance(values, dict) else {}
    return older | {key: overlaid(older.get(key), new, not_given) for key, new in newer.items() if new is not not_given}


def setting_paths(model: type[BaseModel], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for name, field in model.model_fields.items():
        path = (*above, field.alias or name)
        yield path
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from setting_paths(field.annotation, path)


def _misplaced(path: tuple[str | int, ...]) -> str:
    """A line belongs to the table above it, so one that is added to a file easily lands in the wrong table."""
    for *table, name in setting_paths(Settings):
        if name == path[-1]:
            return f" (move it {f'under [{place(table)}]' if table else 'above the first table'})"
    return ""


def _variable(path: tuple[str | int, ...]) -> str:
    return "ASSAY_" + "__".join(map(str, path)).upper()
