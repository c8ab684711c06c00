"""A stand-in for the Claude API and for chat completions, on loopback. It refuses what the real API refuses.

`server.respond` is a function from a `Call` to a dict (sent as JSON text), a string (sent as it is), a `Say` or a
`Fault`. `server.on(matches, respond)` takes precedence for the calls that match, the newest rule first; a responder
that returns None passes the call on. What nobody answers gets a value made up to fit the request's schema.

`server.software` says whose chat completions these are: openai, ollama, vllm or llama.cpp, with `server.context`.
"""

import json
import math
import re
import socket
import sys
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from tests.support.api_rules import bedrock_refusal, refusal
from tests.support.chat_rules import chat_refusal, responses_refusal, tokens_read
from tests.support.made_up import made_up

KEY = "test-key"


@dataclass
class Call:
    body: dict
    headers: dict = field(default_factory=dict)

    @property
    def model(self):
        return self.body["model"]

    @property
    def system(self):
        return _text(self.body.get("system") or [m for m in self.messages if m.get("role") == "system"])

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def user(self):
        """The text of the last message."""
        return _text(self.messages[-1].get("content") or self.messages[-1].get("output", ""))

    @property
    def schema(self):
        wrapper = self.body.get("output_config", {}).get("format") or self.body.get("response_format", {}).get(
            "json_schema"
        )
        wrapper = wrapper or self.body.get("text", {}).get("format")
        if wrapper and "schema" in wrapper:
            return wrapper["schema"]
        _, spelled_out, rest = self.system.partition("must match this JSON Schema:\n")
        return json.JSONDecoder().raw_decode(rest)[0] if spelled_out else None

    @property
    def fields(self):
        """The names at the top of the reply's schema, which tell one kind of request from another."""
        return set((self.schema or {}).get("properties", {}))


@dataclass
class Say:
    text: str = ""
    stop: str = "end_turn"
    tool_calls: list = field(default_factory=list)
    """Pairs of a name and arguments. A chat completion sends arguments that are a string as they are."""
    output_tokens: int | None = None
    first_token: dict | None = None
    """Probabilities by token, for a chat completion that asks for them."""
    cache_writes: int = 0
    """For OpenAI's usage."""


@dataclass
class Fault:
    status: int = 529
    """0 drops the connection without an answer."""
    message: str = "Overloaded"
    retry_after: float | None = None
    error_code: str | None = None
    hang: float = 0


SPEND_LIMIT = Fault(429, "You have reached your spend limit", error_code="enforced_spend_limit_reached")
TOO_LONG = Fault(400, "prompt is too long: 250000 tokens > 200000 maximum")


def _tokens(text):
    return len(text) * 2 // 5


def _text(content):
    if isinstance(content, str):
        return content
    return "\n".join(_text(part.get("text") or part.get("content") or "") for part in content)


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, latency=0.0, keep_calls=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.respond = lambda call: None
        self.software, self.context = "llama.cpp", 1_000_000
        self.refused = []
        self.latency = latency
        self.calls = []
        self.count = self.in_flight = self.most_in_flight = 0
        self.batches = {}
        self.batches_end = True
        self.lock = threading.Lock()
        self._keep_calls = keep_calls
        self._rules = []
        self._cached = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def on(self, matches, respond):
        """`respond` may also be the answer itself."""
        self._rules.insert(0, (matches, respond))

    def answer(self, body, headers=()):
        call = Call(body, {name.lower(): value for name, value in dict(headers).items()})
        with self.lock:
            self.count += 1
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            if self._keep_calls:
                self.calls.append(call)
        try:
            time.sleep(self.latency)
            for matches, respond in [*self._rules, (lambda call: True, self.respond)]:
                if matches(call) and (answer := respond(call) if callable(respond) else respond) is not None:
                    break
            else:
                answer = made_up(call.schema, call.user) if call.schema else "Done."
        finally:
            with self.lock:
                self.in_flight -= 1
        if isinstance(answer, Say | Fault):
            return answer
        return Say(answer if isinstance(answer, str) else json.dumps(answer))

    def message(self, body, say):
        """2.5 bytes a token, with a marked system prompt of 1,024 tokens or more cached."""
        system = json.dumps(body.get("system", ""), ensure_ascii=False)
        prefix = _tokens(system) if "cache_control" in system and _tokens(system) >= 1024 else 0
        with self.lock:
            cached = system in self._cached
            if prefix:
                self._cached.add(system)
        read = prefix if cached else 0
        if isinstance(last := body["messages"][-1]["content"], list) and "cache_control" in last[-1]:
            read, prefix = self._cached_history(body, read)
        usage = {
            "input_tokens": _tokens(json.dumps(body, ensure_ascii=False)) - prefix,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": prefix - read,
            "output_tokens": min(say.output_tokens or _tokens(say.text) + 1, body["max_tokens"]),
        }
        content = [] if say.stop == "refusal" else [{"type": "thinking", "thinking": "", "signature": "x"}]
        content += [{"type": "text", "text": say.text}] if say.text else []
        content += [
            {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": arguments}
            for n, (name, arguments) in enumerate(say.tool_calls)
        ]
        stop = "tool_use" if say.tool_calls else say.stop
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        return {**head, "content": content, "stop_reason": stop, "stop_sequence": None, "usage": usage}

    def _cached_history(self, body, read):
        """The tokens of the longest prefix that an earlier request marked, and of the one that this request marks."""
        name, size = "", 0
        for part in [[body["model"], body.get("tools"), body.get("system")], *body["messages"]]:
            text = json.dumps(part, ensure_ascii=False).replace(', "cache_control": {"type": "ephemeral"}', "")
            name, size = hash((name, text)), size + len(text)
            read = max(read, size * 2 // 5) if name in self._cached else read
        if size * 2 // 5 < 1024:
            return read, read
        self._cached.add(name)
        return read, max(read, size * 2 // 5)

    def batch(self, name):
        requests, created = self.batches[name]
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        counts["succeeded" if self.batches_end else "processing"] = len(requests)
        return {
            "id": name,
            "type": "message_batch",
            "processing_status": "ended" if self.batches_end else "in_progress",
            "request_counts": counts,
            "created_at": created,
            "expires_at": created,
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if self.batches_end else None,
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        server, path = self.server, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if path == "/v1/chat/completions":
            return self._chat(body)
        if path == "/v1/responses":
            return self._responses(body)
        if path == "/openai/v1/chat/completions":
            return self._chat(body) if self.headers.get("api-key") == KEY else self._fault(Fault(401, "Access denied"))
        if path.startswith("/model/"):
            body = {**body, "model": unquote(path.split("/")[2])}
            signed_for = re.search(r"/([\w-]+)/bedrock/", self.headers.get("authorization", ""))
            if reason := bedrock_refusal(body, signed_for[1] if signed_for else "us-east-1"):
                return self._refuse(reason)
            del body["anthropic_version"]
        elif self.headers.get("authorization") != f"Bearer {KEY}":
            with server.lock:
                server.count += 1
            return self._fault(Fault(401, "invalid API key"))
        if path == "/v1/messages/batches":
            return self._submit(body["requests"])
        if reason := refusal(body):
            return self._refuse(reason)
        answer = server.answer(body, self.headers)
        return self._fault(answer) if isinstance(answer, Fault) else self._send(200, server.message(body, answer))

    def do_GET(self):
        server, (name, *rest) = self.server, self.path.partition("?")[0].split("/")[4:] or [""]
        if not name:
            return self._send(
                200, {"data": [server.batch(each) for each in reversed(server.batches)], "has_more": False}
            )
        if not rest:
            return self._send(200, server.batch(name))
        lines = []
        for request in reversed(server.batches[name][0]):
            if "result" not in request:
                answer = server.answer(request["params"])
                request["result"] = (
                    {"type": "expired"}
                    if isinstance(answer, Fault)
                    else {"type": "succeeded", "message": server.message(request["params"], answer)}
                )
            lines.append(json.dumps({"custom_id": request["custom_id"], "result": request["result"]}))
        return self._send(200, "\n".join(lines))

    def _submit(self, requests):
        names = [request["custom_id"] for request in requests]
        if len(set(names)) < len(names) or not all(re.fullmatch(r"[\w-]{1,64}", name) for name in names):
            return self._fault(Fault(400, "custom_id must be unique, and at most 64 of [A-Za-z0-9_-]"))
        if reason := next(filter(None, (refusal(request["params"]) for request in requests)), None):
            return self._fault(Fault(400, reason))
        name = f"msgbatch_{len(self.server.batches)}"
        self.server.batches[name] = (requests, datetime.now(UTC).isoformat())
        return self._send(200, self.server.batch(name))

    def _chat(self, body):
        server = self.server
        if reason := chat_refusal(body, server.software, server.context):
            return self._refuse(reason)
        answer = server.answer(body)
        if isinstance(answer, Fault):
            return self._fault(answer)
        calls = []
        for number, (name, arguments) in enumerate(answer.tool_calls):
            written = arguments if isinstance(arguments, str) else json.dumps(arguments)
            calls.append({"id": f"call_{number}", "type": "function", "function": {"name": name, "arguments": written}})
        finish = {"max_tokens": "length", "refusal": "content_filter"}.get(answer.stop, "stop")
        choice = {"message": {"content": answer.text or None, "tool_calls": calls}, "finish_reason": finish}
        if body.get("logprobs") and answer.first_token:
            top = [{"token": token, "logprob": math.log(chance)} for token, chance in answer.first_token.items()]
            choice["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
        read = tokens_read(body, server.software, server.context)
        usage = {"prompt_tokens": read, "completion_tokens": len(answer.text) // 4 + 1}
        usage["prompt_tokens_details"] = {"cache_write_tokens": answer.cache_writes}
        return self._send(200, {"choices": [choice], "usage": usage})

    def _responses(self, body):
        if reason := responses_refusal(body):
            return self._refuse(reason)
        answer = self.server.answer(body)
        if isinstance(answer, Fault):
            return self._fault(answer)
        output = [{"type": "reasoning", "summary": []}]
        if answer.text:
            output.append({"type": "message", "content": [{"type": "output_text", "text": answer.text}]})
        output += [
            {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": json.dumps(arguments)}
            for number, (name, arguments) in enumerate(answer.tool_calls)
        ]
        cut = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}.get(answer.stop)
        usage = {"input_tokens": len(json.dumps(body["input"])) // 4, "output_tokens": len(answer.text) // 4 + 1}
        usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": answer.cache_writes}
        status = {"status": "incomplete" if cut else "completed", "incomplete_details": cut and {"reason": cut}}
        return self._send(200, {**status, "output": output, "usage": usage})

    def _refuse(self, reason):
        self.server.refused.append(reason)
        return self._fault(Fault(400, reason))

    def _fault(self, fault):
        time.sleep(fault.hang)
        if not fault.status:
            self.close_connection = True
            return self.connection.shutdown(socket.SHUT_RDWR)
        kind = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
        error = {"type": kind.get(fault.status, "overloaded_error"), "message": fault.message}
        if fault.error_code:
            error |= {"details": {"error_code": fault.error_code}, "code": fault.error_code}
        headers = {} if fault.retry_after is None else {"retry-after": str(fault.retry_after)}
        if self.path.startswith("/model/"):
            return self._send(fault.status, {"message": fault.message}, headers)
        return self._send(fault.status, {"type": "error", "error": error}, headers)

    def _send(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
