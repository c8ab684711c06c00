"""An HTTP API in front of one function, throttled and logged."""

import json
from collections.abc import Mapping

from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from assay_infra.environment import Environment
from assay_infra.functions import Function, arn_of, log_group
from assay_infra.nag import accept

_LOGGED = ("requestId", "requestTime", "routeKey", "status", "responseLatency", "integrationErrorMessage")


class HttpApi:
    """Not a construct: its resources are the scope's own, since a new logical id would change an API's address."""

    def __init__(self, scope: Construct, config: Environment, name: str, rate: int) -> None:
        self._scope = scope
        self.api = gateway.CfnApi(scope, "Api", name=config.named(name), protocol_type="HTTP")
        logs = log_group(scope, config, f"/aws/vendedlogs/{config.named(name)}")
        gateway.CfnStage(
            scope,
            "Stage",
            api_id=self.api.ref,
            stage_name="$default",
            auto_deploy=True,
            default_route_settings=gateway.CfnStage.RouteSettingsProperty(
                throttling_rate_limit=rate, throttling_burst_limit=2 * rate
            ),
            access_log_settings=gateway.CfnStage.AccessLogSettingsProperty(
                destination_arn=logs.log_group_arn, format=json.dumps({name: f"$context.{name}" for name in _LOGGED})
            ),
        )

    def route(self, function: Function, keys: Mapping[str, str], how_guarded: str) -> None:
        """`keys` are the route keys, each under the id of its resource."""
        integration = gateway.CfnIntegration(
            self._scope,
            "Integration",
            api_id=self.api.ref,
            integration_type="AWS_PROXY",
            integration_uri=function.function.function_arn,
            payload_format_version="2.0",
        )
        for name, key in keys.items():
            target = f"integrations/{integration.ref}"
            route = gateway.CfnRoute(self._scope, name, api_id=self.api.ref, route_key=key, target=target)
            accept(route, "APIG4", how_guarded)
        lambda_.CfnPermission(
            self._scope,
            "ApiInvokesReceiver",
            action="lambda:InvokeFunction",
            function_name=function.function.function_name,
            principal="apigateway.amazonaws.com",
            source_arn=arn_of("execute-api", f"{self.api.ref}/*"),
        )
