"""Scores the conversation judge on a labelled log, with the provider, rubric and policy that the settings name.

    python -m benchmarks.judging runs.json --messages traj --passed reward --half second

A record is one conversation. Only its messages go on to the judge, so no label can reach it. Replies are stored in
ASSAY_HOME, and a second run buys none again.
"""

import argparse
import json
from contextlib import closing
from io import BytesIO
from pathlib import Path

import jmespath

from assay.conversations.judging.definition import define_judge
from assay.conversations.judging.judge import Judge
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import read
from assay.conversations.privacy.redaction import Redactor
from assay.intervals import wilson
from assay.llm.errors import Unusable
from assay.llm.prices import dollars
from assay.parallel import in_order
from assay.records import digest, new_run_id
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.settings.redaction import RedactionSettings

HALVES = {"first": slice(0, None, 2), "second": slice(1, None, 2), "both": slice(None)}
"""The halves take alternate records, since logs are often sorted by kind."""


def labelled(path, messages, passed, redactor):
    """Each conversation, redacted as ingest would, with whether its task passed."""
    text = path.read_text(encoding="utf-8")
    records = json.loads(text) if text.lstrip().startswith("[") else map(json.loads, filter(None, text.split("\n")))
    for number, record in enumerate(records):
        label = jmespath.search(passed, record)
        if label not in (0, 1):
            raise SystemExit(f"{path}, record {number}: {passed} is {label!r}; it should be 0 or 1")
        bare = json.dumps({"messages": jmespath.search(messages, record)}).encode()
        [(_, conversation)] = read(BytesIO(bare), str(path), FieldMapping())
        yield (
            redactor.conversation(conversation).model_copy(update={"conversation_id": f"record-{number}"}),
            bool(label),
        )


def score(runtime, rows):
    """For each conversation: its id, whether it passed, and the judged fields or None. Then what was spent."""
    definition = define_judge(runtime.settings)
    judge, session = Judge(definition, runtime.gateway), runtime.gateway.session(new_run_id("benchmark"))

    def one(row):
        conversation, passed = row
        try:
            return conversation.conversation_id, passed, judge.assess(session, conversation)
        except Unusable:
            return conversation.conversation_id, passed, None

    return in_order(one, rows, runtime.settings.concurrency), session.spent


def is_flagged(fields):
    return bool(fields["quality_issue"] or fields["dissatisfied"])


def share(count, total):
    if not total:
        return "none"
    low, high = wilson(count / total, total, 1.96).interval
    return f"{count} of {total} ({count / total:.0%}; 95% interval {low:.0%} to {high:.0%})"


def report(results):
    for title, label in (("Failed", False), ("Passed", True)):
        judged = [fields for _, passed, fields in results if fields and passed == label]
        print(f"{title} tasks flagged: {share(sum(map(is_flagged, judged)), len(judged))}")
        print(f"  with a minor finding only: {sum(bool(each['minor']) and not is_flagged(each) for each in judged)}")
        print(f"  with the outcome failed: {sum(each['outcome'] == 'failed' for each in judged)}")
    discarded = sum(fields["discarded"] for *_, fields in results if fields)
    print(f"Unjudged: {sum(fields is None for *_, fields in results)}. Discarded quotes: {discarded}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", type=Path, help="a JSON array, or JSON Lines")
    parser.add_argument("--messages", default="messages", help="JMESPath of a record's messages")
    parser.add_argument("--passed", default="passed", help="JMESPath of its label: 1 if the task passed, 0 if not")
    parser.add_argument("--half", choices=HALVES, default="both", help="tune on the first, and report the second")
    parser.add_argument("--size", type=int, help="judge only this many")
    parser.add_argument("--errors", action="store_true", help="print the judge's answer where it was wrong")
    options = parser.parse_args()
    settings = load_settings()
    redactor = Redactor(RedactionSettings(), digest)
    rows = list(labelled(options.log, options.messages, options.passed, redactor))[HALVES[options.half]][: options.size]
    with closing(Runtime(settings)) as runtime:
        results, spent = score(runtime, rows)
    report(results)
    print(
        f"{spent.calls} calls, {spent.input_tokens:,} tokens in, {spent.output_tokens:,} out, {dollars(spent.cost_usd)}"
    )
    for name, passed, fields in results if options.errors else []:
        if fields and is_flagged(fields) == passed:
            print(f"\n{name}, {'passed' if passed else 'failed'}; judged {fields['outcome']}: {fields['goal']}")
            for each in [*fields["findings"], *fields["minor"]]:
                print(f"  {each.severity} {each.dimension}, message {each.message}: {each.summary}")


if __name__ == "__main__":
    main()
