"""A judge version is a key: stored verdicts and running experiments depend on it."""

from contextlib import closing
from pathlib import Path

import pytest

from assay.conversations.judging import first_judge
from assay.conversations.judging.definition import PROMPTS, define_judge
from assay.conversations.judging.frozen import rebuild
from assay.conversations.judging.judge import Judge
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.pipeline import Pipeline
from assay.records import now
from assay.runtime import Runtime
from assay.settings import Settings

TUNED = {"judge_effort": "high", "context_tokens": 50_000, "conversations": {"tool_output_chars": 900}}
OPENAI = {"provider": "openai", "judge_model": "m", "base_url": "http://127.0.0.1:1/v1"}
# Computed by the first release.
FIRST = {
    "a9f21b780c09": {"provider": "anthropic"},
    "2dcf8822ec01": {"provider": "bedrock"},
    "b71f5c933113": {"provider": "local"},
    "f401ee0c67db": OPENAI,
    "0dacecd0b2ff": {"provider": "anthropic", **TUNED},
}


def opened(**settings):
    return closing(Runtime(Settings(**settings)))


def version(**settings):
    with opened(**settings) as runtime:
        runtime.gateway.session("any")
        return Pipeline(runtime).judge.version.version


@pytest.mark.parametrize("frozen", FIRST)
def test_the_first_releases_judge_is_rebuilt_from_its_hash_alone(frozen):
    with opened(**FIRST[frozen]) as runtime:
        assert rebuild(runtime, frozen).version.version == frozen


def test_it_is_rebuilt_although_the_team_changed_model_rubric_and_limits_when_it_upgraded():
    today = {"conversations": {"rubric": "support"}, "judge_model": "claude-opus-5-6", "context_tokens": 50_000}
    with opened(provider="bedrock", **today) as runtime:
        dimensions = Judge(define_judge(Settings(provider="anthropic")), runtime.gateway).version.dimensions
        about = {"provider": "anthropic", "model": "claude-sonnet-5-6", "rubric": "-", "dimensions": dimensions}
        VerdictStore(runtime.items).register(JudgeVersion(version="0dacecd0b2ff", last_used=now(), **about))
        found = rebuild(runtime, "0dacecd0b2ff").definition
        assert (found.endpoint.effort, found.tool_output_chars) == ("high", 900)
        assert rebuild(runtime, "000000000000") is None


@pytest.mark.parametrize("edited", ["first/whole", "first/window"])
def test_an_edit_of_its_closing_instruction_is_another_version(monkeypatch, edited):
    read = first_judge.prompt
    monkeypatch.setattr(first_judge, "prompt", lambda name: "Go." if name == edited else read(name))
    with opened(provider="anthropic") as runtime:
        assert rebuild(runtime, "a9f21b780c09") is None


def test_every_prompt_is_part_of_the_version():
    with opened(provider="anthropic") as runtime:
        definition = define_judge(runtime.settings)
        edits = [definition.model_copy(update={"prompts": definition.prompts | {name: "Go."}}) for name in PROMPTS]
        versions = {Judge(each, runtime.gateway).version.version for each in [definition, *edits]}
    assert len(versions) == len(PROMPTS) + 1


def test_whatever_decides_a_verdict_is_part_of_the_version_and_a_files_name_is_not():
    for name, text in {"a.md": "Be kind.", "b.md": "Be quick.", "c.md": "\ufeffBe\xa0kind. \r\n"}.items():
        Path(name).write_text(text, encoding="utf-8")
    changes = [{"policy": "a.md"}, {"policy": "b.md"}, {"rubric": "support"}, {"transcript_chars": 9000}]
    changes += [{"tool_output_chars": 900}, {"screen_model": "s"}, {"screen_model": "s", "audit_share": 0.5}]
    versions = [version(**OPENAI, conversations=each) for each in [*changes, {}]]
    versions += [version(**OPENAI | each) for each in ({"base_url": "http://127.0.0.1:2/v1"}, {"judge_model": "n"})]
    assert len(set(versions)) == len(versions)
    assert version(**OPENAI, conversations={"policy": "c.md"}) == versions[0]
