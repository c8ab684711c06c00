"""The checks of `assay doctor`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Literal, get_args

from botocore.exceptions import BotoCoreError, ClientError
from pydantic import BaseModel

from assay.conversations.judging.definition import define_judge
from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.errors import AssayError, InputError, StorageError
from assay.files.text import command_for
from assay.hosts.aws import Aws
from assay.llm import prices
from assay.llm.calls import Request, Usage
from assay.llm.errors import RetryLater
from assay.llm.gateway import Session
from assay.llm.guards import SMALL_PROMPT, SMALL_SCHEMA
from assay.llm.ledger import Ledger
from assay.llm.local_model.weights import is_downloaded
from assay.records import Record, new_run_id
from assay.runtime import Runtime
from assay.settings import Endpoint, ProviderName, Role
from assay.settings.endpoints import OPENAI_URL

_INSTALL = "install Assay with its `local` extra: pip install '.[local]'"
_LONG_PROMPT_WORDS = 9000
"""More than the 4,096 or 8,192 tokens that servers have by default, and still quick to read."""


@dataclass
class DoctorCheck:
    name: str
    status: Literal["ok", "warning", "failed"]
    found: str
    fix: str = ""


class DoctorReport(BaseModel):
    ok: bool
    checks: list[DoctorCheck]


def examine(runtime: Runtime) -> DoctorReport:
    """Check the store, the host and the models. It makes a small call to each hosted model."""
    checks = list(all_checks(runtime))
    return DoctorReport(ok=all(check.status != "failed" for check in checks), checks=checks)


def all_checks(runtime: Runtime) -> Iterator[DoctorCheck]:
    if runtime.deployment:
        yield from _deployed(runtime.deployment)
    else:
        yield _storage(runtime)
        yield _installed("pipeline", ["moto", "antlr4"])
    yield from _models(runtime)


def _storage(runtime: Runtime) -> DoctorCheck:
    """A store that cannot be written raises its own error, since no other check can be made without it."""
    name = new_run_id("doctor")
    runtime.blobs.put(name, b"{}")
    runtime.blobs.delete(name)
    runtime.items.put("doctor", name, Record())
    runtime.items.delete("doctor", name)
    try:
        Pseudonyms.of(runtime)
    except InputError as error:
        return DoctorCheck("storage", "failed", "no pseudonym key", str(error))
    return DoctorCheck("storage", "ok", str(runtime.settings.home.resolve()))


def _installed(name: str, modules: list[str]) -> DoctorCheck:
    if missing := [module for module in modules if not find_spec(module)]:
        return DoctorCheck(name, "failed", f"missing {', '.join(missing)}", _INSTALL)
    return DoctorCheck(name, "ok", "installed")


def _models(runtime: Runtime) -> Iterator[DoctorCheck]:
    settings = runtime.settings
    endpoints: dict[str, Endpoint] = {}
    for role in get_args(Role):
        try:
            endpoints[role] = settings.endpoint(role)
        except AssayError as error:
            yield DoctorCheck(role, "failed", "no model", str(error))
    try:
        definition = define_judge(settings) if "judge" in endpoints else None
    except AssayError as error:
        definition = None
        yield DoctorCheck("judge", "failed", "its settings are not usable", str(error))
    if definition and definition.screen:
        endpoints["screen"] = definition.screen
    for provider in dict.fromkeys(to.provider for to in endpoints.values()):
        yield from _provider(runtime, provider, {use: to for use, to in endpoints.items() if to.provider == provider})
    if definition and definition.method == "narrow" and definition.endpoint.provider != "local":
        request = Request(role="judge", endpoint=definition.endpoint, user="Say Yes.", max_tokens=1, top_tokens=1)
        yield _answers(runtime, "the narrow judge", request)
    judge, runner = endpoints.get("judge"), endpoints.get("runner")
    if judge and runner and judge.model == runner.model:
        fix = "for scores to trust, use a hosted provider and set judge_model to another model than runner_model"
        yield DoctorCheck("judge", "warning", "it is also the runner, and favours its own output", fix)


def _provider(runtime: Runtime, provider: ProviderName, endpoints: dict[str, Endpoint]) -> Iterator[DoctorCheck]:
    """`endpoints` are by what each is used for."""
    settings = runtime.settings
    try:
        runtime.gateway.clients.get(next(iter(endpoints.values())))
    except (AssayError, BotoCoreError, ClientError) as error:
        yield DoctorCheck(f"provider {provider}", "failed", "not usable", str(error))
        return
    if provider == "local":
        yield _installed("provider local", ["xllamacpp", "gguf", "huggingface_hub", "numpy"])
    for model in dict.fromkeys(to.model for to in endpoints.values()):
        uses = {use: to for use, to in endpoints.items() if to.model == model}
        name = f"{model} ({', '.join(uses)})"
        if provider != "local":
            yield from _hosted(runtime, name, list(uses.values()))
        elif is_downloaded(model, settings.model_cache.expanduser()):
            yield DoctorCheck(name, "ok", "downloaded")
        else:
            yield DoctorCheck(name, "warning", "not downloaded yet", "the first run downloads it")
        if prices.cost(settings, model, Usage(), provider) is None:
            fix = f'in assay.toml, under [prices], add "{model}" = {{input = 1.0, output = 5.0}}, per million tokens'
            yield DoctorCheck(name, "warning", "its price is unknown, so no cap can hold", fix)


def _answers(runtime: Runtime, name: str, request: Request) -> DoctorCheck:
    # Not `gateway.session`, which would make an address that is only being tried the store's first.
    session = Session(runtime.gateway, Ledger(runtime.items, runtime.settings, new_run_id("doctor"), None), math.inf)
    try:
        reply = session.reply_uncached(request)
    except RetryLater as error:
        fix = "check the network and the provider's address (ANTHROPIC_BASE_URL or base_url), or try again later"
        return DoctorCheck(name, "failed", str(error), fix)
    except (AssayError, BotoCoreError, ClientError) as error:
        return DoctorCheck(name, "failed", "no usable answer", str(error))
    return DoctorCheck(name, "ok", f"answered in {reply.latency_ms:,} ms")


def _hosted(runtime: Runtime, name: str, endpoints: list[Endpoint]) -> Iterator[DoctorCheck]:
    """One small call at each effort that the model is used with, and a long one to a server that somebody runs."""
    for to in dict.fromkeys([to for to in endpoints if to.effort] or endpoints):
        request = Request(role="judge", endpoint=to, user=SMALL_PROMPT, schema=SMALL_SCHEMA, max_tokens=2000)
        check = _answers(runtime, name, request)
        if check.status == "failed":
            yield check
            return
    yield check
    if to.provider == "openai" and runtime.settings.address_of("openai") != OPENAI_URL:
        words = min(to.context * 3 // 4, _LONG_PROMPT_WORDS)
        request = Request(role="judge", endpoint=to, user=f"{'and ' * words}\n{SMALL_PROMPT}", max_tokens=200)
        check = _answers(runtime, f"{name}, with a prompt of {words:,} words", request)
        if "Timeout" in check.found:
            check.status, check.fix = "warning", "the server is slow; check by hand that it has context_tokens of room"
        yield check


def _deployed(aws: Aws) -> Iterator[DoctorCheck]:
    resources = aws.resources

    def reach(name: str, call: Callable[[], object]) -> DoctorCheck:
        try:
            call()
        except (ClientError, BotoCoreError, StorageError) as error:
            found = error.response["Error"]["Code"] if isinstance(error, ClientError) else str(error)
            fix = f"check your AWS permissions, or run: cdk deploy --all -c env={resources.env}"
            return DoctorCheck(name, "failed", found, fix)
        return DoctorCheck(name, "ok", "reachable")

    yield reach("bucket", lambda: aws.blobs.get("doctor"))
    yield reach("table", lambda: aws.items.get("doctor", "doctor"))
    for job, arn in resources.state_machines.items():
        describe = partial(aws.client("stepfunctions").describe_state_machine, stateMachineArn=arn)
        yield reach(f"{job} state machine", describe)
    if resources.stream:
        stream = {"StreamARN" if resources.stream.startswith("arn:") else "StreamName": resources.stream}
        yield reach("stream", lambda: aws.client("kinesis").describe_stream_summary(**stream))
    if resources.dead_letter_url:
        depth = "ApproximateNumberOfMessages"
        found: dict[str, str] = {}
        read = partial(aws.client("sqs").get_queue_attributes, QueueUrl=resources.dead_letter_url)
        check = reach("dead letters", lambda: found.update(read(AttributeNames=[depth])["Attributes"]))
        if int(found.get(depth, 0)):
            fix = f"mend the cause, then: {command_for(resources.env, 'redrive')}"
            check = DoctorCheck(check.name, "failed", f"{found[depth]} waiting", fix)
        yield check
