"""What servers of the chat completions API refuse or cut, each in its own words."""

import json
import re

_NEWER_LIMIT = (
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
)
_RESPONSES_FIELDS = {"model", "input", "max_output_tokens", "tools", "reasoning", "text", "store", "temperature"}
_RESPONSES_FIELDS |= {"user", "include", "top_logprobs"}


def prompt_tokens(body):
    return len(json.dumps(body["messages"], ensure_ascii=False)) // 4


def tokens_read(body, software, context):
    """Ollama keeps half of its context of a prompt that does not fit, and says nothing."""
    tokens = prompt_tokens(body)
    return context // 2 + 2 if software == "ollama" and tokens > context else tokens


def chat_refusal(body, software, context):
    """Why this server would answer 400, or None."""
    faults = {"openai": _openai_chat, "vllm": _vllm, "llama.cpp": _llama_cpp}.get(software)
    return next(faults(body, context), None) if faults else None


def responses_refusal(body):
    """Why OpenAI's Responses API would answer 400, or None."""
    if unknown := body.keys() - _RESPONSES_FIELDS:
        return f"Unknown parameter: '{min(unknown)}'."
    if any("name" not in tool for tool in body.get("tools", [])):
        return "Missing required parameter: 'tools[0].name'."
    calls, outputs = (
        {item["call_id"] for item in body["input"] if item.get("type") == kind}
        for kind in ("function_call", "function_call_output")
    )
    if calls != outputs:
        return "No tool output found for function call."
    if any(item.get("role") == "tool" or "tool_calls" in item for item in body["input"]):
        return "Invalid value: 'tool'. Supported values are: 'assistant', 'system', 'developer', and 'user'."
    return None


def _openai_chat(body, context):
    """GPT-5.6 reasons unless told not to, and GPT-5.4 only when told to."""
    effort = body.get("reasoning_effort", "medium" if body["model"].startswith("gpt-5.6") else "none")
    if body.get("tools") and effort != "none" and body["model"].startswith(("gpt-5.4", "gpt-5.6")):
        yield (
            f"Function tools with reasoning_effort are not supported for {body['model']} in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
    yield from _openai(body, context)


def _openai(body, context):
    """An Azure deployment may have any name, so here every model but GPT-4 reasons."""
    if body["model"].startswith("gpt-4"):
        if "reasoning_effort" in body:
            yield "Unrecognized request argument supplied: reasoning_effort"
    elif "max_tokens" in body:
        yield _NEWER_LIMIT
    elif "logprobs" in body:
        yield "Unsupported parameter: 'logprobs' is not supported with this model."
    elif body.get("temperature", 1) != 1 and body.get("reasoning_effort") != "none":
        yield "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) is supported."
    if body.get("response_format") == {"type": "json_object"} and "json" not in json.dumps(body["messages"]).lower():
        yield "'messages' must contain the word 'json' in some form, to use 'response_format' of type 'json_object'."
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
