"""A file of regression cases: conversations for a model to continue, which needs no store to be run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from assay.errors import InputError
from assay.evaluation.cases import MAX_CASES, Case, Check
from assay.evaluation.checks.files import prepare
from assay.evaluation.suites import NamedTarget, Suite, Unsupported
from assay.evaluation.targets import ModelTarget
from assay.files.documents import AsTyped, parse_documents, read_bytes, read_text, validate
from assay.files.references import FILE
from assay.llm.calls import Request, Tool, Turn
from assay.llm.schema import Schema
from assay.records import digest
from assay.settings import Settings, split_model

MAX_BYTES = 100_000_000
TURN_TOKENS = 16_000


class ExportedCase(AsTyped):
    description: str = ""
    group: str = Field(default="", coerce_numbers_to_str=True)
    source: str = Field(default="", pattern=r"^[0-9a-f]{0,32}$", coerce_numbers_to_str=True)
    tools: list[Tool] | None = None
    """In place of the file's."""
    messages: list[Turn] = Field(min_length=1)
    checks: list[Check] = []


class RegressionFile(AsTyped):
    kind: Literal["regression"]
    model: str | None = None
    system: str = ""
    """The prompt under test, or `file://` and a path to it."""
    tools: list[Tool] = []
    checks: list[Check] = []
    cases: list[ExportedCase] = Field(min_length=1, max_length=MAX_CASES)


class _Conversation(Case):
    fills_placeholders = False

    exported: ExportedCase = Field(exclude=True)


@dataclass(frozen=True)
class _Continuation:
    system: str
    tools: list[Tool]
    model: str | None

    def __call__(self, case: Case, sample: int) -> Request:
        if not isinstance(case, _Conversation):
            raise Unsupported("a file of regression cases can be compared only with another")
        own = case.exported
        provider, model = split_model(self.model) if self.model else (None, None)
        return Request(
            role="runner",
            system=self.system,
            history=own.messages,
            tools=self.tools if own.tools is None else own.tools,
            provider=provider,
            model=model,
            max_tokens=TURN_TOKENS,
            sample=sample,
            scope=case.replies,
        )


def read_regression_file(settings: Settings, path: Path, models: Sequence[str]) -> Suite:
    documents = parse_documents(read_bytes(path, MAX_BYTES), str(path))
    if len(documents) != 1:
        raise InputError(f"{path}: should hold one document; give each file of regression cases on its own")
    file, folder = validate(RegressionFile, documents[0], str(path)), path.parent
    system = read_text(folder / file.system.removeprefix(FILE)) if file.system.startswith(FILE) else file.system
    shared = prepare(file.checks, folder)
    cases: list[Case] = [
        _Conversation(
            input={
                "tools": ", ".join(tool.name for tool in (file.tools if each.tools is None else each.tools)) or None,
                "conversation": "\n".join(map(_shown, each.messages)),
            },
            checks=[*shared, *prepare(each.checks, folder)],
            description=each.description,
            group=each.group,
            source=each.source or digest(each.messages),
            exported=each,
        )
        for each in file.cases
    ]
    # What a log records is no name that the local provider could fetch.
    recorded = file.model if settings.provider_for("runner") != "local" else None
    targets = []
    for model in models or [recorded or settings.model_for("runner")]:
        request = _Continuation(system, file.tools, model)
        targets.append(NamedTarget(prompt=path.name, model=model, target=ModelTarget(request), request=request))
    schema: Schema = {"properties": {"tools": {}, "conversation": {}}}
    return Suite(name=path.name, cases=cases, targets=targets, input_schema=schema, shared_checks=shared)


def _shown(turn: Turn) -> str:
    """Each turn is one line of JSON, so no text can pass for another speaker's."""
    return turn.model_dump_json(
        exclude_defaults=True, exclude={"tool_call_id": True, "tool_calls": {"__all__": {"id"}}}
    )
