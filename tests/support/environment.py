"""An environment with no real credential or endpoint in it."""

import os

DUMMY = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1,localhost",
}


def foreign(environment):
    return [
        name
        for name in environment
        if name.startswith(("AWS_", "ANTHROPIC_", "OPENAI_", "AZURE_", "ASSAY_", "CDK_", "OTEL_"))
    ]


def clean_environment(**more):
    """For a child process of a benchmark or script."""
    return {name: value for name, value in os.environ.items() if name not in foreign(os.environ)} | DUMMY | more
