"""What differs between environments: the built-in three, changed and added to by `environments.toml`."""

import json
import re
from base64 import b64encode
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field

from assay.conversations.judging.definition import define_judge
from assay.conversations.judging.rubric import bundled_name
from assay.conversations.logs.mapping import FieldMapping
from assay.errors import InputError
from assay.files.documents import read_text, read_toml, validate
from assay.files.text import did_you_mean
from assay.records import digest
from assay.settings import Role, Settings
from assay.settings.resources import FILE_METADATA, stack_name

FILE = Path("environments.toml")

_BUILT_IN: dict[str, dict[str, Any]] = {
    "dev": {"settings": {"daily_cap": 20}},
    "staging": {"settings": {"daily_cap": 50}},
    "prod": {"keep_data": True, "log_days": 90, "silence_hours": 6, "settings": {"daily_cap": 200}},
}
# With 26 hours of patience, work that meets the daily cap just after midnight outlasts it.
_IN_AWS = {"provider": "anthropic", "patience": 26 * 3600, "daily_cap": 20}
_NOT_IN_AWS = ("home", "model_cache", "resources")
_MAX_SETTINGS = 2400
"""Bytes. A Lambda's variables hold 4 KB in all, and the names of the resources take the rest."""
_MAX_SETTINGS_WITH_APP = 1200
"""Its function also needs the names of the state machines, and of the sign-in."""


class Environment(BaseModel, extra="forbid", allow_inf_nan=False):
    name: str
    keep_data: bool = False
    stream_arn: str | None = Field(default=None, pattern=r"^arn:[\w-]+:kinesis:[\w-]+:\d{12}:stream/[\w.-]+$")
    stream_key_arn: str | None = Field(default=None, pattern=r"^arn:[\w-]+:kms:[\w-]+:\d{12}:key/[\w-]+$")
    shards: Annotated[int, Field(ge=1)] | Literal["on-demand"] = 1
    judges: int = Field(default=4, ge=2, le=1000)
    other_models: list[str] = []
    raw_days: int = Field(default=7, ge=1, le=14)
    log_days: Literal[7, 14, 30, 90, 365] = 30
    refresh_minutes: int = Field(default=60, ge=15)
    emails: list[Annotated[str, Field(pattern=r"^\S+@\S+$")]] = []
    silence_hours: int = Field(default=0, ge=0, le=24)
    max_unjudged_share: float = Field(default=0.05, gt=0, lt=1)
    query_limit_gb: int = Field(default=200, ge=1)
    """Athena cancels a query that scans more."""
    endpoint: bool = False
    endpoint_rate: int = Field(default=50, ge=1, le=2500)
    app: bool = False
    oidc_issuer: str | None = Field(default=None, pattern=r"^https://\S+$", max_length=200)
    oidc_client_id: str | None = Field(default=None, min_length=1, max_length=200)
    max_quarantined_share: float = Field(default=0.05, gt=0, lt=1)
    python: Literal["3.12", "3.13", "3.14"] = "3.14"
    """Lambda's 3.11 has glibc 2.26, which is too old for DuckDB's wheels."""
    architecture: Literal["arm64", "x86_64"] = "arm64"
    settings: Settings

    def named(self, part: str) -> str:
        return stack_name(self.name, part)

    def files(self) -> dict[str, str]:
        """The text of a team's own rubric and policy, by its file name in the bundle."""
        return dict(self._own_files().values())

    def metadata(self) -> dict[str, str]:
        """The same for the judging stack's template, where `assay --env` finds them."""
        own = self._own_files()
        return {FILE_METADATA[setting]: b64encode(text.encode()).decode() for setting, (_, text) in own.items()}

    def deployed_settings(self) -> dict[str, Any]:
        values = self.settings.model_dump(mode="json", exclude_defaults=True)
        for setting, (name, _) in self._own_files().items():
            values["conversations"][setting] = name
        return values

    def _own_files(self) -> dict[str, tuple[str, str]]:
        """By setting: a name that changes with the file, so that a new text is a new deployment, and the text."""
        found = {}
        for setting in FILE_METADATA:
            path = getattr(self.settings.conversations, setting)
            if path and not (setting == "rubric" and bundled_name(path)):
                text = read_text(path)
                found[setting] = f"{setting}-{digest(text)[:12]}{path.suffix}", text
        return found


def load_environment(name: str | None, path: Path | None = None) -> Environment:
    file = path or FILE
    written = read_toml(file) if path or file.exists() else {}
    known = list(_BUILT_IN | written)
    if name is None:
        raise InputError(f"name an environment, as in: cdk deploy --all -c env=dev. There are {', '.join(known)}")
    if name not in known:
        raise InputError(f"no environment {name!r}{did_you_mean(name, known)}; to add one, put [{name}] in {file}")
    source = f"{file}: [{name}]"
    if name == "local" or not re.fullmatch("[a-z][a-z0-9]{0,14}", name):
        raise InputError(f"{source}: a name is up to 15 small letters and digits, and is not `local`")
    given, built_in = written.get(name, {}), _BUILT_IN.get(name, {})
    if not (isinstance(given, dict) and isinstance(given.get("settings", {}), dict)):
        raise InputError(f"{source}: should be a table, with Assay's settings under [{name}.settings]")
    values = _IN_AWS | built_in.get("settings", {})
    values |= {setting.lower(): value for setting, value in given.get("settings", {}).items()}
    settings = validate(Settings, values, f"{file}: [{name}.settings]")
    own = settings.conversations
    if own.rubric and not bundled_name(own.rubric):
        own.rubric = file.parent / own.rubric
    if own.policy:
        own.policy = file.parent / own.policy
    environment = validate(Environment, built_in | given | {"name": name, "settings": settings}, source)
    provider = (environment.oidc_issuer, environment.oidc_client_id)
    if any(provider) and not (all(provider) and environment.app):
        raise InputError(f"{source}: oidc_issuer and oidc_client_id go together, and with app = true")
    try:
        _check(environment)
    except InputError as error:
        raise InputError(f"{file}: [{name}.settings]: {error}") from None
    return environment


def _check(environment: Environment) -> None:
    """Refuse now what would otherwise fail in every invocation."""
    settings = environment.settings
    if refused := sorted(settings.model_fields_set.intersection(_NOT_IN_AWS)):
        raise InputError(f"{refused[0]} cannot be set for a deployed environment; remove it")
    for role in get_args(Role):
        if settings.provider_for(role) == "local":
            raise InputError("the local provider cannot run in Lambda; use anthropic, bedrock, openai or azure")
        if settings.provider_for(role) == "azure" and not settings.azure_endpoint:
            raise InputError("the azure provider needs azure_endpoint")
        settings.model_for(role)
    if (settings.monitor.webhook or "").startswith("http"):
        raise InputError(
            "monitor.webhook would be readable in every function's settings; "
            "store the address in a Secrets Manager secret, and give its ARN"
        )
    screen = define_judge(settings).screen
    if screen and screen.provider == "local":
        raise InputError("conversations.screen_model: the local provider cannot run in Lambda")
    FieldMapping(settings.conversations.format, settings.conversations.fields)
    most = _MAX_SETTINGS_WITH_APP if environment.app else _MAX_SETTINGS
    if (size := len(json.dumps(environment.deployed_settings()))) > most:
        raise InputError(f"they take {size:,} bytes as JSON, and {most:,} fit; shorten the longest list")
