from datetime import timedelta
from operator import attrgetter

import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.experiments.report.build import build_report
from assay.insights.monitor.check import check
from assay.insights.revalidation.picking import pick_cases
from assay.insights.selection import Selection
from assay.insights.topics.job import TopicsInput, sort_topics
from assay.insights.topics.naming import Goal, SharedWords, erase_small_topics
from assay.records import now
from assay.services import topics as service
from assay.storage.users import conversation_key
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.topics import Topic, change_topics, topic_list
from tests.insights.test_monitor import CHANGE, history, issues
from tests.support.experiments import ONE_CANDIDATE, started, store_verdicts
from tests.support.pages import Visitor
from tests.support.report import store_traffic
from tests.support.server import serving
from tests.support.standin import Fault
from tests.support.topics import JUDGE, names_topics, people, play_topics, sorts_goals, store_goals
from tests.warehouse.verdicts import store

REFUND, PARCEL = "They wanted a refund of order {n}.", "They asked where parcel {n} is."


@pytest.fixture
def model(model):
    return play_topics(model)


def sort(runtime, **given):
    return sort_topics(runtime, runtime.gateway.session("run"), TopicsInput(**given), 2)


def counted(runtime):
    return dict(Snapshot(runtime).run(Query("SELECT topic, count(*) FROM verdicts GROUP BY 1")).rows)


@pytest.fixture
def shop(runtime, model):
    store_goals(runtime, REFUND, ["r0", *people("r", 4)], harmed=4)
    store_goals(runtime, PARCEL, people("p", 8), harmed=1)
    store_goals(runtime, "They wanted a poem.", ["poet"])
    sort(runtime)
    model.calls.clear()


def test_topics_are_ranked_by_users_harmed_and_a_second_run_is_free(assay, runtime, model):
    store_goals(runtime, PARCEL, people("p", 8), harmed=1)
    store_goals(runtime, REFUND, ["r0", *people("r", 4)], harmed=4)
    store_goals(runtime, None, ["silent"])
    found = assay("topics", "--json").json
    shown = ("name", "conversations", "users", "users_harmed", "quality_issue")
    assert [tuple(each[name] for name in shown) for each in found["topics"]] == [
        ("Get a refund", 5, 4, 3, 0.8),
        ("Track a parcel", 8, 8, 1, 0.125),
    ]
    assert (found["topics"][0]["outcomes"]["achieved"], found["topics"][0]["dimensions"]) == (0.2, {"scope": 0.8})
    assert (found["not_sorted"], found["without_goal"]) == (0, 1)
    model.calls.clear()
    again = assay("topics")
    assert (again.status, model.calls) == (0, [])
    assert "2 topics in 13 conversations" in again.out and "3 of 4" in again.out


@pytest.mark.usefixtures("shop")
def test_new_conversations_are_assigned_and_a_growing_other_gives_a_new_topic(runtime, model):
    store_goals(runtime, PARCEL, ["late"])
    store_goals(runtime, "They forgot password {n}.", people("a", 2))
    sort(runtime)
    assert counted(runtime) == {"Get a refund": 5, "Track a parcel": 9, "other": 3}
    assert not any(map(names_topics, model.calls))
    store_goals(runtime, "They forgot password {n}.", ["b"])
    sort(runtime)
    assert counted(runtime) == {"Get a refund": 5, "Track a parcel": 9, "Reset a password": 3, "other": 1}


def test_one_users_many_conversations_make_no_topic(runtime, model):
    store_goals(runtime, REFUND, people("r", 3))
    store_goals(runtime, "They wanted voucher {n}.", ["keen"] * 9 + ["another"])
    proposed = [{"name": name, "description": f"On {name.lower()}."} for name in ("Refund", "Voucher", "Other")]
    model.on(names_topics, {"categories": proposed})
    sort(runtime)
    assert counted(runtime) == {"Refund": 3, "other": 10}
    assert not any("voucher" in call.user for call in model.calls if names_topics(call))


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("Get refunds", True),
        ("Refund a Visa payment", True),
        ("Refund for Okafor", False),
        ("refund for okafor", False),
        ("Refund AB12", False),
        ("Refund to [EMAIL:3fa9]", False),
        ("The kettle that my aunt broke", False),
    ],
)
def test_a_name_may_not_hold_what_few_users_said(text, allowed):
    lines = [
        "A refund to Visa for Mr Okafor.",
        "Refunds to Visa of AB12.",
        "Refund by Visa the kettle that my aunt broke.",
    ]
    shared = SharedWords([Goal(f"c{n}", 1, f"u{n}", line) for n, line in enumerate(lines)])
    assert shared.allows(text) is allowed
    assert shared.masked(lines[0]) == "… refund … Visa …"


@pytest.mark.usefixtures("shop")
def test_renaming_and_merging_hold_for_past_and_new_conversations(assay, runtime):
    assert assay("topics", "rename", "get a REFUND", "Customer's $money").status == 0
    assert assay("topics", "merge", "Track a parcel", "customer's $money").status == 0
    store_goals(runtime, PARCEL, people("new", 3))
    sort(runtime)
    assert counted(runtime) == {"Customer's $money": 16, "other": 1}
    chosen = Selection(topic="CUSTOMER'S $MONEY")
    assert len(list(chosen.scope(runtime).verdicts(runtime.items))) == 16
    assert service.topic_reports(runtime, chosen)[0].other is None


@pytest.mark.usefixtures("shop")
def test_a_wrong_name_is_refused_and_changes_nothing(runtime):
    before = topic_list(runtime.items)
    for change, first, second, message in [
        (service.rename_topic, "Get a refnd", "Money", "Get a refund"),
        (service.rename_topic, "Get a refund", "track a parcel", "already named"),
        (service.rename_topic, "Get a refund", "Other", "fits no topic"),
        (service.rename_topic, "Get a refund", " ", "needs a word"),
        (service.merge_topics, "Get a refund", "get a refund", "itself"),
        (service.merge_topics, "other", "Get a refund", "fits no topic"),
    ]:
        with pytest.raises(InputError, match=message):
            change(runtime, first, second)
    with pytest.raises(InputError, match="no topic is named"):
        Selection(topic="Poems").scope(runtime)
    assert topic_list(runtime.items) == before


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize("assignments", [[], [{"goal": 1, "category": 9}], [{"goal": 1, "category": -1}]])
def test_an_unreadable_reply_is_not_other(runtime, model, assignments):
    store_goals(runtime, PARCEL, ["late"])
    model.on(sorts_goals, {"assignments": assignments})
    assert "goal 1 needs a category" in str(sort(runtime).failure)
    assert service.topic_reports(runtime, Selection())[0].not_sorted == 1


@pytest.mark.usefixtures("shop")
def test_a_topic_that_loses_its_users_is_erased(runtime):
    for name in ("c0", "c2", "c3"):
        VerdictStore(runtime.items).delete(conversation_key(name))
    erase_small_topics(runtime)
    assert counted(runtime) == {"Track a parcel": 8, "other": 1, None: 2}
    assert [each.name for each in topic_list(runtime.items).topics] == ["Track a parcel"]


def test_a_topic_goes_to_every_judges_verdict_and_keeps_its_expiry(runtime):
    for judge in ("frozen", JUDGE):
        store_goals(runtime, REFUND, people("r", 3), judge=judge)
    store, key, expires = VerdictStore(runtime.items), conversation_key("c0"), now() + timedelta(days=3)
    store.relabel(key, {"surface": "web"}, expires)
    sort(runtime)
    assert counted(runtime) == {"Get a refund": 6}
    assert runtime.items.get(f"verdicts/{JUDGE}/{key[0]}", key).expires == pytest.approx(expires.timestamp(), abs=1)


def test_the_trend_compares_shares_of_two_weeks_and_audits_stand_for_the_cleared(runtime):
    store_goals(runtime, REFUND, people("r", 3), timestamp=now() - timedelta(days=8))
    store_goals(runtime, PARCEL, people("p", 1), timestamp=now() - timedelta(days=8))
    store_goals(runtime, PARCEL, people("q", 4), harmed=4, screen="passed_on")
    store_goals(runtime, PARCEL, ["audited"], screen="audited", audit_share=0.2)
    sort(runtime)
    parcel, refund = service.topic_reports(runtime, Selection())[0].topics
    assert (parcel.share_before, parcel.share_now, refund.share_before, refund.share_now) == (0.25, 1, 0.75, 0)
    assert parcel.quality_issue == 4 / (1 + 4 + 5)


def test_a_cap_stops_the_run_and_a_sample_leaves_the_rest(assay, runtime, model):
    store_goals(runtime, REFUND, people("r", 10))
    assert (assay("topics", "--max-cost", "0").status, model.calls) == (3, [])
    sort(runtime, sample=4)
    assert counted(runtime) == {"Get a refund": 4, None: 6}


def test_a_schedule_sorts_what_lands_once_there_are_topics(runtime, model):
    session = runtime.gateway.session("schedule")
    store_goals(runtime, REFUND, people("r", 3))
    assert (service.keep_sorted(runtime, session), model.calls) == (0, [])
    sort(runtime)
    store_goals(runtime, REFUND, ["late"])
    assert [service.keep_sorted(runtime, session) for _ in range(2)] == [1, 0]
    assert counted(runtime) == {"Get a refund": 4}


@pytest.mark.usefixtures("shop")
def test_the_page_renames_merges_and_opens_a_topics_conversations(runtime):
    with serving(runtime, judge=False) as server:
        visitor = Visitor(server)
        assert "3 of 4" in visitor.get("topics.html").html
        visitor.get("topics.html").submit("rename_topic", topic="Get a refund", name="<b>Money</b>")
        page = visitor.get("topics.html")
        parcels = page.follow("Track a parcel")
        assert ("&lt;b&gt;Money" in page.html, parcels.html.count('<li id="c-')) == (True, 8)
        assert visitor.get("conversations.html?topic=Track+a+parcel").html.count('<li id="c-') == 8
        page = page.submit("rename_topic", topic="Track a parcel", name="Parcels")
        assert visitor.get(parcels.address).html.count('<li id="c-') == 8
        page.submit("merge_topics", topic="Parcels", into="<b>Money</b>")
        assert visitor.get(parcels.address).html.count('<li id="c-') == 13
        assert "1 topic in 14 conversations" in visitor.get("topics.html").html


def with_two_topics(runtime):
    topics = [Topic(id=name, name=name.title(), description="") for name in ("bags", "seats")]
    change_topics(runtime.items, lambda listed: listed.topics.extend(topics))


def test_an_experiment_shows_the_topic_that_a_candidate_harms(runtime):
    with_two_topics(runtime)
    started(runtime, ONE_CANDIDATE)
    for topic, rate in (("bags", 0.8), ("seats", 0.3)):
        store_verdicts(runtime, "control", 30, seed=topic, topic_id=topic)
        store_verdicts(runtime, "verify", 30, seed=topic, topic_id=topic, quality_issue=rate)
    slices = build_report(runtime, "winter").slices
    assert [(each.slice, each.value, each.metric) for each in slices if each.conclusion == "worse"] == [
        ("topic", "Bags", "quality_issue")
    ]


def test_the_monitor_sees_a_drop_in_one_topic(runtime):
    def fields(day, chance):
        topic = "bags" if chance.random() < 0.3 else "seats"
        return issues(0.8 if topic == "bags" and day >= CHANGE else 0.1, chance) | {"topic_id": topic}

    with_two_topics(runtime)
    store(runtime, history(fields, a_day=100))
    assert check(runtime).alerts[0].also_in == ["topic Bags"]


def test_a_regression_set_is_drawn_across_topics(runtime):
    with_two_topics(runtime)
    store_traffic(runtime, 60)
    verdicts = VerdictStore(runtime.items)
    by_time = attrgetter("timestamp")
    each_users_last = {each.user_id: each for each in sorted(verdicts.read("made-up-judge"), key=by_time)}
    oldest = min((each for each in each_users_last.values() if each.findings), key=by_time)

    def drawn():
        return {each.ref.conversation_id for each in pick_cases(runtime, Selection(), 4, {})}

    assert oldest.conversation_id not in drawn()
    verdicts.set_topic("made-up-judge", conversation_key(oldest.conversation_id), 1, "bags")
    assert oldest.conversation_id in drawn()


def test_a_provider_error_is_not_put_down_to_too_few_users(assay, runtime, model):
    store_goals(runtime, PARCEL, people("p", 8))
    model.on(names_topics, Fault(400, "blocked by policy"))
    ran = assay("topics")
    assert "An error stopped the sorting" in ran.out and "A topic takes" not in ran.out
    assert ran.status == 3 and "blocked by policy" in ran.err
