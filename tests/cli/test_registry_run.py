from pathlib import Path


def test_a_recipes_run_has_the_json_keys_of_a_workflows(assay, model):
    model.on(lambda call: True, "Hello.")
    Path("greet.yaml").write_text("id: greet\ntemplate: Greet {{name}}.\n")
    assert assay("registry", "add", "greet.yaml").status == 0
    ran = assay("registry", "run", "greet", "--set", "name=Ann", "--json").json
    assert [ran[key] for key in ("output", "trace", "branches", "failed_at")] == ["Hello.", [], [], None]
