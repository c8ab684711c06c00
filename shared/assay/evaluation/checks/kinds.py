"""Every type of check, by name. Each also has a `not-` form."""

from collections.abc import Callable

from assay.evaluation.checks import conversation, criteria, hand_offs, judged, measures, structure, text, turn
from assay.evaluation.checks.base import Judge, Observation, Question, Subject
from assay.evaluation.checks.code import by_function

BY_CODE: dict[str, Callable[[Subject], Observation]] = {
    "equals": text.equals,
    "contains": text.contains,
    "contains-any": text.contains,
    "contains-all": text.contains,
    "icontains": text.contains,
    "icontains-any": text.contains,
    "icontains-all": text.contains,
    "starts-with": text.starts_with,
    "regex": text.regex,
    "quote": text.quote,
    "is-json": structure.is_json,
    "contains-json": structure.contains_json,
    "tool-call": structure.tool_call,
    "tool-call-f1": structure.tool_call_f1,
    "tool-order": structure.tool_order,
    "final-state": structure.final_state,
    "word-count": measures.word_count,
    "length": measures.length,
    "cost": measures.cost,
    "latency": measures.latency,
    "python": by_function,
    "javascript": by_function,
}
JUDGED: dict[str, Callable[[Subject, Judge], Question]] = {
    **dict.fromkeys(("llm-rubric", "model-graded-closedqa", "factuality", "expected"), judged.question),
    "criteria": criteria.question,
    "hand-offs": hand_offs.question,
    "turn": turn.question,
}
SCORING = ("criteria", "hand-offs")
"""These also give the scores that the gate weighs."""
DEPEND_ON_BOTH_PROMPTS = ("turn", conversation.TYPE)
"""These may rule otherwise when prompts are compared, since neither prompt can then stand in for a policy."""
SET = "assert-set"
ASK_JUDGE = {*JUDGED, conversation.TYPE}
TYPES = {*BY_CODE, *ASK_JUDGE, SET}
