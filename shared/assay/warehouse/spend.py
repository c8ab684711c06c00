"""What has been spent on models."""

from assay.llm.prices import Spend
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query

_BY_ROLE_AND_MODEL = """
SELECT role, model, sum(calls) AS calls, sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
    CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END AS cost_usd
FROM spend GROUP BY 1, 2 ORDER BY 1, 2
"""


def spend_by_role_and_model(snapshot: Snapshot) -> dict[tuple[str, str], Spend]:
    rows = snapshot.rows(Query(_BY_ROLE_AND_MODEL))
    return {(row.pop("role"), row.pop("model")): Spend(**row) for row in rows}
