"""Who may open the app, and in what role. The list is in the store, so a running app sees a change at once."""

import hmac
import re
import secrets

from pydantic import Field

from assay.core.people import TEAM_ROLES, Person, TeamRole
from assay.errors import InputError
from assay.files.text import did_you_mean
from assay.records import Record
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import acting, local_owner
from assay.settings.resources import AppResources
from assay.storage.ports import Partition

OWNER = "owner"
"""The name of the link that `assay serve` prints."""
_LONGEST_NAME = 200


class Member(Record):
    name: str
    """With an identity provider, their email address."""
    role: TeamRole = "owner"
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(32))
    """What their link holds."""
    revoked: bool = False

    @property
    def person(self) -> Person:
        return local_owner() if self.name == OWNER else Person(self.name, self.role)

    def link(self, url: str) -> str:
        return f"{url.rstrip('/')}/?key={self.secret}"

    @property
    def session_key(self) -> str:
        """What their browser keeps. It sends cookies to every port of a host, so this is not the secret itself."""
        return hmac.digest(self.secret.encode(), b"cookie", "sha256").hex()


_MEMBERS = Partition("app/links", Member)


def add_member(runtime: Runtime, name: str, role: str) -> Member:
    """Somebody who is on the list keeps their link, and takes the role."""
    by, name = acting(runtime, "owner"), " ".join(name.split())
    chosen = next((each for each in TEAM_ROLES if each == role.strip().lower()), None)
    if chosen is None:
        raise InputError(f"{role!r} is not a role; choose {', '.join(TEAM_ROLES)}")
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"a name has 1 to {_LONGEST_NAME} printable characters")
    if _key(name) == OWNER:
        raise InputError(f'"{OWNER}" names the link that `assay serve` prints; give the person\'s own name')
    if hosted := hosted_app(runtime):
        if not re.fullmatch(r"[^\s@]+@[^\s@]+", name):
            raise InputError(f"people sign in to {runtime.host.name} by email address, and {name!r} is not one")
        if hosted.user_pool:
            runtime.aws.invite(hosted.user_pool, name)

    def change(known: Member | None) -> Member | None:
        if known is None or known.revoked:
            return Member(name=name, role=chosen)
        return None if known.role == chosen else known.model_copy(update={"role": chosen})

    if changed := _MEMBERS.update(runtime.items, _key(name), change):
        audit.record(runtime, by, f"gave the role {chosen} to", changed.name)
    return changed or find_member(runtime, name) or add_member(runtime, name, role)


def revoke_member(runtime: Runtime, name: str) -> Member:
    """Their link and their open sessions stop working. The record stays, so the app goes on asking who is there."""
    by = acting(runtime, "owner")

    def change(known: Member | None) -> Member | None:
        return known.model_copy(update={"revoked": True}) if known and not known.revoked else None

    revoked = _MEMBERS.update(runtime.items, _key(name), change)
    if revoked is None:
        hint = did_you_mean(name, [each.name for each in list_members(runtime)])
        raise InputError(f"{name} has no access{hint}; `assay people list` shows who has")
    audit.record(runtime, by, "revoked the access of", revoked.name)
    return revoked


def list_members(runtime: Runtime) -> list[Member]:
    return [each for each in _MEMBERS.all(runtime.items) if not each.revoked and each.name != OWNER]


def find_member(runtime: Runtime, name: str) -> Member | None:
    member = _MEMBERS.get(runtime.items, _key(name))
    return member if member and not member.revoked else None


def member_with_link(runtime: Runtime, secret: str) -> Member | None:
    current = (each for each in _MEMBERS.all(runtime.items) if not each.revoked)
    return next((each for each in current if hmac.compare_digest(secret.encode(), each.secret.encode())), None)


def is_shared(runtime: Runtime) -> bool:
    """Whether a colleague was ever let in. If so, a visitor with no link cannot be taken for the owner."""
    if hosted_app(runtime):
        return False  # Its members sign in there, and have no links.
    return any(each.name != OWNER for each in _MEMBERS.all(runtime.items))


def hosted_app(runtime: Runtime) -> AppResources | None:
    return runtime.deployment.resources.app if runtime.deployment else None


def owners_link(runtime: Runtime, *, renew: bool = False) -> Member:
    def change(known: Member | None) -> Member | None:
        return Member(name=OWNER) if renew or known is None or known.revoked else None

    made = _MEMBERS.update(runtime.items, OWNER, change)
    return made or find_member(runtime, OWNER) or owners_link(runtime)


def _key(name: str) -> str:
    return " ".join(name.split()).lower()
