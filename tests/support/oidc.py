"""A real OpenID Connect provider on loopback, and the app behind it."""

import threading
from contextlib import contextmanager

import httpx2
import oidc_provider_mock
import pytest
from werkzeug.serving import make_server

from assay.services.members import add_member
from assay.web.oidc import IdentityProvider
from tests.support.server import serving


@contextmanager
def identity_provider():
    """Yields its issuer. Its form takes any name, and `register` says what it claims of one."""
    with pytest.MonkeyPatch.context() as patch, make_server("127.0.0.1", 0, oidc_provider_mock.app(), True) as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def register(issuer, name, **claims):
    httpx2.put(f"{issuer}/users/{name}", json={"email": name, "email_verified": True} | claims).raise_for_status()


@contextmanager
def serving_with_oidc(runtime, people, **options):
    """As `serving`. `people` maps email addresses to roles. What it yields also has `issuer`."""
    with identity_provider() as issuer:
        for email, role in people.items():
            register(issuer, email)
            add_member(runtime, email, role)
        with serving(runtime, provider=IdentityProvider(issuer, "assay", "made-up"), **options) as served:
            served.issuer = issuer
            yield served


def sign_in(visitor, email, address="/"):
    """For a `Visitor`. Returns the page that they end on."""
    asked = visitor.get(address)
    assert asked.status == 302, asked.words
    return visitor.get(httpx2.post(asked.headers["location"], data={"sub": email}).headers["location"])


def sign_in_browser(page, address, email):
    """For a Playwright page, which ends at `address`. Each person needs a browser context of their own."""
    # The provider's form takes its style from the internet.
    page.route("https://**", lambda route: route.fulfill(body=""))
    page.goto(address)
    page.get_by_placeholder("sub").fill(email)
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.wait_for_url(address)
