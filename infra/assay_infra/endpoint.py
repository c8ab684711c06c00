"""The HTTPS endpoint for logs and the published documents, which an environment has if it sets `endpoint`."""

import json

from aws_cdk import Aws, CfnOutput, Duration, Stack
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_cloudwatch as cw
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_secretsmanager as secrets
from constructs import Construct

from assay.conversations.intake.deployed import TOKEN_SECRET_VARIABLE
from assay.conversations.intake.endpoint import ROUTES
from assay.experiments.over_http import DOCUMENTS
from assay_infra.alarms import alarm
from assay_infra.functions import Function, log_group
from assay_infra.nag import accept
from assay_infra.stateful import StatefulStack, removal

_LOGGED = ("requestId", "requestTime", "routeKey", "status", "responseLatency", "integrationErrorMessage")


class HttpsEndpoint(Construct):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str) -> None:
        super().__init__(scope, "Endpoint")
        self._config = data.config
        # Longer than API Gateway's 30 seconds. Exporters retry the gateway's timeout, but not a function's, a 500.
        self.receiver = Function(self, "receive", data, bundle, seconds=60, memory=2048)
        token = self._token()
        self.receiver.allow(["secretsmanager:GetSecretValue"], token)
        self.receiver.function.add_environment(TOKEN_SECRET_VARIABLE, token)
        self.receiver.allow(["s3:GetObject"], *map(data.published.arn_for_objects, DOCUMENTS.values()))
        # Without ListBucket, a missing key is a 403 and not a 404.
        self.receiver.allow(["s3:ListBucket"], data.published.bucket_arn)
        self.api = gateway.CfnApi(self, "Api", name=data.config.named("endpoint"), protocol_type="HTTP")
        self._route_to_receiver()
        self._stage()
        # The function answers 503 to a fault, which Lambda does not count as an error. The gateway counts both.
        api = {"ApiId": self.api.ref}
        errors = cw.Metric(namespace="AWS/ApiGateway", metric_name="5xx", dimensions_map=api, statistic="Sum")
        alarm(
            self,
            data,
            "endpoint-errors",
            "The endpoint could not store a request.",
            errors.with_(period=Duration.hours(1)),
        )
        CfnOutput(Stack.of(self), "EndpointUrl", value=self.api.attr_api_endpoint)
        CfnOutput(Stack.of(self), "EndpointTokenSecret", value=token)

    def _token(self) -> str:
        secret = secrets.Secret(
            self,
            "Token",
            description=f"Assay {self._config.name}: The bearer token of the endpoint",
            generate_secret_string=secrets.SecretStringGenerator(password_length=48, exclude_punctuation=True),
            removal_policy=removal(self._config),
        )
        accept(secret, "SMG4", "A new token has to reach every application that sends, so a person changes it.")
        resource = secret.node.default_child
        assert isinstance(resource, secrets.CfnSecret)
        return resource.get_att("Id").to_string()

    def _route_to_receiver(self) -> None:
        function = self.receiver.function
        integration = gateway.CfnIntegration(
            self,
            "Integration",
            api_id=self.api.ref,
            integration_type="AWS_PROXY",
            integration_uri=function.function_arn,
            payload_format_version="2.0",
        )
        keys: dict[str, str] = {signal: f"POST {path}" for path, signal in ROUTES.items()}
        for name, key in (keys | {name: f"GET {path}" for path, name in DOCUMENTS.items()}).items():
            target = f"integrations/{integration.ref}"
            route = gateway.CfnRoute(self, name, api_id=self.api.ref, route_key=key, target=target)
            accept(route, "APIG4", "The function checks the bearer token before it reads the body.")
        lambda_.CfnPermission(
            self,
            "ApiInvokesReceiver",
            action="lambda:InvokeFunction",
            function_name=function.function_name,
            principal="apigateway.amazonaws.com",
            source_arn=f"arn:{Aws.PARTITION}:execute-api:{Aws.REGION}:{Aws.ACCOUNT_ID}:{self.api.ref}/*",
        )

    def _stage(self) -> None:
        logs = log_group(self, self._config, f"/aws/vendedlogs/{self._config.named('endpoint')}")
        gateway.CfnStage(
            self,
            "Stage",
            api_id=self.api.ref,
            stage_name="$default",
            auto_deploy=True,
            default_route_settings=gateway.CfnStage.RouteSettingsProperty(
                throttling_rate_limit=self._config.endpoint_rate, throttling_burst_limit=2 * self._config.endpoint_rate
            ),
            access_log_settings=gateway.CfnStage.AccessLogSettingsProperty(
                destination_arn=logs.log_group_arn, format=json.dumps({name: f"$context.{name}" for name in _LOGGED})
            ),
        )
