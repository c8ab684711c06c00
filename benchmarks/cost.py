"""What 1,000 conversations cost: the judge's real requests and the Lambdas' counted AWS calls, at list prices.

    python -m benchmarks.cost [LOG ...]

Given logs, it measures how much of their text the judge is sent. Otherwise it uses a made-up coding session.
"""

import base64
import json
import math
import os
import random
import sys
from collections import Counter
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import boto3

from assay.conversations.judging.judge import PASSED_ON
from assay.conversations.judging.rendering import message_text
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import read_file
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.jobs.engine import LocalContext
from assay.llm import prices
from assay.llm.calls import Usage
from assay.runtime import Runtime, using
from assay.settings import load_settings
from tests.support.aws import mocked_aws
from tests.support.conversations import play_judge
from tests.support.environment import clean_environment
from tests.support.standin import KEY, StandIn

TOKENS, POLICY_TOKENS, OUTPUT_TOKENS, COUNT = 12_000, 2000, 800, 20
JUDGE, SCREEN = "claude-sonnet-5-6", "claude-haiku-5-5"
CALL_SECONDS, JUDGE_GB, INGEST_SECONDS, INGEST_GB = 15, 0.5, 0.3, 2
"""Assumed: a Lambda is billed while it waits for the model."""
PER_MILLION = {
    "s3 PutObject": 5,
    "s3 GetObject": 0.4,
    "dynamodb PutItem": 0.625,
    "dynamodb GetItem": 0.125,
    "sqs SendMessage": 0.4 * 3,  # Each message is also received and deleted.
}
GB_SECOND, INVOCATION = 0.0000133334, 0.2 / 1e6


def made_up(number):
    """30,000 characters, of which people and the agent wrote a third, and tools the rest."""
    rng = random.Random(number)

    def text(size):
        return " ".join(rng.choices(("test", "build", "value", "error", "import", "config"), k=size // 5))[:size]

    messages = [{"role": "user", "content": text(600)}]
    for turn, size in enumerate((7500, 5000, 3100, 1900, 1250, 600, 400, 250)):
        call = {"id": f"t{turn}", "name": "bash", "arguments": {"command": text(300)}}
        messages.append({"role": "assistant", "content": text(750), "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": f"t{turn}", "content": text(size)})
    messages += [{"role": "assistant", "content": text(1000)}, {"role": "user", "content": "That did not work at all."}]
    return {"conversation_id": f"c{number}", "user_id": f"u{number}", "ended": True, "messages": messages}


def sizes(judge, conversations):
    """Tokens in the cached prefix, and in the rest of the request, for a conversation of `TOKENS`."""
    full = sum(len(message_text(message).encode()) for each in conversations for message in each.messages)
    requests = [request for each in conversations for request in judge.requests(each)]
    share = sum(len(request.user.encode()) for request in requests) / full
    prefix, schema = prices.tokens(requests[0].system), prices.tokens(json.dumps(requests[0].schema))
    print(f"A call: {TOKENS * share:,.0f} tokens of transcript ({share:.0%}), {schema} of schema, {prefix:,} cached")
    return prefix, round(TOKENS * share) + schema


def token_cost(conversations):
    with TemporaryDirectory() as folder:
        policy = Path(folder, "policy.md")
        policy.write_text(("Never do that. " * POLICY_TOKENS)[: round(POLICY_TOKENS * prices.BYTES_PER_TOKEN)])
        settings = load_settings(home=folder, conversations={"policy": policy})
        with closing(Runtime(settings)) as runtime:
            prefix, rest = sizes(Pipeline(runtime).judge, conversations)
    judged = PASSED_ON + (1 - PASSED_ON) * settings.conversations.audit_share
    for label, cache in (("The cache hits", "cache_read_tokens"), ("It never hits", "cache_write_tokens")):
        usage = Usage(input_tokens=prefix + rest, output_tokens=OUTPUT_TOKENS, **{cache: prefix})
        alone, screen = (1000 * prices.cost(settings, name, usage, "anthropic") for name in (JUDGE, SCREEN))
        print(f"{label}:")
        for name, live in (("the judge alone", alone), ("the screen alone", screen), ("both", screen + judged * alone)):
            print(f"  {name}: ${live:.2f} live, ${live * prices.BATCH:.2f} batched")


def aws_calls():
    """Billed units for one conversation through both warm handlers, with a daily cap in force."""
    from assay_functions import ingest, judge_conversations

    units = Counter()

    def count(params, model, **context):
        size = len(json.dumps(params["Item"])) if model.name == "PutItem" else 1
        units[f"{model.service_model.service_name} {model.name}"] += math.ceil(size / 1024)

    with mocked_aws() as resources:
        sqs = boto3.client("sqs")
        resources.queue_url = sqs.create_queue(QueueName="tickets")["QueueUrl"]
        resources.pseudonym_secret = boto3.client("secretsmanager").create_secret(Name="k", SecretString="k" * 64)[
            "ARN"
        ]
        with closing(Runtime(load_settings(resources=resources, daily_cap=1000))) as runtime, using(runtime):
            for service in ("s3", "dynamodb", "sqs"):
                runtime.aws.client(service).meta.events.register("before-parameter-build", count)
            for number in range(-1, COUNT):
                data = base64.b64encode(json.dumps(made_up(number)).encode()).decode()
                record = {"kinesis": {"data": data, "partitionKey": "p", "sequenceNumber": "1"}}
                with redirect_stdout(StringIO()):
                    ingest.handler({"Records": [record]}, LocalContext())
                    [message] = sqs.receive_message(QueueUrl=resources.queue_url)["Messages"]
                    ticket = {"messageId": message["MessageId"], "body": message["Body"]}
                    assert not judge_conversations.handler({"Records": [ticket]}, LocalContext())["batchItemFailures"]
                if number < 0:
                    units.clear()
    return {name: total / COUNT for name, total in sorted(units.items())}


def aws_cost():
    requests = 0
    for name, each in aws_calls().items():
        requests += each * PER_MILLION[name] / 1000
        print(f"  {name}: {each:g} a conversation, ${each * PER_MILLION[name] / 1000:.4f}")
    for batch in (1, 10):
        seconds = CALL_SECONDS * JUDGE_GB / batch + INGEST_SECONDS * INGEST_GB
        compute = 1000 * (seconds * GB_SECOND + 2 * INVOCATION / batch)
        print(f"AWS, {batch} to an invocation: ${requests + compute:.3f}, of which ${compute:.3f} is Lambda")


def main(logs):
    with StandIn() as model:
        play_judge(model)
        environment = clean_environment(ASSAY_PROVIDER="anthropic", ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url)
        os.environ.clear()
        os.environ.update(environment)
        found = [each[1] for log in logs for each in read_file(Path(log), FieldMapping()) if isinstance(each, tuple)]
        token_cost(found or [Conversation(**made_up(0))])
        aws_cost()


if __name__ == "__main__":
    main(sys.argv[1:])
