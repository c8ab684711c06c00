"""The app on Lambda, with its sign-in, which an environment has if it sets `app`."""

from aws_cdk import Aws, CfnOutput, Stack
from aws_cdk import aws_cognito as cognito
from constructs import Construct

from assay.settings.resources import CALLBACK_PATH, AppResources
from assay_infra.environment import Environment
from assay_infra.factory import machine_arns, running_jobs
from assay_infra.functions import Function
from assay_infra.http_api import HttpApi
from assay_infra.nag import accept
from assay_infra.stateful import StatefulStack, generated_secret, removal

_REQUESTS_A_SECOND = 50


class HostedApp(Construct):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str) -> None:
        super().__init__(scope, "App")
        config = data.config
        api = HttpApi(self, config, "app", _REQUESTS_A_SECOND)
        url = api.api.attr_api_endpoint
        key = generated_secret(self, config, "SigningKey", "Signs sessions and forms", "A new key signs everybody out.")
        self.resources = AppResources(url=url, signing_secret=key, **self._provider(config, url))
        reachable = data.resources().model_copy(update={"app": self.resources, "state_machines": machine_arns(data)})
        # Longer than API Gateway's 30 seconds, so that an action which has begun is finished.
        function = Function(self, "app", data, bundle, seconds=120, memory=2048, resources=reachable)
        function.function.add_environment("MPLCONFIGDIR", "/tmp/matplotlib")
        # It calls no model, and so holds no model's key: all spending is in jobs.
        function.allow(["secretsmanager:GetSecretValue"], *filter(None, (key, self.resources.client_secret)))
        for statement in running_jobs(function.role, data):
            function.role.add_to_policy(statement)
        function.allow_published("GetObject", "PutObject")
        function.allow_events()
        api.route(function, {"Default": "$default"}, "The function asks the identity provider who is there.")
        CfnOutput(Stack.of(self), "AppUrl", value=url)

    def _provider(self, config: Environment, url: str) -> dict[str, str]:
        if not (config.oidc_issuer and config.oidc_client_id):
            return self._cognito(config, url)
        purpose, why = "The app's client secret at the identity provider", "Only the provider can issue a new one."
        secret = generated_secret(self, config, "ClientSecret", purpose, why)
        CfnOutput(Stack.of(self), "AppClientSecret", value=secret)
        CfnOutput(Stack.of(self), "AppCallbackUrl", value=url + CALLBACK_PATH)
        return {"issuer": config.oidc_issuer, "client_id": config.oidc_client_id, "client_secret": secret}

    def _cognito(self, config: Environment, url: str) -> dict[str, str]:
        pool = cognito.UserPool(
            self,
            "People",
            feature_plan=cognito.FeaturePlan.LITE,
            self_sign_up_enabled=False,
            sign_in_aliases=cognito.SignInAliases(email=True),
            sign_in_case_sensitive=False,
            account_recovery=cognito.AccountRecovery.EMAIL_ONLY,
            password_policy=cognito.PasswordPolicy(
                min_length=12, require_digits=True, require_lowercase=True, require_symbols=True, require_uppercase=True
            ),
            user_invitation=cognito.UserInvitationConfig(
                email_subject=f"Your access to Assay ({config.name})",
                email_body=f"Sign in at {url} as {{username}} with this first password: {{####}}",
            ),
            removal_policy=removal(config),
        )
        for rule in ("COG2", "COG8"):
            accept(pool, rule, "For a second factor or threat protection, a team brings its own provider.")
        cognito.CfnUserPoolDomain(
            self, "Domain", user_pool_id=pool.user_pool_id, domain=f"{config.named('app')}-{Aws.ACCOUNT_ID}"
        )
        # It has no secret, since PKCE ties the code to the browser that asked. No scope lets a user edit their email.
        client = cognito.CfnUserPoolClient(
            self,
            "Client",
            user_pool_id=pool.user_pool_id,
            allowed_o_auth_flows=["code"],
            allowed_o_auth_flows_user_pool_client=True,
            allowed_o_auth_scopes=["openid", "email"],
            callback_ur_ls=[url + CALLBACK_PATH],
            explicit_auth_flows=["ALLOW_REFRESH_TOKEN_AUTH"],
            prevent_user_existence_errors="ENABLED",
            supported_identity_providers=["COGNITO"],
        )
        return {"user_pool": pool.user_pool_id, "client_id": client.ref}
