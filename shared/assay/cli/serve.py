"""`assay serve`."""

import os
import threading
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from typer import Option

from assay.cli.commands import Command, app
from assay.cli.terminal import Notes, note
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.web.oidc import IdentityProvider

PORT = 8765


@app.command()
def serve(
    cli: Annotated[Command, "concurrency", "max_cost"],
    port: Annotated[int, Option(min=0, max=65_535, metavar="N", help="0 takes any that is free.")] = PORT,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            envvar="ASSAY_TOKEN", metavar="TEXT", help="What senders must present. The app then needs its own link."
        ),
    ] = None,
    new_link: Annotated[bool, Option("--new-link", help="Revoke the app's link, and print another.")] = False,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name that this machine is called by.")
    ] = None,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="Where browsers reach it, if through a proxy.")
    ] = None,
    oidc_issuer: Annotated[
        str | None, Option(metavar="URL", help="People sign in there. It reads ASSAY_OIDC_CLIENT_SECRET.")
    ] = None,
    oidc_client_id: Annotated[str | None, Option(metavar="ID", help="The app's id at that provider.")] = None,
    judge: Annotated[bool, Option(help="With --no-judge, what arrives is stored and stays pending.")] = True,
) -> None:
    """Serve the app, take conversations over HTTP and OTLP, and judge those that have ended or gone quiet.

    With --env it shows that environment, and what arrives is queued for its judge.
    """
    from assay.services.members import is_shared, owners_link
    from assay.settings.resources import CALLBACK_PATH
    from assay.web.pages import warm_up
    from assay.web.server import create_app, listen, server_for

    token = (token or "").strip()
    provider, public_host = _provider(oidc_issuer, oidc_client_id), _public_host(url, token)
    with listen(host, port, token) as socket:
        runtime = cli.runtime
        address = f"http://{f'[{host}]' if ':' in host else host}:{socket.getsockname()[1]}"
        url, hosts = (url or address).rstrip("/"), [host, public_host or host, *(allow_host or [])]
        app = create_app(runtime, token=token, hosts=hosts, provider=provider, url=url, judge=judge, progress=Notes())
        owner = owners_link(runtime, renew=new_link)
        if provider:
            note(f"Assay is at {url}")
            note(f"Register {url}{CALLBACK_PATH} at the provider, and let people in with `assay people add EMAIL`.")
        else:
            note(f"Assay is at {owner.link(url) if token or is_shared(runtime) else url}")
        note(f"Send OTLP to {address}, or other logs to {address}/v1/conversations. Ctrl-C stops it.")
        threading.Thread(target=warm_up, args=(runtime,), daemon=True).start()
        server_for(app).run([socket])


def _provider(issuer: str | None, client_id: str | None) -> "IdentityProvider | None":
    from assay.settings import OIDC_SECRET_VARIABLE
    from assay.web.guard import is_loopback
    from assay.web.oidc import IdentityProvider

    if not (issuer or client_id):
        return None
    if not (issuer and client_id):
        raise InputError("--oidc-issuer and --oidc-client-id go together; give both")
    parts = urlsplit(issuer)
    if not (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))):
        raise InputError(f"--oidc-issuer {issuer}: give the provider's https:// address")
    return IdentityProvider(issuer, client_id, os.environ.get(OIDC_SECRET_VARIABLE) or None)


def _public_host(url: str | None, token: str) -> str | None:
    from assay.web.guard import is_loopback

    if url is None:
        return None
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise InputError(f"--url {url}: give an address with no path, such as https://assay.example.com")
    if not token and not is_loopback(parts.hostname):
        raise InputError(f"--url {url} lets other machines in, so it needs a token; set ASSAY_TOKEN")
    return parts.hostname
