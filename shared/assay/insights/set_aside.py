"""Runs whose bad news a person has read and will not act on, so that the overview stops asking."""

from assay.records import Record
from assay.registry.models import Signed
from assay.storage.ports import Items

_PARTITION = "runs-set-aside"


class SetAside(Record):
    signed: Signed


def set_run_aside(items: Items, run_id: str, signed: Signed) -> None:
    """The first person's reason stands."""
    items.put(_PARTITION, run_id, SetAside(signed=signed))


def runs_set_aside(items: Items) -> dict[str, Signed]:
    return {item.key: item.read(SetAside).signed for item in items.query(_PARTITION)}
