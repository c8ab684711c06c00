"""A count of the lost records that no cohort's `unjudged` can show, since their conversation or cohort is unknown.

It holds no text and no id, so it outlives the quarantine, and lasts as long as the verdicts that it casts doubt on.
"""

from collections.abc import Iterator
from datetime import datetime

from assay.records import Record
from assay.storage.ports import Items, Partition


class Unattributed(Record):
    at: datetime
    conversations: int = 1
    assignments: dict[str, str] = {}
    """Empty if it may have been in any cohort."""


UNATTRIBUTED = Partition("unattributed", Unattributed)
"""By the id of the quarantined record."""


def unattributed(items: Items) -> Iterator[Unattributed]:
    return UNATTRIBUTED.all(items)
