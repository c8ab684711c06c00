"""The requests that the Claude API or Bedrock answers with a 400, according to its documentation."""

import re

_FIELDS = {"model", "max_tokens", "messages", "system", "output_config", "tools", "metadata"}
_KEYWORDS = {"type", "description", "title", "enum", "const", "default", "properties", "required", "items", "anyOf"}
_KEYWORDS |= {"additionalProperties", "minItems"}
_WITHOUT_EFFORT = ("claude-3", "claude-haiku-4-5", "claude-sonnet-4-5", "claude-sonnet-4-2", "claude-opus-4-1")


def bedrock_refusal(body, region):
    """What Bedrock itself would refuse, before the model sees the request."""
    model, geography = body["model"], body["model"].partition(".")[0]
    if geography == "anthropic":
        return (
            f"Invocation of model ID {model} with on-demand throughput isn’t supported. "
            "Retry your request with the ID or ARN of an inference profile that contains this model."
        )
    if geography in ("us", "eu") and not region.startswith(geography):
        return "The provided model identifier is invalid."
    version = body["anthropic_version"]
    if version != "bedrock-2023-05-31" and re.search(r"claude-(3|\w+-4-[0-6])", model):
        return f"Invalid API version: {version}"
    return None


def refusal(body):
    """Why the API would refuse this request, or None."""
    return next(_faults(body), None)


def _faults(body):
    sampling = {"temperature"} if re.search(r"claude-(3|\w+-4-[0-6])", body["model"]) else set()
    for name in body.keys() - _FIELDS - sampling:
        yield f"{name}: not supported on this model"
    if not isinstance(body.get("max_tokens"), int) or not body.get("messages"):
        yield "max_tokens and messages are required"
    if isinstance(body.get("system"), list) and not all(block["text"].strip() for block in body["system"]):
        yield "system: text content blocks must be non-empty"
    yield from _message_faults(body["messages"])
    names = [tool["name"] for tool in body.get("tools", [])]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[\w-]{1,128}", name, re.ASCII) for name in names):
        yield "tools: names must be unique and match ^[a-zA-Z0-9_-]{1,128}$"
    if any(tool["input_schema"].get("type") != "object" for tool in body.get("tools", [])):
        yield "tools: input_schema.type must be object"
    if any(tool["input_schema"].keys() & {"oneOf", "allOf", "anyOf"} for tool in body.get("tools", [])):
        yield "tools: input_schema does not support oneOf, allOf, or anyOf at the top level"
    config = body.get("output_config", {})
    if "effort" in config and any(name in body["model"] for name in _WITHOUT_EFFORT):
        yield "This model does not support the effort parameter."
    if "claude-3" in body["model"] and "format" in config:
        yield f"'{body['model']}' does not support output format."
    if "claude-3-5" in body["model"] and body["max_tokens"] > 8192:
        yield f"max_tokens: {body['max_tokens']} > 8192, which is the maximum allowed number of output tokens"
    if config.get("effort", "low") not in ("low", "medium", "high", "xhigh", "max"):
        yield "output_config.effort: unknown level"
    if "format" in config:
        yield from _schema_faults(config["format"]["schema"])


def _message_faults(messages):
    if messages[0]["role"] != "user" or messages[-1]["role"] != "user":
        yield "messages must start and end with the user role; this model does not support prefill"
    asked, seen = [], set()
    for message in messages:
        content = message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if message["role"] not in ("user", "assistant") or not blocks:
            yield "messages: unknown role or empty content"
        if any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield "messages: text content blocks must be non-empty"
        if any(block.get("is_error") and not block.get("content") for block in blocks):
            yield "messages: tool_result: content cannot be empty if `is_error` is true"
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        if sorted(answered) != sorted(asked) or any(block["type"] != "tool_result" for block in blocks[: len(asked)]):
            yield "messages: each tool_use needs its tool_result at the start of the next message, and no other"
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
        for name in asked:
            if name in seen or not re.fullmatch(r"[\w-]+", name, re.ASCII):
                yield "messages: tool_use ids must be unique and match ^[a-zA-Z0-9_-]+$"
            seen.add(name)


def _schema_faults(schema):
    nodes, optional, unions = [schema], 0, 0
    for node in nodes:
        for keyword in node.keys() - _KEYWORDS:
            yield f"output_config.format.schema: {keyword} is not supported"
        if ("anyOf" in node) == ("type" in node) or node.get("minItems", 0) > 1:
            yield "output_config.format.schema: give type or anyOf, and minItems of 0 or 1"
        if node.get("anyOf") == []:
            yield "output_config.format.schema: anyOf must not be empty"
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "output_config.format.schema: additionalProperties must be false"
        optional += len(node.get("properties", {})) - len(node.get("required", []))
        unions += "anyOf" in node or isinstance(node.get("type"), list)
        nodes += [*node.get("properties", {}).values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]
    if optional > 24 or unions > 16:
        yield "output_config.format.schema: too many optional or union-typed properties"
