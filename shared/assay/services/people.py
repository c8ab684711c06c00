"""Who is acting, and whether their role allows it."""

import getpass

from assay.core.people import Person, TeamRole
from assay.errors import InputError
from assay.files.documents import validate
from assay.registry.models import Signed
from assay.runtime import Runtime

MAX_REASON = 1000


def acting(runtime: Runtime, role: TeamRole) -> str:
    """The name to record, once the person is known to have the role. Every service that writes or spends calls this."""
    person = runtime.person or local_owner()
    person.require(role)
    return person.name


def sign(runtime: Runtime, why: str, *, ships: bool = False) -> Signed:
    """The same check, for an owner's decision that is recorded with its reason. One that `ships` must have one."""
    if len(why) > MAX_REASON:
        raise InputError(f"the reason is longer than {MAX_REASON:,} characters; link to the details")
    signed = validate(Signed, {"by": acting(runtime, "owner"), "why": why.strip()}, "option")
    if ships and not signed.why:
        raise InputError("--reason: say why it may ship")
    return signed


def local_owner(name: str | None = None) -> Person:
    """Whoever can run a command on the store is an owner. By default they have their login name."""
    try:
        return Person((name or "").strip() or getpass.getuser(), "owner")
    except (KeyError, OSError):  # A container may run under a user id that has no name.
        return Person("unknown", "owner")
