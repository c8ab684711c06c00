"""A person's words that resemble software's, and logs that only resemble a whole conversation."""

import pytest

from assay.conversations.logs.transcript import INCOMPLETE, NO_MESSAGES, Transcript
from tests.support import logs
from tests.support.conversations import turns
from tests.support.logs import chat, exchanges, export, parse_files, parse_records, script, span, typed

ASK, REPLY, COMPLAINT, SORRY = "Book a table for two.", "Booked for four.", "That is not ok.", "Changed to two."
TALK = exchanges(ASK, REPLY, COMPLAINT, SORRY)


def call(number, *texts, system=None):
    said = chat(exchanges(*texts), system) | {"session.id": "c1"}
    return export(span(number, said, trace=number, at=60 * number))


@pytest.mark.parametrize(
    ("text", "is_a_person"),
    [
        ("The title of the training session is wrong again.", True),
        ("Why did you change my chat title?", True),
        ("Write a title for the morning session.", True),
        ("Task:\nGenerate a short title that sums up the chat.", False),
        ("Please write a 5 word title for the following conversation: Book a table", False),
    ],
)
def test_only_an_order_to_title_the_chat_is_set_aside(text, is_a_person):
    assert (text in typed(parse_records(call(1, ASK, REPLY), call(2, ASK, REPLY, text, SORRY)).only)) == is_a_person


@pytest.mark.parametrize("prompt", ["You summarize bookings.", "You find the title of a conference session."])
def test_an_agent_whose_prompt_sounds_like_a_helpers_keeps_its_turn(prompt):
    calls = call(1, ASK, REPLY, system="Be brief."), call(2, COMPLAINT, SORRY, system=prompt)
    assert script(parse_records(*calls).only) == TALK


@pytest.mark.parametrize(
    ("prompt", "text"), [("Classify the request.", f"Request: {ASK}"), (f"Classify this: {ASK}", "Answer now.")]
)
def test_a_helper_that_quotes_the_person_is_set_aside(prompt, text):
    calls = call(1, ASK, REPLY, system="Be brief."), call(2, text, "booking", system=prompt)
    assert script(parse_records(*calls).only) == TALK[:2]


def test_a_handover_that_forgets_the_history_keeps_the_persons_words():
    before = [call(1, "Hi", "Hello.", system="Book."), call(2, "Hi", "Hello.", ASK, REPLY, system="Book.")]
    after = [call(3, COMPLAINT, SORRY, system="Calm them down."), call(4, f"Note: {ASK}", "{}", system="Keep notes.")]
    assert typed(parse_records(*before, *after).only) == ["Hi", ASK, COMPLAINT]


def test_a_question_that_was_edited_down_to_one_of_its_words_keeps_both_versions():
    ending = ("Thanks.", "Goodbye.")
    calls = call(1, ASK, REPLY, COMPLAINT, SORRY, *ending), call(2, ASK, REPLY, "ok", "Good.", *ending, "Hi", "Hello.")
    assert typed(parse_records(*calls).only) == [ASK, COMPLAINT, "ok", "Thanks.", "Hi"]


def test_a_row_for_each_exchange_may_repeat_its_opening_words():
    said = [("A person, please.", "No."), ("Why?", "Because."), ("A person, please.", "Yes.")]
    table = logs.as_csv([{"session_id": "c1", "ask": ask, "reply": reply} for ask, reply in said])
    path = "[{role: 'user', content: ask}, {role: 'assistant', content: reply}]"
    found = parse_files(table, name="log.csv", fields={"messages": path}).only
    assert script(found) == exchanges(*(text for pair in said for text in pair))


@pytest.mark.parametrize(("first_reply", "seconds", "times"), [("Which day?", 30, 2), ("Booked", 30, 1), ("No.", 0, 1)])
def test_the_same_words_with_another_reply_later_were_typed_again(first_reply, seconds, times):
    said = [(0, first_reply), (seconds, REPLY)]
    records = ({"conversation_id": "c1", "timestamp": logs.iso(at), "messages": turns(ASK, text)} for at, text in said)
    assert typed(parse_records(*records).only) == [ASK] * times


def test_a_call_that_failed_and_its_next_try_are_one_conversation():
    failed = {key: value for key, value in chat(TALK[:2]).items() if "output" not in key}
    assert script(parse_records(export(span(1, failed), span(2, chat(TALK[:2]), at=3))).only) == TALK[:2]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (("redacted-by-litellm", "redacted-by-litellm"), NO_MESSAGES),
        (("__REDACTED__", REPLY), NO_MESSAGES),
        ((ASK, "__REDACTED__"), INCOMPLETE["no_replies"]),
    ],
)
@pytest.mark.parametrize("format", ["openai", "openinference"])
def test_messages_that_the_producer_withheld_are_not_judged(format, texts, reason):
    record = logs.CALL_WRITERS[format](exchanges(*texts), 1, {"session_id": "c1"})
    assert Transcript(conversation_id="c1").merged(parse_records(record).records[-1]).incomplete() == reason


def test_a_structured_reply_is_kept_an_error_is_none_and_chunks_are_refused():
    def read(response):
        return parse_records({"messages": turns(ASK), "response": response})

    assert script(read({"seats": 4}).only) == exchanges(ASK, '{"seats": 4}')
    assert script(read({"error": {"type": "overloaded"}}).only) == exchanges(ASK)
    assert "streamed chunks" in read([{"choices": [{"delta": {"content": "Boo"}}]}]).unreadable[0].reason


def test_only_text_with_several_speakers_counts_as_flattened():
    def read(text):
        return parse_records({"input": text, "output": turns(ASK, REPLY)[1:]})

    assert typed(read("System: Windows 11. It crashes.").only) == ["System: Windows 11. It crashes."]
    assert "flattened" in read(f"user: {ASK}\nassistant: {REPLY}").unreadable[0].reason


def test_a_row_without_a_role_leaves_its_conversation_incomplete():
    rows = [{"conversation_id": "c1", "role": role, "content": text} for role, text in [*TALK[:2], ("", COMPLAINT)]]
    parsed = parse_files(logs.as_csv(rows))
    assert parsed.conversations[0].incomplete == "unreadable" and "needs a role" in parsed.unreadable[0].reason


def test_a_metric_that_is_no_number_is_counted():
    row = {"conversation_id": "c1", "role": "user", "content": ASK, "metrics.cost": "1,250.5", "metrics.paid": "yes"}
    own = {"conversation_id": "c1", "messages": turns(ASK), "metrics": {"cost": "$3", "paid": True, "rating": None}}
    for parsed in (parse_files(logs.as_csv([row])), parse_records(own)):
        assert (parsed.only.metrics, parsed.aside) == ({"turns": 1, "paid": True}, {"not_a_metric": 1})


def test_the_end_user_comes_before_the_owner_of_the_key():
    assert parse_records({"messages": turns(ASK), "user": "team", "end_user": "ann"}).only.user_id == "ann"


def test_a_second_users_records_are_joined_with_each_other_and_reported():
    said = [("u1", ["Hi"]), ("u2", [ASK]), ("u2", [ASK, REPLY])]
    parsed = parse_records(*({"conversation_id": "c1", "user_id": user, "messages": turns(*it)} for user, it in said))
    assert [script(each) for each in parsed.conversations] == [exchanges("Hi"), TALK[:2]]
    assert "two users" in parsed.warnings[0]


def test_a_langsmith_run_that_is_posted_and_then_patched_is_one_call():
    post = {"operation": "post", "id": "r1", "run_type": "llm", "inputs": {"messages": turns(ASK)}}
    patch = {"operation": "patch", "id": "r1", "outputs": {"messages": turns(ASK, REPLY)}}
    assert script(parse_records(post, patch).only) == TALK[:2]


@pytest.mark.parametrize(
    "request_",
    [
        {"llm.prompts": [ASK]},
        {"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": ASK},
    ],
)
def test_openinference_may_keep_the_reply_only_as_a_whole_value(request_):
    outer = span(1, {"openinference.span.kind": "LLM", "output.value": REPLY, **request_})
    flattened = span(2, {"gen_ai.operation.name": "chat", "gen_ai.prompt": f"system: Book.\nuser: {ASK}"}, parent=1)
    parsed = parse_records(export(outer, flattened))
    assert (script(parsed.only), parsed.unreadable) == (TALK[:2], [])


def test_a_calls_id_may_follow_its_runs():
    part = {"type": "tool_call", "id": ["run", "t1"], "name": "book"}
    found = parse_records({"messages": [*turns(ASK), {"role": "assistant", "parts": [part]}]}).only
    assert script(found) == [("user", ASK), ("call", "t1")]
