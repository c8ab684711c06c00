"""What every stored record shares: a format version, content hashes and UTC times."""

import hashlib
import json
from datetime import UTC, datetime
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, field_validator
from pydantic_core import to_jsonable_python

from assay.errors import AssayError

FORMAT_VERSION = 3
ID_SALT = {"format_version": 1}
"""A fixed part of some hashed ids. Paid replies are kept under those, so it stays as it is when the format rises."""


class NewerFormat(AssayError):
    exit_status = 2


class Record(BaseModel):
    """Base of everything that Assay stores."""

    # A Lambda uses few of the models that it imports, and building them all would slow its cold start.
    model_config = ConfigDict(defer_build=True)

    format_version: int = FORMAT_VERSION

    @field_validator("format_version")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise NewerFormat(f"a newer Assay stored this record (format {version}); upgrade prompt-assay to read it")
        return version


def digest(*parts: object) -> str:
    """A stable 128-bit hash of JSON values and pydantic models. The order of keys does not matter."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=to_jsonable_python)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def draw(purpose: str, name: str | None) -> float:
    """From 0 to 1, the same every time, and unrelated to the hash that assigns cohorts."""
    return int(digest(purpose, name)[:12], 16) / 16**12


def now() -> datetime:
    return datetime.now(UTC)


def new_run_id(job: str) -> str:
    """Sorts by time within a job."""
    return f"{job}-{now():%Y%m%d-%H%M%S}-{uuid4().hex[:6]}"
