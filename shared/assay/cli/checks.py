"""The checks of `assay doctor`."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Literal, get_args

from botocore.exceptions import ClientError
from pydantic import BaseModel

from assay.errors import AssayError, InputError
from assay.files.text import command_for
from assay.llm import prices
from assay.llm.calls import Request, Usage
from assay.llm.errors import RetryLater
from assay.llm.local_model import is_downloaded
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.settings import Role
from assay.settings.resources import Resources

_INSTALL = "install Assay with its `local` extra: pip install '.[local]'"
_PROBE = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}


class DoctorCheck(BaseModel):
    name: str
    status: Literal["ok", "warning", "failed"]
    found: str
    fix: str = ""


def all_checks(runtime: Runtime) -> Iterator[DoctorCheck]:
    settings = runtime.settings
    if settings.resources:
        yield from _deployed(runtime, settings.resources)
    else:
        yield DoctorCheck(name="storage", status="ok", found=str(settings.home.resolve()))
        yield _installed("pipeline", ["moto", "antlr4"])
    yield from _models(runtime)


def _installed(name: str, modules: list[str]) -> DoctorCheck:
    if missing := [module for module in modules if not find_spec(module)]:
        return DoctorCheck(name=name, status="failed", found=f"missing {', '.join(missing)}", fix=_INSTALL)
    return DoctorCheck(name=name, status="ok", found="installed")


def _models(runtime: Runtime) -> Iterator[DoctorCheck]:
    settings = runtime.settings
    roles: dict[str, list[Role]] = {}
    try:
        for role in get_args(Role):
            roles.setdefault(settings.model_for(role), []).append(role)
        runtime.gateway.provider()
    except (InputError, ClientError) as error:
        yield DoctorCheck(name=f"provider {settings.provider}", status="failed", found="not usable", fix=str(error))
        return
    if settings.provider == "local":
        yield _installed("provider local", ["xllamacpp", "gguf", "huggingface_hub", "numpy"])
    for model, (role, *others) in roles.items():
        name = f"{model} ({', '.join([role, *others])})"
        if settings.provider != "local":
            yield _answers(runtime, name, role)
        elif is_downloaded(model, settings.model_cache.expanduser()):
            yield DoctorCheck(name=name, status="ok", found="downloaded")
        else:
            yield DoctorCheck(name=name, status="warning", found="not downloaded yet", fix="the first run downloads it")
        if prices.cost(settings, model, Usage()) is None:
            fix = f'in assay.toml, under [prices], add "{model}" = {{input = 1.0, output = 5.0}}, per million tokens'
            yield DoctorCheck(name=name, status="warning", found="its price is unknown, so no cap can hold", fix=fix)
    if settings.model_for("judge") == settings.model_for("runner"):
        fix = "for scores to trust, use a hosted provider and set judge_model to another model than runner_model"
        yield DoctorCheck(
            name="judge", status="warning", found="it is also the runner, and favours its own output", fix=fix
        )


def _answers(runtime: Runtime, name: str, role: Role) -> DoctorCheck:
    request = Request(role=role, user='Reply with {"ok": true}.', schema=_PROBE, max_tokens=500)
    try:
        reply = runtime.gateway.session(new_run_id("doctor")).reply_uncached(request)
    except RetryLater as error:
        fix = "check the network and the provider's address (ANTHROPIC_BASE_URL or base_url), or try again later"
        return DoctorCheck(name=name, status="failed", found=str(error), fix=fix)
    except AssayError as error:
        return DoctorCheck(name=name, status="failed", found="no answer", fix=str(error))
    return DoctorCheck(name=name, status="ok", found=f"answered in {reply.latency_ms:,} ms")


def _deployed(runtime: Runtime, resources: Resources) -> Iterator[DoctorCheck]:
    def reach(name: str, call: Callable[[], object]) -> DoctorCheck:
        try:
            call()
        except ClientError as error:
            fix = f"check your AWS permissions, or run: cdk deploy --all -c env={resources.env}"
            return DoctorCheck(name=name, status="failed", found=error.response["Error"]["Code"], fix=fix)
        return DoctorCheck(name=name, status="ok", found="reachable")

    yield reach("bucket", lambda: runtime.blobs.get("doctor"))
    yield reach("table", lambda: runtime.items.get("doctor", "doctor"))
    for job, arn in resources.state_machines.items():
        describe = partial(runtime.client("stepfunctions").describe_state_machine, stateMachineArn=arn)
        yield reach(f"{job} state machine", describe)
    if resources.stream:
        stream = {"StreamARN" if resources.stream.startswith("arn:") else "StreamName": resources.stream}
        yield reach("stream", lambda: runtime.client("kinesis").describe_stream_summary(**stream))
    if resources.dead_letter_url:
        depth = "ApproximateNumberOfMessages"
        found: dict[str, str] = {}
        read = partial(runtime.client("sqs").get_queue_attributes, QueueUrl=resources.dead_letter_url)
        check = reach("dead letters", lambda: found.update(read(AttributeNames=[depth])["Attributes"]))
        if int(found.get(depth, 0)):
            fix = f"mend the cause, then: {command_for(resources.env, 'redrive')}"
            check = DoctorCheck(name=check.name, status="failed", found=f"{found[depth]} waiting", fix=fix)
        yield check
