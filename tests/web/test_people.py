"""Giving and revoking access, signing in through a real provider, and the audit page."""

import re

import pytest

from assay.services.members import add_member, revoke_member
from assay.web import oidc
from tests.support.oidc import register, serving_with_oidc, sign_in
from tests.support.pages import Visitor
from tests.support.server import serving

ANN = "ann@example.com"


def test_one_person_needs_no_link_until_a_colleague_has_had_one(assay, runtime):
    with serving(runtime, judge=False) as server:
        ann, me, stranger = Visitor(server), Visitor(server), Visitor(server)
        assert stranger.get("audit.html").status == 200
        hers, mine = re.findall(r"/\?key=\S+", assay("people", "add", "Ann  Lee", "--role", "Viewer").out)
        assert [ann.get(hers).status, me.get(mine).status, stranger.get("audit.html").status] == [200, 200, 401]
        assert hers in assay("people", "add", "ann lee", "--role", "reviewer").out
        assert assay("people", "list", "--json").json == [{"name": "Ann Lee", "role": "reviewer"}]

        assert assay("people", "revoke", "ANN LEE").status == 0
        assert [ann.get("/").status, ann.get(hers).status, stranger.get("/").status] == [401] * 3
        assert hers not in assay("people", "add", "Ann Lee", "--role", "viewer").out
        assert ann.get("/").status == 401
        assert re.findall(r"(revoked|role \w+(?= to))", me.get("audit.html").words) == [
            *("role viewer", "revoked", "role reviewer", "role viewer")
        ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("people add Ann --role admin", "choose viewer, reviewer, owner"),
        ("people add Owner --role viewer", "own name"),
        ("people revoke Ann", "has no access"),
        ("serve --oidc-client-id assay", "go together"),
        ("serve --oidc-client-id assay --oidc-issuer login.example.com", "https://"),
        ("serve --url https://assay.example.com", "needs a token"),
    ],
)
def test_bad_input_names_its_cause(assay, command, cause):
    ran = assay(*command.split())
    assert (ran.status, cause in ran.err) == (2, True)


def test_only_a_member_with_a_verified_address_signs_in(runtime):
    with serving_with_oidc(runtime, {ANN: "reviewer"}, judge=False) as server:
        for name, claims, cause in (
            ("bo@example.com", {}, "Ask an owner to add bo@example.com"),
            ("unverified", {"email": ANN, "email_verified": False}, "no verified email"),
            ("silent", {"email": ANN, "email_verified": None}, "no verified email"),
        ):
            register(server.issuer, name, **claims)
            visitor = Visitor(server)
            refused = sign_in(visitor, name)
            assert (refused.status, cause in refused.words, visitor.get("/").status) == (403, True, 302)
        assert Visitor(server).get("/signed-in?code=any&state=any").status == 401
        assert Visitor(server).get(f"/?key={add_member(runtime, ANN, 'reviewer').secret}").status == 302

        register(server.issuer, "capitals", email="Ann@Example.com")
        page = sign_in(Visitor(server), "capitals", "/audit.html?month=2020-02")
        assert (page.status, "0 actions in February 2020" in page.words) == (200, True)
        assert sign_in(Visitor(server), ANN, "/sign-in?next=//127.0.0.1:1/x").address == "/127.0.0.1:1/x"


def test_a_session_ends_by_signing_out_by_age_and_by_revocation(runtime, monkeypatch):
    with serving_with_oidc(runtime, {ANN: "owner"}, judge=False) as server:
        ann = Visitor(server)
        assert sign_in(ann, ANN, "/audit.html").status == 200
        assert "You are signed out" in ann.post("/sign-out", {}).words
        assert ann.post("/audit.html", {}).status == 401

        assert sign_in(ann, ANN, "/audit.html").status == 200
        with monkeypatch.context() as patch:
            later = oidc.now() + oidc.SESSION_LENGTH
            patch.setattr(oidc, "now", lambda: later)
            assert ann.get("/audit.html").status == 302

        assert ann.get("/audit.html").status == 200
        revoke_member(runtime, ANN)
        assert sign_in(ann, ANN).status == 403
