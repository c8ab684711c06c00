import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.conversations.judging.narrow import COMPLAINT, NarrowJudge, _exchanges, suits
from assay.conversations.models import Conversation
from assay.core.messages import Message
from assay.llm.errors import Misconfigured, Unusable
from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support.standin import Say

LOG = "10:00:01 WARN the connection timed out, retrying\n" * 30


def small_model(call):
    said = call.user.partition('name="user"')[2]
    chance = 0.97 if ("useless" if COMPLAINT.text in call.user else "works now") in said else 0.02
    return Say("No", "max_tokens", first_token={"Yes": chance / 2, " yes": chance / 2, "No": 1 - chance})


@pytest.fixture
def assess(model):
    model.respond = small_model
    runtime = Runtime(load_settings(provider="openai", base_url=f"{model.url}/v1", judge_model="small"))

    def run(*texts):
        messages = [Message(role=("user", "assistant")[number % 2], content=text) for number, text in enumerate(texts)]
        conversation = Conversation(messages=messages, system_prompt="COHORT PROMPT")
        return NarrowJudge(runtime.settings.endpoint("judge")).assess(runtime.gateway.session("run"), conversation, "r")

    return run


def test_quotes_come_from_the_messages_and_answers_are_stored(assess, model):
    texts = ("This code is useless", "Fixed.", "You are **useless**.", "Fixed again.", "It works now!")
    found = assess(*texts)
    assert [(each.message, each.quote) for each in found.findings] == [(2, "You are **useless**.")]
    assert (found.confirmation.message, found.confirmation.quote) == (4, "It works now!")
    assert (assess(*texts), model.count) == (found, 3)
    assert not any("COHORT" in str(call.body) for call in model.calls)


def test_a_complaint_between_pasted_logs_is_found_and_quoted(assess):
    [finding] = assess("Fix it", "Fixed.", f"{LOG}Your fix is useless.\n{LOG}").findings
    assert "Your fix is useless." in finding.quote and len(finding.quote) <= 400


def test_a_message_too_long_to_read_is_never_clean(assess, model):
    assert assess("Fix it", "Fixed.", f"{LOG * 20}Your fix is useless.\n{LOG * 20}").ambiguous
    assert model.count <= 24
    assert not assess("Fix it", "Fixed.", LOG).ambiguous


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (Say("The", first_token={"The": 0.95, "No": 0.01}), Unusable),
        (Say(stop="refusal"), Unusable),
        ("No", Misconfigured),
    ],
)
def test_no_probability_is_no_verdict(assess, model, answer, error):
    model.respond = lambda call: answer
    with pytest.raises(error):
        assess("Fix it", "Fixed.", "Hm")


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["word ", "end. ", "\n", "長い文。", "x" * 450, " " * 450, "a.b" * 30]), max_size=60).map(
        "".join
    )
)
def test_passages_are_short_and_hold_all_of_the_message(text):
    [exchange] = _exchanges([Message(role="assistant", content="Done."), Message(role="user", content=text)])
    assert all(each in text and 0 < len(each) <= 400 for each in exchange.passages)
    assert "".join("".join(exchange.passages).split()) == "".join(text.split())


def test_it_suits_the_default_local_model_and_not_smollm2():
    assert suits(load_settings().endpoint("judge"))
    assert not suits(load_settings(judge_model="HuggingFaceTB/SmolLM2-1.7B-Instruct").endpoint("judge"))
