"""Runs whose bad news a person has read and will not act on, so that the overview stops asking."""

from assay.records import Record
from assay.registry.models import Signed
from assay.storage.ports import Items, Partition


class SetAside(Record):
    signed: Signed


_SET_ASIDE = Partition("runs-set-aside", SetAside)


def set_run_aside(items: Items, run_id: str, signed: Signed) -> None:
    """The first person's reason stands."""
    _SET_ASIDE.add(items, run_id, SetAside(signed=signed))


def runs_set_aside(items: Items) -> dict[str, Signed]:
    return {run_id: each.signed for run_id, each in _SET_ASIDE.by_key(items).items()}
