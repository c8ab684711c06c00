"""Where each page is. The static report and the app use the same addresses."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode
from zlib import crc32

from assay.files.text import printable
from assay.records import digest


def slug(name: str) -> str:
    """A file name that a person can recognise, and that differs for different names on any file system."""
    return f"{re.sub('[^a-z0-9]+', '-', name.lower())[:60].strip('-') or 'x'}-{digest(name)[:8]}"


def item_page(item_id: str) -> str:
    return f"items/{slug(item_id)}.html"


def prompt_page(prompt_id: str) -> str:
    return f"prompts/{slug(prompt_id)}.html"


def edit_page(prompt_id: str, version: int, diagnosis: str = "", complaint: str = "") -> str:
    """Only the app has it. Given a complaint, the editor starts from its suggested fix."""
    return with_query(
        "edit.html", {"prompt": prompt_id, "version": version, "diagnosis": diagnosis, "complaint": complaint}
    )


def job_page(run_id: str) -> str:
    """Only the app has it."""
    return with_query("job.html", {"id": run_id})


def experiment_page(name: str) -> str:
    return f"experiments/{slug(name)}.html"


def run_page(run_id: str) -> str:
    return f"runs/{slug(run_id)}.html"


def quote_anchor(message: int, quote: str) -> str:
    return f"quote-{message}-{crc32(quote.encode(errors='replace')):x}"


def as_filter(value: object) -> str:
    """A value as an address or a form holds it: a browser would not send control characters back unchanged."""
    return " ".join(printable(str(value)).split())


def cohort_filter(experiment: str, variant: str) -> str:
    return as_filter(f"{experiment}:{variant}")


def with_query(page: str, values: Mapping[str, object]) -> str:
    """Values that are not set are left out."""
    query = urlencode({name: as_filter(value) for name, value in values.items() if value}, safe=":")
    return f"{page}?{query}" if query else page
