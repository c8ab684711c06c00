"""Format 2 stored a revalidation's samples in a shape of their own."""

import json

from tests.formats.stores import FOLDER, restore


def test_an_old_revalidations_samples_print_as_they_were_stored(assay):
    files = restore(FOLDER / "in-use-2.json.gz")["files"]
    stored = {name: text for name, text in files.items() if "/cases/" in name and "/revalidate-" in name}
    assert len(stored) == 6
    for name, text in stored.items():
        printed = assay("revalidate", "--case", name.split("/")[-2], "--json").json
        assert printed["cells"] == json.loads(text)["cells"]
