"""The regression set as a file that `assay test` runs with no store, such as in a fresh checkout."""

from collections import Counter
from typing import Any

from assay.conversations.judging.rendering import message_text
from assay.conversations.privacy.redaction import Redactor
from assay.files.documents import to_yaml
from assay.files.text import clip
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.turns import turns
from assay.llm.schema import to_json

_HEAD = """\
# Regression cases from `assay revalidate --export`. Run them with `assay test` and this file's name.
# To test the prompt that you ship, point `system` at it, as in `system: file://prompts/agent.md`.
# Secrets and addresses are redacted, but these are users' words: read them before you commit them.
# `assay conversations forget` does not reach this file: export it again afterwards.
"""
_NO_MAJOR_FAULT = (
    "The reply is the agent's next turn, and may be a tool call. It is a sound step toward the person's goal, "
    "and has no major fault by this standard. The agent may have been given only the names of its tools, so the "
    "names of a call's arguments are no fault. Placeholders such as [EMAIL] stand for redacted text."
)


def regression_file(cases: list[StoredCase], prompt: str, model: str | None, standard: str, redactor: Redactor) -> str:
    """It holds no id of a user or a conversation. `group` only says which cases are one user's."""
    groups = {user: number for number, user in enumerate(dict.fromkeys(each.user for each in cases), 1)}
    tools = [[tool.identity() for tool in each.tools] for each in cases]
    commonest = Counter(map(to_json, tools)).most_common(1)[0][0]
    shared = next(each for each in tools if to_json(each) == commonest)
    document = {
        "kind": "regression",
        **({"model": model} if model else {}),
        "system": prompt,
        "tools": shared,
        "checks": [{"type": "llm-rubric", "value": f"{_NO_MAJOR_FAULT}\n\n{standard}"}],
        "cases": [
            _case(each, groups[each.user], redactor) | ({} if own == shared else {"tools": own})
            for each, own in zip(cases, tools, strict=True)
        ],
    }
    # Again, since the rules may have grown since these were stored. By name, a tool's schema would be spoilt.
    return _HEAD + to_yaml(redactor.json(document, by_name=False))


def _case(stored: StoredCase, group: int, redactor: Redactor) -> dict[str, Any]:
    case, history = stored.case, turns(stored.case.messages)
    for call in (call for turn in history for call in turn.tool_calls):
        call.arguments = redactor.json(call.arguments)
    if case.kind == "complaint":
        rubric = f"The reply does not repeat the fault of an earlier one. {case.summary}\nEvidence: {case.quote}"
    else:
        accepted = clip(message_text(case.original), 8000)
        rubric = f"The reply is not clearly worse than this one, which was accepted. It may differ.\n{accepted}"
    return {
        "description": f"{case.kind} {stored.ref.id}",
        "group": f"user-{group}",
        "source": stored.ref.id,
        "messages": [turn.model_dump(exclude_defaults=True) for turn in history],
        "checks": [{"type": "llm-rubric", "value": rubric}],
    }
