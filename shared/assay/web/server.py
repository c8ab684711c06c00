"""The ASGI application of `assay serve`: the intake routes, the documents, the pages, and a judge in the background."""

import socket
from collections.abc import AsyncIterator, Collection
from contextlib import ExitStack, asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response

from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.tickets import deployed_queue
from assay.conversations.pipeline import Pipeline
from assay.errors import InputError
from assay.experiments.over_http import DOCUMENTS, document_reply
from assay.experiments.store import ExperimentStore
from assay.local.judging import LocalJudge
from assay.local.queue import LocalQueue
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.services.progress import SILENT, Progress
from assay.web.access import GuardedRoute
from assay.web.application import application
from assay.web.guard import as_response, is_loopback
from assay.web.intake import IntakeRoutes
from assay.web.oidc import IdentityProvider, OidcSignIn
from assay.web.sign_in import LinkSignIn, stored_signing_key
from assay.web.upkeep import upkeep

_SHUTDOWN_SECONDS = 10


def create_app(
    runtime: Runtime,
    *,
    token: str | None = None,
    hosts: Collection[str] = (),
    provider: IdentityProvider | None = None,
    url: str = "",
    judge: bool = True,
    progress: Progress = SILENT,
) -> Starlette:
    """`hosts` are the names that it answers to, besides loopback's. A deployed environment does its own judging.

    With a `provider`, people sign in there, and are sent back to `url`.
    """
    pipeline, deployed = Pipeline(runtime), deployed_queue(runtime)
    queue, session = LocalQueue(), runtime.gateway.session(new_run_id("serve"), max_cost=runtime.settings.max_cost)
    ingest = Ingest(pipeline, deployed or queue)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with ExitStack() as running:
            if judge and not deployed:
                running.enter_context(LocalJudge(pipeline, queue, session).in_background(progress.note))
            if not deployed:
                running.enter_context(upkeep(runtime, progress.note, session if judge else None))
            yield

    def document(request: Request) -> Response:
        """What applications read their prompts and experiments from."""
        name = DOCUMENTS[request.url.path]
        if (found := runtime.host.read_published(name)) is None:  # Nothing has been published in this store yet.
            ExperimentStore(runtime).publish()
        return as_response(document_reply(found or runtime.host.read_published(name), request.headers))

    return application(
        runtime,
        OidcSignIn(runtime, provider, url) if provider else LinkSignIn(runtime, reachable=bool(token)),
        stored_signing_key(runtime),
        hosts=hosts,
        senders_routes=[
            *IntakeRoutes(ingest, runtime.host.io_workers, progress.note, queue.give_way).routes(),
            *(GuardedRoute(path, document, "sender") for path in DOCUMENTS),
        ],
        token=token,
        https_only=url.startswith("https:"),
        lifespan=lifespan,
    )


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Port 0 takes any that is free."""
    if not is_loopback(host) and not token:
        raise InputError(
            f"--host {host} lets other machines reach your conversations, so it needs a token; "
            "set ASSAY_TOKEN to a long random text"
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}; choose another --port or --host") from None
    # Connections inherit this. Without it, each reply on a reused one waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: Starlette) -> uvicorn.Server:
    """There is no access log, since an address may hold a link's secret or words that somebody searched for."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, proxy_headers=False, timeout_graceful_shutdown=_SHUTDOWN_SECONDS
    )
    return uvicorn.Server(config)
