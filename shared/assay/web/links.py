"""The secret links that open the app on a server which has a token. Each is one person's, and can be revoked.

They are in the store, so they outlast a restart, and a running server sees a revocation at once.
"""

import hmac
import secrets

from pydantic import Field

from assay.records import Record
from assay.storage.ports import Items, load, update

OWNER = "owner"
"""The name of the link that `assay serve` prints."""
_PARTITION = "app/links"


class Link(Record):
    name: str
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(32))

    @property
    def cookie(self) -> str:
        """A browser sends its cookies to every port of a host, so the cookie is not the secret itself."""
        return hmac.digest(self.secret.encode(), b"cookie", "sha256").hex()


class Links:
    def __init__(self, items: Items) -> None:
        self._items = items

    def issue(self, name: str) -> Link:
        """The link with this name, which is made if there is none."""
        made = update(self._items, _PARTITION, name, Link, lambda known: None if known else Link(name=name))
        return made or load(self._items, _PARTITION, name, Link) or self.issue(name)

    def revoke(self, name: str) -> None:
        self._items.delete(_PARTITION, name)

    def with_secret(self, secret: str) -> Link | None:
        return next((link for link in self._all() if _same(secret, link.secret)), None)

    def with_cookie(self, cookie: str) -> Link | None:
        return next((link for link in self._all() if _same(cookie, link.cookie)), None)

    def _all(self) -> list[Link]:
        return [item.read(Link) for item in self._items.query(_PARTITION)]


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
