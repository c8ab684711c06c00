"""A request to the HTTPS endpoint: check its token, then answer it as `assay serve` would."""

import os
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.parameters import SecretsProvider
from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.conversations.intake.deployed import TOKEN_SECRET_VARIABLE, deployed_ingest, emit_counts
from assay.conversations.intake.endpoint import ROUTES, HttpReply, has_token, receive, refusal, unavailable
from assay.experiments.over_http import DOCUMENTS, document_reply
from assay.jobs.telemetry import CONVERSATIONS
from assay.runtime import Runtime, opened

_TOKEN_CACHE_SECONDS = 60
_GZIP_AS_TEXT = (
    "API Gateway damages a gzipped body whose Content-Type is JSON or text. Send it uncompressed, or as "
    "application/x-protobuf for OTLP, or as application/octet-stream to /v1/conversations"
)
logger = Logger(service=CONVERSATIONS)


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    headers = {name.lower(): value for name, value in event.get("headers", {}).items()}
    try:
        reply = _answer(opened(), event, headers)
    except Exception as error:  # noqa: BLE001
        reply = unavailable(error, headers)  # Raised, it would be a 500, after which an exporter drops its batch.
    body = b64encode(reply.body).decode()
    return {"statusCode": reply.status, "headers": reply.headers, "body": body, "isBase64Encoded": True}


def _answer(runtime: Runtime, event: dict[str, Any], headers: dict[str, str]) -> HttpReply:
    # The secret may hold several tokens, so that applications can move to a new one without a gap.
    tokens = str(_secrets(runtime).get(os.environ[TOKEN_SECRET_VARIABLE], max_age=_TOKEN_CACHE_SECONDS)).split()
    if not any(has_token(headers, token) for token in tokens):
        return refusal(401, "send the header `Authorization: Bearer TOKEN`", headers)
    path = event["routeKey"].partition(" ")[2]
    if path in DOCUMENTS:
        return document_reply(runtime.host.read_published(DOCUMENTS[path]), headers)
    text = event.get("body") or ""
    if text.startswith("\x1f\ufffd"):  # Gzip's first bytes, once API Gateway has read them as UTF-8.
        logger.warning("needs attention", problem=_GZIP_AS_TEXT)
        return refusal(415, _GZIP_AS_TEXT, headers)
    body = b64decode(text) if event.get("isBase64Encoded") else text.encode()
    reply = receive(deployed_ingest(runtime), ROUTES[path], headers, body)
    for problem in reply.counts.problems:
        logger.warning("needs attention", problem=problem)
    emit_counts(runtime, reply.counts)
    return reply


@lru_cache(maxsize=1)
def _secrets(runtime: Runtime) -> SecretsProvider:
    return SecretsProvider(boto3_client=runtime.aws.client("secretsmanager"))
