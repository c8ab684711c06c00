"""Whole conversations beside the bare SDK and promptfoo: python -m benchmarks.conversations [PAIRS [PROMPTFOO]]

A conversation has ten turns of a played user, three recorded tool calls, a system prompt of 6 KB, and a verdict.
The bare SDK sends the requests that Assay sent. PROMPTFOO is the path of that program, installed elsewhere. Its own
simulated user is a hosted service, so it makes as many calls as single tests, each of the median size, as chat
completions.
"""

import json
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.files.documents import to_yaml
from assay.llm import prices
from assay.llm.calls import Usage
from assay.settings import Settings
from benchmarks.speed import CONCURRENCY, measure, ratio
from tests.support.standin import KEY, Say

TURNS, MODEL = 10, "claude-haiku-5-5"
REPLAY = f"""
import json, sys, anthropic
from concurrent.futures import ThreadPoolExecutor
client, bodies = anthropic.Anthropic(), json.load(open(sys.argv[1]))
def conversation(number):
    for body in bodies:
        client.messages.create(**body)
with ThreadPoolExecutor({CONCURRENCY}) as pool:
    list(pool.map(conversation, range(int(sys.argv[2]))))
"""
# promptfoo reports to its makers even with telemetry off, so it may connect to nothing else.
ONLY_THE_STAND_IN = """
const socket = require("net").Socket.prototype, connect = socket.connect;
const { hostname, port } = new URL(process.env.ANTHROPIC_BASE_URL);
socket.connect = function (...given) {
  const [to] = given.flat();
  if (to.host === hostname && String(to.port) === port) return connect.apply(this, given);
  process.nextTick(() => this.destroy(new Error("only the stand-in may be reached")));
  return this;
};
"""


def agent(call):
    if call.user.startswith(("Turn 2.", "Turn 5.", "Turn 8.")):
        return Say(tool_calls=[("get_order", {"id": call.user[5]})])
    return "Here is what I found. " * 10


def user(call):
    turn = call.user.count('{"user"') + 1
    return {"asked_to_confirm": False, "message": f"Turn {turn}. {'And what then? ' * 5}", "done": turn == TURNS}


def play(model):
    model.on(lambda call: "findings" in call.fields, {"findings": [], "confirmations": [], "ambiguous": False})
    model.on(lambda call: not call.fields, agent)
    model.on(lambda call: "done" in call.fields, user)


def command(folder, count):
    results = [{"name": "get_order", "arguments": {"id": each}, "result": "item, price. " * 60} for each in "258"]
    with (folder / f"{count}.jsonl").open("w") as file:
        for number in range(count):
            person = {"opening": f"I ask about order {number}.", "goal": "Learn all about it.", "knows": ["Its id."]}
            print(json.dumps({"user": person, "tool_results": results}), file=file)
    spec = {"id": "shop", "system": "Follow the policy. " * 320, "tools": [{"name": "get_order"}]}
    path = folder / f"{count}.yaml"
    path.write_text(to_yaml(spec | {"checks": ["tool-call: get_order"], "cases": f"{count}.jsonl"}))
    return "-m", "assay", "test", path, "--json"


def requests_of_one(folder):
    """And the usage of the agent's, as the stand-in counts it from their cache marks."""
    bodies, usages = [], []

    def watch(model):
        play(model)
        reply = model.message

        def message(body, say):
            bodies.append(body)
            made = reply(body, say)
            usages.extend([made["usage"]] if "tools" in body else [])
            return made

        model.message = message

    measure(*command(folder, 1), play=watch)
    return bodies, usages


def cached_share(usages):
    """A conversation alone, which pays for writing the system prompt to the cache too."""
    read, written = (sum(each[f"cache_{kind}_input_tokens"] for each in usages) for kind in ("read", "creation"))
    total = read + written + sum(each["input_tokens"] for each in usages)
    cached = Usage(input_tokens=total, cache_read_tokens=read, cache_write_tokens=written)
    with_it, without = (
        prices.cost(Settings(), MODEL, each, "anthropic") for each in (cached, Usage(input_tokens=total))
    )
    return with_it / without


def promptfoo(program, folder, calls, size):
    tests = [{"vars": {"number": number}} for number in range(calls)]
    config = {
        "prompts": ["{{number}}" + " word" * (size // 5)],
        "providers": [
            {"id": "openai:chat:gpt-4o", "config": {"apiBaseUrl": "{{env.ANTHROPIC_BASE_URL}}/v1", "apiKey": KEY}}
        ],
        "defaultTest": {"assert": [{"type": "contains", "value": "found"}]},
        "tests": tests,
    }
    (path := folder / "promptfooconfig.json").write_text(json.dumps(config))
    quiet = [f"PROMPTFOO_DISABLE_{each}=1" for each in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")]
    (guard := folder / "guard.cjs").write_text(ONLY_THE_STAND_IN)
    program = [
        "env",
        *quiet,
        f"NODE_OPTIONS=--require {guard}",
        f"PROMPTFOO_CONFIG_DIR={folder / 'promptfoo'}",
        program,
    ]
    return measure("eval", "-c", path, "-j", CONCURRENCY, "--no-table", "--no-progress-bar", play=play, program=program)


def main(pairs=3, peer=None, count=200):
    with TemporaryDirectory() as name:
        folder = Path(name)
        bodies, usages = requests_of_one(folder)
        print(f"With caching, the agent's input costs {cached_share(usages):.2f} of what it would without", flush=True)
        (replayed := folder / "bodies.json").write_text(json.dumps(bodies))
        arguments = command(folder, count)
        runs = [
            (measure(*arguments, play=play), measure("-c", REPLAY, replayed, count, play=play))
            for _ in range(int(pairs))
        ]
        runs.sort(key=ratio)
        used, bare = runs[len(runs) // 2]
        assert used.calls == bare.calls == count * len(bodies)
        print(f"{count} conversations, {used.calls:,} calls: CPU {used.cpu:.1f} s, {used.megabytes:.0f} MB")
        spread = f"from {ratio(runs[0]):.2f} to {ratio(runs[-1]):.2f}"
        print(f"  {used.cpu / bare.cpu:.2f} times the bare SDK's {bare.cpu:.1f} s ({spread})", flush=True)
        if peer:
            other = promptfoo(peer, folder, used.calls, int(statistics.median(len(json.dumps(b)) for b in bodies)))
            print(f"promptfoo, {other.calls:,} calls: CPU {other.cpu:.1f} s, {other.megabytes:.0f} MB", flush=True)
        large = measure(*command(folder, count * 10), play=play)
        print(f"{count * 10:,} conversations: CPU {large.cpu:.1f} s, peak {large.megabytes:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
