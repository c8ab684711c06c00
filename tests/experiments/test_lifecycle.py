import json
import logging
import threading
from collections import Counter
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import boto3
import pytest

from assay import ExperimentClient, InputError
from assay.conversations.pipeline import Pipeline
from assay.experiments.design.goals import goals_of
from assay.experiments.design.variants import read_design
from assay.experiments.judge_errors import JudgeErrors, Stratum, save_judge_errors
from assay.experiments.report.build import build_report
from assay.experiments.report.decisions import recommend
from assay.records import now
from assay.runtime import Runtime, using
from assay.services import experiments
from assay.services.audit import audit_trail
from assay.services.experiment_notices import refresh
from assay.settings import load_settings
from assay_functions import scheduled
from tests.support.experiments import FILE, JUDGE, started, store_verdicts

USERS = [f"user-{number}" for number in range(200)]
GOOD, BAD = {"quality_issue": 0.05, "dissatisfied": 0.25}, {"quality_issue": 0.7}


def advice(runtime):
    return {each.variant: each.action for each in build_report(runtime, "winter").recommendations}


def choices(source=None):
    client = ExperimentClient(source, timeout=30)
    return {user: client.choose("winter", user) for user in USERS}


def test_a_draft_starts_only_with_its_intent_and_risk_and_is_then_frozen(assay, runtime):
    file, text = Path("winter.yaml"), FILE.replace("judge_version: made-up-judge\n", "")
    file.write_text(text.replace("Slower answers.", ""))
    assert "Before it can start: verify has no regression_risk" in assay("experiment", "create", file).out
    assert "verify has no regression_risk" in assay("experiment", "start", "winter").err
    assert "has not started" in assay("experiment", "report", "winter").err
    file.write_text(text)
    assay("experiment", "create", file)
    assert (
        assay("experiment", "start", "winter", "--json").json["judge_version"]
        == Pipeline(runtime).judge.version.version
    )
    assert assay("experiment", "create", file).status == 0
    file.write_text(text + "coverage: 50%")
    assert "frozen" in assay("experiment", "create", file).err
    assert "KEEP COLLECTING, directional\nThere are 0 of" in assay("experiment", "report", "winter").out
    assert "did you mean winter?" in assay("experiment", "report", "wintr").err


def test_ingested_conversations_count_in_the_cohort_that_they_recorded(assay, runtime):
    started(runtime, FILE.replace("judge_version: made-up-judge\n", ""))
    messages = [{"role": "user", "content": "Fix the failing test."}, {"role": "assistant", "content": "It is fixed."}]
    chosen = dict(list(choices().items())[:6])
    lines = [
        {"conversation_id": user, "user_id": user, "assignments": choice.assignments, "messages": messages}
        for user, choice in chosen.items()
    ]
    Path("log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert assay("conversations", "ingest", "log.jsonl").status == 0
    report = build_report(runtime, "winter")
    assert +Counter({each.variant: each.judged for each in report.cohorts}) == Counter(
        each.variant for each in chosen.values()
    )
    assert report.warnings == []


def test_the_evidence_leads_to_audited_decisions(assay, runtime):
    started(runtime, users=150, verify=GOOD, act=BAD)
    report = assay("experiment", "report", "winter", "--json").json
    assert [(each["action"], each["harmful"]) for each in report["recommendations"]] == [
        ("ship", False),
        ("reject", True),
    ]
    assert {each["metric"] for each in report["exploratory"] if each["conclusion"] != "inconclusive"} == {
        "verification"
    }
    assert "--reason" in assay("experiment", "decide", "winter", "act", "ship").err
    assay("experiment", "decide", "winter", "act", "reject", "--by", "tester")
    assert {choice.variant for choice in choices().values()} == {"control", "verify"}
    ended = assay("experiment", "decide", "winter", "verify", "Ship", "--json").json
    assert ended["state"] == "decided"
    assert [entry["action"] for entry in ended["audit"]] == ["create", "start", "reject", "ship"]
    assert ended["audit"][-1]["recommendation"]["evidence"].startswith("Quality issues fell from")
    [(variant, prompt, *assignments)] = {(each.variant, each.prompt, *each.assignments) for each in choices().values()}
    assert (variant, prompt.strip().endswith("- Run the tests."), assignments) == ("verify", True, [])
    assay("experiment", "close", "winter")
    assert {choice.prompt for choice in choices().values()} == {None}


def test_a_trade_off_or_no_effect_is_to_be_revised(runtime):
    started(runtime, users=200, verify=GOOD | {"dissatisfied": 0.7}, act={})
    assert advice(runtime) == {"verify": "revise", "act": "revise"}


def test_a_gain_does_not_ship_while_intolerable_harm_is_possible(runtime):
    started(runtime, users=150, verify=GOOD | {"dissatisfied": 0.36}, act={})
    assert advice(runtime)["verify"] == "ship"
    design = read_design(Path("winter.yaml")).model_copy(update={"tolerable_harm": "10 points"})
    said = recommend(build_report(runtime, "winter"), "verify", goals_of(design, ()))
    assert said.action == "keep_collecting"
    assert "does not rule out harm beyond the tolerable 10 points" in said.evidence


def test_a_directional_result_never_ships_but_locates_a_regression(runtime):
    started(runtime, users=60, verify={"quality_issue": 0.01}, act=BAD)
    assert advice(runtime) == {"verify": "keep_collecting", "act": "reject"}
    with pytest.raises(InputError, match="a directional result never does"):
        experiments.decide_experiment(runtime, "winter", "verify", "ship", reason="It looks good.")


def test_a_sample_ratio_mismatch_never_ships(runtime):
    started(runtime, users=150, verify=GOOD)
    assert advice(runtime)["verify"] == "keep_collecting"
    with pytest.raises(InputError, match="a sample-ratio mismatch never does"):
        experiments.decide_experiment(runtime, "winter", "verify", "ship", reason="It looks good.")
    assert refresh(runtime, print) == ["winter: sample-ratio mismatch"]


def test_a_combined_cohort_that_is_worse_than_its_parts_is_pointed_out_and_paused_with_them(runtime):
    started(runtime, FILE + "combined: [{name: both, candidates: [verify, act]}]", 90, verify=GOOD, act=GOOD, both={})
    assert [each.part for each in build_report(runtime, "winter").interactions] == ["verify", "act"]
    assert experiments.pause_experiment(runtime, "winter", cohort="act").experiment.paused_cohorts == ["act", "both"]


def test_pausing_a_candidate_moves_nobody_else(assay, runtime):
    started(runtime)
    before = choices()
    assigned = assay("experiment", "assign", "winter", *USERS, "--json").json
    assert [{"winter": each["variant"]} for each in assigned] == [choice.assignments for choice in before.values()]
    control = next(choice for choice in before.values() if choice.variant == "control")._replace(assignments={})
    assay("experiment", "pause", "winter", "--candidate", "act")
    assert choices() == {user: control if choice.variant == "act" else choice for user, choice in before.items()}
    assay("experiment", "start", "winter", "--candidate", "act")
    assert choices() == before
    assay("experiment", "pause", "winter")
    assert choices() == dict.fromkeys(USERS, control)


def test_a_paused_candidate_is_compared_with_control_while_both_were_served(runtime):
    started(runtime, users=60, verify={}, act={})
    before = build_report(runtime, "winter").comparisons[2:]
    experiments.pause_experiment(runtime, "winter", cohort="act")
    for name, users in (("control", 150), ("verify", 150), ("act", 1)):
        store_verdicts(runtime, name, users, seed=1, quality_issue=0.9, timestamp=now())
    experiments.start_experiment(runtime, "winter", cohort="act")
    report = build_report(runtime, "winter")
    assert report.comparisons[2:] == before
    assert report.comparisons[0].control_counts.users == 210
    assert [each.message for each in report.warnings] == [
        "Left out 4 conversations that began in act while it was paused."
    ]
    store_verdicts(runtime, "act", 10, seed=2, timestamp=now() + timedelta(seconds=1))
    assert build_report(runtime, "winter").comparisons[2].counts.users == 70


def test_only_this_judges_verdicts_with_a_user_count(runtime):
    started(runtime, users=2, verify={}, act={"status": "pending"})
    store_verdicts(runtime, "verify", 5, seed=1, judge_version="another")
    store_verdicts(runtime, "verify", 1, seed=2, user_id=None)
    report = build_report(runtime, "winter")
    assert [(each.judged, each.pending) for each in report.cohorts] == [(8, 0), (8, 0), (0, 8)]
    assert report.warnings[0].message == "Left out 4 conversations with no user."


def test_labels_add_corrected_rates_to_the_report(assay, runtime):
    started(runtime, users=60, verify={}, act={})
    good = Stratum(weight=1, true_positive=80, false_positive=20, false_negative=15, true_negative=285)
    poor = Stratum(weight=1, true_positive=2, false_positive=2, false_negative=2, true_negative=2)
    for metric, stratum in (("quality_issue", good), ("dissatisfied", poor)):
        save_judge_errors(runtime.items, JudgeErrors(judge_version=JUDGE, metric=metric, strata=[stratum]))
    assert [each.metric for each in build_report(runtime, "winter").corrected] == ["quality_issue"] * 2
    printed = assay("experiment", "report", "winter").out
    assert "Corrected for the judge's errors" in printed
    assert "beats chance on dissatisfied" in printed


@pytest.mark.parametrize("opted_in", [False, True])
def test_harm_and_the_conclusion_are_each_told_once(runtime, opted_in):
    started(runtime, FILE + f"pause_on_harm: {opted_in}", 150, verify=GOOD, act=BAD)

    def broken(subject, message):
        raise ConnectionError

    with pytest.raises(ConnectionError):
        refresh(runtime, broken)
    assert refresh(runtime, print) == ["winter: act does harm", "winter has concluded"]
    assert build_report(runtime, "winter").paused == ["act"] * opted_in
    experiments.start_experiment(runtime, "winter", cohort="act")
    assert refresh(runtime, print) == []
    assert build_report(runtime, "winter").paused == []


def test_in_aws_the_handler_notifies_through_sns_and_the_client_reads_s3(aws):
    sns, sqs = boto3.client("sns"), boto3.client("sqs")
    aws.topic_arn, aws.published_bucket = sns.create_topic(Name="alerts")["TopicArn"], "published"
    boto3.client("s3").create_bucket(Bucket="published")
    queue = sqs.create_queue(QueueName="inbox")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    sns.subscribe(TopicArn=aws.topic_arn, Protocol="sqs", Endpoint=arn)
    with closing(Runtime(load_settings(resources=aws))) as runtime, using(runtime):
        started(runtime, FILE + "pause_on_harm: true", 30, verify={}, act={"quality_issue": 0.98})
        scheduled.refresh_experiments({}, None)
        scheduled.refresh_experiments({}, None)
    [message] = sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10)["Messages"]
    assert "act is paused" in json.loads(message["Body"])["Message"]
    assert {choice.variant for choice in choices("s3://published/experiments.json").values()} == {"control", "verify"}
    assert {choice.prompt for choice in choices("s3://published/missing.json").values()} == {None}


@pytest.mark.parametrize(
    "document", [None, "", "[]", '{"format_version": 2}', '{"format_version": 1, "experiments": {"winter": {}}}']
)
def test_the_client_falls_back_to_control(document, monkeypatch):
    logged = []
    monkeypatch.setattr(logging.getLogger("assay"), "warning", lambda *message: logged.append(message))
    if document is not None:
        Path("published.json").write_text(document)
    assert choices("published.json")["user-1"] == ("control", None, None, {}, {})
    assert [source for _, source, _ in logged] == ["published.json"]


def test_the_client_does_not_wait_for_a_source_that_hangs(monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("assay.published.PublishedDocument._fetch", lambda self: release.wait() and b"")
    try:
        assert ExperimentClient(timeout=0.01).choose("winter", "u").variant == "control"
    finally:
        release.set()


def test_the_client_keeps_its_copy_through_an_outage_but_not_for_ever(runtime, monkeypatch):
    started(runtime)
    clock = [0]
    monkeypatch.setattr("assay.published.monotonic", lambda: clock[0])
    client = ExperimentClient(timeout=30, max_age=600)
    served = client.choose("winter", "u")
    assert served.assignments
    Path(".assay/experiments.json").unlink()
    for clock[0], expected in ((100, served.assignments), (500, served.assignments), (700, {})):
        assert client.choose("winter", "u").assignments == expected


def test_a_decision_is_taken_back_until_the_end_and_each_step_is_in_the_audit_trail(assay, runtime):
    def decide(*words):
        return assay("experiment", "decide", "winter", *words, "--reason", "Why not.")

    def why_not():
        lines = assay("experiment", "assign", "winter", *USERS[:30]).out.splitlines()
        return {line.partition("(")[2].partition(":")[0] for line in lines}

    started(runtime)
    assert "is not a decision" in decide("verify", "launch").err
    decide("verify", "reject")
    assert "the decision on verify is reject" in assay("experiment", "start", "winter", "--candidate", "verify").err
    assert why_not() == {"", "paused"}
    decide("verify", "keep-collecting")
    assert assay("experiment", "start", "winter", "--candidate", "verify").status == 0
    assert why_not() == {""}
    assay("experiment", "pause", "winter")
    assert why_not() == {"paused"}
    for _ in range(2):
        assert assay("experiment", "close", "winter").status == 0
    assert why_not() == {"decided"}
    for refused in (decide("verify", "reject"), assay("experiment", "start", "winter")):
        assert (refused.status, "has ended; create a new experiment" in refused.err) == (2, True)
    trail = [each.action for each in audit_trail(runtime, f"{now():%Y-%m}") if each.subject == "winter"]
    assert [action.removesuffix(" the experiment") for action in reversed(trail)] == [
        *("created", "started", "rejected verify in", "kept collecting for verify in", "resumed verify in"),
        *("paused", "closed"),
    ]
