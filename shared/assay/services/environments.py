"""Finds an environment by its name: `local`, or one that is deployed."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from assay.errors import AssayError
from assay.settings import Settings, load_settings

if TYPE_CHECKING:
    from assay.runtime import Runtime

_EXPIRE_EVERY = 3600
"""Seconds. Looking for what has expired reads every user's folder, which is too slow to do for each command."""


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
        runtime.require_upgraded()
        if runtime.deployment is None:
            _expire_if_due(runtime)
        yield runtime


def _expire_if_due(runtime: "Runtime") -> None:
    """A laptop has no schedule, so any use of its store does this. A store that is damaged or read-only still opens."""
    last_time = runtime.settings.home / ".expired"
    if last_time.exists() and 0 <= time.time() - last_time.stat().st_mtime < _EXPIRE_EVERY:
        return
    with suppress(AssayError, OSError):
        if any(runtime.settings.home.glob("blobs/*/*")):
            from assay.local.retention import expire

            expire(runtime)
        last_time.touch()
