"""Writes a store in which a person has approved one failed recipe and dismissed another.

    python -m tests.formats.reviewed

Run it with a release's source on PYTHONPATH, once for that release.
"""

from contextlib import chdir
from tempfile import TemporaryDirectory

from assay.records import FORMAT_VERSION
from tests.formats.stores import run_assay, save
from tests.support.everything import play_everything
from tests.support.factory import CASES, asks, graded, spec, write_catalog
from tests.support.standin import StandIn

RUN = "factory run specs.yaml --repairs 1"


def main():
    with StandIn() as model, TemporaryDirectory() as folder, chdir(folder):
        play_everything(model).on(asks("judge", about="Ticket"), graded(60))
        write_catalog(spec("approved"), spec("dismissed", template="Sort: {{ticket}}", cases=CASES))
        for line in (RUN, "review approve support/approved --reason Fine", "review dismiss support/dismissed"):
            run_assay(model, line)
        save(f"reviewed-{FORMAT_VERSION}.json.gz", ["specs.yaml"])


if __name__ == "__main__":
    main()
