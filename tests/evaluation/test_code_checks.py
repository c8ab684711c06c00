import os
import shutil
from pathlib import Path

import pytest

from assay.evaluation.cases import Case, Check
from assay.evaluation.checks import Grader, allow_code, prepare, programs, workers
from assay.evaluation.results import Output
from assay.files.documents import to_yaml

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
JAVASCRIPT = pytest.param("javascript", marks=needs_node)


def results(kind, code, *replies):
    checks = prepare([Check(type=kind, value=code)], Path())
    with allow_code(checks):
        return [Grader(None).grade(Case(checks=checks), Output(text=reply))[0] for reply in replies]


@pytest.fixture
def run(assay, model):
    def run(*tests, provider="echo"):
        config = {"prompts": ["{{word}}"], "providers": [provider], "tests": list(tests)}
        Path("promptfooconfig.yaml").write_text(to_yaml(config))
        return assay("test", "promptfooconfig.yaml", "--json")

    return run


def js(code, **fields):
    return {"type": "javascript", "value": code, **fields}


@pytest.mark.parametrize("kind", ["python", JAVASCRIPT])
def test_one_process_serves_cases_until_it_hangs_or_dies_and_none_is_left(kind, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS", 2)
    code = {
        "python": "import os\nprint('noise', end='', flush=True)\nwhile output == 'hang': pass\n"
        "if output == 'die': os._exit(3)\nreturn {'pass': True, 'reason': os.getpid()}",
        "javascript": "process.stdout.write('noise')\nwhile (output == 'hang');\n"
        "if (output == 'die') process.exit(3)\nreturn {pass: true, reason: process.pid}",
    }[kind]
    first, second, hung, third, died, last = results(kind, code, "a", "b", "hang", "c", "die", "d")
    assert (hung.reason, died.status) == ("the function took over 2 s", "error")
    assert first.reason == second.reason != third.reason != last.reason
    for each in (first, third, last):
        with pytest.raises(ProcessLookupError):
            os.kill(int(each.reason), 0)


PYTHON_WITH_STATE = """import os, helper
seen = []
def get_assert(output, context):
    seen.append(1), helper.seen.append(1)
    is_first = seen == helper.seen == [1] and "SEEN" not in os.environ and os.path.exists("mine.py")
    os.environ["SEEN"] = "1"
    os.chdir("..")
    return is_first
"""
NODE_WITH_STATE = """const helper = require("./helper.js");
let seen = 0;
module.exports = () => {
  const isFirst = !seen++ && !helper.seen++ && !globalThis.seen && !process.env.SEEN;
  globalThis.seen = process.env.SEEN = "1";
  return isFirst;
};
"""


@pytest.mark.parametrize(
    ("kind", "name", "code"),
    [
        ("python", "mine.py", PYTHON_WITH_STATE),
        ("python", "once.py", "import sys\nassert not hasattr(sys, 'a')\nsys.a = 1\nget_assert = lambda *_: True"),
        pytest.param("javascript", "mine.js", NODE_WITH_STATE, marks=needs_node),
        pytest.param("javascript", "mine.mjs", "let n = 0; export default async () => !n++", marks=needs_node),
    ],
)
def test_a_case_finds_nothing_of_the_one_before(kind, name, code):
    Path("helper.py").write_text("seen = []")
    Path("helper.js").write_text("exports.seen = 0")
    Path(name).write_text(code)
    assert [each.status for each in results(kind, f"file://{name}", "a", "b", "c")] == ["passed"] * 3


@needs_node
def test_javascript_and_transforms_in_a_promptfoo_config(run):
    Path("mine.js").write_text("exports.city = (o) => o.city; exports.reads = (o, { provider }) => !provider")
    Path("mine.py").write_text("def get_transform(output, context):\n    return output['city'].upper()")
    wanted = [
        (js("output.city === context.vars.city && context.vars.none === null"), "passed"),
        (js("output.city === '{{city}}' && context.prompt.startsWith('{')"), "passed"),
        (js("const a = ';'; output.city.includes(a);"), "failed"),
        (js("const n = output.city.length\nreturn n / context.config.of", threshold=0.5, config={"of": 10}), "failed"),
        (js("({pass: true, score: 0.1, reason: '😀'.slice(1)})", threshold=0.5), "passed"),
        (js("if (output) return true\nwhile (false);"), "passed"),
        (js("Promise.resolve(false)", type="not-javascript"), "passed"),
        (js("output.a.b", type="not-javascript"), "error"),
        (js("output.city"), "error"),
        (js("file://mine.js:reads"), "error"),
        ({"type": "equals", "value": "Oslo", "transform": "file://mine.js:city"}, "passed"),
        ({"type": "equals", "value": "OSLO", "transform": "file://mine.py"}, "passed"),
        ({"type": "not-contains", "value": "x", "transform": "output.absent"}, "error"),
    ]
    test = {"vars": {"word": '{"city": "Oslo"}', "city": "Oslo", "none": None}, "assert": [each for each, _ in wanted]}
    [result] = run(test | {"options": {"transform": "JSON.parse(output)"}}).json["results"]
    assert [each["status"] for each in result["checks"]] == [status for _, status in wanted]


@needs_node
def test_the_judge_sees_what_the_transform_made(run, model):
    model.on(lambda call: True, lambda call: {"critique": "So.", "result": "pass" if "OSLO" in call.user else "fail"})
    rubric = {"type": "llm-rubric", "value": "Is loud", "transform": "output.toUpperCase()"}
    assert run({"vars": {"word": "oslo"}, "assert": [rubric]}).status == 0


@needs_node
def test_javascript_that_cannot_run_is_named_before_a_call_is_bought(run, model):
    Path("broken.js").write_text("module.exports = (")
    Path("mine.js").write_text("exports.a = () => true")
    checks = [js("output ==="), js("file://broken.js"), js("file://mine.js:polite"), js("context.logProbs")]
    checks.append({"type": "is-json", "transform": "output.("})
    ran = run(*({"vars": {"word": "x"}, "assert": [each]} for each in checks), provider="anthropic:claude-haiku-5-5")
    assert (ran.status, model.calls) == (2, [])
    assert all(f"case {number}:" in ran.out + ran.err for number in range(1, 6))


def test_without_node_nothing_is_bought(run, model, monkeypatch):
    monkeypatch.setenv("PATH", "")
    programs._node_parser.cache_clear()
    ran = run({"vars": {"word": "x"}, "assert": [js("output !== 'no Node'")]}, provider="anthropic:claude-haiku-5-5")
    assert (ran.status, model.calls, "needs Node" in ran.out + ran.err) == (2, [], True)


def test_a_stored_transform_does_not_run():
    check = Check(type="contains", value="a", transforms=["'a'"])
    assert check.runs_code
    assert "only on your own machine" in Grader(None).grade(Case(checks=[check]), Output(text="a"))[0].reason
