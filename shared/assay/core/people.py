"""Who acts, and what each role may do."""

from dataclasses import dataclass
from typing import Literal, get_args

from assay.errors import NotAllowed

TeamRole = Literal["viewer", "reviewer", "owner"]
"""A viewer reads. A reviewer also labels and disputes. An owner also spends, and changes what is live."""
TEAM_ROLES: tuple[TeamRole, ...] = get_args(TeamRole)


@dataclass(frozen=True)
class Person:
    name: str
    role: TeamRole

    def may(self, role: TeamRole) -> bool:
        """Whether they may do what that role may."""
        return TEAM_ROLES.index(self.role) >= TEAM_ROLES.index(role)

    def require(self, role: TeamRole) -> None:
        if not self.may(role):
            raise NotAllowed(f"this needs the role {role}, and {self.name} is a {self.role}; ask an owner")
