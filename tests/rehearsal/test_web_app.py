"""The app on a laptop, reading and writing a deployed environment."""

import json

import boto3
import pytest

from assay.insights.calibration.label_store import LabelStore
from assay.services.environments import open_environment
from tests.support.insights import ANGRY, conversation
from tests.support.ministack import eventually
from tests.support.ministack_warehouse import settle
from tests.support.pages import Visitor
from tests.support.server import serving

pytestmark = pytest.mark.rehearsal


def test_the_app_reads_and_labels_through_env(dev, deployment):
    log = json.dumps(conversation("for-the-app", "cy", large=True, ended=True, surface="kiosk"))
    boto3.client("s3").put_object(Bucket=deployment.drop_bucket, Key="logs/app.jsonl", Body=log)
    with open_environment("dev") as runtime, serving(runtime) as server:
        eventually(lambda: getattr(server.verdicts().get("for-the-app"), "dissatisfied", None), "a verdict", 240)
        settle(deployment)
        visitor = Visitor(server)
        assert "Conversations are counted up to" in visitor.get("/").words
        transcript = visitor.get("conversations.html?surface=kiosk&show=dissatisfied").follow(f"“{ANGRY}")
        assert "Disputed. Just brisk." in transcript.submit("dispute", note="Just brisk.").words

        asked = visitor.get("label.html").submit("draw")
        assert "You Judge" in asked.submit("label", dissatisfied="yes", quality_issue="no", note="Plain.").words
        # The other tests' labels came from a file with no reviewer.
        assert [each.note for each in LabelStore(runtime).labels() if each.reviewer == "Ann"] == ["Plain."]
        assert "on 1 row" in visitor.get("label.html").submit("calibrate").words

        dev("conversations", "forget", "cy")
        assert LabelStore(runtime).disputes() == []
