"""The state machine's input and output, as a person in the Step Functions console sees them."""

import json

import boto3
import pytest
import yaml

from assay.factory.run.definition import definition
from assay.jobs.engine import execute
from tests.support.factory import spec


def test_the_input_may_name_a_catalog_in_s3_ids_a_department_and_stages(aws_runtime):
    specs = [spec("a"), spec("b"), spec("c", department="Sales")]
    boto3.client("s3").put_object(Bucket="artifacts", Key="catalogs/ours/all.yaml", Body=yaml.safe_dump(specs))

    def lines(**given):
        return json.loads(execute(definition(), {"catalog": "s3://artifacts/catalogs/ours", **given})["output"])[
            "items"
        ]

    assert lines(department="sales") == ["support/c: promoted 86.5"]
    assert lines(ids=["support/a"], stages=["generate"]) == ["support/a: generated"]


def test_an_input_without_a_catalog_means_the_bundled_one(runtime):
    output = json.loads(execute(definition(), {"department": "legal", "stages": ["generate"]})["output"])
    assert output["summary"].startswith("22 items: 22 generated.")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"idz": []}, "idz: unknown field"),
        ({"stages": ["ship"]}, "stages[0]"),
        ({"catalog": "s3://no/a.yaml"}, "cannot be read"),
    ],
)
def test_bad_input_fails_the_execution_with_its_cause(aws_runtime, model, given, cause):
    result = execute(definition(), given)
    assert (result["error"], cause in result["cause"], model.count) == ("InputError", True, 0)
