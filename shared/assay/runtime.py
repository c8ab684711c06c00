"""The one place that wires settings to adapters, and so the only one that knows which host this is."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import TYPE_CHECKING

from assay.core.people import Person
from assay.errors import InputError, Upgrading
from assay.hosts.aws import Aws
from assay.hosts.laptop import Laptop
from assay.hosts.ports import Host
from assay.llm.gateway import Gateway
from assay.llm.in_flight import InFlight
from assay.migrations.upgrade import pending_steps, upgrade_in_folder
from assay.settings import Settings, load_settings
from assay.storage.users import user_scoped

if TYPE_CHECKING:
    from aws_lambda_powertools.utilities.typing import LambdaContext

LAMBDA_MARGIN = 15
"""Seconds that a handler keeps back to store what it has and to return."""


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.host: Host = Aws(settings.resources, settings.concurrency) if settings.resources else Laptop(settings.home)
        if self.deployment is None:
            upgrade_in_folder(self.host.blobs, self.host.items, settings)
        self._upgraded = self.deployment is None
        self.blobs, self.items = user_scoped(self.host.blobs, self.host.items)
        in_flight = InFlight(None if self.deployment else settings.home / "calls.lock")
        self.gateway = Gateway(settings, self.blobs, self.items, self.host.api_key, in_flight)
        self.person: Person | None = None
        """Who is signed in to the app. None for the command line and the handlers, which act as an owner."""

    def acting_as(self, person: Person) -> "Runtime":
        """The same store and models, for one person's request."""
        theirs = copy(self)
        theirs.person = person
        return theirs

    @property
    def deployment(self) -> Aws | None:
        """What exists only in a deployed environment, such as its queue and its dead letters."""
        return self.host if isinstance(self.host, Aws) else None

    @property
    def aws(self) -> Aws:
        """The same, for work that cannot do without."""
        if self.deployment is None:
            raise InputError("this needs a deployed environment; name one with --env")
        return self.deployment

    def is_upgrading(self) -> bool:
        """Meanwhile, nothing but the upgrade may use the store."""
        self._upgraded = self._upgraded or not pending_steps(self.host.items)
        return not self._upgraded

    def require_upgraded(self) -> None:
        if self.is_upgrading():
            raise Upgrading(
                f"the store of environment {self.host.name} is not yet upgraded to this release of Assay. Run "
                f"`cdk deploy --all -c env={self.host.name}` if you have not, and try again 20 minutes after it ends"
            )

    def close(self) -> None:
        self.gateway.clients.close()
        self.gateway.in_flight.close()
        self.host.close()


def has_store(settings: Settings) -> bool:
    """False on a laptop before its first use, where making a `Runtime` would create one."""
    return settings.resources is not None or settings.home.exists()


_current: Runtime | None = None


def current() -> Runtime:
    """The runtime of a handler: built from the environment in a Lambda, given by `using` anywhere else."""
    opened().require_upgraded()
    return opened()


def opened() -> Runtime:
    """The same, for a handler that has something to do while the store is being upgraded."""
    global _current
    _current = _current or Runtime(load_settings())
    return _current


@contextmanager
def using(runtime: Runtime) -> Iterator[Runtime]:
    global _current
    before, _current = _current, runtime
    try:
        yield runtime
    finally:
        _current = before


def seconds_left(context: "LambdaContext") -> float:
    """How long a handler may work, from its Lambda context."""
    return float(context.get_remaining_time_in_millis()) / 1000 - LAMBDA_MARGIN
