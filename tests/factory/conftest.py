import pytest

from tests.support.factory import play_factory, spec, write_catalog


@pytest.fixture
def model(model):
    return play_factory(model)


@pytest.fixture
def factory(assay, model):
    """Run a factory command on these specs; its first item is `.item`."""

    def run(*specs, stage="run", options=()):
        model.calls.clear()
        ran = assay("factory", stage, write_catalog(*(specs or [spec()])), "--json", *options)
        ran.items = ran.json["items"] if ran.out else []
        ran.item = ran.items[0] if ran.items else None
        return ran

    return run
