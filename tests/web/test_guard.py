"""Who `assay serve` answers."""

import html
import re
import shlex

import pytest

from assay.errors import InputError
from assay.services.members import owners_link
from assay.web.server import listen
from tests.support.conversations import conversation
from tests.support.pages import Visitor
from tests.support.server import serving

TOKEN = "made-up-token"


def test_other_sites_and_foreign_host_names_are_refused_and_store_nothing(runtime):
    with serving(runtime, judge=False, hosts=["Laptop.test"]) as server:
        for headers in (
            {"host": "elsewhere.test"},
            {"host": f"localhost.elsewhere.test:{server.port}"},
            {"host": "192.0.2.1"},
            {"origin": "https://elsewhere.test"},
            {"origin": "http://127.0.0.1:1"},
            {"origin": "null"},
            {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"},
            {"sec_fetch_site": "same-site"},
        ):
            assert server.post(conversation(), **headers).status == 403, headers
        assert server.request("GET", "/", sec_fetch_site="cross-site", sec_fetch_dest="iframe").status == 403
        assert server.verdicts() == {}

        assert server.request("GET", "/absent", sec_fetch_site="cross-site", sec_fetch_dest="document").status == 404
        for headers in (
            {},
            {"host": "LOCALHOST"},
            {"host": "[::1]:8765"},
            {"host": "laptop.test:8765"},
            {"origin": server.url, "sec_fetch_site": "same-origin"},
            {"origin": "null", "sec_fetch_site": "same-origin"},
        ):
            assert server.post(conversation(), **headers).status == 200, headers


def test_with_a_token_every_sender_needs_it(runtime):
    with serving(runtime, judge=False, token=TOKEN) as server:
        for given in ("", "Bearer", "Bearer wrong", "Bearer é", f"Basic {TOKEN}"):
            refused = server.post(conversation(), authorization=given)
            assert (refused.status, refused.headers["www-authenticate"]) == (401, "Bearer")
        assert server.request("GET", "/").status == server.request("GET", "/?token=wrong").status == 401
        assert server.verdicts() == {}
        assert server.post(conversation(), authorization=f"bearer {TOKEN}", host="192.0.2.1:8765").status == 200
        assert server.post(conversation(), authorization=f"Bearer {TOKEN}", host="elsewhere.test").status == 403


def test_the_senders_token_neither_reads_nor_acts(runtime):
    owners_link(runtime)
    with serving(runtime, judge=False, token=TOKEN) as server:
        for method, path in (
            *(("GET", path) for path in ("/", "/transcript.html", "/exports/labels.csv", "/?key=")),
            *(("GET", f"/?{name}={TOKEN}") for name in ("token", "key")),
            *(("POST", path) for path in ("/", "/label.html", "/v1/conversations/../../index.html")),
        ):
            assert server.request(method, path, authorization=f"Bearer {TOKEN}", cookie=f"assay={TOKEN}").status == 401


def test_a_link_opens_the_app_across_restarts_until_it_is_revoked(runtime):
    secret = owners_link(runtime).secret
    with serving(runtime, judge=False, token=TOKEN) as server:
        cookie = server.request("GET", f"/?key={secret}").headers["set-cookie"]
    assert "httponly" in cookie.lower() and secret not in cookie and owners_link(runtime).secret == secret
    with serving(runtime, judge=False, token=TOKEN) as server:
        assert server.request("GET", "/absent", cookie=cookie.partition(";")[0]).status == 404
        assert owners_link(runtime, renew=True).secret != secret
        assert server.request("GET", f"/?key={secret}", cookie=cookie.partition(";")[0]).status == 401


def test_the_empty_pages_curl_carries_the_token(runtime):
    with serving(runtime, judge=False, token="it's made up") as server:
        page = Visitor(server).get(f"/?key={owners_link(runtime).secret}").html
        _, address, _, authorization, _, _, _, body = shlex.split(html.unescape(re.search(">(curl [^<]+)", page)[1]))
        sent = server.post(body.encode(), address.removeprefix(server.url), authorization=authorization.split(": ")[1])
        assert (sent.status, list(server.verdicts())) == (200, ["first"])
        assert "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20it%27s%20made%20up" in page


def test_listening_beyond_loopback_is_refused_without_a_token(monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *arguments, **options: pytest.fail("it listened"))
    with pytest.raises(InputError, match="set ASSAY_TOKEN"):
        listen("0.0.0.0", 0, None)


def test_a_port_that_is_taken_is_named():
    with listen("127.0.0.1", 0, None) as taken, pytest.raises(InputError, match="in use; choose another --port"):
        listen("127.0.0.1", taken.getsockname()[1], None)
