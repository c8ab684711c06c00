"""The two tables: their columns, and the fact that a stored row gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from math import isfinite
from typing import Any
from urllib.parse import quote, unquote

from pydantic import BaseModel

from assay.core.prompts import PromptRef
from assay.hosts.analytics.ports import utc_without_zone
from assay.llm.ledger import SpendRow
from assay.records import Record, digest
from assay.warehouse import answers

USER_GROUPS = 64

TEXT, NUMBER, COUNT, FLAG = "VARCHAR", "DOUBLE", "BIGINT", "BOOLEAN"
NAMES, LABELS, NUMBERS = "VARCHAR[]", "MAP(VARCHAR, VARCHAR)", "MAP(VARCHAR, DOUBLE)"
HIVE_TYPES = {
    TEXT: "string",
    NUMBER: "double",
    COUNT: "bigint",
    FLAG: "boolean",
    NAMES: "array<string>",
    LABELS: "map<string,string>",
    NUMBERS: "map<string,double>",
    "TIMESTAMP": "timestamp",
    "DATE": "date",
}
_TIME = {"timestamp": "TIMESTAMP", "day": "DATE"}


@dataclass(frozen=True)
class FactTable:
    name: str
    columns: Mapping[str, str]
    """Those of its view, with DuckDB's types."""
    fact: Callable[[str], dict[str, Any]]
    """From an item's document."""
    internal_columns: Mapping[str, str] = field(default_factory=dict)
    """They say nothing new, and make Assay's own queries quicker. A person's query does not see them."""

    @property
    def prefix(self) -> str:
        """Of the partitions of the items that it is derived from."""
        return f"{self.name}/"

    @property
    def stored_columns(self) -> dict[str, str]:
        """Those of `identity`, then `expires` in seconds since 1970, then the facts."""
        identifying = {"source": TEXT, "key": TEXT, "id_high": COUNT, "id_low": COUNT}
        return {**identifying, "expires": COUNT, **self.columns, **self.internal_columns}

    @property
    def layout(self) -> str:
        """Files of another layout are not read, but made again."""
        return digest(list(self.stored_columns.items()))[:8]


def identity(partition: str, key: str) -> dict[str, Any]:
    """Which item a fact is about. Every query joins on this, and two numbers are read much faster than the text."""
    high, low = _as_numbers(f"{partition}/{key}")
    return {"source": partition, "key": key, "id_high": high, "id_low": low}


def _as_numbers(text: str) -> tuple[int, int]:
    """120 bits of a hash."""
    digits = sha256(text.encode()).hexdigest()
    return int(digits[:15], 16), int(digits[15:30], 16)


def _pairs(names: Mapping[str, str]) -> str:
    """A map as `|a=b|c=d|`. Such a column takes few values, so it is read ten times as fast as the map."""
    return "|" + "".join(f"{pair_text(*each)}|" for each in sorted(names.items()))


@lru_cache(maxsize=1024)
def pair_text(name: str, value: str) -> str:
    return f"{quote(name)}={quote(value)}"


def read_pair(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    return unquote(name), unquote(value)


class _Dimension(BaseModel):
    dimension: str


class _StoredVerdict(Record):
    """The parts of a verdict that are not somebody's words."""

    conversation_id: str
    revision: int = 1
    user_id: str | None = None
    timestamp: datetime
    judge_version: str
    judge_model: str
    status: str
    reason: str | None = None
    surface: str | None = None
    model: str | None = None
    prompt_version: str | None = None
    assignments: dict[str, str] = {}
    dissatisfied: bool | None = None
    quality_issue: bool | None = None
    confirmed: bool | None = None
    ambiguous: bool | None = None
    goal: str | None = None
    """Only whether there is one is kept."""
    topic_id: str | None = None
    outcome: str | None = None
    findings: tuple[_Dimension, ...] = ()
    minor: tuple[_Dimension, ...] = ()
    not_checked: tuple[str, ...] = ()
    discarded: int = 0
    screen: str | None = None
    audit_share: float | None = None
    metrics: dict[str, float | None] = {}
    answers: dict[str, bool | None] = {}


def _verdict_fact(document: str) -> dict[str, Any]:
    verdict = _StoredVerdict.model_validate_json(document)
    owner, _ = _as_numbers(verdict.user_id or verdict.conversation_id)
    metrics = {name: value for name, value in verdict.metrics.items() if value is not None and isfinite(value)}
    metrics |= {name: float(yes) for name, yes in verdict.answers.items() if yes is not None}
    prompt = PromptRef.parse(verdict.prompt_version)
    return {
        **{name: value for name, value in vars(verdict).items() if name != "goal"},
        "has_goal": bool(verdict.goal),
        "prompt_id": prompt.id if prompt else None,
        **_times(verdict.timestamp),
        "user_number": owner if verdict.user_id else None,
        "cohorts": _pairs(verdict.assignments),
        "metric_kinds": _pairs({name: "rate" if value in (0, 1) else "number" for name, value in metrics.items()}),
        "answered": answers.as_column(verdict.answers),
        "user_group": owner % USER_GROUPS,
        # What follows the colon may repeat a model's reply, and so a user's words.
        "reason": verdict.reason and verdict.reason.partition(":")[0],
        "dimensions": sorted({each.dimension for each in verdict.findings} - {"dissatisfaction"}),
        "findings": len(verdict.findings),
        "minor": len(verdict.minor),
        "metrics": metrics,
    }


def _spend_fact(document: str) -> dict[str, Any]:
    row = SpendRow.model_validate_json(document)
    return {**vars(row.spend), **_times(row.at), "run_id": row.run_id, "role": row.role, "model": row.model}


def _times(time: datetime) -> dict[str, Any]:
    utc = utc_without_zone(time)
    return {"timestamp": utc, "day": utc.date()}


VERDICTS = FactTable(
    "verdicts",
    {
        **dict.fromkeys(("conversation_id", "user_id"), TEXT),
        **_TIME,
        **dict.fromkeys(("surface", "model", "prompt_id", "prompt_version"), TEXT),
        "assignments": LABELS,
        **dict.fromkeys(("judge_version", "judge_model", "status", "reason"), TEXT),
        **dict.fromkeys(("dissatisfied", "quality_issue", "confirmed", "ambiguous"), FLAG),
        **dict.fromkeys(("topic_id", "outcome"), TEXT),
        **dict.fromkeys(("dimensions", "not_checked"), NAMES),
        **dict.fromkeys(("findings", "minor", "discarded"), COUNT),
        "metrics": NUMBERS,
        "screen": TEXT,
        "audit_share": NUMBER,
        "key": TEXT,
        "revision": COUNT,
    },
    _verdict_fact,
    {
        **dict.fromkeys(("user_number", "user_group"), COUNT),
        **dict.fromkeys(("cohorts", "metric_kinds", "answered"), TEXT),
        "has_goal": FLAG,
    },
)
SPEND = FactTable(
    "spend",
    {
        "run_id": TEXT,
        **_TIME,
        **dict.fromkeys(("role", "model"), TEXT),
        **dict.fromkeys(("calls", "input_tokens", "output_tokens"), COUNT),
        "cost_usd": NUMBER,
    },
    _spend_fact,
)
TABLES = (VERDICTS, SPEND)
