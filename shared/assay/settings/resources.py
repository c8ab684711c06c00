"""Where a deployed environment keeps things. The stacks fill this in; a laptop has none."""

from pydantic import BaseModel

CALLBACK_PATH = "/signed-in"
"""Where an identity provider sends people back to the app."""
SETTINGS_OUTPUT = "Settings"
"""The output of the judging stack that holds them, as JSON."""
FILE_METADATA = {"rubric": "AssayRubric", "policy": "AssayPolicy"}
"""Where that stack's template holds the files that these settings of `[conversations]` name, in base64."""


def stack_name(env: str, part: str) -> str:
    return f"assay-{env}-{part}"


class AppResources(BaseModel):
    """The hosted app has either a Cognito `user_pool`, or the `issuer` and `client_secret` of the team's provider."""

    url: str
    signing_secret: str
    client_id: str
    user_pool: str = ""
    issuer: str = ""
    client_secret: str = ""


class Resources(BaseModel):
    env: str
    bucket: str
    table: str
    drop_bucket: str = ""
    published_bucket: str = ""
    stream: str = ""
    queue_url: str = ""
    dead_letter_url: str = ""
    failures_bucket: str = ""
    ingest_function: str = ""
    event_bus: str = "default"
    topic_arn: str = ""
    api_key_secret: str = ""
    pseudonym_secret: str = ""
    warehouse: str = ""
    """The name of the Athena workgroup and of the Glue database."""
    warehouse_bucket: str = ""
    state_machines: dict[str, str] = {}
    """ARNs by job name."""
    app: AppResources | None = None
