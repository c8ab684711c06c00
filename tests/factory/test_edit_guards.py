import pytest

from assay.core.changes import PromptChange, edit_prompt
from assay.core.messages import ToolCall
from assay.core.prompts import Prompt
from assay.evaluation.cases import Case
from assay.factory.authoring.guards import Guards, gives_up

START = Prompt(system="Refunds take 5 days. Never refund a gift card.", template="{{q}}", inputs={"q": True})
CASES = [
    Case(input={"q": "Where is my order AB-1234?"}, expected="It ships from Rotterdam"),
    Case(input={"q": "我的订单已经两个星期了还没有送到怎么办"}, checks=["contains: we will send another"]),
    Case(messages=[{"role": "user", "content": "Hi, my husband broke his hip on Friday, so no trip."}], source="a"),
]
GUARDS = Guards(start=START, cases=dict(enumerate(CASES)), policy="Never refund a gift card. Fees are $6.")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"add": "To WHERE is my order, ab 1234, say soon."}, "input of case 1"),
        ({"add": "AB-1234 is late."}, "input of case 1"),
        ({"add": "Say it ships from Rotterdam."}, "expected answer of case 1"),
        ({"add": "例如:我的订单已经两个星期了还没有送到怎么办"}, "input of case 2"),
        ({"add": "Say: we will send another."}, "expected answer of case 2"),
        ({"add": "As when my husband broke his hip on Friday."}, "input of case 3"),
        ({"reword": "5 days", "to": "7 days"}, "changes a fact"),
        ({"add": "Offer 10% off."}, "neither the prompt nor the policy"),
        ({"remove": "Never refund a gift card."}, "sentence of the policy"),
    ],
)
def test_an_unfair_edit_is_refused(change, fault):
    with pytest.raises(ValueError, match=fault):
        GUARDS.check(edit_prompt(START, [PromptChange(**change)]))


def test_a_general_rule_may_restate_the_policy():
    GUARDS.check(edit_prompt(START, [PromptChange(add="Ask for the order's number. Say that fees are $6.")]))


@pytest.mark.parametrize(
    ("text", "tool", "expected"),
    [
        ("I’m unable to help with that.", None, True),
        ("Please contact our support team.", None, True),
        ("", "transferToHumanAgents", True),
        ("I can't refund a saver fare, but I can move it.", "transfer_funds", False),
    ],
)
def test_refusals_and_handovers_are_recognised(text, tool, expected):
    assert gives_up(text, [ToolCall(id="1", name=tool)] if tool else []) == expected
