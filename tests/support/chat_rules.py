"""What servers of the chat completions API refuse or cut, each in its own words."""

import json
import re

_NEWER_LIMIT = (
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
)


def prompt_tokens(body):
    return len(json.dumps(body["messages"], ensure_ascii=False)) // 4


def tokens_read(body, software, context):
    """Ollama keeps half of its context of a prompt that does not fit, and says nothing."""
    tokens = prompt_tokens(body)
    return context // 2 + 2 if software == "ollama" and tokens > context else tokens


def chat_refusal(body, software, context):
    """Why this server would answer 400, or None."""
    faults = {"openai": _openai, "vllm": _vllm, "llama.cpp": _llama_cpp}.get(software)
    return next(faults(body, context), None) if faults else None


def _openai(body, context):
    """An Azure deployment may have any name, so here every model but GPT-4 reasons."""
    if body["model"].startswith("gpt-4"):
        if "reasoning_effort" in body:
            yield "Unrecognized request argument supplied: reasoning_effort"
    elif "max_tokens" in body:
        yield _NEWER_LIMIT
    elif "logprobs" in body:
        yield "Unsupported parameter: 'logprobs' is not supported with this model."
    for tool in body.get("tools", []):
        parameters = tool["function"]["parameters"]
        if parameters.get("type") != "object" or parameters.keys() & {"oneOf", "anyOf", "allOf"}:
            yield "Invalid schema for function: schema must have type 'object' and not have 'anyOf' at the top level."
        if not re.fullmatch(r"[\w-]{1,64}", tool["function"]["name"], re.ASCII):
            yield "Invalid 'tools[0].function.name': string does not match pattern."
    form = body.get("response_format", {}).get("json_schema", {})
    nodes = [form["schema"]] if form.get("strict") else []
    for node in nodes:
        fields = node.get("properties", {})
        if fields and (node.get("additionalProperties") is not False or set(node.get("required", [])) != set(fields)):
            yield "Invalid schema for response_format: 'required' must include every key in properties."
        nodes += [*fields.values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]


def _vllm(body, context):
    read, limit = prompt_tokens(body), body.get("max_completion_tokens") or body["max_tokens"]
    if read >= context:
        yield f"This model's maximum context length is {context} tokens. However, your request has {read} input tokens."
    if read + limit > context:
        yield (
            f"'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum context length is "
            f"{context} tokens and your request has {read} input tokens ({limit} > {context} - {read})."
        )


def _llama_cpp(body, context):
    if (read := prompt_tokens(body)) >= context:
        yield f"request ({read} tokens) exceeds the available context size ({context} tokens), try increasing it"
