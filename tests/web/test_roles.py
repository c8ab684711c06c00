"""Every route and every form, with every role, with the senders' token and with nobody."""

import re
from typing import get_args

import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import request_response

from assay.core.people import Person, TeamRole
from assay.errors import NotAllowed
from assay.insights.calibration.job import CALIBRATE, CalibrateInput
from assay.insights.selection import Selection
from assay.jobs.store import all_jobs
from assay.records import now
from assay.services import asking, conversations, experiments, jobs, labels, members, registry, review, topics
from assay.services.audit import audit_trail
from assay.web.access import GuardedRoute
from assay.web.actions import ACTIONS
from assay.web.forms import Action, Done, Submissions
from assay.web.sign_in import stored_signing_key
from tests.support.oidc import serving_with_oidc, sign_in
from tests.support.pages import Visitor
from tests.support.server import serving

TOKEN = "made-up-token"
ROLES = get_args(TeamRole)
ADMITTED = {
    "anyone": {"nobody", "sender", "viewer", "reviewer", "owner"},
    "sender": {"sender"},
    "viewer": {"viewer", "reviewer", "owner"},
    "reviewer": {"reviewer", "owner"},
    "owner": {"owner"},
}


@pytest.fixture(params=["links", "oidc"])
def team(request, runtime):
    """A server, and a signed-in visitor for each role."""
    people = {f"{role}@example.com": role for role in ROLES}
    if request.param == "links":
        with serving(runtime, judge=False, token=TOKEN) as server:
            yield server, {role: Visitor(server, name, role) for name, role in people.items()}
    else:
        with serving_with_oidc(runtime, people, judge=False, token=TOKEN) as server:
            visitors = {role: Visitor(server) for role in ROLES}
            for name, role in people.items():
                assert sign_in(visitors[role], name, "/audit.html").status == 200
            yield server, visitors


def test_every_route_states_a_role_and_admits_only_that(team):
    server, visitors = team
    visitors |= {"nobody": Visitor(server), "sender": Visitor(server)}
    assert [route for route in server.app.routes if not isinstance(route, GuardedRoute)] == []
    for route in server.app.routes:
        route.app = request_response(lambda request: PlainTextResponse("Reached", 299))
    for route in server.app.routes:
        for method in route.methods:
            path, admitted = re.sub(r"{.*?}", "any", route.path), set()
            for who, visitor in visitors.items():
                headers = {"authorization": f"Bearer {TOKEN}"} if who == "sender" else {}
                status = visitor.send(method, path, **headers).status
                assert status in (299, 303, 401, 403)
                admitted |= {who} if status == 299 else set()
            assert admitted == ADMITTED[route.access], (method, path)

    def paths(access):
        return {route.path for route in server.app.routes if route.access == access}

    assert paths("anyone") <= {"/assets/{name}", "/sign-in", "/signed-in", "/sign-out"}
    assert paths("sender") == {"/v1/traces", "/v1/logs", "/v1/conversations", "/prompts.json", "/experiments.json"}
    assert {route.access for route in server.app.routes if "POST" in route.methods} <= {"anyone", "sender", "reviewer"}


def test_a_route_that_states_no_role_is_refused_even_to_an_owner(runtime):
    with serving(runtime, judge=False) as server:
        server.app.add_route("/forgotten", lambda request: PlainTextResponse("Reached"))
        assert server.request("GET", "/forgotten").status == 403


def test_every_form_admits_only_its_role_and_acts_under_the_signed_in_name(runtime, monkeypatch):
    acted = set()
    for name, action in list(ACTIONS.items()):

        def run(theirs, form):
            acted.add((form["action"], theirs.person.name))
            return Done("", "assets/base.css")

        monkeypatch.setitem(ACTIONS, name, Action(action.role, run))
    tokens = Submissions(runtime.items, stored_signing_key(runtime))
    with serving(runtime, judge=False) as server:
        for role in ROLES:
            visitor, token = Visitor(server, f"A {role}", role), tokens.new_token(Person(f"A {role}", role))
            for name, action in ACTIONS.items():
                status = visitor.post("/audit.html", {"action": name, "token": token, "by": "Another"}).status
                assert status == (200 if role in ADMITTED[action.role] else 403), (name, role)
    assert acted == {(name, f"A {role}") for name, action in ACTIONS.items() for role in ADMITTED[action.role]}


def test_the_services_refuse_a_role_that_is_too_low(runtime):
    reason, before = "Why not", audit_trail(runtime, f"{now():%Y-%m}")
    owners = [
        lambda r: jobs.run_job(r, CALIBRATE, CalibrateInput(labels="0" * 32)),
        lambda r: jobs.cancel_job(r, "any"),
        lambda r: registry.promote_version(r, "any", 1, reason),
        lambda r: registry.roll_back(r, "any", reason),
        lambda r: review.approve(r, "any", reason),
        lambda r: review.dismiss(r, "any", reason),
        lambda r: experiments.start_experiment(r, "any"),
        lambda r: experiments.ramp_experiment(r, "any", 0.5),
        lambda r: experiments.pause_experiment(r, "any"),
        lambda r: experiments.decide_experiment(r, "any", "any", "ship"),
        lambda r: experiments.close_experiment(r, "any"),
        lambda r: asking.retire_question(r, "any"),
        lambda r: conversations.forget_user(r, "any"),
        lambda r: members.add_member(r, "Bo", "owner"),
    ]
    reviewers = [
        lambda r: labels.draw_queue(r, Selection()),
        lambda r: labels.change_note(r, "any", "any", "A note"),
        lambda r: topics.rename_topic(r, "any", "Other name"),
        lambda r: topics.merge_topics(r, "any", "another"),
    ]
    for role, calls in (("viewer", owners + reviewers), ("reviewer", owners)):
        for call in calls:
            with pytest.raises(NotAllowed, match=f"Bo is a {role}"):
                call(runtime.acting_as(Person("Bo", role)))
    assert (all_jobs(runtime.items), audit_trail(runtime, f"{now():%Y-%m}")) == ([], before)
