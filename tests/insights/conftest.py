import pytest

from tests.support.insights import land, play_insights, play_judge, traffic


@pytest.fixture
def model(model):
    return play_insights(play_judge(model))


@pytest.fixture
def landed(assay, model):
    """24 users with one judged conversation each: 12 complaints and 12 confirmed successes."""
    land(assay, traffic())
    model.calls.clear()
