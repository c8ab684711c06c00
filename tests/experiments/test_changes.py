from dataclasses import replace

import pytest

from assay import InputError
from assay.core.changes import PromptChange, edit_prompt
from assay.core.prompts import Prompt, Tool

FIND, CANCEL = Tool(name="find", description="Finds a trip. Be quick."), Tool(name="cancel", description="Cancels.")
PROMPT = Prompt(system="Be quick.", template="Answer {{question}}", inputs={"question": True}, tools=[FIND, CANCEL])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"add": "Be kind."}, {"system": "Be quick.\nBe kind."}),
        ({"reword": "Be quick.", "to": "Be sure."}, {"system": "Be sure."}),
        ({"reword": "Answer", "to": "Solve"}, {"template": "Solve {{question}}"}),
        ({"reword": "Cancels.", "to": "Asks first."}, {"tools": [FIND, replace(CANCEL, description="Asks first.")]}),
        ({"tool": "cancel", "to": "Asks first."}, {"tools": [FIND, replace(CANCEL, description="Asks first.")]}),
        ({"tool": "find", "remove": "Be quick."}, {"tools": [replace(FIND, description="Finds a trip."), CANCEL]}),
    ],
)
def test_a_change_touches_one_part_of_a_whole_prompt(change, expected):
    assert edit_prompt(PROMPT, [PromptChange(**change)]) == replace(PROMPT, **expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tool": "cancle", "add": "Ask."}, "no tool cancle.*cancel"),
        ({"tool": "cancel", "remove": "Be quick."}, "is not in the prompt"),
        ({"reword": "{{question}}", "to": "it"}, "would never reach the model"),
        ({"add": "Greet {{name}}."}, "not one of the prompt's inputs"),
    ],
)
def test_a_change_that_would_break_the_prompt_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        edit_prompt(PROMPT, [PromptChange(**change)])
