from tests.support.templates import functions, grants, properties, resources, text


def test_the_app_is_opt_in_and_nobody_can_sign_themselves_up(templates):
    assert "app" not in functions(templates["prod"])
    [pool] = properties(templates["dev"], "Cognito::UserPool")
    assert pool["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"] is True
    [client] = properties(templates["dev"], "Cognito::UserPoolClient")
    assert (client["AllowedOAuthFlows"], client["AllowedOAuthScopes"]) == (["code"], ["openid", "email"])


def test_a_teams_own_provider_replaces_cognito(templates):
    staging = templates["staging"]
    assert not resources(staging, "Cognito::UserPool")
    assert "https://login.example.com" in text(functions(staging)["app"]["Environment"]["Variables"]["ASSAY_RESOURCES"])
    assert {"AppUrl", "AppCallbackUrl", "AppClientSecret"} <= staging["judging"]["Outputs"].keys()


def test_the_app_starts_every_job_and_publishes_but_holds_no_key_to_models_or_pseudonyms(templates):
    dev = templates["dev"]
    allowed = grants(dev, "app")

    def on(action):
        return sorted(resource for each, resource in allowed if each == action)

    machines = sorted(each["StateMachineName"] for each in properties(dev, "StepFunctions::StateMachine"))
    assert [arn.rpartition(":")[2] for arn in on("states:StartExecution")] == machines
    assert len(on("states:StopExecution")) == len(machines)
    assert [arn.rpartition("/")[2] for arn in on("s3:PutObject") if "Published" in arn] == [
        *("experiments.json", "prompts.json")
    ]
    assert on("events:PutEvents")
    assert ["SigningKey" in arn for arn in on("secretsmanager:GetSecretValue")] == [True]
