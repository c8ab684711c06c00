"""The view `answers`: a row for each conversation and version of a saved question. It is derived from `verdicts`."""

import re
from collections.abc import Mapping

NAME = "answers"
ANSWERS = "answers."
"""Begins the metric of a saved question, as in `answers.refund@2`."""
_WORDS = {True: "yes", False: "no", None: "unclear"}
_FROM_VERDICT = (
    "conversation_id, user_id, timestamp, day, surface, model, prompt_id, prompt_version, assignments, topic"
)


def as_column(answers: Mapping[str, bool | None]) -> str:
    """The internal column `answered`, as `refund:2:yes|…`. No name holds those marks."""
    return "|".join(
        f"{metric.removeprefix(ANSWERS).replace('@', ':')}:{_WORDS[yes]}" for metric, yes in answers.items()
    )


def is_named_in(sql: str) -> bool:
    """Not if the query has a subquery of that name, which Athena would refuse as a second one."""
    return bool(re.search(rf"\b{NAME}\b", sql, re.I)) and not re.search(rf"\b{NAME}\s+AS\s*\(", sql, re.I)


def view(verdicts: str, query: str) -> str:
    """`verdicts` has the internal columns. Versions are never pooled: a query gets the latest, unless it asks."""
    chosen = "true" if re.search(r"\bversion\b", query, re.IGNORECASE) else "version = latest"
    return f"""
        SELECT {_FROM_VERDICT}, question, version, answer,
            CASE answer WHEN 'yes' THEN true WHEN 'no' THEN false END AS yes
        FROM (
            SELECT *, max(version) OVER (PARTITION BY question) AS latest,
                row_number() OVER (PARTITION BY key, question, version ORDER BY revision DESC, answer) AS place
            FROM (
                SELECT {_FROM_VERDICT}, key, revision, split_part(entry, ':', 1) AS question,
                    TRY_CAST(split_part(entry, ':', 2) AS INTEGER) AS version, split_part(entry, ':', 3) AS answer
                FROM ({verdicts}) AS judged CROSS JOIN UNNEST(split(answered, '|')) AS entries(entry) WHERE entry <> ''
            ) AS by_judge
        ) AS ranked WHERE place = 1 AND {chosen}
    """
