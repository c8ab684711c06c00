"""The first task of a run: from the execution's input to numbered items."""

import posixpath
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import Field

from assay.errors import InputError
from assay.factory.outcomes import STAGES, RunItem, Stage, StoredSpec, read, save_item, store_by_content
from assay.factory.run import keys
from assay.factory.specs import catalog
from assay.factory.specs.models import Spec
from assay.factory.specs.reading import refuse_faulty_checks
from assay.factory.user_cases import refuse_what_cannot_be_kept
from assay.factory.versions import Versions
from assay.files.documents import MAX_BYTES, validate
from assay.jobs.store import Execution, JobInput, begin_job
from assay.parallel import in_order
from assay.records import Record
from assay.runtime import Runtime
from assay.settings import AnyCase

_MAX_CASE_BYTES = 50_000_000


class FactoryInput(JobInput):
    """The state machine's input. `{}` takes the whole bundled catalog through every stage."""

    ids: list[str] = []
    department: str | None = None
    stages: list[Annotated[Stage, AnyCase]] = Field(default=list(STAGES), min_length=1)
    catalog: str | None = Field(default=None, pattern=r"^s3://[^/]+/.*")
    """A file, or a folder of files."""
    selection: str | None = Field(default=None, pattern=r"^factory/selections/\w+\.json$")
    """Specs that the command line has checked and stored."""
    repairs: int | None = Field(default=None, ge=0, le=2)
    force: bool = False


class SelectedSpecs(Record):
    items: list[RunItem]


def store_selection(runtime: Runtime, specs: list[Spec]) -> str:
    return store_by_content(runtime.blobs, "selections", _selection(runtime, specs))


def chosen_items(runtime: Runtime, given: FactoryInput) -> list[RunItem]:
    if given.selection:
        return read(runtime.blobs, given.selection, SelectedSpecs).items
    return _selection(runtime, catalog.select(_specs(runtime, given), given.ids, given.department)).items


def plan(runtime: Runtime, execution: Execution) -> dict[str, Any]:
    """Recipes are the first wave and workflows the second, so that a workflow finds its recipes promoted."""
    given = validate(FactoryInput, execution.input, "the execution's input")
    if given.repairs is None:
        given.repairs = runtime.settings.factory.repairs
    items = chosen_items(runtime, given)
    run = begin_job(runtime, "factory", execution, given)

    def enter(number: int) -> None:
        save_item(runtime.items, run.run_id, number, items[number])
        for stage in given.stages if given.force else []:
            keys.force(runtime.items, items[number].id, stage, run.resumes or run.run_id)

    in_order(enter, range(len(items)), runtime.host.io_workers)
    waves = ([n for n, item in enumerate(items) if item.kind == kind] for kind in ("recipe", "workflow"))
    first, *later = (_wave(numbers, run.concurrency) for numbers in waves if numbers)
    return {"run_id": run.run_id, "wave": first, **({"later": later[0]} if later else {})}


def _wave(numbers: list[int], concurrency: int) -> dict[str, Any]:
    """With fewer items than the calls allowed in flight, each item makes several at once."""
    at_once = min(concurrency, len(numbers))
    return {"items": numbers, "at_once": at_once, "workers": concurrency // at_once}


def _selection(runtime: Runtime, specs: list[Spec]) -> SelectedSpecs:
    def store(spec: Spec) -> RunItem:
        refuse_what_cannot_be_kept(runtime, spec)
        key = store_by_content(runtime.blobs, "specs", StoredSpec(spec=spec), spec.cases)
        return RunItem(id=spec.id, kind=spec.kind, department=spec.department, spec=key)

    return SelectedSpecs(items=in_order(store, specs, runtime.host.io_workers))


def _specs(runtime: Runtime, given: FactoryInput) -> list[Spec]:
    promoted = Versions(runtime).recipe
    if given.catalog is None:
        return catalog.read_catalog(None, promoted)
    with TemporaryDirectory() as scratch:
        fetch = partial(_fetch_cases, runtime, Path(scratch))
        specs = catalog.parse_catalog(_objects(runtime, given.catalog), given.catalog, promoted, fetch)
    refuse_faulty_checks(specs, runs_code=False)
    return specs


def _fetch_cases(runtime: Runtime, scratch: Path, source: str, name: str) -> Path:
    s3 = runtime.aws.client("s3")
    bucket, _, spec_key = source.removeprefix("s3://").partition("/")
    key = posixpath.normpath(posixpath.join(posixpath.dirname(spec_key), name))
    try:
        found = s3.get_object(Bucket=bucket, Key=key)
    except s3.exceptions.ClientError as error:
        if error.response["Error"]["Code"] not in ("AccessDenied", "NoSuchKey"):
            raise
        raise InputError(f"s3://{bucket}/{key} cannot be read; put it beside the spec") from None
    if found["ContentLength"] > _MAX_CASE_BYTES:
        raise InputError(f"s3://{bucket}/{key}: larger than the limit of {_MAX_CASE_BYTES // 1_000_000} MB; split it")
    copy = scratch / f"cases{PurePosixPath(key).suffix}"
    copy.write_bytes(found["Body"].read())
    return copy


def _objects(runtime: Runtime, address: str) -> Iterator[tuple[str, bytes]]:
    s3 = runtime.aws.client("s3")
    bucket, _, path = address.removeprefix("s3://").partition("/")
    is_file = path.lower().endswith(catalog.SUFFIXES)
    prefix = path if is_file or not path else f"{path.rstrip('/')}/"
    try:
        for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
            for each in page.get("Contents", []):
                if each["Key"] == path if is_file else catalog.holds_specs(PurePosixPath(each["Key"])):
                    source = f"s3://{bucket}/{each['Key']}"
                    if each["Size"] > MAX_BYTES:
                        raise InputError(f"{source}: larger than the limit of {MAX_BYTES // 1_000_000} MB; split it")
                    yield source, s3.get_object(Bucket=bucket, Key=each["Key"])["Body"].read()
    except s3.exceptions.ClientError as error:
        if error.response["Error"]["Code"] not in ("AccessDenied", "NoSuchBucket"):
            raise
        raise InputError(f"{address} cannot be read; put it under catalogs/ in this environment's bucket") from None
