"""Who `assay serve` answers."""

import pytest

from assay.errors import InputError
from assay.web.server import listen
from tests.support.conversations import conversation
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


def test_with_a_token_every_route_needs_it(runtime):
    with serving(runtime, judge=False, token=TOKEN) as server:
        for given in ("", "Bearer", "Bearer wrong", "Bearer é", f"Basic {TOKEN}"):
            refused = server.post(conversation(), authorization=given)
            assert (refused.status, refused.headers["www-authenticate"]) == (401, "Bearer")
        assert server.request("GET", "/").status == server.request("GET", "/?token=wrong").status == 401
        assert server.verdicts() == {}
        assert server.post(conversation(), authorization=f"bearer {TOKEN}", host="192.0.2.1:8765").status == 200
        assert server.post(conversation(), authorization=f"Bearer {TOKEN}", host="elsewhere.test").status == 403

        cookie = server.request("GET", f"/?token={TOKEN}").headers["set-cookie"]
        assert "HttpOnly" in cookie and TOKEN not in cookie
        assert server.request("GET", "/absent", cookie=cookie.partition(";")[0]).status == 404


def test_listening_beyond_loopback_is_refused_without_a_token(monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *arguments, **options: pytest.fail("it listened"))
    with pytest.raises(InputError, match="set ASSAY_TOKEN"):
        listen("0.0.0.0", 0, None)


def test_a_port_that_is_taken_is_named():
    with listen("127.0.0.1", 0, None) as taken, pytest.raises(InputError, match="in use; choose another --port"):
        listen("127.0.0.1", taken.getsockname()[1], None)
