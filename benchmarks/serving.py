"""The CPU time of an application's call to `Prompts.get`, for a user in a running experiment.

python -m benchmarks.serving
"""

import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

from assay import Prompts

TARGET_MICROSECONDS = 50
CALLS = 20_000


def version(number):
    tools = [{"name": f"tool_{each}", "description": "Does it. " * 20} for each in range(15)]
    limits = {"model": "claude-haiku-5-5", "effort": None, "max_tokens": 8000}
    unset = {"messages": [], "inputs": {}, "output_schema": None, "enforced_schema": None}
    return {
        "id": "a/agent",
        "version": number,
        "chat": True,
        "system": "Help. " * 2000,
        "tools": tools,
        **limits,
        **unset,
    }


def microseconds(cohorts):
    """The median of five rounds, each call for another user with an id of 36 characters."""
    variants = [
        {"name": f"c{n}", "weight": 1 / cohorts, "paused": False, "prompt": version(n + 1)} for n in range(cohorts)
    ]
    experiment = {"id": "winter-prompt", "seed": "winter-prompt", "coverage": 1, "variants": variants}
    document = {"format_version": 1, "prompts": {"a/agent": version(1) | {"experiment": experiment}}}
    users, rounds = [str(uuid4()) for _ in range(CALLS)], []
    with TemporaryDirectory() as folder:
        Path(folder, "prompts.json").write_text(json.dumps(document))
        prompts = Prompts(folder)
        assert len({prompts.get("a/agent", user_id=user).label for user in users}) == cohorts
        for _ in range(5):
            began = time.process_time()
            for user in users:
                prompts.get("a/agent", user_id=user)
            rounds.append((time.process_time() - began) / CALLS * 1e6)
    return median(rounds)


def main():
    measured = {cohorts: microseconds(cohorts) for cohorts in (2, 28, 100)}
    for cohorts, each in measured.items():
        print(f"{cohorts} cohorts: {each:.1f} µs a call (target {TARGET_MICROSECONDS})")
    raise SystemExit(max(measured.values()) >= TARGET_MICROSECONDS)


if __name__ == "__main__":
    main()
