from tests.infra.test_templates import who_may
from tests.support.templates import functions, properties, resources


def test_the_endpoint_is_opt_in_throttled_and_has_five_routes(templates):
    assert not resources(templates["prod"], "ApiGatewayV2::Api")
    staging = templates["staging"]
    parts = {name: each for name, each in staging["judging"]["Resources"].items() if name.startswith("Endpoint")}
    endpoint = {"judging": {"Resources": parts}}
    routes = {each["RouteKey"] for each in properties(endpoint, "ApiGatewayV2::Route")}
    assert routes == {
        "POST /v1/traces",
        "POST /v1/logs",
        "POST /v1/conversations",
        "GET /prompts.json",
        "GET /experiments.json",
    }
    [stage] = properties(endpoint, "ApiGatewayV2::Stage")
    assert stage["DefaultRouteSettings"] == {"ThrottlingRateLimit": 50, "ThrottlingBurstLimit": 100}
    assert functions(staging)["receive"]["Timeout"] > 30


def test_only_the_functions_that_take_conversations_read_the_token_and_bedrocks_bodies(templates):
    assert who_may(templates["staging"], "secretsmanager:GetSecretValue", "EndpointToken") == {"receive"}
    assert who_may(templates["staging"], "s3:GetObject", ":::our-logs/bedrock/*") == {"ingest", "receive"}


def test_turning_the_endpoint_or_the_app_off_removes_no_export(templates):
    """CloudFormation refuses to delete an export while a later stack still imports it."""

    def exports(env):
        outputs = [each for stack in templates[env].values() for each in stack.get("Outputs", {}).values()]
        return {each["Export"]["Name"].removeprefix(f"assay-{env}") for each in outputs if "Export" in each}

    assert exports("staging") - exports("prod") == set()
