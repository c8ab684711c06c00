"""The regression set as a spec, which runs with no store, such as in a fresh checkout."""

from collections import Counter
from pathlib import Path
from typing import Any

from assay.conversations.judging.rubric import BUNDLED_NAMES, load_rubric
from assay.conversations.judging.standard import Standard
from assay.conversations.privacy.redaction import Redactor
from assay.core.prompts import Tool
from assay.evaluation.cases import Case
from assay.files.documents import to_yaml
from assay.insights.revalidation.cases import StoredCase
from assay.llm.schema import to_json
from assay.records import digest

_HEAD = """\
# Regression cases from `assay revalidate --export`. Give this file to `assay test` or `assay factory run`.
# To test the prompt that you ship, point `system` at it, as in `system: file://prompts/agent.md`.
# Secrets and addresses are redacted, but these are users' words: read them before you commit them.
# `assay conversations forget` does not reach this file: export it again afterwards.
"""


def regression_file(
    stored: list[StoredCase], prompt: dict[str, str], standard: str, standards: list[str], redactor: Redactor
) -> str:
    """It holds no id of a user or a conversation. `group` only says which cases are one user's.

    `prompt` has the spec's `system`. `standards` has each case's `standard`, with its own prompt as the policy.
    """
    groups = {user: number for number, user in enumerate(dict.fromkeys(each.user for each in stored), 1)}
    cases = [each.for_test() for each in stored]
    tools = [[tool.identity() for tool in case.offered([])] for case in cases]
    shared = _commonest(tools)
    check: dict[str, Any] = {"type": "turn", "value": standard}
    rows: list[dict[str, Any]] = []
    for each, case, own_tools, own_standard in zip(stored, cases, tools, standards, strict=True):
        row = {"description": f"{each.ref.kind} {each.ref.id}", "group": f"user-{groups[each.user]}"}
        rows.append(row | _fields(case, redactor) | ({} if own_tools == shared else {"tools": own_tools}))
        if own_standard != standard and each.case.system_prompt == prompt["system"]:
            check["config"] = {"policy": own_standard.removeprefix(standard)}
            rows[-1]["recorded"]["policy"] = digest(prompt["system"])
    document = {"kind": "regression", **prompt, "tools": shared, "checks": [check], "cases": rows}
    # Again, since the rules may have grown since these were stored. By name, a tool's schema would be spoilt.
    return _HEAD + to_yaml(redactor.json(document, by_name=False))


def whole_file(
    cases: list[Case], prompt: dict[str, str], tools: list[Tool], standard: Standard, redactor: Redactor
) -> str:
    """Like `regression_file`, with no word of any verdict. `tools`, if any, replace the logged ones."""
    groups = {user: number for number, user in enumerate(dict.fromkeys(case.group for case in cases), 1)}
    logged = [[tool.identity() for tool in tools or case.tools or []] for case in cases]
    shared = _commonest(logged)
    rows: list[dict[str, Any]] = []
    for case, own_tools in zip(cases, logged, strict=True):
        fields = case.model_dump(mode="json", include={"source", "user", "tool_results", "known_tools"})
        if own_tools:
            fields.pop("known_tools", None)
        for result in fields.get("tool_results", []):
            result["arguments"] = redactor.json(result["arguments"])
        rows.append(
            {"group": f"user-{groups[case.group]}"} | fields | ({} if own_tools == shared else {"tools": own_tools})
        )
    rubric = standard.rubric
    bundled = rubric.name in BUNDLED_NAMES and rubric == load_rubric(Path(rubric.name))
    judged_by = {"rubric": rubric.name if bundled else rubric.model_dump()}
    judged_by |= {"policy": standard.policy} if standard.policy else {}
    document = {"kind": "regression", **judged_by, **prompt, "tools": shared, "cases": rows}
    return _HEAD + to_yaml(redactor.json(document, by_name=False))


def _commonest(tools: list[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    commonest = Counter(map(to_json, tools)).most_common(1)[0][0]
    return next(each for each in tools if to_json(each) == commonest)


def _fields(case: Case, redactor: Redactor) -> dict[str, Any]:
    fields = case.model_dump(mode="json", include={"source", "messages", "recorded"}, exclude_defaults=True)
    for message in [*fields["messages"], fields["recorded"]["turn"]]:
        for call in message.get("tool_calls", []):
            call["arguments"] = redactor.json(call.get("arguments"))
    return fields
