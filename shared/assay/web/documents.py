"""The routes from which applications read their prompts and experiments."""

from starlette.requests import Request
from starlette.responses import Response

from assay.experiments.over_http import DOCUMENTS, document_reply
from assay.runtime import Runtime
from assay.services.serving import published_document
from assay.web.access import GuardedRoute
from assay.web.guard import as_response


def routes(runtime: Runtime) -> list[GuardedRoute]:
    def get(request: Request) -> Response:
        document = published_document(runtime, DOCUMENTS[request.url.path])
        return as_response(document_reply(document, request.headers))

    return [GuardedRoute(path, get, "sender") for path in DOCUMENTS]
