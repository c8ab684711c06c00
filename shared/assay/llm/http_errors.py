"""Sorts a provider's HTTP errors into transient and permanent."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from assay.errors import AssayError
from assay.files.text import one_line
from assay.llm import errors
from assay.records import now

_OVERFLOW = re.compile(r"(prompt|input) is too long|context[ _](length|size|window|limit)", re.IGNORECASE)
_SPEND_LIMIT = re.compile(r"spend_limit_reached|insufficient_quota|credit balance|API usage limits", re.IGNORECASE)
_OUTPUT_LIMIT = re.compile(
    r"max_(completion_)?tokens\W* (is too large|exceed|\d+ > )"  # OpenAI, vLLM and Claude
    r"|you requested \d+ (output tokens|tokens \(.* in the completion)"  # Other releases of vLLM
    r"|maximum tokens you requested exceeds",  # Bedrock
    re.IGNORECASE,
)
_FIRST_USE = (
    "Before an account's first use of Claude on Bedrock, submit Anthropic's use-case form in the Bedrock console, and "
    "call the model once as a role that has aws-marketplace:Subscribe and aws-marketplace:ViewSubscriptions"
)
_ADVICE = {
    "organization_on_hold": "Anthropic has disabled the organization; appeal in its console",
    "inference_geo_required": "Set the workspace's default inference geo in Anthropic's console",
    "on-demand throughput": "Name an inference profile, which starts with a geography: us.anthropic.…, eu.anthropic.…",
    "aws-marketplace": _FIRST_USE,
    "use case details": _FIRST_USE,
    "v1/responses": "Use a server that has OpenAI's Responses API, or set the role's effort to none",
    "effort": "Remove the role's effort setting, or choose a level that this model has",
}


def error_for(status: int, code: str, message: str, headers: Mapping[str, str], key: str, key_hint: str) -> AssayError:
    if len(key) >= 8:
        message = message.replace(key, "[the key]")
    # AWS follows a signature error with the request's headers, the session token among them.
    message = message.partition("The Canonical String")[0]
    cause = f"{code} {message}"
    said = f"HTTP {status}{f' {code}' if code and code != str(status) else ''}: {one_line(message, 500)}"
    advice = next((text for sign, text in _ADVICE.items() if sign in cause), "")
    if status == 402 or _SPEND_LIMIT.search(cause):
        return errors.CapReached(f"the provider's spend limit is reached ({said}). Raise it, or wait", 3600)
    if status == 401:
        # The message is left out: some servers quote a part of the key in it.
        return errors.Misconfigured(f"the provider refused the credentials (HTTP {status}). {key_hint}")
    if status == 403:
        # It may be about one request's content, or about the account.
        return errors.Rejected(said, advice or key_hint)
    if "Request too large for" in message:
        return errors.OverRateLimit(said, "Raise the account's limit on tokens per minute, or lower context_tokens")
    if status == 404 and "only supported in v1/responses" in message:
        return errors.Rejected(said, advice)
    if status == 404 or 300 <= status < 400 or "model identifier is invalid" in message:
        next_step = advice or "Check the model settings"
        return errors.Misconfigured(f"the provider does not know this model or address ({said}). {next_step}")
    if status != 429 and _OUTPUT_LIMIT.search(message):
        return errors.OutputLimitRefused(said)
    if status == 413 or (status != 429 and _OVERFLOW.search(cause)):
        return errors.Overflow(f"the request is too large (HTTP {status})")
    if status in (408, 409, 429) or status >= 500:
        return errors.Unavailable(f"the provider is unavailable ({said})", _retry_after(headers))
    return errors.Rejected(said, advice)


def _retry_after(headers: Mapping[str, str]) -> float:
    """The header holds seconds or a date."""
    header, seconds = headers.get("retry-after", ""), 0.0
    try:
        seconds = float(header)
    except ValueError:
        with suppress(ValueError, TypeError):
            seconds = (parsedate_to_datetime(header) - now()).total_seconds()
    return max(seconds, 0) if math.isfinite(seconds) else 0
