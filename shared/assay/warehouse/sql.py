"""Pieces of SQL that DuckDB and Athena read alike.

Keep to what both have: `count(*) FILTER (WHERE …)`, a CAST to DOUBLE before dividing, no alias in WHERE or GROUP BY,
OFFSET before LIMIT, and scalars as results. `make trino` runs every query on Athena's engine.
"""

from assay.hosts.analytics.ports import Query, UserQuery, literal
from assay.warehouse.answers import ANSWERS
from assay.warehouse.tables import FLAG, VERDICTS, pair_text

__all__ = ["Query", "UserQuery", "flag", "in_cohort", "in_experiment", "literal", "metric", "variant"]


def variant(experiment: str) -> str:
    """A conversation's cohort in an experiment, or NULL. Without `try`, Athena fails on a missing key."""
    return f"try(assignments[{literal(experiment)}])"


def in_cohort(experiment: str, name: str) -> str:
    """Whether a conversation is in this cohort. Much quicker than comparing `variant`."""
    return f"(strpos(cohorts, {literal(f'|{pair_text(experiment, name)}|')}) > 0)"


def in_experiment(experiment: str) -> str:
    return f"(strpos(cohorts, {literal('|' + pair_text(experiment, ''))}) > 0)"


def metric(name: str) -> str:
    """One of a conversation's own metrics, or NULL. A boolean is 0 or 1."""
    return f"try(metrics[{literal(name)}])"


def flag(name: str) -> str:
    """A signal, a saved question's answer, or whether a dimension has a major finding. NULL if it is not known."""
    if name.startswith(ANSWERS):
        return f"({metric(name)} = 1)"
    if VERDICTS.columns.get(name) == FLAG:
        return f"(CASE WHEN status = 'judged' THEN {name} END)"
    checked = f"status = 'judged' AND NOT contains(not_checked, {literal(name)})"
    return f"(CASE WHEN {checked} THEN contains(dimensions, {literal(name)}) END)"
