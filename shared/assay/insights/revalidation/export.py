"""The regression set as a spec, which runs with no store, such as in a fresh checkout."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from assay.conversations.judging.rubric import BUNDLED_NAMES, load_rubric
from assay.conversations.privacy.redaction import Redactor
from assay.core.prompts import Tool
from assay.files.documents import to_yaml
from assay.insights.revalidation.cases import StoredCase, commonest
from assay.llm.schema import to_json
from assay.records import digest
from assay.runtime import Runtime

_HEAD = """\
# Regression cases from `assay revalidate --export`. Give this file to `assay test` or `assay factory run`.
# To test the prompt that you ship, point `system` at it, as in `system: file://prompts/agent.md`.
# Secrets and addresses are redacted, but these are users' words: read them before you commit them.
# `assay conversations forget` does not reach this file: export it again afterwards.
"""


def exported_cases(runtime: Runtime, stored: Sequence[StoredCase], tools: Sequence[Tool]) -> list[dict[str, Any]]:
    """As a spec lists them. They hold no id of a user or a conversation: `group` only says which are one user's.

    A whole conversation has no word of its verdict. As in a replay, `tools` outrank those of a case's own prompt.
    """
    # Again, since the rules may have grown since these were stored.
    redactor, rows = Redactor(runtime.settings.conversations.redaction), []
    groups = {user: number for number, user in enumerate(dict.fromkeys(each.case.group for each in stored), 1)}
    for each in stored:
        case, fields = each.for_test(), {"source", "messages", "recorded", "user", "tool_results"}
        if known := tools or each.prompt.tools:
            case = case.model_copy(update={"tools": list(known)})
        offered = case.offered([])
        row: dict[str, Any] = {} if each.whole else {"description": f"{each.ref.kind} {each.ref.id}"}
        row["group"] = f"user-{groups[each.case.group]}"
        row |= case.model_dump(
            mode="json", include=fields if offered else {*fields, "known_tools"}, exclude_defaults=True
        )
        said = [] if each.whole else [*row["messages"], row["recorded"]["turn"]]
        for call in [*row.get("tool_results", []), *(call for turn in said for call in turn.get("tool_calls", []))]:
            call["arguments"] = redactor.json(call.get("arguments"))
        # By name, a tool's schema would be spoilt.
        rows.append(redactor.json(row | {"tools": [tool.identity() for tool in offered]}, by_name=False))
    return rows


def regression_file(
    runtime: Runtime, stored: list[StoredCase], prompt: dict[str, str], tools: Sequence[Tool], judge_version: str | None
) -> str:
    """`prompt` has the spec's `system`."""
    rows, standard = exported_cases(runtime, stored, tools), stored[0].standard(runtime, judge_version)
    head: dict[str, Any] = {"kind": "regression"}
    check: dict[str, Any] = {"type": "turn", "value": standard.text}
    if stored[0].whole:
        rubric = standard.rubric
        is_bundled = rubric.name in BUNDLED_NAMES and rubric == load_rubric(Path(rubric.name))
        head["rubric"] = rubric.name if is_bundled else rubric.model_dump()
        head |= {"policy": standard.policy} if standard.policy else {}
    for each, row in zip(stored, rows, strict=True):
        if not each.whole and each.prompt.system == prompt["system"]:  # It may stand in for a policy.
            with_prompt = each.standard(runtime, judge_version, own_prompt=True).text
            if with_prompt != standard.text:
                check["config"] = {"policy": with_prompt.removeprefix(standard.text)}
                row["recorded"]["policy"] = digest(prompt["system"])
    usual = commonest(to_json(row["tools"]) for row in rows)
    shared, *_ = [row.pop("tools") for row in rows if to_json(row["tools"]) == usual]
    head |= {**prompt, "tools": shared} | ({} if stored[0].whole else {"checks": [check]})
    redactor = Redactor(runtime.settings.conversations.redaction)
    return _HEAD + to_yaml(redactor.json(head, by_name=False) | {"cases": rows})
