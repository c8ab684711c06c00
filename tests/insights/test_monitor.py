import json
import random
import shlex
import sys
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import boto3
import pytest

from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import Prompt
from assay.insights.monitor.detection import Detector, Moments, SeriesDay
from assay.insights.monitor.results import latest_check
from assay.registry.models import Signed, Version
from assay.registry.store import Registry
from assay_functions import scheduled
from benchmarks.monitor import days_to_find_a_rise, false_alerts
from tests.warehouse.verdicts import ODD, START, store, verdict

DAYS = 14
CHANGE = 10
FIRST = START - timedelta(days=40)
SINCE = str((FIRST + timedelta(days=CHANGE)).date())


def history(fields, days=range(DAYS), a_day=60):
    """It ended weeks ago, and arrives at once. `fields` says what a conversation is like, given its day and a die."""
    chance = random.Random(days[0])
    return [
        verdict(
            f"c{day}-{n}", f"u{chance.randrange(300)}", timestamp=FIRST + timedelta(days=day), **fields(day, chance)
        )
        for day in days
        for n in range(a_day)
    ]


def issues(rate, chance):
    return {"found": ["scope"] if chance.random() < rate else []}


def bad_release(day, chance):
    version = "<!channel>" if day >= CHANGE else "v1"
    return issues(0.4 if day >= CHANGE else 0.1, chance) | {"prompt_version": version}


@pytest.fixture
def webhook(monkeypatch):
    class Slack(BaseHTTPRequestHandler):
        def do_POST(self):
            text = json.loads(self.rfile.read(int(self.headers["content-length"])))["text"]
            if server.status == 200:
                server.posted.append(text)
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Slack) as server:
        server.status, server.posted = 200, []
        monkeypatch.setenv("ASSAY_MONITOR__WEBHOOK", f"http://127.0.0.1:{server.server_port}/secret-path")
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


def test_an_alert_says_when_it_began_what_else_changed_and_where_to_look(assay, runtime):
    verdicts = history(bad_release)
    store(runtime, verdicts)
    ran = assay("monitor", "--json")
    alert, dimension = ran.json["alerts"]
    assert (ran.status, alert["metric"], alert["since"], dimension["metric"]) == (1, "quality_issue", SINCE, "scope")
    flags = [each.quality_issue for each in verdicts]
    assert [alert["baseline"], alert["rate"]] == pytest.approx([sum(flags[:600]) / 600, sum(flags[600:]) / 240])
    assert alert["also_changed"] == ["prompt version <!channel> went from 0% to 100% of conversations."]
    listed = {row["conversation_id"] for row in assay(*shlex.split(alert["command"])[1:], "--json").json}
    assert len(listed) == 20
    assert listed <= {each.conversation_id for each in verdicts[600:] if each.quality_issue}
    assert latest_check(runtime.items).alerts[0].summary == alert["summary"]


def test_an_alert_is_sent_once_and_again_only_for_another_change(assay, runtime, webhook):
    store(runtime, history(bad_release))
    webhook.status = 500
    ran = assay("monitor")
    assert (ran.status, "answered 500" in ran.err, "secret-path" in ran.err, SINCE in ran.out) == (1, True, False, True)
    webhook.status = 200
    assert [assay("monitor", "--json").json["sent"] for _ in range(2)] == [2, 0]
    [text] = webhook.posted
    assert (f"since {SINCE}" in text, "&lt;!channel&gt;" in text, "<" in text) == (True, True, False)

    store(runtime, history(lambda day, chance: issues(0.1, chance), range(DAYS, DAYS + 6)))
    assert assay("monitor").status == 0
    store(runtime, history(lambda day, chance: issues(0.6, chance), range(DAYS + 6, DAYS + 9)))
    assert (assay("monitor").status, len(webhook.posted)) == (1, 2)


def test_each_agent_is_watched_by_its_own_standard(assay, runtime):
    def of(name, verdicts):
        labels = {"prompt_version": f"{name}@1", "judge_version": name}
        return [each.model_copy(update=labels | {"conversation_id": name + each.conversation_id}) for each in verdicts]

    steady, worse = history(lambda day, chance: issues(0.5, chance), a_day=15), history(bad_release, a_day=30)
    store(runtime, [*of("coder", steady), *of("shop", worse)])
    verdicts, registry = VerdictStore(runtime.items), Registry(runtime)
    for name in ("coder", "shop"):
        verdicts.register(verdicts.version().model_copy(update={"version": name, "prompt_id": name}))
        registry.add(Version(id=name, prompt=Prompt(system="Help."), policy="Be kind."), Signed(by="ann", why="test"))
    ran = assay("monitor", "--json")
    assert (ran.status, {each["prompt_id"] for each in ran.json["alerts"]}) == (1, {"shop"})
    alert = ran.json["alerts"][0]
    assert alert["summary"].startswith("quality_issue of shop rose")
    assert {row["conversation_id"][:4] for row in assay(*shlex.split(alert["command"])[1:], "--json").json} == {"shop"}
    assert assay("monitor", "--prompt-id", "coder").status == 0


def test_one_loud_user_an_improvement_and_another_judge_raise_no_alert(assay, runtime):
    last = FIRST + timedelta(days=DAYS - 1)
    store(runtime, history(lambda day, chance: issues(0.4 if day < CHANGE else 0.1, chance), a_day=40))
    store(runtime, [verdict(f"loud{n}", "loud", timestamp=last, found=["dissatisfaction"]) for n in range(150)])
    strict = {"timestamp": last, "found": ["verification"], "judge_version": "strict"}
    store(runtime, [verdict(f"c{DAYS - 1}-{n}", f"u{n}", **strict) for n in range(40)])
    ran = assay("monitor", "--json")
    assert (ran.status, ran.json["alerts"], ran.json["watched"]) == (0, [], 4)


def test_a_slice_and_own_metrics_are_watched_in_their_directions(assay, runtime, monkeypatch):
    def fields(day, chance):
        surface, later = ODD if chance.random() < 0.2 else "cli", day >= CHANGE
        slow = 6 if later and surface == ODD else 1
        metrics = {ODD: slow * chance.lognormvariate(6, 1), "resolved": chance.random() < (0.9 if later else 0.5)}
        return {"surface": surface, "metrics": metrics | {"constant": 0.1}}

    store(runtime, history(fields))
    monkeypatch.setenv("ASSAY_MONITOR__LOWER_IS_BETTER", json.dumps([ODD, "misspelt"]))
    checked = assay("monitor", "--json").json
    assert {(each["metric"], each["value"], each["direction"], each["since"]) for each in checked["alerts"]} == {
        ("resolved", None, "rose", SINCE),
        (ODD, ODD, "rose", SINCE),
    }
    assert all(words in " ".join(checked["notes"]) for words in ("misspelt", "resolved alerts both ways"))
    assert len(assay(*shlex.split(checked["alerts"][-1]["command"])[1:], "--json").json) == 20
    monkeypatch.setenv("ASSAY_MONITOR__HIGHER_IS_BETTER", '["resolved"]')
    assert [each["metric"] for each in assay("monitor", "--json").json["alerts"]] == [ODD]


def test_too_little_history_is_said_and_is_no_all_clear(assay, runtime):
    assert "nothing is watched" in assay("monitor").out
    store(runtime, history(bad_release, range(2), a_day=20))
    ran = assay("monitor")
    assert (ran.status, "Nothing is watched yet" in ran.out, "0 alerts" in ran.out) == (0, True, False)


def test_the_lambda_tells_the_topic_once(aws_runtime):
    sns, sqs = boto3.client("sns"), boto3.client("sqs")
    topic = aws_runtime.aws.resources.topic_arn = sns.create_topic(Name="notices")["TopicArn"]
    queue = sqs.create_queue(QueueName="inbox")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint=arn)
    store(aws_runtime, history(lambda day, chance: issues(day >= 3, chance), range(5), a_day=20))
    assert [scheduled.monitor({}, None) for _ in range(2)] == [{"alerts": 2, "sent": 2}, {"alerts": 2, "sent": 0}]
    [message] = sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10)["Messages"]
    assert "assay --env test query" in json.loads(message["Body"])["Message"]


def test_simulated_traffic_raises_no_alert_until_a_rate_doubles():
    assert false_alerts(seed=0, days=40, slices={"surface": (0.8, 0.2)}) == 0
    found = [days_to_find_a_rise(seed, history=14) for seed in range(10)]
    assert max(days for days, _ in found) <= 3


@pytest.mark.parametrize(
    ("levels", "since"), [((10, 40, 10), None), ((10, 70, 40), 7), ((10, 40, 70), 14), ((40, 10), None)]
)
def test_an_alert_closes_only_when_the_series_has_recovered(levels, since):
    """Each level is a week's rate in percent."""
    days = [
        SeriesDay(START.date() + timedelta(days=day), dict.fromkeys(range(20), Moments(100, level, level, level)))
        for day, level in enumerate(level for level in levels for _ in range(7))
    ]
    shift = Detector(is_rate=True, worse=1, false_alerts_a_year=0.1, smallest_change=0.2).worsening(days)
    assert (shift and days.index(shift.after[0])) == since


def test_conversations_that_cannot_be_watched_are_counted_aloud(assay, runtime):
    store(runtime, [verdict("ahead", day=400)])
    assert "1 conversation with a timestamp in the future" in assay("monitor").out
    store(runtime, history(lambda day, chance: {"status": "pending"} if day > 3 else {}, range(6), a_day=20))
    assert "40 of the last 3 days' 60 conversations are pending or unjudged" in assay("monitor").out


def test_the_largest_number_breaks_no_check(assay, runtime):
    def fields(day, chance):
        return {"metrics": {"cost": sys.float_info.max if day > 3 else chance.random()}}

    store(runtime, history(fields, range(6), a_day=20))
    ran = assay("monitor", "--json")
    assert (ran.status, ran.json["alerts"][0]["metric"]) == (1, "cost")
    assert latest_check(runtime.items).alerts[0].rate > 1


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_weekly_rhythm_is_no_change_from_the_first_weekend_on(seed):
    assert false_alerts(seed, 15, a_day=5000, weekends=1.3) == 0


def test_a_busy_bot_does_not_hide_a_change(assay, runtime):
    bot = [verdict(f"bot{n}", "bot", timestamp=FIRST + timedelta(days=n % DAYS)) for n in range(150 * DAYS)]
    store(runtime, history(bad_release) + bot)
    found = assay("monitor", "--json").json
    assert [(each["since"], each["rate"] > 0.3) for each in found["alerts"]] == [(SINCE, True)] * 2
    assert any("as a bot may" in each for each in found["notes"])


def test_a_metric_whose_good_values_come_late_raises_no_alert(assay, runtime):
    def fields(day, chance):
        resolved = chance.random() < 0.7
        return {} if resolved and day >= CHANGE else {"metrics": {"resolved": resolved}}

    store(runtime, history(fields))
    found = assay("monitor", "--json").json
    assert (found["alerts"], any(f"have resolved since {SINCE}" in each for each in found["notes"])) == ([], True)
