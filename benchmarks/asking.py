"""The price of five questions: python -m benchmarks.asking

It is derived: the real request for a conversation of 12,000 tokens, at the default model's list price.
"""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.models import Conversation
from assay.conversations.questions.answering import Answering
from assay.conversations.questions.models import Question
from assay.llm.prices import BYTES_PER_TOKEN
from assay.runtime import Runtime
from assay.settings import Settings

MESSAGES, TOKENS = 30, 12_000
SUBJECTS = ["a refund", "a voucher", "a person to talk to", "a change of address", "a copy of the invoice"]


def price(runtime):
    text = "words " * round(TOKENS * BYTES_PER_TOKEN / MESSAGES / len("words "))
    messages = [{"role": ("user", "assistant")[number % 2], "content": text} for number in range(MESSAGES)]
    to = runtime.settings.endpoint("ask")
    questions = [Question(text=f"Did the user ask for {each} at any point?", endpoint=to) for each in SUBJECTS]
    answering = Answering(runtime.gateway, Conversation(conversation_id="c", messages=messages))
    spend = runtime.gateway.estimate(answering.planned_calls(questions))
    print(f"Five questions, 1,000 conversations, {to.model}: ${spend.cost_usd * 1000:.2f}; each takes {spend!r}")


def main():
    with (
        TemporaryDirectory() as home,
        closing(Runtime(Settings(home=Path(home), provider="anthropic"))) as runtime,
    ):
        price(runtime)


if __name__ == "__main__":
    main()
