"""The app as a deployed environment hosts it: the pages alone, and always behind an identity provider."""

from urllib.parse import urlsplit

from starlette.applications import Starlette

from assay.runtime import Runtime
from assay.web.application import application
from assay.web.oidc import IdentityProvider, OidcSignIn


def hosted_application(runtime: Runtime) -> Starlette:
    aws, app = runtime.aws, runtime.aws.resources.app
    assert app
    issuer = app.issuer or f"{aws.client('cognito-idp').meta.endpoint_url}/{app.user_pool}"
    provider = IdentityProvider(issuer, app.client_id, aws.secret(app.client_secret) if app.client_secret else None)
    return application(
        runtime,
        OidcSignIn(runtime, provider, app.url),
        aws.secret(app.signing_secret),
        hosts=[urlsplit(app.url).hostname or ""],
        https_only=True,
    )
