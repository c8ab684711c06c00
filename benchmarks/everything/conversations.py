"""An agent's logs, from intake to a diagnosis, labels, a fix and an experiment; and the app on all that."""

import json
from datetime import timedelta
from pathlib import Path
from zlib import crc32

import assay
from assay.insights.diagnosis.job import DIAGNOSE, DiagnoseInput
from assay.jobs.store import add_job, new_job
from assay.records import now
from assay.services.job_hosting import in_this_process
from assay.services.jobs import list_jobs
from benchmarks.everything.entries import (
    Entry,
    Scenario,
    command,
    every_page,
    form,
    opened,
    prepare,
    request,
    run_command,
    served,
)
from tests.support import insights, logs, spans
from tests.support.everything import play_everything
from tests.support.experiments import FILE
from tests.support.server import serving
from tests.support.topics import play_topics

LOG, GOALS = "log.jsonl", {"refund": "Refunds", "seat": "Seats", "bag": "Bags"}


def traffic(count, prefix="c"):
    for number in range(count):
        yield insights.conversation(
            f"{prefix}{number}",
            f"person-{number}",
            large=number % 2 == 0,
            timestamp=(now() - timedelta(days=20 * number / count)).isoformat(),
            assignments={"winter": ("control", "verify", "act")[number % 3]},
            ended=True,
        )


def write_inputs(count):
    Path(LOG).write_text("".join(json.dumps(each) + "\n" for each in traffic(count)))
    Path("posted.json").write_text(json.dumps(list(traffic(count, "posted"))))
    traces, records = [], []
    for trace in range(1, count + 1):
        traces += [spans.call(f"Hello {trace}", "Hi", trace=trace), spans.root(f"u{trace}", trace=trace)]
        about = {"values": {"session.id": f"s{trace}", "user.id": f"u{trace}"}, "trace": count + trace, "span": 1}
        records.append(logs.log_record("gen_ai.user.message", body={"content": f"Hello {trace}"}, **about))
        records.append(logs.log_record("gen_ai.choice", body={"message": {"content": "Hi"}}, at=1, **about))
    Path("traces.json").write_text(json.dumps(spans.export(*traces)))
    Path("logs.json").write_text(json.dumps(logs.log_export(*records)))
    labels = "".join(f"c{number},{int(number % 2 == 0)}\n" for number in range(count))
    Path("labels.csv").write_text(f"conversation_id,dissatisfied\n{labels}")
    Path("winter.yaml").write_text(FILE.replace("judge_version: made-up-judge", "coverage: 50%"))


def play(model):
    def with_goal(call):
        found, subject = insights.verdict(call), list(GOALS)[crc32(call.user.encode()) % len(GOALS)]
        return found and found | {"goal": f"They asked about a {subject}."}

    play_topics(play_everything(model), GOALS).on(insights.asks("confirmations"), with_goal)


def newest_job(runtime):
    return {"job": list_jobs(runtime, 1)[0].run_id}


def cancel_job(run):
    with opened() as runtime:
        job = add_job(runtime, new_job(runtime, DIAGNOSE.name, "stopped", DiagnoseInput()))
        with in_this_process(runtime, job), run.timed():
            run_command("jobs cancel stopped")


def send_each(run, server):
    producer, conversations = assay.Producer(server.url), list(traffic(run.size, "sent"))
    with run.timed():
        for each in conversations:
            producer.send(each)


def start_server(run, server):
    with opened() as runtime, run.timed(), serving(runtime, judge=False) as another:
        assert another.request("GET", "/assets/base.css").status == 200


SCENARIO = Scenario(
    "conversations",
    100,
    [
        prepare(write_inputs),
        command("init project"),
        command("conversations rubric"),
        command(f"conversations parse {LOG}", reads=LOG),
        command(f"conversations ingest {LOG}"),
        command("doctor"),
        command("conversations rejudge"),
        command("conversations verdicts"),
        command("conversations show c1"),
        command("conversations assign c1 other=new"),
        command("conversations quarantine"),
        command("redrive", statuses=[2]),  # Only AWS has dead letters, so this times the refusal.
        command("warehouse rebuild"),
        command("topics"),
        command("topics rename Refunds Money"),
        command("topics merge Bags Seats"),
        command("ask 'Did the user ask for a refund?' --save refund"),
        command("questions list"),
        command("questions retire refund"),
        command("diagnose"),
        command("calibrate labels.csv"),
        command(f"revalidate --model {insights.NEW} --samples 1"),
        command("jobs list"),
        command("jobs show {job}", values=newest_job),
        Entry("assay jobs cancel", cancel_job),
        command("jobs resume stopped"),
        command("jobs show {job} --watch", values=newest_job),
        command("experiment create winter.yaml"),
        command("experiment start winter"),
        command("experiment ramp winter 100%"),
        command("experiment assign winter person-1"),
        command("experiment list"),
        command("report --out report"),
        request("GET /"),
        every_page(),
        form("/{page:path}.html", "/label.html", "draw"),
        form("/{page:path}.html", "/label.html", "label", dissatisfied="yes", quality_issue="no"),
        request("GET /exports/labels.csv"),
        request("GET /assets/{name}", "/assets/base.css"),
        request("POST /v1/conversations", body="posted.json"),
        request("POST /v1/traces", body="traces.json"),
        request("POST /v1/logs", body="logs.json"),
        served("assay.Producer sends each to a server", send_each, reads=LOG),
        served("assay serve until its first answer", start_server),
        command("experiment pause winter --candidate act"),
        command("experiment decide winter verify reject --reason worse"),
        command("experiment close winter"),
        command("people add Ann --role owner"),
        command("people add Bo --role viewer"),
        command("people list"),
        command("people revoke Bo"),
        command("conversations forget person-1"),
    ],
    play,
)
