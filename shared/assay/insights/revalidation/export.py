"""The regression set as a spec, which runs with no store, such as in a fresh checkout."""

from collections import Counter
from typing import Any

from assay.conversations.privacy.redaction import Redactor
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
    commonest = Counter(map(to_json, tools)).most_common(1)[0][0]
    shared = next(each for each in tools if to_json(each) == commonest)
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


def _fields(case: Case, redactor: Redactor) -> dict[str, Any]:
    fields = case.model_dump(mode="json", include={"source", "messages", "recorded"}, exclude_defaults=True)
    for message in [*fields["messages"], fields["recorded"]["turn"]]:
        for call in message.get("tool_calls", []):
            call["arguments"] = redactor.json(call.get("arguments"))
    return fields
