"""The stand-in in every role at once."""

from tests.support import conversations, insights
from tests.support.factory import play_factory


def play_everything(model):
    conversations.play_judge(play_factory(model))
    return insights.play_insights(insights.play_judge(model))
