"""Tells a request's own failure from one that the settings cause, which must never pass for an outcome."""

from collections.abc import Callable
from dataclasses import replace

from assay.core.prompts import Tool
from assay.llm import prices
from assay.llm.calls import STOP_REASONS, Reply, Request
from assay.llm.errors import Misconfigured, OutputLimitRefused, Overflow, OverRateLimit, Rejected
from assay.settings import Settings

Send = Callable[[Request], Reply]

SMALL_SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
SMALL_PROMPT = 'Reply with {"ok": true}.'
_FEWEST_TOKENS = 200
_SHORT_PROMPT = 1500
"""Bytes. When no more than this beside the system prompt overflows, every request will."""
_SMALLEST_CONTEXT = 500
_MOST_CHARS_PER_TOKEN = 5.5
_PADDING_WORDS = 40
_MORE_CONTEXT = (
    "Give the server a larger context (OLLAMA_CONTEXT_LENGTH for Ollama, --max-model-len for vLLM, --ctx-size for "
    "llama-server), and set context_tokens to match"
)


def _has_fixed_context(request: Request) -> bool:
    """Whether an overflow is the model's own. On a server that somebody runs, a setting can fix it."""
    return request.to.provider in ("anthropic", "bedrock")


def guarded_reply(send: Send, request: Request, settings: Settings) -> Reply:
    """The reply to a resolved request, provided that the model read all of it and had room to answer."""
    try:
        sent, reply = _send_lowering_max_tokens(send, _within_context(request, settings))
    except Rejected:
        blame_settings(send, request)
        raise
    if reply.stop == "overflow" and not _has_fixed_context(request):
        raise _too_long(request, STOP_REASONS["overflow"])
    if reply.stop == "truncated" and (sent.max_tokens < request.max_tokens or _filled_the_context(request, reply)):
        raise Overflow(f"the server had no room for a whole reply. {_advice(request)}")
    if request.to.provider == "openai" and _prompt_was_truncated(send, sent, read := reply.usage.input_tokens):
        cause = f"the server read only {read:,} tokens of a longer prompt, and gave no error"
        # Ollama may keep only half of its context. Within that, the settings are right and this prompt is too long.
        if 2 * read >= request.to.context:
            raise _too_long(request, cause)
        raise Misconfigured(f"{cause}. {_MORE_CONTEXT}")
    if request.top_tokens and reply.stop in ("complete", "truncated") and not reply.first_token:
        raise Misconfigured(
            f"{request.model} gives no token probabilities, which the narrow judge reads. "
            'Under [conversations], set method = "rubric"'
        )
    return reply


def blame_settings(send: Send, refused: Request) -> None:
    """Raise `Misconfigured` if the provider also refuses a trivial request that is sent in the same way.

    That request holds nobody's words, so the provider's reason is safe to show and to log.
    """
    # A judge's schema is the same in every request. Any other may be one spec's own fault.
    schema = refused.schema if refused.role == "judge" or not refused.schema else SMALL_SCHEMA
    trivial = Request(
        role=refused.role,
        endpoint=refused.to,
        model=refused.model,
        effort=refused.effort,
        user=SMALL_PROMPT,
        schema=schema,
        tools=[Tool(name="wait")] if refused.tools else [],
        max_tokens=min(refused.max_tokens, 1000),
        top_tokens=refused.top_tokens,
        temperature=refused.temperature,
    )
    try:
        send(trivial)
    except Rejected as error:
        raise Misconfigured(
            f"the provider refuses every request to {refused.model} ({error.reason}). "
            f"{error.advice or 'Check the model settings and the account'}. Then run `assay doctor`"
        ) from None


def _within_context(request: Request, settings: Settings) -> Request:
    """vLLM refuses a prompt and an output limit that together pass its context, however short the reply would be."""
    if request.to.provider != "openai" or not settings.stated_context("openai"):
        return request
    room = max(request.to.context - prices.request_tokens(request), request.to.context // 8)
    return replace(request, max_tokens=room) if room < request.max_tokens else request


def _send_lowering_max_tokens(send: Send, request: Request) -> tuple[Request, Reply]:
    """A refusal is free and quick, and each server words it differently, so halving beats reading its numbers."""
    while True:
        try:
            return request, send(request)
        except OutputLimitRefused as error:
            if request.max_tokens < 2 * _FEWEST_TOKENS:
                if isinstance(error, OverRateLimit):
                    cause = f"the prompt is more than the account may send in a minute ({error.reason})"
                    raise _too_long(request, cause, error.advice) from None
                return request, Reply(stop="overflow", provider=request.to.provider, model=request.to.model)
            request = replace(request, max_tokens=request.max_tokens // 2)


def _filled_the_context(request: Request, reply: Reply) -> bool:
    """llama.cpp reports a reply that reached the end of its context as one that reached its limit."""
    used = reply.usage.input_tokens + reply.usage.output_tokens
    return not _has_fixed_context(request) and reply.usage.output_tokens < request.max_tokens and _is_context_size(used)


def _is_context_size(tokens: int) -> bool:
    """Whether the count is close to a multiple of 1,000 or 1,024, as the sizes of contexts are."""
    return tokens >= _SMALLEST_CONTEXT and any(min(tokens % size, -tokens % size) <= 4 for size in (1000, 1024))


def _advice(request: Request) -> str:
    by_provider = {"local": "Raise context_tokens", "openai": _MORE_CONTEXT}
    return by_provider.get(request.to.provider, "Shorten the prompt, or choose a model with more room")


def _too_long(request: Request, cause: str, advice: str = "") -> Overflow | Misconfigured:
    advice = advice or _advice(request)
    if request.size() - replace(request, user="", history=[], tools=[]).size() <= _SHORT_PROMPT:
        return Misconfigured(f"{cause}, even with little beside its instructions. {advice}")
    return Overflow(f"{cause}. {advice}")


def _prompt_was_truncated(send: Send, request: Request, read: int) -> bool:
    """Ollama drops the start of a long prompt and answers as usual. Only its count of tokens shows that.

    A count is suspect when it is low for the text, or as round as a context's size. The same prompt with more words at
    its start then settles it: a server that reads all of a prompt counts those too.
    """
    characters = len(request.instructions(spell_out_schema=True)) + sum(len(turn.content) for turn in request.turns)
    is_low = _SMALLEST_CONTEXT <= read < characters / _MOST_CHARS_PER_TOKEN
    if not (request.turns and (is_low or _is_context_size(read))):
        return False
    first, *rest = request.turns
    padded = first.model_copy(update={"content": "and " * _PADDING_WORDS + first.content})
    try:
        again = send(replace(request, history=[padded, *rest], user="", max_tokens=min(request.max_tokens, 16)))
    except Rejected:
        return False  # A server that refuses is not one that cuts in silence.
    return again.stop != "overflow" and again.usage.input_tokens < read + _PADDING_WORDS // 2
