"""The checks of `assay doctor`."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Literal, get_args

from botocore.exceptions import BotoCoreError, ClientError
from pydantic import BaseModel

from assay.errors import AssayError, StorageError
from assay.files.text import command_for
from assay.hosts.aws import Aws
from assay.llm import prices
from assay.llm.calls import Request, Usage
from assay.llm.errors import RetryLater
from assay.llm.gateway import Session
from assay.llm.guards import SMALL_PROMPT, SMALL_SCHEMA
from assay.llm.ledger import Ledger
from assay.llm.local_model import is_downloaded
from assay.records import Record, new_run_id
from assay.runtime import Runtime
from assay.settings import ProviderName, Role
from assay.settings.endpoints import OPENAI_URL

_INSTALL = "install Assay with its `local` extra: pip install '.[local]'"
_LONG_PROMPT_WORDS = 9000
"""More than the 4,096 or 8,192 tokens that servers have by default, and still quick to read."""


class DoctorCheck(BaseModel):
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
    if isinstance(runtime.host, Aws):
        yield from _deployed(runtime.host)
    else:
        _try_store(runtime)
        yield DoctorCheck(name="storage", status="ok", found=str(runtime.settings.home.resolve()))
        yield _installed("pipeline", ["moto", "antlr4"])
    yield from _models(runtime)


def _try_store(runtime: Runtime) -> None:
    """A store that cannot be written raises its own error, since no other check can be made without it."""
    name = new_run_id("doctor")
    runtime.blobs.put(name, b"{}")
    runtime.blobs.delete(name)
    runtime.items.put("doctor", name, Record())
    runtime.items.delete("doctor", name)


def _installed(name: str, modules: list[str]) -> DoctorCheck:
    if missing := [module for module in modules if not find_spec(module)]:
        return DoctorCheck(name=name, status="failed", found=f"missing {', '.join(missing)}", fix=_INSTALL)
    return DoctorCheck(name=name, status="ok", found="installed")


def _models(runtime: Runtime) -> Iterator[DoctorCheck]:
    settings = runtime.settings
    roles: dict[tuple[ProviderName, str], list[Role]] = {}
    unusable: dict[ProviderName, str] = {}
    for role in get_args(Role):
        provider = settings.provider_for(role)
        try:
            runtime.gateway.clients.get(settings.endpoint(role))
        except (AssayError, BotoCoreError, ClientError) as error:
            unusable.setdefault(provider, str(error))
        else:
            roles.setdefault((provider, settings.model_for(role)), []).append(role)
    for provider, fix in unusable.items():
        yield DoctorCheck(name=f"provider {provider}", status="failed", found="not usable", fix=fix)
    if any(provider == "local" for provider, _ in roles):
        yield _installed("provider local", ["xllamacpp", "gguf", "huggingface_hub", "numpy"])
    for (provider, model), its_roles in roles.items():
        name = f"{model} ({', '.join(its_roles)})"
        if provider != "local":
            yield from _hosted(runtime, name, its_roles)
        elif is_downloaded(model, settings.model_cache.expanduser()):
            yield DoctorCheck(name=name, status="ok", found="downloaded")
        else:
            yield DoctorCheck(name=name, status="warning", found="not downloaded yet", fix="the first run downloads it")
        if prices.cost(settings, model, Usage(), provider) is None:
            fix = f'in assay.toml, under [prices], add "{model}" = {{input = 1.0, output = 5.0}}, per million tokens'
            yield DoctorCheck(name=name, status="warning", found="its price is unknown, so no cap can hold", fix=fix)
    if any({"judge", "runner"} <= set(its_roles) for its_roles in roles.values()):
        fix = "for scores to trust, use a hosted provider and set judge_model to another model than runner_model"
        yield DoctorCheck(
            name="judge", status="warning", found="it is also the runner, and favours its own output", fix=fix
        )


def _answers(runtime: Runtime, name: str, request: Request) -> DoctorCheck:
    # Not `gateway.session`, which would make an address that is only being tried the store's first.
    session = Session(runtime.gateway, Ledger(runtime.items, runtime.settings, new_run_id("doctor"), None), math.inf)
    try:
        reply = session.reply_uncached(request)
    except RetryLater as error:
        fix = "check the network and the provider's address (ANTHROPIC_BASE_URL or base_url), or try again later"
        return DoctorCheck(name=name, status="failed", found=str(error), fix=fix)
    except (AssayError, BotoCoreError, ClientError) as error:
        return DoctorCheck(name=name, status="failed", found="no usable answer", fix=str(error))
    return DoctorCheck(name=name, status="ok", found=f"answered in {reply.latency_ms:,} ms")


def _hosted(runtime: Runtime, name: str, roles: list[Role]) -> Iterator[DoctorCheck]:
    """One small call at each effort that the roles use, and a long one where a server may have a small context."""
    settings = runtime.settings
    by_effort = {settings.effort_for(role): role for role in roles if settings.effort_for(role)}
    for role in by_effort.values() or roles[:1]:
        check = _answers(runtime, name, Request(role=role, user=SMALL_PROMPT, schema=SMALL_SCHEMA, max_tokens=2000))
        if check.status == "failed":
            yield check
            return
    yield check
    if settings.provider_for(role) == "openai" and settings.address_of("openai") != OPENAI_URL:
        words = min(settings.context_for(role) * 3 // 4, _LONG_PROMPT_WORDS)
        request = Request(role=role, user=f"{'and ' * words}\n{SMALL_PROMPT}", max_tokens=200)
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
            return DoctorCheck(name=name, status="failed", found=found, fix=fix)
        return DoctorCheck(name=name, status="ok", found="reachable")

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
            check = DoctorCheck(name=check.name, status="failed", found=f"{found[depth]} waiting", fix=fix)
        yield check
