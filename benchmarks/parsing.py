"""Speed and memory of `assay conversations parse` on made-up JSON Lines, against a target of 20 MB a second.

    python -m benchmarks.parsing [--megabytes N]

Each format is parsed at a tenth of the size and in full, in a process of its own. Speed is by that process's CPU
time, start-up included, so that other work on the machine matters less. Memory must not grow with the file.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

MIN_SPEED, MAX_GROWTH_MB = 20, 10
WORDS = ["the", "test", "fails", "return", "value", "import", "self", "config", "line\n", '"name"', "if", "café"]
STEPS = 8


def _words(number):
    return " ".join(random.Random(number).choices(WORDS, k=number))


ASK, REPLY, OUTPUT = _words(30), _words(60), _words(300)
ARGUMENTS = {"command": "pytest -q tests/test_dates.py"}


def _chat(name, call):
    messages = [{"role": "user", "content": f"{name}: {ASK}"}]
    for step in range(STEPS):
        messages.append({"role": "assistant", "content": REPLY, "tool_calls": [{"id": f"t{step}", **call}]})
        messages.append({"role": "tool", "tool_call_id": f"t{step}", "content": OUTPUT})
    return messages


def assay(name):
    yield {"conversation_id": name, "messages": _chat(name, {"name": "bash", "arguments": ARGUMENTS})}


def openai(name):
    yield {"messages": _chat(name, {"function": {"name": "bash", "arguments": json.dumps(ARGUMENTS)}})}


def claude_code(name):
    def line(role, content):
        return {"type": role, "sessionId": name, "cwd": "/repo", "message": {"role": role, "content": content}}

    yield line("user", ASK)
    for step in range(STEPS):
        use = {"type": "tool_use", "id": f"t{step}", "name": "bash", "input": ARGUMENTS}
        yield line("assistant", [{"type": "text", "text": REPLY}, use])
        result = {"type": "tool_result", "tool_use_id": f"t{step}", "content": OUTPUT}
        yield line("user", [result]) | {"toolUseResult": {"stdout": OUTPUT}}


def otlp(name):
    def span(step):
        *request, reply = _chat(name, {"name": "bash", "arguments": ARGUMENTS})[: 2 * step + 2]
        values = {"gen_ai.input.messages": json.dumps(request), "gen_ai.output.messages": json.dumps([reply])}
        pairs = (values | {"session.id": name}).items()
        attributes = [{"key": key, "value": {"stringValue": value}} for key, value in pairs]
        return {
            "traceId": name,
            "spanId": f"s{step}",
            "startTimeUnixNano": (step + 1) * 10**10,
            "attributes": attributes,
        }

    yield {"resourceSpans": [{"scopeSpans": [{"spans": list(map(span, range(STEPS)))}]}]}


def write_log(path, records, megabytes):
    """The number of conversations written."""
    number = 0
    with path.open("w") as file:
        while file.tell() < megabytes * 1e6:
            number += 1
            file.writelines(json.dumps(record) + "\n" for record in records(f"c{number}"))
    return number


def parse(path):
    """Conversations printed, CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", "from assay.cli.main import main; main()", "conversations", "parse", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        printed = sum(1 for _ in child.stdout)
        _, _, usage = os.wait4(child.pid, 0)
    return printed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    size, missed = parser.parse_args().megabytes, False
    with TemporaryDirectory() as folder:
        path = Path(folder, "log.jsonl")
        for records in (assay, openai, claude_code, otlp):
            write_log(path, records, size / 10)
            *_, small = parse(path)
            written = write_log(path, records, size)
            printed, seconds, large = parse(path)
            print(
                f"{records.__name__:12} {printed:,} conversations, {size / seconds:.0f} MB/s; "
                f"memory {small:.0f} MB at a tenth, {large:.0f} MB in full"
            )
            missed |= printed != written or size / seconds < MIN_SPEED or large - small > MAX_GROWTH_MB
    sys.exit("missed a target" if missed else 0)


if __name__ == "__main__":
    main()
