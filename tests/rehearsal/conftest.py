import os
from urllib.parse import urlsplit

import boto3
import pytest


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    """The resources of `dev`."""
    from tests.support.rehearsal import ENVIRONMENT, account, deploy

    folder = tmp_path_factory.mktemp("rehearsal")
    with account(folder) as (client, _):
        yield deploy(client, folder, environment=ENVIRONMENT.replace("[dev]", "[dev]\napp = true"))


@pytest.fixture
def dev(deployment, assay):
    """The command line with `--env dev`. It must exit with `status`."""

    def run(*arguments, status=0):
        ran = assay("--env", "dev", *arguments)
        assert ran.status == status, ran.out + ran.err
        return ran

    return run


@pytest.fixture
def endpoint(deployment, monkeypatch):
    """Its address and its token. ministack serves an API below a path, since its host names do not resolve."""
    [stack] = boto3.client("cloudformation").describe_stacks(StackName="assay-dev-judging")["Stacks"]
    outputs = {each["OutputKey"]: each["OutputValue"] for each in stack["Outputs"]}
    api = urlsplit(outputs["EndpointUrl"]).hostname.partition(".")[0]
    # Where REQUESTS_CA_BUNDLE is set, it outranks the exporter's own variable.
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "OTEL_EXPORTER_OTLP_CERTIFICATE"):
        monkeypatch.setenv(name, os.environ["AWS_CA_BUNDLE"])
    # The stack asks for a token without punctuation, which ministack ignores, and a comma ends an OTLP header.
    token = "rehearsal" * 5
    boto3.client("secretsmanager").put_secret_value(SecretId=outputs["EndpointTokenSecret"], SecretString=token)
    return f"{os.environ['AWS_ENDPOINT_URL']}/_aws/execute-api/{api}/$default", token
