"""A judge version is a key: stored verdicts and running experiments depend on it."""

from contextlib import closing
from pathlib import Path

from assay.conversations.judging.definition import PROMPTS, define_judge
from assay.conversations.judging.judge import Judge
from assay.conversations.pipeline import Pipeline
from assay.runtime import Runtime
from assay.settings import load_settings

OPENAI = {"provider": "openai", "judge_model": "m", "base_url": "http://127.0.0.1:1/v1"}


def opened(**settings):
    return closing(Runtime(load_settings(**settings)))


def version(**settings):
    with opened(**settings) as runtime:
        runtime.gateway.session("any")
        return Pipeline(runtime).judge.version.version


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
