"""What a laptop's server and the hosted app share: the pages, behind the guard and a session."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.middleware.sessions import SessionMiddleware
from starlette.types import Lifespan

from assay.records import digest
from assay.runtime import Runtime
from assay.web.access import GuardedRoute
from assay.web.guard import Guard
from assay.web.oidc import IdentityProvider, OidcSignIn
from assay.web.pages import PageRoutes
from assay.web.sign_in import SignIn

_SESSION_SECONDS = 7 * 86_400


def application(
    runtime: Runtime,
    sign_in: SignIn,
    signing_key: str,
    *,
    hosts: Collection[str],
    senders_routes: Sequence[GuardedRoute] = (),
    token: str | None = None,
    https_only: bool = False,
    lifespan: Lifespan[Starlette] | None = None,
) -> Starlette:
    page_routes = PageRoutes(runtime, signing_key, token, can_sign_out=sign_in.can_sign_out).routes()
    app = Starlette(routes=[*senders_routes, *sign_in.routes(), *page_routes], lifespan=lifespan)
    app.add_middleware(Guard, routes=app.routes, token=token, sign_in=sign_in, hosts=hosts)
    app.add_middleware(
        SessionMiddleware,
        secret_key=signing_key,
        # The ports of one host share their cookies, and each may serve another store.
        session_cookie=f"assay_{digest(signing_key)[:8]}",
        max_age=_SESSION_SECONDS,
        https_only=https_only,
    )
    app.state.runtime = runtime
    return app


def hosted_application(runtime: Runtime) -> Starlette:
    """As a deployed environment hosts it: the pages alone, and always behind an identity provider."""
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
