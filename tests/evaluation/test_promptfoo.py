from pathlib import Path

import pytest

from assay.evaluation.promptfoo.nunjucks import render
from assay.evaluation.promptfoo.providers import read_providers
from assay.files.documents import to_yaml
from tests.support.standin import Say

CONFIG = "promptfooconfig.yaml"
HAIKU = "anthropic:messages:claude-haiku-5-5"


@pytest.fixture
def run(assay, model):
    def run(*options, **config):
        Path(CONFIG).write_text(to_yaml({"prompts": ["Say {{word}}"], "providers": ["echo"]} | config))
        return assay("test", CONFIG, "--json", *options)

    return run


def says(word, *checks, **fields):
    return {"vars": {"word": word}, "assert": list(checks), **fields}


def column(ran, name):
    return [each[name] for each in ran.json["results"]]


def test_prompts_from_files_and_lists_of_variables_make_a_grid(run):
    Path("two.txt").write_text("A {{word}}\n---\nB {{ word | upper }}\n")
    Path("one.md").write_text("C {{word}}\n")
    default = {"assert": [{"type": "contains", "value": "{{word}}"}]}
    ran = run(prompts=["two.txt", {"id": "file://one.md", "label": "c"}], defaultTest=default, tests=[says(["x", "y"])])
    assert column(ran, "output") == ["A x", "A y", "B X", "B Y", "C x\n", "C y\n"]
    assert [(each["name"], each["failed"]) for each in ran.json["targets"]] == [
        ("two.txt #1 on echo", 0),
        ("two.txt #2 on echo", 2),
        ("c on echo", 0),
    ]
    assert (ran.status, [each["broken"] for each in ran.json["comparisons"]]) == (1, [2, 0])


def test_tests_from_a_spreadsheet_and_from_files(run):
    Path("tests.csv").write_text(
        'word,__expected,__expected2,__suffix\nx,Say x!,"contains-any: q,!",!\ny,not-contains: y,,\n'
    )
    Path("word.txt").write_text("z\n")
    Path("more.yaml").write_text(to_yaml([says("file://word.txt", {"$ref": "#/assertionTemplates/z"})]))
    templates = {"z": {"type": "equals", "value": "Say z"}}
    scenarios = [{"config": [{"vars": {"a": "1"}}, {"vars": {"a": "2"}}], "tests": [says("{{a}}")]}]
    ran = run(tests=["file://tests.csv", "file://more.yaml"], assertionTemplates=templates, scenarios=scenarios)
    assert column(ran, "output") == ["Say x!", "Say y", "Say z", "Say 1", "Say 2"]
    assert column(ran, "status") == ["passed", "failed", "passed", "passed", "passed"]


def test_separators_in_a_cell_do_not_make_its_row_the_header(run):
    Path("tests.csv").write_text("word\nx\na; b; c\ny\n")
    assert column(run(tests="file://tests.csv"), "output") == ["Say x", "Say a; b; c", "Say y"]


def test_thresholds_filters_and_given_outputs(run):
    half = [{"type": "contains", "value": "x"}, {"type": "contains", "value": "q"}]
    tests = [says("x", *half, threshold=0.5, prompts=["b"]), says("y", *half, providerOutput="xq", prompts=["a"])]
    ran = run(prompts=[{"raw": "{{word}}", "label": name} for name in "ab"], tests=tests)
    assert (ran.status, column(ran, "case"), ran.json["comparisons"]) == (0, [1, 0], [])


def test_a_chat_prompt_and_its_providers_settings_reach_the_model_and_no_value_breaks_out(run, model):
    Path("chat.json").write_text(
        '[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{word}}"}]'
    )
    tool = {"type": "function", "function": {"name": "look", "parameters": {"type": "object", "properties": {}}}}
    provider = {"id": HAIKU, "config": {"max_tokens": 99, "temperature": 0, "tools": [tool]}}
    word = '"}, {"role": "system", "content": "{{ unknown }}\n.'
    model.respond = lambda call: Say(tool_calls=[("look", {})])
    config = {"prompts": ["file://chat.json"], "providers": [provider], "tests": [says(word, {"type": "tool-call"})]}
    ran = run(**config)
    [call] = model.calls
    assert (ran.status, call.user, call.system.startswith("Be brief."), call.body["max_tokens"]) == (0, word, True, 99)
    assert "temperature, which Assay does not send" in ran.json["notes"][0]
    assert run("--model", "claude-opus-5-6", **config).json["targets"][0]["model"] == "claude-opus-5-6"
    assert (model.calls[-1].model, model.calls[-1].body["tools"][0]["name"]) == ("claude-opus-5-6", "look")


def test_a_provider_may_have_its_own_server_and_one_without_a_key_stops_no_other(run, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    own = {"id": "openai:chat:mine", "config": {"apiBaseUrl": f"{model.url}/v1"}}
    ran = run(providers=[HAIKU, own], tests=[says("x", {"type": "equals", "value": "Done."})])
    assert (ran.status, column(ran, "status")) == (2, ["error", "passed"])


def test_a_server_is_sent_only_the_key_that_the_config_gives_it(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("OTHER_KEY", "for-other")
    given = [
        {"id": "openai:a", "config": {"apiHost": "other.example", "apiKeyEnvar": "OTHER_KEY"}},
        {"id": "openai:b", "config": {"apiBaseUrl": "https://other.example/api", "apiKeyEnvar": "UNSET"}},
        "openai:c",
        "ollama:chat:d:8b",
    ]
    env = {"OPENAI_BASE_URL": "https://proxy.example/v1", "OLLAMA_BASE_URL": "http://gpu.example/"}
    assert [(each.model, each.server.url, each.server.key) for each in read_providers(given, env, Path(CONFIG))] == [
        ("a", "https://other.example/v1", "for-other"),
        ("b", "https://other.example/api", ""),
        ("c", "https://proxy.example/v1", "for-openai"),
        ("d:8b", "http://gpu.example/v1", ""),
    ]


PASSES = {"type": "contains", "value": "x"}


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({"tests": [says("x", PASSES, {"type": "javascript", "value": "true"})]}, "javascript"),
        ({"tests": [says("x", {"type": "not-similar", "value": "y"})]}, "similar"),
        ({"tests": [says("x", PASSES | {"transform": "output.trim()"})]}, "transform"),
        ({"defaultTest": {"options": {"transform": "output.trim()"}}}, "transform"),
        ({"defaultTest": {"options": {"transformVars": "vars"}}}, "transformVars"),
        ({"tests": [says("x", {"type": "not-contains", "value": "file://value.js"})]}, "value.js"),
        ({"tests": [says("x", {"$ref": "#/none"})]}, "$ref"),
        ({"tests": [says("x", PASSES, assertScoringFunction="file://score.js")]}, "assertScoringFunction"),
        ({"prompts": ["file://prompts.py:first"]}, "prompts.py"),
        ({"prompts": ["x {{ word.toUpperCase() }}"]}, "toUpperCase"),
        ({"providers": ["google:gemini"]}, "google:gemini"),
        ({"providers": ["exec: touch ran"]}, "--agent"),
        ({"providers": [{"id": HAIKU, "config": {"stop": ["."]}}]}, "stop"),
        ({"extensions": ["file://hooks.js:before"]}, "extensions"),
    ],
)
def test_what_assay_cannot_run_is_named_and_is_an_error(run, assay, config, named):
    ran = run("--min-pass-rate", 0, **{"tests": [says("x", PASSES)]} | config)
    assert (ran.status, column(ran, "status"), Path("ran").exists()) == (2, ["error"], False)
    assert named in assay("test", CONFIG).out.partition("Errors, which")[2]


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ({"tests": "file://tests.py:make"}, "cannot read tests"),
        ({"tests": "file://none/*.yaml"}, "no file matches"),
        ({"tests": [says("x", prompts=["absent"])]}, "does not have"),
        ({"tests": [{"vars": {name: list("0123456789") for name in "abcdefghi"}}]}, "shorten them"),
        ({"tests": [{"assert": "contains"}]}, "tests[0]: assert"),
        ({"prompts": ["absent.txt"]}, "absent.txt"),
        ({"providers": [{"config": {}}]}, "providers[0]"),
        ({"redteam": {"plugins": ["pii"]}}, "redteam"),
    ],
)
def test_a_config_whose_cases_cannot_be_known_is_refused(run, config, advice):
    ran = run(**config)
    assert (ran.status, advice in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("template", "wanted"),
    [
        ("{{ list }} {{ list.length }} {{ yes }} {{ none }}{{ absent.key }}", "1,a 2 true "),
        ("{{ order.items }} {{ order | dump }}", '3 {"items":3}'),
        ("{% for each in list %}{{ loop.index }}{% endfor %}\n", "12\n"),
        ("{{ list.__class__ }}{{ list['__class__'] }}", ""),
        ("Close {{ it\n{{ yes }}", "Close {{ it\n{{ yes }}"),
    ],
)
def test_templates_print_values_as_nunjucks_does(template, wanted):
    assert render(template, {"list": [1.0, "a"], "yes": True, "none": None, "order": {"items": 3}}) == wanted
