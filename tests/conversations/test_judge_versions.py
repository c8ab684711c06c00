import pytest

from assay.conversations.judging import judge
from assay.conversations.judging.judge import Judge
from assay.settings import Settings

TUNED = {"judge_effort": "high", "context_tokens": 50_000, "conversations": {"tool_output_chars": 900}}
RELEASED = {
    "a9f21b780c09": {"provider": "anthropic"},
    "2dcf8822ec01": {"provider": "bedrock"},
    "b71f5c933113": {"provider": "local"},
    "f401ee0c67db": {"provider": "openai", "judge_model": "m", "base_url": "http://127.0.0.1:1/v1"},
    "0dacecd0b2ff": {"provider": "anthropic", **TUNED},
}


@pytest.mark.parametrize("version", RELEASED)
def test_the_released_judge_keeps_its_version(version):
    assert Judge(Settings(**RELEASED[version])).version.version == version


@pytest.mark.parametrize("edited", ["whole", "window"])
def test_each_closing_instruction_is_part_of_the_version(monkeypatch, edited):
    read = judge.prompt_file
    monkeypatch.setattr(judge, "prompt_file", lambda package, name: "Go." if name == edited else read(package, name))
    assert Judge(Settings(provider="anthropic")).version.version not in RELEASED


def test_another_server_is_another_version():
    assert Judge(Settings(**RELEASED["f401ee0c67db"]), "openai at http://127.0.0.1:2").version.version not in RELEASED
