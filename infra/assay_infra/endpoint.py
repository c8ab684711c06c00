"""The HTTPS endpoint for logs and the published documents, which an environment has if it sets `endpoint`."""

from aws_cdk import CfnOutput, Duration, Stack
from aws_cdk import aws_cloudwatch as cw
from constructs import Construct

from assay.conversations.intake.deployed import TOKEN_SECRET_VARIABLE
from assay.conversations.intake.endpoint import ROUTES
from assay.experiments.over_http import DOCUMENTS
from assay_infra.alarms import alarm
from assay_infra.functions import Function
from assay_infra.http_api import HttpApi
from assay_infra.stateful import StatefulStack, generated_secret


class HttpsEndpoint(Construct):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str) -> None:
        super().__init__(scope, "Endpoint")
        # Longer than API Gateway's 30 seconds. Exporters retry the gateway's timeout, but not a function's, a 500.
        self.receiver = Function(self, "receive", data, bundle, seconds=60, memory=2048)
        why_not_rotated = "A new token has to reach every application that sends, so a person changes it."
        token = generated_secret(self, data.config, "Token", "The bearer token of the endpoint", why_not_rotated, 48)
        self.receiver.allow(["secretsmanager:GetSecretValue"], token)
        self.receiver.function.add_environment(TOKEN_SECRET_VARIABLE, token)
        self.receiver.allow_published("GetObject")
        http = HttpApi(self, data.config, "endpoint", data.config.endpoint_rate)
        keys: dict[str, str] = {signal: f"POST {path}" for path, signal in ROUTES.items()}
        keys |= {name: f"GET {path}" for path, name in DOCUMENTS.items()}
        http.route(self.receiver, keys, "The function checks the bearer token before it reads the body.")
        # The function answers 503 to a fault, which Lambda does not count as an error. The gateway counts both.
        api = {"ApiId": http.api.ref}
        errors = cw.Metric(namespace="AWS/ApiGateway", metric_name="5xx", dimensions_map=api, statistic="Sum")
        alarm(
            self,
            data,
            "endpoint-errors",
            "The endpoint could not store a request.",
            errors.with_(period=Duration.hours(1)),
        )
        CfnOutput(Stack.of(self), "EndpointUrl", value=http.api.attr_api_endpoint)
        CfnOutput(Stack.of(self), "EndpointTokenSecret", value=token)
