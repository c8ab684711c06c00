"""`assay serve`."""

import threading
from typing import Annotated

import typer

from assay.cli.common import Concurrency, MaxCost, note, open_runtime
from assay.services.progress import Progress

_PORT = 8765


class Notes(Progress):
    def note(self, text: str) -> None:
        note(text)


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes any that is free.")] = _PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(
            envvar="ASSAY_TOKEN", metavar="TEXT", help="What senders must present. The app then needs its own link."
        ),
    ] = None,
    new_link: Annotated[bool, typer.Option("--new-link", help="Revoke the app's link, and print another.")] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that this machine is called by.")
    ] = None,
    judge: Annotated[bool, typer.Option(help="With --no-judge, what arrives is stored and stays pending.")] = True,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
) -> None:
    """Serve the app, take conversations over HTTP and OTLP, and judge those that have ended or gone quiet.

    With --env it shows that environment, and what arrives is queued for its judge.
    """
    from assay.services.members import is_shared, owners_link
    from assay.web.pages import warm_up
    from assay.web.server import create_app, listen, server_for

    token = (token or "").strip()
    with (
        listen(host, port, token) as socket,
        open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime,
    ):
        app = create_app(runtime, token=token, hosts=[host, *(allow_host or [])], judge=judge, progress=Notes())
        address = f"http://{f'[{host}]' if ':' in host else host}:{socket.getsockname()[1]}"
        link = owners_link(runtime, renew=new_link)
        note(f"Assay is at {address}{f'/?key={link.secret}' if token or is_shared(runtime) else ''}")
        note(f"Send OTLP to {address}, or other logs to {address}/v1/conversations. Ctrl-C stops it.")
        threading.Thread(target=warm_up, args=(runtime,), daemon=True).start()
        server_for(app).run([socket])
