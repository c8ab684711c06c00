"""The stand-in in every role at once."""

from tests.support import conversations, insights
from tests.support.asking import play_asking
from tests.support.factory import play_factory
from tests.support.topics import play_topics


def play_everything(model):
    conversations.play_judge(play_factory(play_asking(model)))
    return play_topics(insights.play_insights(insights.play_judge(model)))
