"""Answers an application's request for a published document, in `assay serve` and at the deployed endpoint."""

from collections.abc import Mapping
from hashlib import sha256

from assay import prompts
from assay.conversations.intake.endpoint import HttpReply, refusal
from assay.experiments import client

DOCUMENTS = {f"/{name}": name for name in (prompts.DOCUMENT, client.DOCUMENT)}
"""By path."""


def document_reply(document: bytes | None, headers: Mapping[str, str]) -> HttpReply:
    if document is None:
        return refusal(404, "it has not been published yet; run `assay registry publish`", headers)
    tag = f'"{sha256(document).hexdigest()[:32]}"'
    own = {"etag": tag, "cache-control": "private, no-cache"}
    # A proxy that compresses a reply marks its tag as weak.
    known = {each.strip().removeprefix("W/") for each in headers.get("if-none-match", "").split(",")}
    if known & {tag, "*"}:
        return HttpReply(304, b"", own)
    return HttpReply(200, document, own | {"content-type": "application/json"})
