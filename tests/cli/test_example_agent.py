import json
import runpy
from pathlib import Path


def test_the_examples_logs_are_of_its_own_prompt_and_tools(assay):
    assert "Wrote logs.jsonl" in assay("init", "--example").out
    assert "Kept prompt.md" in assay("init", "--example").out
    logs = [json.loads(line) for line in Path("logs.jsonl").read_text().splitlines()]
    new_tools, unrefunded = runpy.run_path("tools.py")["Tools"], 0

    for log in logs:
        assert log["system_prompt"] == Path("prompt.md").read_text().strip()
        tools = new_tools()
        for message, answer in zip(log["messages"], log["messages"][1:], strict=False):
            for call in message.get("tool_calls", []):
                assert getattr(tools, call["name"])(**call["arguments"]) == json.loads(answer["content"])
        unrefunded += any((each["status"], each["fare"]) == ("cancelled", "saver") for each in tools.state().values())

    assert (len(logs), unrefunded) == (72, 24)
