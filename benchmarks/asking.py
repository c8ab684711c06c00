"""`assay ask`: the time to draw a sample from a million made-up verdicts, and the price of five questions.

    python -m benchmarks.asking [--verdicts N]

The price is derived: the real request for a conversation of 12,000 tokens, at the default model's list price.
"""

import argparse
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.judging.counts import VerdictFilter
from assay.conversations.models import Conversation
from assay.conversations.questions.answering import Answering
from assay.conversations.questions.models import Question
from assay.insights.asking.job import SAMPLE_SIZE
from assay.insights.asking.sample import draw
from assay.llm.prices import BYTES_PER_TOKEN
from assay.runtime import Runtime
from assay.settings.deployed import DeployedSettings
from assay.warehouse.snapshot import Snapshot
from tests.support.facts import write_facts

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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=1_000_000)
    verdicts = parser.parse_args().verdicts
    with (
        TemporaryDirectory() as home,
        closing(Runtime(DeployedSettings(home=Path(home), provider="anthropic"))) as runtime,
    ):
        price(runtime)
        write_facts(runtime, verdicts)
        for name, cohort in (("all", {}), ("one cohort", {"winter": "verify"})):
            wall, cpu = time.monotonic(), time.process_time()
            sample = draw(Snapshot(runtime), VerdictFilter("made-up-judge", cohort=cohort), SAMPLE_SIZE)
            took = f"{time.monotonic() - wall:.2f} s, {time.process_time() - cpu:.2f} CPU seconds"
            print(f"{len(sample.conversations)} of {sample.population:,} ({name}): {took}")


if __name__ == "__main__":
    main()
