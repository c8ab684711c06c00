"""What it costs to judge a conversation again as it grows, against judging it once: python -m benchmarks.growth

The stand-in answers, so the figures are of tokens at list prices. Given a log, it uses the longest conversation in it.
"""

import argparse
import json
import os
import random
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.judging.definition import define_judge
from assay.conversations.judging.judge import Judge
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import read_file
from assay.conversations.models import Conversation
from assay.runtime import Runtime
from assay.settings import Settings
from tests.support.conversations import form, is_judging
from tests.support.environment import clean_environment
from tests.support.standin import KEY, Say, StandIn

OUTPUT_TOKENS = 300


def made_up(size):
    """A coding session: a request, then tool calls with outputs of very different lengths, over and over."""
    chance = random.Random(0)

    def text(length):
        return " ".join(f"word{chance.randrange(5000)}" for _ in range(length // 9 + 1))

    messages = []
    while len(messages) < size:
        messages.append({"role": "user", "content": text(200)})
        for _ in range(4):
            call = {"name": "bash", "arguments": {"command": text(300)}}
            messages.append({"role": "assistant", "content": text(300), "tool_calls": [call]})
            messages.append({"role": "tool", "content": text(int(chance.lognormvariate(6.5, 1.3)))})
        messages.append({"role": "assistant", "content": text(700)})
    return Conversation(messages=messages[:size])


def spent(conversation, counts, *, ends):
    with TemporaryDirectory() as home, closing(Runtime(Settings(home=home, provider="anthropic"))) as runtime:
        judge = Judge(define_judge(runtime.settings), runtime.gateway)
        session = runtime.gateway.session("growth")
        for count in counts:
            so_far = {"messages": conversation.messages[:count], "ended": ends and count == counts[-1]}
            judge.assess(session, conversation.model_copy(update={"conversation_id": "c", **so_far}))
        return session.spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, nargs="?")
    parser.add_argument("--size", type=int, default=360, help="messages of the made-up conversation")
    parser.add_argument("--every", type=int, default=20)
    options = parser.parse_args()
    conversation = made_up(options.size)
    if options.log:
        read = [each[1] for each in read_file(options.log, FieldMapping()) if isinstance(each, tuple)]
        conversation = max(read, key=lambda each: len(each.messages))
    total = len(conversation.messages)
    counts = [*range(options.every, total, options.every), total]
    print(f"{total} messages, judged {len(counts)} times")
    with StandIn(keep_calls=False) as model:
        model.on(is_judging, Say(json.dumps(form()), output_tokens=OUTPUT_TOKENS))
        environment = clean_environment(ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url)
        os.environ.clear()
        os.environ.update(environment)
        for title, ends in (("If it never ends", False), ("If it ends", True)):
            once, grown = (spent(conversation, each, ends=ends) for each in ([total], counts))
            tokens, cost = grown.input_tokens / once.input_tokens, grown.cost_usd / once.cost_usd
            print(f"{title}: {tokens:.2f} times the input and {cost:.2f} times the cost of once (${once.cost_usd:.3f})")


if __name__ == "__main__":
    main()
