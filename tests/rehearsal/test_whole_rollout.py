"""A rollout in a deployed environment. It comes last, since its verdicts would change the other tests' counts."""

import boto3
import pytest

from assay import AssayError, ExperimentClient, Prompts
from assay.services.environments import open_environment
from tests.support.ministack_warehouse import invoke, settle
from tests.support.rollout import roll_out_two_agents, served, store_gains

pytestmark = pytest.mark.rehearsal


def test_two_agents_are_rolled_out_with_a_client_reading_and_every_command_killed(dev, deployment, endpoint):
    def store_verdicts(experiments):
        with open_environment("dev") as runtime:
            store_gains(runtime, experiments)
        settle(deployment)

    bucket, (url, token) = f"s3://{deployment.published_bucket}", endpoint
    roll_out_two_agents(dev, bucket, store_verdicts)

    expected = served(Prompts(bucket, timeout=60))
    boto3.client("s3").delete_object(Bucket=deployment.published_bucket, Key="prompts.json")
    invoke(deployment, "refresh-experiments")
    prompts = Prompts(f"{url}/", timeout=60, token=token)
    assert served(prompts) == expected
    assert prompts._document._fetch() is None  # The endpoint answered 304.
    assert ExperimentClient(f"{url}/", token=token)._document._fetch()[1]  # Its ETag.
    with pytest.raises(AssayError, match="401"):
        Prompts(f"{url}/", timeout=60, token="wrong").get("airline/agent")
