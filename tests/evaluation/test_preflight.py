from pathlib import Path

import pytest

from assay.files.documents import to_yaml

HAIKU = "anthropic:messages:claude-haiku-5-5"


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_all_that_cannot_run_is_named_and_nothing_is_bought(assay, model, options):
    Path("mine.py").write_text("def other(output, context):\n    return True\n")
    checks = [
        {"type": "contains", "value": "a"},
        {"type": "similar", "value": "a"},
        {"type": "regex", "value": "("},
        {"type": "python", "value": "output ==="},
        {"type": "python", "value": "file://mine.py:polite"},
    ]
    tests = [{"vars": {"say": "abc"}, "assert": [check]} for check in checks] + [{"vars": {"say": {"a": 1}}}]
    config = {"prompts": ["{{say}}"], "providers": [HAIKU, "google:gemini"], "tests": tests}
    Path("promptfooconfig.yaml").write_text(to_yaml(config))
    ran = assay("test", "promptfooconfig.yaml", *options)
    assert (ran.status, model.calls) == (2, [])
    named = ["case 2: similar", "case 3: regex", "not valid Python", "polite", "case 6: a template", "google:gemini"]
    assert [each for each in named if each not in " ".join(ran.err.split())] == []
