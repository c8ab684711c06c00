import pytest

from assay.hosts.analytics.ports import Query, literal
from assay.insights.selection import Selection
from assay.insights.topics.job import TopicsInput, sort_topics
from assay.jobs.engine import LocalContext
from assay.services.topics import topic_reports
from assay_functions import scheduled
from tests.support.topics import people, play_topics, store_goals


def test_the_schedule_sorts_each_conversation_once_although_the_warehouse_is_behind(athena_runtime, deployed, model):
    play_topics(model)
    store_goals(athena_runtime, "They wanted refund {n}.", people("r", 3), harmed=1)
    deployed.settle()
    assert sort_topics(athena_runtime, athena_runtime.gateway.session("first"), TopicsInput(), 2) == (3, 1, None)
    assert scheduled.sort_topics({}, LocalContext()) == {"sorted": 0}
    store_goals(athena_runtime, "They wanted refund {n}.", ["late"])
    deployed.settle()
    assert scheduled.sort_topics({}, LocalContext()) == {"sorted": 1}
    deployed.settle()
    [topic] = topic_reports(athena_runtime, Selection())[0].topics
    assert (topic.name, topic.conversations, topic.quality_issue) == ("Get a refund", 4, 0.25)


@pytest.mark.parametrize("where", ["runtime", "athena_runtime"])
def test_an_id_gives_its_name_and_an_unknown_one_gives_none(request, where):
    if where == "athena_runtime":
        request.getfixturevalue("deployed")
    analytics = request.getfixturevalue(where).host.analytics()
    names = {"a": "It's [late]", "merged": "It's [late]", "A": "Zurück"}
    ids = [*names, "erased", "", None]
    rows = ", ".join(f"({at}, {literal(each)})" for at, each in enumerate(ids))
    sql = f"SELECT {analytics.lookup('id', names)} AS name FROM (VALUES {rows}) AS ids (place, id) ORDER BY place"
    assert [row["name"] for row in analytics.run(Query(sql), {}).dicts()] == [*names.values(), None, None, None]
