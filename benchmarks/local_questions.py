"""How well the local model answers questions by the narrow method, on short, made-up, model-labelled conversations.

    python -m benchmarks.local_questions [--home FOLDER]

Nothing was tuned on them. Replies stored in `--home` are not asked again.
"""

import argparse
import json
import os
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.models import Conversation
from assay.conversations.questions.answering import Answering
from assay.conversations.questions.models import Answer, Question
from assay.runtime import Runtime
from assay.settings import Settings

DATA = Path(__file__).with_name("data") / "questions.jsonl"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    home, cells = parser.parse_args().home, Counter()
    with TemporaryDirectory() as scratch, closing(Runtime(Settings(home=home or scratch))) as runtime:
        session = runtime.gateway.session("benchmark")
        for number, row in enumerate(map(json.loads, DATA.read_text("utf-8").splitlines())):
            question = Question(text=row["question"], endpoint=runtime.settings.endpoint("ask"))
            conversation = Conversation(conversation_id=str(number), messages=row["messages"])
            answer = Answering(runtime.gateway, conversation).answers(session, [question]).get(question, Answer())
            cells[row["yes"], answer.yes] += 1
            print(number, "right" if answer.yes == row["yes"] else "WRONG", answer.yes, answer.evidence, flush=True)
    for label in (True, False):
        print(f"labelled {label}: {cells[label, True]} yes, {cells[label, False]} no, {cells[label, None]} unclear")
    print(f"{sum(os.times()[:4]):.0f} CPU seconds")


if __name__ == "__main__":
    main()
