"""Signing in through an OpenID Connect provider. It proves an email address, and the list of members gives the role."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from joserfc.errors import JoseError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from assay.core.people import Person
from assay.records import now
from assay.runtime import Runtime
from assay.services.members import OWNER, find_member
from assay.settings.resources import CALLBACK_PATH
from assay.web.access import GuardedRoute
from assay.web.sign_in import notice, session_member, start_session

SESSION_LENGTH = timedelta(hours=12)
"""Then the provider is asked again, so somebody who has left the company is not signed in for long."""


@dataclass(frozen=True)
class IdentityProvider:
    issuer: str
    client_id: str
    client_secret: str | None = field(default=None, repr=False)


class OidcSignIn:
    can_sign_out = True

    def __init__(self, runtime: Runtime, provider: IdentityProvider, url: str) -> None:
        """`url` is where browsers reach the app."""
        self._runtime = runtime
        self._url = url.rstrip("/")
        self._client: Any = OAuth().register(
            "provider",
            client_id=provider.client_id,
            client_secret=provider.client_secret,
            server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email", "code_challenge_method": "S256"},
        )

    def identify(self, request: Request) -> Person | Response:
        member = session_member(self._runtime, request)
        if member and now().timestamp() < request.session.get("until", 0):
            return member.person
        # A form or a script cannot follow a redirect to the provider.
        if request.method == "GET" and request.headers.get("sec-fetch-dest", "document") == "document":
            page = f"{request.url.path}?{request.url.query}".rstrip("?")
            return RedirectResponse(f"/sign-in?{urlencode({'next': page})}", 303)
        return self._offer_sign_in(
            401, "You are signed out", "Nothing was saved. Sign in, then go back and send it again."
        )

    def routes(self) -> list[GuardedRoute]:
        return [
            GuardedRoute("/sign-in", self._begin, "anyone"),
            GuardedRoute(CALLBACK_PATH, self._finish, "anyone"),
            GuardedRoute("/sign-out", self._sign_out, "anyone", "POST"),
        ]

    async def _begin(self, request: Request) -> Response:
        request.session["next"] = request.query_params.get("next", "")[:1000]
        afresh = {"prompt": "login"} if "afresh" in request.query_params else {}
        try:
            redirect: Response = await self._client.authorize_redirect(request, self._url + CALLBACK_PATH, **afresh)
        except (httpx2.HTTPError, ValueError) as error:
            return self._offer_sign_in(
                502, "The identity provider did not answer", f"Check the issuer's address. {error}"
            )
        return redirect

    async def _finish(self, request: Request) -> Response:
        try:
            token = await self._client.authorize_access_token(request)
            claims = token.get("userinfo") or {}
            if claims and not _has_verified_email(claims):  # Some providers leave it out of the ID token.
                more = await self._client.userinfo(token=token)
                claims = more if more.get("sub") == claims["sub"] else {}
        except (AuthlibBaseError, JoseError, httpx2.HTTPError, ValueError) as error:
            return self._offer_sign_in(401, "Signing in did not work", str(error))
        if not _has_verified_email(claims):
            return self._offer_sign_in(
                403, "Signing in did not work", "The provider gave no verified email address for you."
            )
        member = await run_in_threadpool(find_member, self._runtime, claims["email"])
        if member is None or member.name == OWNER:
            return self._offer_sign_in(403, "You have no access", f"Ask an owner to add {claims['email']}.")
        page = request.session.get("next", "")
        start_session(request, member)
        request.session["until"] = (now() + SESSION_LENGTH).timestamp()
        return RedirectResponse(f"{self._url}/{page.lstrip('/')}", 303)

    def _sign_out(self, request: Request) -> Response:
        request.session.clear()
        return self._offer_sign_in(200, "You are signed out", "You can close this page.")

    def _offer_sign_in(self, status: int, heading: str, text: str) -> Response:
        return notice(self._runtime, status, heading, text, sign_in="/sign-in?afresh")


def _has_verified_email(claims: dict[str, Any]) -> bool:
    """Cognito may say so in a string, and Microsoft Entra says so in `xms_edov`."""
    verified = any(claims.get(name) in (True, "true") for name in ("email_verified", "xms_edov"))
    return verified and isinstance(claims.get("email"), str)
