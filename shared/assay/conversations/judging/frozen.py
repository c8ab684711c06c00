"""The judges that experiments froze. Each goes on judging its experiment's conversations, whatever the settings say."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import get_args

from assay.conversations.judging.definition import JudgeDefinition, define_judge, load_definition
from assay.conversations.judging.first_judge import FirstJudge
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.rubric import load_rubric
from assay.conversations.judging.standard import Standard
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.errors import InputError
from assay.records import Record
from assay.runtime import Runtime
from assay.settings import Endpoint, ProviderName
from assay.storage.ports import Items, load

EXPERIMENTS = "experiments"
"""The partition of experiments. `assay.experiments` writes it, and is above this package."""

_FIRST_MODELS = {
    "local": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "anthropic": "claude-sonnet-5-6",
    "bedrock": "us.anthropic.claude-sonnet-5-6",
}
_EFFORTS = ("low", None, "medium", "high", "xhigh", "max")
_CONTEXTS = (200_000, 32_768, 8192, 4096, 16_384, 65_536, 131_072, 32_000, 64_000, 100_000, 128_000, 1_000_000)
_TOOL_CHARS = (600, *range(200, 1000, 100), *range(1000, 5001, 500), 1200, 6000, 8000, 10_000, 20_000)


class _ExperimentJudge(Record):
    """The fields of a stored experiment that matter here."""

    state: str
    judge_version: str | None = None


def frozen_versions(items: Items, experiments: Iterable[str]) -> list[str]:
    """The judge versions of those experiments that have started and not ended."""
    versions = set()
    for name in experiments:
        found = load(items, EXPERIMENTS, name[:200], _ExperimentJudge) if name else None
        if found and found.judge_version and found.state in ("running", "paused"):
            versions.add(found.judge_version)
    return sorted(versions)


def rebuild(runtime: Runtime, version: str) -> Judge | None:
    """The judge of this version, or None if nothing that is known gives its hash, as after a change of server."""
    definition = load_definition(runtime.items, version) or _search_first_release(runtime, version)
    judge = Judge(definition, runtime.gateway) if definition else None
    return judge if judge and judge.version.version == version else None


def standard_for(
    runtime: Runtime, conversation: Conversation | None = None, judge_version: str | None = None
) -> Standard:
    """The rubric, policy and severity wording that apply to a conversation: a judge version's, or else today's."""
    stored = load_definition(runtime.items, judge_version) if judge_version else None
    definition = stored if stored and stored.method != "first" else define_judge(runtime.settings)
    return definition.standard(conversation)


def _search_first_release(runtime: Runtime, version: str) -> JudgeDefinition | None:
    """The first release stored a judge's hash and little else. So try today's settings, its defaults, and usual values.

    Only the right ones give the hash.
    """
    settings = runtime.settings
    known = next((each for each in VerdictStore(runtime.items).versions() if each.version == version), None)
    rubrics = [load_rubric()]
    if settings.conversations.rubric:
        rubrics.insert(0, load_rubric(settings.conversations.rubric))
    tool_limits = dict.fromkeys((settings.conversations.tool_output_chars, *_TOOL_CHARS))
    for rubric, (provider, model) in product(rubrics, dict.fromkeys(_models(runtime, known))):
        if known and known.dimensions != list(rubric.dimensions):
            continue
        endpoint = Endpoint(provider=provider, model=model, context=settings.context_of(provider))
        first = JudgeDefinition(method="first", endpoint=endpoint, rubric=rubric, tool_output_chars=600, prompts={})
        judge, server = FirstJudge(first), runtime.gateway.server("judge", provider)
        for tool_chars, context, effort in product(
            tool_limits, dict.fromkeys((endpoint.context, *_CONTEXTS)), _EFFORTS
        ):
            if judge.version(server, model, effort, tool_chars, context) == version:
                endpoint = endpoint.model_copy(update={"effort": effort, "context": context})
                return first.model_copy(update={"endpoint": endpoint, "tool_output_chars": tool_chars})
    return None


def _models(runtime: Runtime, known: JudgeVersion | None) -> Iterator[tuple[ProviderName, str]]:
    """An experiment that has had no verdict yet left no record of its judge's model."""
    for provider in get_args(ProviderName):
        if known and known.provider == provider:
            yield provider, known.model
        elif not known and provider in (runtime.settings.provider, runtime.settings.provider_for("judge")):
            with suppress(InputError):
                yield provider, runtime.settings.model_for("judge", provider)
            if provider in _FIRST_MODELS:
                yield provider, _FIRST_MODELS[provider]
