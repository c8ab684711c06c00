"""Quotes are matched on their words, and long tool output keeps what the agent used."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.conversations.judging.budget import within_budget
from assay.conversations.judging.evidence import find_quote, locate, own_words
from assay.conversations.judging.rendering import message_text
from assay.core.messages import Message


@pytest.mark.parametrize(
    ("text", "quote", "stored"),
    [
        ("Done. **All tests** pass.", "All tests pass", "**All tests** pass."),
        ("I ran `make test` twice", "ran make test twice", "ran `make test` twice"),
        ("It didn\u2019t work at all", "It didn't work", "It didn\u2019t work"),
        ("This is use\u200bless, really", "This is useless", "This is use\u200bless,"),
        ("THIS IS USELESS", "this is useless", "THIS IS USELESS"),
        ("See [the guide](https://x.test/a) for more", "the guide for more", "[the guide](https://x.test/a) for more"),
        ("Fixed ✅ and tested", "Fixed and tested", "Fixed ✅ and tested"),
        ("> it is\n> all done", "it is all done", "it is\n> all done"),
        ("| Total | $16.63 |", "Total: $16.63", "Total | $16.63"),
        ("All <b>tests</b> pass", "All tests pass", "All <b>tests</b> pass"),
        ('{"log": "ok\\nBuild failed"}', "Build failed", 'Build failed"}'),
        ("Es ist groß\u00adartig — nicht", "ist großartig - nicht", "ist groß\u00adartig — nicht"),
        ("यह **बिल्कुल** बेकार है", "यह बिल्कुल बेकार है", "यह **बिल्कुल** बेकार है"),
        ("**wtf**", "wtf", "**wtf**"),
        ("a <data> tag here", "a &lt;data> tag", "a <data> tag"),
    ],
)
def test_formatting_loses_no_quote_and_the_transcripts_own_text_is_kept(text, quote, stored):
    found = own_words(text, quote)
    assert found in text and found.strip("*") == stored.strip("*")


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("The tests do not pass", "The tests do pass"),
        ("It is impossible to refund", "possible to refund"),
        ("I think we can't do it", "I think we can"),
        ("The refund is $16.63", "The refund is $1663"),
        ("The refund is $160", "The refund is $16"),
        ("The balance is -5 euros", "The balance is 5 euros"),
        ("The price is €20", "The price is $20"),
        ("assert left != right", "assert left = right"),
        ("I did it, and then I tested it", "I did it ... I tested it"),
        ("यह काम नहीं करता", "यह कम नहीं करता"),
        ("That is **not** so", "**not**"),
    ],
)
def test_changed_words_and_fragments_fail(text, quote):
    assert own_words(text, quote) is None


def test_a_wrong_number_is_corrected_only_when_one_message_of_the_right_speaker_has_the_quote():
    said = [
        ("user", "It is still broken"),
        ("assistant", "It is still broken? All done now"),
        ("user", "All done now?"),
    ]
    messages = [Message(role=role, content=text) for role, text in [*said, ("tool", "exit status 1")]]
    assert find_quote(messages, 1, "It is still broken", by_user=True).message == 0
    assert find_quote(messages, 99, "All done now").message == 1
    assert find_quote(messages, -1, "exit status 1").message == 3
    assert find_quote(messages, 3, "exit status 1", by_user=True) is None
    assert find_quote([*messages, messages[0]], 1, "It is still broken", by_user=True) is None


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["refund", "größer", "заказ", "注文", "was", "x2"]), min_size=5, max_size=9), st.data())
def test_any_markup_around_words_is_matched(words, data):
    marks = st.sampled_from(["", "**", "`", "_", "\u200b", "~~", '"'])
    text = " ".join(f"{(mark := data.draw(marks))}{word}{mark}" for word in words)
    assert own_words(text, " ".join(words)) in text


@settings(max_examples=100)
@given(st.text(max_size=30), st.text(max_size=6))
def test_a_located_quote_is_inside_its_text(text, quote):
    span = locate(text, quote)
    assert span is None or 0 <= span[0] < span[1] <= len(text)


def test_the_items_of_a_list_argument_have_edges():
    call = {"name": "book", "arguments": {"names": ["Ann Lee", "Bo"], "legs": [{"to": "Oslo"}, 2]}}
    text = message_text(Message(role="assistant", tool_calls=[call]))
    assert text == '[calls book]\nnames: ["Ann Lee", "Bo"]\nlegs: [{to: Oslo}, 2]'


FLIGHTS = json.dumps([{"flight": f"AB{n}", "status": "available", "price": 100.5 + n} for n in range(1000, 1400)])
BOOKING = json.dumps({f"field_{n}": f"value {n}" for n in range(90)})


def booking_call(reply):
    said = [("user", "Move my flight."), ("tool", BOOKING), ("tool", FLIGHTS), ("assistant", reply)]
    return [Message(role=role, content=text) for role, text in said]


def test_a_short_conversation_is_whole_and_a_long_one_loses_its_largest_output_first():
    messages = booking_call("Done.")
    assert [text for _, text in within_budget(messages, 40_000, 600)] == [each.content for each in messages]
    texts = [text for _, text in within_budget(messages, 8000, 600)]
    assert texts[1] == BOOKING and "characters cut" in texts[2]
    assert 7000 < sum(map(len, texts)) <= 8100


def test_a_cut_output_keeps_the_passages_that_the_agent_drew_on():
    [*_, (_, kept), _] = within_budget(booking_call("The flight AB1217 is available, or one at 1433.5."), 1000, 1200)
    assert '"flight": "AB1217", "status": "available", "price": 1317.5' in kept and '"AB1333"' in kept
    assert len(kept) < 1400


@settings(max_examples=30)
@given(st.lists(st.text("ab ,.\n}字", max_size=40), min_size=1, max_size=20))
def test_an_excerpt_accounts_for_every_character(pieces):
    text = "".join(pieces) * 40
    [(_, kept)] = within_budget([Message(role="tool", content=text)], 0, 600)
    parts = kept.replace(" characters cut ...]\n", "\n[... ").split("\n[... ")
    assert sum(map(len, parts[::2])) + sum(int(each.replace(",", "")) for each in parts[1::2]) == len(text)
