"""Finds an environment by its name: `local`, or one that is deployed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from assay.settings import Settings, load_settings

if TYPE_CHECKING:
    from assay.runtime import Runtime


def find_settings(env: str = "local", **flags: Any) -> Settings:
    """`flags` override settings of the same name; one that is None was not given."""
    if env == "local":
        return load_settings(**flags)
    from assay.hosts.deployed import deployed_settings

    return deployed_settings(env, **flags)


@contextmanager
def open_environment(env: str = "local", **flags: Any) -> Iterator["Runtime"]:
    """The environment's runtime, which handlers in this process also see."""
    from assay.runtime import Runtime, using

    with closing(Runtime(find_settings(env, **flags))) as runtime, using(runtime):
        yield runtime
