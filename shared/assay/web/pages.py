"""The app's routes. A page is made anew for each request, and a form posts to the page that it is on."""

import io
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from assay.errors import AssayError, InputError, NotAllowed
from assay.report import charts, exports
from assay.report.addresses import with_query
from assay.report.experiments import figure_page
from assay.report.overview import overview_page
from assay.report.pages import pages
from assay.report.site import Memory, Page, Site, Visit
from assay.report.transcripts import transcript_page
from assay.report.wording import sentence
from assay.runtime import Runtime
from assay.services import jobs, labels
from assay.web.access import PAGE_HEADERS, GuardedRoute, signed_in
from assay.web.actions import ACTIONS
from assay.web.audit import audit_page
from assay.web.draft_pages import edit_page, new_experiment_page
from assay.web.forms import Done, Form, Submissions, refuse_if_stale
from assay.web.job_pages import ask_page, job_page, jobs_page
from assay.web.labelling import label_page

MAX_FORM_BYTES = 500_000

_APP_PAGES: dict[str, Callable[[Site], Page | None]] = {
    "index.html": overview_page,
    "transcript.html": transcript_page,
    "figure.html": figure_page,
    "ask.html": ask_page,
    "audit.html": audit_page,
    "edit.html": edit_page,
    "job.html": job_page,
    "jobs.html": jobs_page,
    "label.html": label_page,
    "new-experiment.html": new_experiment_page,
}
_DONE = "assay_done"
_NOT_OURS = "this form was opened by somebody else, or is from another site; check it, and send it again"
_FLAG = re.compile(r"^--[a-z-]+: | \(--[a-z-]+\)")
"""How a message names the command line's option, which a form has a field for."""


def warm_up(runtime: Runtime) -> None:
    """Does what would make the first page slow. Whatever fails here fails again on that page, which says why."""
    charts.load()
    with suppress(AssayError):
        Site(runtime).snapshot.version  # noqa: B018 Reading it brings a laptop's warehouse up to date.


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    found = next((each for each in (files("assay.report") / "static").iterdir() if each.name == name), None)
    if found is None:
        return PlainTextResponse("There is no such file.", 404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(found.read_bytes(), media_type=kind, headers={"Cache-Control": "max-age=60"})


class PageRoutes:
    def __init__(self, runtime: Runtime, signing_key: str, senders_token: str | None, *, can_sign_out: bool) -> None:
        self._can_sign_out = can_sign_out
        self._runtime = runtime
        self._senders_token = senders_token
        self._submissions = Submissions(runtime.items, signing_key)
        self._memory: Memory = {}

    def routes(self) -> list[GuardedRoute]:
        paths = ("/", "/{page:path}.html")
        return [
            GuardedRoute("/assets/{name}", _asset, "anyone"),
            GuardedRoute("/exports/labels.csv", self.labels_csv, "viewer"),
            *(GuardedRoute(path, self.show, "viewer") for path in paths),
            # Each action states its own role, which is this one or higher.
            *(GuardedRoute(path, self.act, "reviewer", "POST") for path in paths),
        ]

    def show(self, request: Request) -> Response:
        done = unquote(request.cookies.get(_DONE, ""))
        response = _respond(self._site(request, done=done), _address(request))
        if done:
            response.delete_cookie(_DONE)
        return response

    def labels_csv(self, request: Request) -> Response:
        state, text = labels.show_queue(self._runtime), io.StringIO(newline="")
        exports.write_labels(text, state.labels if state else [])
        return Response(text.getvalue().encode(exports.CSV_ENCODING), media_type="text/csv", headers=PAGE_HEADERS)

    async def act(self, request: Request) -> Response:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_FORM_BYTES:
                    return PlainTextResponse("That is too much text for a form. Go back, and shorten it.", 413)
        except ClientDisconnect:  # As when the second click of a double click replaces the first.
            return PlainTextResponse("The form was cut short. Go back, and send it again.", 400)
        fields = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
        form = {name: text.replace("\r\n", "\n") for name, text in fields}
        return await run_in_threadpool(self._act, request, form)

    def _act(self, request: Request, form: Form) -> Response:
        if not self._submissions.is_ours(form, signed_in(request)) or form.get("action") not in ACTIONS:
            return self._refuse(request, form, _NOT_OURS, 403)
        try:
            done = self._submissions.once(form, lambda: self._do(request, form))
        except Exception as error:  # noqa: BLE001 Whatever went wrong, what was typed must come back.
            status = 403 if isinstance(error, NotAllowed) else 409 if isinstance(error, InputError) else 503
            return self._refuse(request, form, _cause(error), status)
        here = with_query(_address(request).rpartition("/")[2], request.query_params)
        place = f"./{here}{done.place}" if done.place[:1] in ("", "#") else done.place
        response = RedirectResponse(place, 303, PAGE_HEADERS)
        response.set_cookie(_DONE, quote(done.message), max_age=60, httponly=True)
        return response

    def _do(self, request: Request, form: Form) -> Done:
        action, site = ACTIONS[form["action"]], self._site(request, submitted=form)
        signed_in(request).require(action.role)
        refuse_if_stale(form, find_page(site, _address(request)))
        return action.run(site.runtime, form)

    def _refuse(self, request: Request, form: Form, cause: str, status: int) -> Response:
        """The page as it is now, with the cause and with what was typed."""
        site = self._site(request, error=f"{sentence(cause).rstrip('.')}.", submitted=form)
        response = _respond(site, _address(request))
        response.status_code = status
        return response

    def _site(self, request: Request, **outcome: Any) -> Site:
        """`outcome` has the visit's fields about the last form."""
        person = signed_in(request)
        visit = Visit(
            str(request.base_url).rstrip("/"),
            person.name,
            partial(self._submissions.new_token, person),
            request.query_params,
            senders_token=self._senders_token if person.may("owner") else None,
            role=person.role,
            can_sign_out=self._can_sign_out,
            forbidden={name for name, action in ACTIONS.items() if not person.may(action.role)},
            **outcome,
        )
        return Site(
            self._runtime.acting_as(person), full=bool(visit.query.get("full")), visit=visit, memory=self._memory
        )


def _respond(site: Site, address: str) -> Response:
    try:
        if page := find_page(site, address):
            return HTMLResponse(site.render(address, page), headers=PAGE_HEADERS)
        status, heading, cause = 404, "There is no such page", "What it showed may have been removed or replaced."
    except Exception as error:  # noqa: BLE001 A page that says why is worth more than a blank 500.
        status = 400 if isinstance(error, InputError) else 503 if isinstance(error, AssayError) else 500
        heading, cause = "This page cannot be shown", _cause(error)
    problem = Page("problem", {"heading": heading, "cause": cause})
    return HTMLResponse(Site(site.runtime, visit=site.visit).render(address, problem), status, PAGE_HEADERS)


def find_page(site: Site, address: str) -> Page | None:
    make = _APP_PAGES.get(address) or next((make for at, make in pages(site, address) if at == address), None)
    page = make(site) if make else None
    if page and page.template == "prompt":
        page.values["running"] = jobs.list_jobs(site.runtime, 0)
    return page


def _address(request: Request) -> str:
    return f"{request.path_params.get('page', 'index')}.html"


def _cause(error: Exception) -> str:
    if isinstance(error, AssayError):
        return _FLAG.sub("", str(error))
    logging.getLogger(__name__).error("a request failed", exc_info=error)
    return f"{type(error).__name__}: {error}. The server's log has the details"
