"""Which server a result came from, so that two servers with a model of one name share nothing.

A key names only the provider for the first address that a store uses with it. Every other address is spelt out.
"""

from functools import cache
from urllib.parse import urlsplit, urlunsplit

from assay.llm.errors import Misconfigured
from assay.records import Record
from assay.settings import ProviderName, Settings
from assay.storage.ports import Items, Partition


class FirstServer(Record):
    address: str


_FIRST_SERVERS = Partition("servers", FirstServer)


class Servers:
    def __init__(self, settings: Settings, items: Items) -> None:
        self._settings = settings
        self._items = items
        self._recorded: set[ProviderName] = set()
        self.name = cache(self._look_up)
        """What stands for a provider in a key. It writes nothing, and stays the same while this process lives."""

    def record_use(self, provider: ProviderName) -> None:
        """Make the provider's address the store's first, unless it has one."""
        if provider in self._recorded or not (address := self._address(provider)):
            return
        name = self.name(provider)
        is_first = _FIRST_SERVERS.add(self._items, provider, FirstServer(address=address))
        if not is_first and self._look_up(provider) != name:
            raise Misconfigured(f"another process has just used this store with another {provider} server; run again")
        self._recorded.add(provider)

    def _look_up(self, provider: ProviderName) -> str:
        address = self._address(provider)
        first = _FIRST_SERVERS.get(self._items, provider) if address else None
        return provider if first is None or first.address == address else f"{provider} at {address}"

    def _address(self, provider: ProviderName) -> str:
        address = normal_address(self._settings.address_of(provider))
        moves = {normal_address(new): normal_address(old) for new, old in self._settings.moved_servers.items()}
        return moves.get(address, address)


def normal_address(url: str) -> str:
    """One spelling of an address, without any password or query in it."""
    try:
        parts = urlsplit(url.strip())
    except ValueError as error:
        raise Misconfigured(f"a provider's address is not a URL ({error}); check the settings") from None
    host = parts.netloc.rpartition("@")[2].lower().removesuffix({"http": ":80", "https": ":443"}.get(parts.scheme, ""))
    return urlunsplit((parts.scheme, host, parts.path.rstrip("/"), "", ""))
