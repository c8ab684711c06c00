"""Who an audit trail names."""

import getpass


def person(by: str | None) -> str:
    """The name given, or else the login name."""
    return (by or "").strip() or getpass.getuser()
