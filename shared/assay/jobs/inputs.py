"""What a job is given by reference, since a state carries ids and never documents."""

from typing import Annotated

from pydantic import Field

from assay.errors import InputError
from assay.jobs.results import SHARED
from assay.records import ID_SALT, Record, digest
from assay.storage.ports import Blobs, Stored, load_blob, store_once
from assay.storage.users import EXPORTED

InputId = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


def put_input(blobs: Blobs, record: Record, *, of_users: bool = False) -> str:
    """Stored under its content, which keeps its name when the format version rises.

    One that holds the words `of_users` is stored where it expires, and where any `forget` erases it.
    """
    name = digest(record.model_dump(mode="json") | ID_SALT)
    store_once(blobs, f"{EXPORTED if of_users else SHARED}/inputs/{name}.json", record)
    return name


def get_input(blobs: Blobs, name: str, model: type[Stored]) -> Stored:
    for folder in (SHARED, EXPORTED):
        if record := load_blob(blobs, f"{folder}/inputs/{name}.json", model):
            return record
    raise InputError(f"no input {name} is stored, or it has been erased or has expired; run the command again")
