"""Assay's overhead against a stand-in on loopback, beside the bare anthropic SDK making as many calls.

Each figure is one fresh process, measured by the operating system; the stand-in's own work is not counted.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.factory.specs.catalog import read_catalog
from tests.support.conversations import json_lines, turns
from tests.support.environment import clean_environment
from tests.support.factory import play_factory
from tests.support.standin import KEY, StandIn

CONCURRENCY = 32
PAIRS = 5
BARE = f"""
import sys, anthropic
from concurrent.futures import ThreadPoolExecutor
client = anthropic.Anthropic()
def call(number):
    message = {{"role": "user", "content": str(number) + " word" * 400}}
    client.messages.create(model="m", max_tokens=100, messages=[message])
with ThreadPoolExecutor({CONCURRENCY}) as pool:
    list(pool.map(call, range(int(sys.argv[1]))))
"""
THRICE = """
import subprocess, sys
started = [subprocess.Popen([sys.executable, *sys.argv[1:]]) for _ in range(3)]
sys.exit(any([each.wait() for each in started]))
"""
WORDS = ("the", "test", "build", "fails", "because", "config", "file", "import", "error", "value", "retry", "server")


@dataclass
class Used:
    wall: float
    cpu: float
    megabytes: float
    calls: int


def play_pipelines(model):
    play_factory(model)
    model.on(lambda call: "findings" in call.fields and "ambiguous" in call.fields, verdict)


def measure(*arguments, latency=0.0, play=play_pipelines, program=(sys.executable,)):
    with StandIn(latency, keep_calls=False) as model, TemporaryDirectory() as home:
        play(model)
        settings = {"ASSAY_PROVIDER": "anthropic", "ASSAY_HOME": home, "ASSAY_CONCURRENCY": str(CONCURRENCY)}
        environment = clean_environment(ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url, **settings)
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        started = time.monotonic()
        with subprocess.Popen(
            [*program, *map(str, arguments)], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
        assert status == 0, errors.decode()
        return Used(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, model.count)


def verdict(call):
    finding = {"dimension": "verification", "quote": "That is not it.", "summary": "Not checked.", "message": 4}
    return {"findings": [finding] if len(call.user) % 4 == 0 else [], "confirmations": [], "ambiguous": False}


def factory(folder, count):
    recipes = [each.model_dump(exclude_defaults=True) for each in read_catalog() if each.kind == "recipe"][:150]
    catalog = folder / f"catalog-{count}"
    catalog.mkdir()
    for number in range(count):
        spec = recipes[number % 150]
        copy = {
            "id": f"{spec['id']}-{number}",
            "title": f"{spec['title']} {number}",
            "description": f"{spec['description']} {number}",
        }
        (catalog / f"{number}.json").write_text(json.dumps(spec | copy))
    return "-m", "assay", "factory", "run", catalog


def conversations(folder, count):
    """Six messages of 2 KB in all, the size of the bare SDK's prompt."""
    rng, path = random.Random(0), folder / f"conversations-{count}.jsonl"

    def text(words):
        return " ".join(rng.choices(WORDS, k=words))

    with path.open("w") as file:
        for number in range(count):
            call = {"id": "t1", "name": "bash", "arguments": {"command": text(5)}}
            messages = [
                {"role": "user", "content": text(30)},
                {"role": "assistant", "content": text(30), "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "t1", "content": text(150)},
                {"role": "assistant", "content": text(60)},
                {"role": "user", "content": f"That is not it. {text(10)}"},
                {"role": "assistant", "content": text(40)},
            ]
            print(
                json.dumps({"conversation_id": f"c{number}", "user_id": f"u{number % 300}", "messages": messages}),
                file=file,
            )
    return "-m", "assay", "conversations", "ingest", path


def ratio(pair):
    return pair[0].cpu / pair[1].cpu


def pipeline(name, command, size, folder, parts):
    arguments = command(folder, size)
    # A shared machine's speed drifts, so the two take turns, and the pair with the median ratio is reported.
    pairs = [(used := measure(*arguments), measure("-c", BARE, used.calls)) for _ in range(PAIRS)]
    pairs.sort(key=ratio)
    used, bare = pairs[PAIRS // 2]
    print(f"{size:,} {name}, {used.calls:,} calls")
    print(f"  CPU {used.cpu:.1f} s, {ratio((used, bare)):.2f} times the bare SDK's {bare.cpu:.1f} s")
    print(f"  from {ratio(pairs[0]):.2f} to {ratio(pairs[-1]):.2f} times in {PAIRS} pairs")
    print(f"  peak memory {used.megabytes:.0f} MB (bare SDK {bare.megabytes:.0f} MB)")
    if "wall" in parts:
        slow = measure(*arguments, latency=1)
        print(f"  at 1 s a call: {slow.wall:.1f} s, {slow.wall / (slow.calls / CONCURRENCY):.2f} times the ideal")
    if "scale" in parts:
        large = measure(*command(folder, size * 10))
        times = f"{large.cpu / used.cpu:.1f} times the CPU, {large.megabytes / used.megabytes:.2f} times the memory"
        print(f"  ten times the work: {times} ({large.megabytes:.0f} MB)")


def growing(folder):
    """One conversation as one-turn records."""

    def cpu(count):
        path = folder / f"turns-{count}.jsonl"
        said = (
            turns(f"Question {number}. {'word ' * 20}", f"Answer {number}. {'word ' * 40}") for number in range(count)
        )
        path.write_text(json_lines(*({"conversation_id": "c1", "messages": each} for each in said)))
        return measure("-m", "assay", "conversations", "ingest", path).cpu

    print(", ".join(f"{count:,} one-turn records: {cpu(count):.1f} s of CPU" for count in (150, 1500)))


def together(folder):
    used = measure("-c", THRICE, *conversations(folder, 100), latency=0.2)
    print(f"Three ingests of the same 100 conversations at once: {used.calls} paid calls")


def start_up():
    def median(*arguments):
        return statistics.median(measure(*arguments).wall for _ in range(5))

    print(f"assay --help: {median('-m', 'assay', '--help'):.2f} s")
    bare = median("-c", "pass")
    for module in (
        "assay",
        "pydantic_settings",
        "assay_functions.factory",
        "assay_functions.ingest",
        "assay_functions.scheduled, assay.services.experiment_notices",
    ):
        print(f"import {module}: {median('-c', f'import {module}') - bare:.3f} s")


def main(parts):
    with TemporaryDirectory() as folder:
        if "start" in parts:
            start_up()
        if "growing" in parts:
            growing(Path(folder))
        if "together" in parts:
            together(Path(folder))
        if "factory" in parts:
            pipeline("specs", factory, 150, Path(folder), parts)
        if "conversations" in parts:
            pipeline("conversations", conversations, 1200, Path(folder), parts)


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", "growing", "together", "factory", "conversations", "wall", "scale"])
