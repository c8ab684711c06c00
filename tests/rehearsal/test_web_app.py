"""The deployed app: signing in through Cognito, labelling, and starting a job."""

import json
from datetime import timedelta
from pathlib import Path

import boto3
import pytest

from assay.insights.calibration.label_store import LabelStore
from assay.records import now
from assay.report.addresses import prompt_page
from assay.services.environments import open_environment
from tests.support.hosted import HostedApp
from tests.support.insights import ANGRY, conversation
from tests.support.ministack import eventually
from tests.support.ministack_warehouse import settle
from tests.support.pages import Visitor
from tests.support.server import serving

pytestmark = pytest.mark.rehearsal
ANN, BO = "ann@example.com", "bo@example.com"


def test_people_sign_in_label_and_start_a_job_and_are_refused_when_signed_out(dev, deployment):
    # A chart needs two days.
    days = {"for-the-app": now().isoformat(), "the-day-before": (now() - timedelta(days=1)).isoformat()}
    sent = (conversation(name, "cy", large=True, ended=True, surface="kiosk", timestamp=days[name]) for name in days)
    log = "\n".join(map(json.dumps, sent))
    boto3.client("s3").put_object(Bucket=deployment.drop_bucket, Key="logs/app.jsonl", Body=log)
    app = HostedApp(deployment.app)
    ann, bo = Visitor(app), Visitor(app)
    for email, role, visitor in ((ANN, "reviewer", ann), (BO, "owner", bo)):
        assert app.url in dev("people", "add", email, "--role", role).out
        assert "Who did what" in app.sign_in(visitor, email, "/audit.html").words

    with open_environment("dev") as runtime, serving(runtime) as laptop:
        eventually(lambda: all(getattr(laptop.verdicts().get(n), "dissatisfied", 0) for n in days), "verdicts", 240)
        settle(deployment)
        assert "Conversations are counted up to" in Visitor(laptop).get("conversations.html").words
        assert "Conversations are counted up to" in ann.get("/").words
        transcript = ann.get("conversations.html?surface=kiosk&show=dissatisfied").follow(f"“{ANGRY}")
        assert "Disputed. Just brisk." in transcript.submit("dispute", note="Just brisk.").words

        asked = ann.get("label.html").submit("draw")
        assert "You Judge" in asked.submit("label", dissatisfied="yes", quality_issue="no", note="Plain.").words
        assert [each.note for each in LabelStore(runtime).labels() if each.reviewer == ANN] == ["Plain."]

        assert ann.get("label.html").form("calibrate") is None
        labelled = bo.get("label.html")
        assert labelled.submit("calibrate").submit("start_job").status == 200

        def statuses():
            return [each["status"] for each in dev("jobs", "list", "--json").json if each["owner"] == BO]

        eventually(lambda: statuses() != ["running"], "the job to end")
        assert statuses() == ["succeeded"]
        assert f"{BO} started the job" in ann.get("audit.html").words

        assert bo.get("ask.html").submit("ask", question="Did the user want a refund?").form("start_job")
        Path("kiosk.yaml").write_text("id: kiosk/agent\nsystem: Be brief.\n")
        dev("registry", "add", "kiosk.yaml")
        assert "Version 1 is live." in bo.get(prompt_page("kiosk/agent")).submit("promote", reason="A start.").words
        assert b"Be brief." in runtime.host.read_published("prompts.json")

        assert "<svg" in ann.get("trends/dissatisfied.html").html

        assert "You are signed out" in bo.post("/sign-out", {}).words
        assert (bo.get("label.html").status, labelled.submit("calibrate").status) == (302, 401)
        dev("people", "revoke", ANN)
        assert ann.get("label.html").status == 302

        dev("conversations", "forget", "cy")
        assert LabelStore(runtime).disputes() == []
