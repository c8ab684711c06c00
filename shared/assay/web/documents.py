"""The routes from which applications read their prompts and experiments."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from assay.experiments.over_http import DOCUMENTS, document_reply
from assay.runtime import Runtime
from assay.services.serving import published_document
from assay.web.guard import as_response


def routes(runtime: Runtime) -> list[BaseRoute]:
    def get(request: Request) -> Response:
        document = published_document(runtime, DOCUMENTS[request.url.path])
        return as_response(document_reply(document, request.headers))

    return [Route(path, get) for path in DOCUMENTS]
