"""Sorts a provider's HTTP errors into transient and permanent."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from assay.llm.calls import Reply
from assay.llm.errors import CapReached, Misconfigured, Rejected, Unavailable
from assay.records import now

_OVERFLOW = re.compile(r"(prompt|input) is too long|context[ _](length|size|window|limit)", re.IGNORECASE)
_SPEND_LIMIT = re.compile(r"spend_limit_reached|insufficient_quota|credit balance|API usage limits", re.IGNORECASE)


def reply_for_error(status: int, code: str, message: str, headers: Mapping[str, str], key_hint: str) -> Reply:
    """An overflowing prompt is an outcome, and becomes a reply. Everything else raises."""
    said = f"HTTP {status}: {message[:300]}"
    if status == 402 or _SPEND_LIMIT.search(f"{code} {message}"):
        raise CapReached(f"the provider's spend limit is reached ({said}). Raise it, or wait", 3600)
    if status in (401, 403):
        # The message is left out: some servers quote the key in it.
        raise Misconfigured(f"the provider refused the credentials (HTTP {status}). {key_hint}")
    if status == 404 or 300 <= status < 400 or "model identifier is invalid" in message:
        raise Misconfigured(f"the provider does not know this model or address ({said}). Check the model settings")
    if status == 413 or (status != 429 and _OVERFLOW.search(f"{code} {message}")):
        return Reply(stop="overflow")
    if status in (408, 409, 429) or status >= 500:
        raise Unavailable(f"the provider is unavailable ({said})", _retry_after(headers.get("retry-after", "")))
    raise Rejected(f"the provider rejected the request ({said})")


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    seconds = 0.0
    try:
        seconds = float(header)
    except ValueError:
        with suppress(ValueError, TypeError):
            seconds = (parsedate_to_datetime(header) - now()).total_seconds()
    return max(seconds, 0) if math.isfinite(seconds) else 0
