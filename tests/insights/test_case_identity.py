"""The values here were computed by the first release. If one changes, replies that were paid for are bought again."""

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool
from assay.evaluation.cases import RecordedTurn
from assay.evaluation.turns import conversation_fields
from assay.insights.revalidation.cases import RegressionCase
from assay.records import digest

CASE = RegressionCase(
    messages=[
        Message(role="user", content="Größe?"),
        Message(role="assistant", tool_calls=[ToolCall(id="t", name="ls", arguments={"path": "."})]),
        Message(role="tool", tool_call_id="t", is_error=True),
    ],
    tools=[Tool(name="ls")],
    system_prompt="Be brief.",
    model=None,
    recorded=RecordedTurn(
        kind="complaint", turn=Message(role="assistant", content="No idea."), summary="It gave up.", quote="No idea."
    ),
)


def test_a_case_keeps_its_id_in_any_format_version():
    assert CASE.id_in("c1") == CASE.model_copy(update={"format_version": 9}).id_in("c1") == "dd57960cf85405a4"


def test_an_agent_is_given_what_its_stored_turns_are_keyed_by():
    assert digest(conversation_fields(CASE.messages, CASE.tools)) == "e792f3698e0bfdbce4d5f957178e07ec"
