"""From the settings to a provider's client."""

import os
from collections.abc import Callable

from assay.llm.calls import Provider
from assay.llm.errors import Misconfigured
from assay.settings import Settings


def connect(settings: Settings, api_key: Callable[[str], tuple[str, str]]) -> Provider:
    """Providers are imported here, since the anthropic SDK alone takes over a second."""
    if settings.provider == "local":
        from assay.llm.small_model import SmallModel

        return SmallModel(settings.model_cache.expanduser(), settings.context)
    if settings.provider == "openai":
        from assay.llm.chat_completions import ChatCompletions

        url = settings.base_url or os.environ.get("OPENAI_BASE_URL", "")
        if not url.startswith(("http://", "https://")):
            raise Misconfigured("the openai provider needs ASSAY_BASE_URL, such as http://localhost:11434/v1")
        return ChatCompletions(url, api_key("OPENAI_API_KEY")[0])
    from assay.llm.claude import Claude

    if settings.provider == "bedrock":
        return Claude.on_bedrock()
    key, hint = api_key("ANTHROPIC_API_KEY")
    if not key:
        raise Misconfigured(f"there is no API key. {hint}, or set ASSAY_PROVIDER=local to run without one")
    return Claude.at_anthropic(key, hint)
