"""Who is acting, and whether their role allows it."""

import getpass

from assay.core.people import Person, TeamRole
from assay.registry.models import Signed
from assay.runtime import Runtime


def acting(runtime: Runtime, role: TeamRole, by: str | None = None) -> str:
    """The name to record, once the person is known to have the role. Every service that writes or spends calls this.

    `by` is the command line's `--by`. It cannot replace a signed-in name.
    """
    person = runtime.person or local_owner(by)
    person.require(role)
    return person.name


def by_an_owner(runtime: Runtime, signed: Signed) -> Signed:
    """The same check, for a change to the registry."""
    return signed.model_copy(update={"by": acting(runtime, "owner", signed.by)})


def local_owner(name: str | None = None) -> Person:
    """Whoever can run a command on the store is an owner. By default they have their login name."""
    return Person((name or "").strip() or getpass.getuser(), "owner")
