"""Format 2 stored a revalidation's figures and samples in a shape of their own."""

import json

import pytest
from pydantic_core import to_jsonable_python

from assay.insights.revalidation.results import REVALIDATIONS
from tests.formats.stores import FOLDER, restore
from tests.formats.test_stored_formats import still_holds


def test_an_old_revalidations_samples_print_as_they_were_stored(assay):
    files = restore(FOLDER / "in-use-2.json.gz")["files"]
    stored = {name: text for name, text in files.items() if "/cases/" in name and "/revalidate-" in name}
    assert len(stored) == 6
    for name, text in stored.items():
        printed = assay("revalidate", "--case", name.split("/")[-2], "--json").json
        assert printed["cells"] == json.loads(text)["cells"]
        frozen = json.loads(files[f"{name.rpartition('/')[0]}/case.json"])
        assert still_holds(printed["case"], {key: frozen[key] for key in frozen.keys() - {"format_version"}})


@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_old_revalidation_keeps_every_figure(assay, request, number):
    files = restore(FOLDER / f"version-{number}.json.gz")["files"]
    [stored] = [json.loads(text) for name, text in files.items() if "/insights/revalidate/" in name]
    result = REVALIDATIONS.latest(request.getfixturevalue("runtime"))
    assert still_holds(to_jsonable_python(result.as_json()), stored)
    assert [(each.passed, each.failed, each.errors) for each in result.targets] == [(12, 12, 0)] * 2
