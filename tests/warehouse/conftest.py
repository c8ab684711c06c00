from contextlib import closing

import pytest

from assay.runtime import Runtime, using
from assay.settings import load_settings
from tests.support.athena import Deployed, with_warehouse


@pytest.fixture
def athena_runtime(model, aws):
    with closing(Runtime(load_settings(resources=with_warehouse(aws)))) as runtime, using(runtime):
        yield runtime


@pytest.fixture
def deployed(athena_runtime):
    return Deployed(athena_runtime)
