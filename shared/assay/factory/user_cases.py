"""Exported cases hold users' words, and the factory's records hold many cases each.

So such a record is stored below `EXPORTED`, which expires and which erasing any user empties. One that has to last, as
a version's evidence does, also has a copy without those cases.
"""

from collections.abc import Iterable

from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.evaluation.sources import count_erased, in_users_folders
from assay.factory.specs.models import Spec
from assay.files.text import plural
from assay.records import Record
from assay.runtime import Runtime
from assay.storage.ports import Blobs, store_once
from assay.storage.users import EXPORTED


def key_for(key: str, cases: Iterable[Case]) -> str:
    """Where a record that holds these cases is stored."""
    return f"{EXPORTED}/{key}" if any(case.source for case in cases) else key


def lasting_key(key: str) -> str:
    return key.removeprefix(f"{EXPORTED}/")


def store_lasting(blobs: Blobs, key: str, record: Record, without_users: Record) -> str:
    store_once(blobs, key, record)
    if lasting_key(key) != key:
        store_once(blobs, lasting_key(key), without_users)
    return key


def refuse_what_cannot_be_kept(runtime: Runtime, spec: Spec) -> None:
    exported = [case for case in spec.cases if case.source]
    if exported and not runtime.host.runs_user_code:
        raise InputError(
            f"{spec.id}: in AWS the factory may not read users' words; run exported cases with `assay test`"
        )
    if gone := count_erased(runtime.items, in_users_folders(runtime.blobs, runtime.items, exported)):
        raise InputError(f"{spec.id}: holds {plural(gone, 'case')} of erased users; export it again")
