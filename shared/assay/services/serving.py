"""The documents that applications read."""

from assay.experiments.store import ExperimentStore
from assay.runtime import Runtime


def published_document(runtime: Runtime, name: str) -> bytes | None:
    """A store in which nothing has been published yet does so first."""
    if (document := runtime.host.read_published(name)) is None:
        ExperimentStore(runtime).publish()
        return runtime.host.read_published(name)
    return document
