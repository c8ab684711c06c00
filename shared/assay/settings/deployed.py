"""A deployed environment's settings, in which this machine's variables and assay.toml have no say."""

from pydantic_settings import BaseSettings, PydanticBaseSettingsSource

from assay.settings import Settings

SETTINGS_OUTPUT = "Settings"
"""The output of the judging stack that holds them, as JSON."""
FILE_METADATA = {"rubric": "AssayRubric", "policy": "AssayPolicy"}
"""Where that stack's template holds the files that these settings of `[conversations]` name, in base64."""


def stack_name(env: str, part: str) -> str:
    return f"assay-{env}-{part}"


class DeployedSettings(Settings):
    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)
