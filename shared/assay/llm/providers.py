"""From the settings to each provider's client."""

import threading
import time
from collections.abc import Callable

from assay.llm.calls import Provider
from assay.llm.errors import CapReached, Misconfigured
from assay.settings import Endpoint, ProviderName, Settings

ApiKey = Callable[[str], tuple[str, str]]
"""From a variable's name to the key, and a sentence on how to correct it."""

_STOPPED_FOR = 30


class Clients:
    """Connects to a provider on its first use."""

    def __init__(self, settings: Settings, api_key: ApiKey) -> None:
        self._settings = settings
        self._api_key = api_key
        self._clients: dict[ProviderName, Provider] = {}
        self._stopped: dict[tuple[str, str], tuple[float, Misconfigured | CapReached]] = {}
        self._lock = threading.Lock()

    def get(self, endpoint: Endpoint) -> Provider:
        """The client. For a while after an error that every call to the model would meet, that error instead."""
        provider, model = endpoint.provider, endpoint.model
        with self._lock:
            if stopped := self._stopped.get((provider, model)):
                until, error = stopped
                if time.monotonic() < until:
                    raise error.with_traceback(None)
                del self._stopped[provider, model]
                if provider != "local":
                    # Connecting again reads the key again, so a corrected secret reaches a warm Lambda.
                    self._clients.pop(provider, None)
            if provider not in self._clients:
                self._clients[provider] = self._connect(provider)
            return self._clients[provider]

    def stop(self, endpoint: Endpoint, error: Misconfigured | CapReached) -> None:
        with self._lock:
            self._stopped[endpoint.provider, endpoint.model] = (time.monotonic() + _STOPPED_FOR, error)

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def _connect(self, provider: ProviderName) -> Provider:
        """Providers are imported here, since the anthropic SDK alone takes over a second."""
        settings = self._settings
        if provider == "local":
            from assay.llm.small_model import SmallModel

            return SmallModel(settings.model_cache.expanduser(), settings.context_of("local"))
        if provider == "openai":
            from assay.llm.chat_completions import ChatCompletions

            url = settings.address_of("openai")
            if not url.startswith(("http://", "https://")):
                raise Misconfigured("the openai provider needs ASSAY_BASE_URL, such as http://localhost:11434/v1")
            return ChatCompletions(url, self._api_key("OPENAI_API_KEY")[0])
        from assay.llm.claude import Claude

        if provider == "bedrock":
            return Claude.on_bedrock()
        key, hint = self._api_key("ANTHROPIC_API_KEY")
        if not key:
            raise Misconfigured(f"there is no API key. {hint}, or set ASSAY_PROVIDER=local to run without one")
        return Claude.at_anthropic(key, hint)
