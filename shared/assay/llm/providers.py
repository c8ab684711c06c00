"""From the settings to each provider's client."""

import json
import threading
import time
from collections.abc import Callable
from typing import get_args

from assay.llm.calls import Provider
from assay.llm.errors import CapReached, Misconfigured
from assay.settings import Endpoint, ProviderName, Role, Settings
from assay.settings.endpoints import KEY_VARIABLES, OPENAI_URL

ApiKey = Callable[[str], tuple[str, str]]
"""From a variable's name to the key, and a sentence on how to correct it."""

_STOPPED_FOR = 30
_NEEDS_ADDRESS = {
    "anthropic": "ANTHROPIC_BASE_URL should start with https://",
    "openai": "ASSAY_BASE_URL should be a URL such as http://localhost:11434/v1",
    "azure": "the azure provider needs AZURE_OPENAI_ENDPOINT, such as https://NAME.openai.azure.com",
}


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
        if provider == "bedrock":
            from assay.llm.claude import on_bedrock

            return on_bedrock()
        url = settings.address_of(provider)
        if not url.startswith(("http://", "https://")):
            raise Misconfigured(_NEEDS_ADDRESS[provider])
        key, hint = self._key(provider)
        if not key and (provider != "openai" or url == OPENAI_URL):
            instead = "ASSAY_BASE_URL to your own server" if provider == "openai" else "ASSAY_PROVIDER=local"
            raise Misconfigured(f"there is no API key. {hint}, or set {instead} to run without one")
        if provider == "anthropic":
            from assay.llm.claude import at_anthropic

            return at_anthropic(key, hint)
        from assay.llm.chat_completions import ChatCompletions

        return ChatCompletions(url, key, hint, azure=provider == "azure")

    def _key(self, provider: ProviderName) -> tuple[str, str]:
        """A deployed environment has one secret: a key, or a JSON object of keys by their variables' names."""
        variable = KEY_VARIABLES[provider]
        key, hint = self._api_key(variable)
        others = set(map(self._settings.provider_for, get_args(Role))).intersection(KEY_VARIABLES) - {provider}
        if key.startswith("{"):
            try:
                key = str(json.loads(key).get(variable) or "").strip()
            except ValueError:
                raise Misconfigured(f"the keys are not valid JSON. {hint}") from None
            hint = f"{hint}, under {variable}"
        elif any(self._api_key(KEY_VARIABLES[other]) == (key, hint) for other in others):
            # The same key from the same place is at most one provider's, and must not be sent to another.
            raise Misconfigured(f'two providers need a key each. {hint}, as JSON: {{"{variable}": "…", …}}')
        if not (key.isascii() and key.isprintable()):
            raise Misconfigured(f"the API key holds characters that no key has. {hint}")
        return key, hint
