import json
import re
import time

import boto3
import pytest
import yaml

from assay.factory.run.definition import definition
from assay.factory.run.summary import summarize
from assay.jobs.definitions import functions_in, handler_of
from assay.jobs.engine import InProcessLambda, handlers_in_process
from tests.support.factory import asks, graded, play_factory, spec
from tests.support.templates import properties, resources

# What moto runs as AWS does. JSONata, variables, ItemBatcher, ResultWriter and nested executions are not in it.
FIELDS = {
    "Task": {"Resource", "Parameters", "OutputPath", "ResultPath", "Retry", "Catch"},
    "Map": {"ItemsPath", "MaxConcurrencyPath", "ToleratedFailureCount", "ItemSelector", "ItemProcessor", "ResultPath"},
    "Choice": {"Choices", "Default"},
    "Pass": {"Parameters", "Result", "ResultPath"},
    "Wait": {"SecondsPath"},
    "Fail": {"ErrorPath", "CausePath"},
    "Succeed": set(),
}


def beyond_moto(machine):
    yield from set(machine) - {"Comment", "StartAt", "States", "ProcessorConfig"}
    for name, state in machine["States"].items():
        yield from set(state) - {"Type", "Next", "End", *FIELDS.get(state["Type"], ())}
        if state["Type"] == "Task" and state["Resource"] != "arn:aws:states:::lambda:invoke":
            yield state["Resource"]
        if state["Type"] == "Map":
            yield from beyond_moto(state["ItemProcessor"])
            # moto's Map succeeds however many children fail, so none may.
            tasks = [each for each in state["ItemProcessor"]["States"].values() if each["Type"] == "Task"]
            if not all("Catch" in each for each in tasks):
                yield f"{name}: uncaught failure"


def deployed_definitions(stacks):
    """By job, with each function's ARN replaced by its name. Each has the handler that a laptop calls."""
    handlers = {name: each["Properties"]["Handler"] for name, each in resources(stacks, "Lambda::Function").items()}
    found = {}
    for machine in properties(stacks, "StepFunctions::StateMachine"):
        body = machine["DefinitionString"]
        for placeholder, arn in machine["DefinitionSubstitutions"].items():
            assert handlers[arn["Fn::GetAtt"][0]] == handler_of(placeholder)
            body = body.replace(f"${{{placeholder}}}", placeholder)
        found[machine["StateMachineName"].rpartition("-")[2]] = json.loads(body)
    return found


def test_every_deployed_definition_is_within_what_moto_runs(templates):
    machines = deployed_definitions(templates["prod"])
    assert set(machines) == {"factory", "diagnose", "revalidate", "calibrate", "test", "ask", "topics", "improve"}
    assert [found for each in machines.values() for found in (*beyond_moto(each), *functions_in(each))] == []


@pytest.mark.parametrize(
    ("state", "change"),
    [
        ("Plan", {"QueryLanguage": "JSONata"}),
        ("Plan", {"Assign": {"x": 1}}),
        ("Plan", {"Resource": "arn:aws:states:::states:startExecution.sync"}),
        ("Each item", {"ItemBatcher": {}}),
        ("Each item", {"ResultWriter": {}}),
    ],
)
def test_a_definition_beyond_moto_is_refused(state, change):
    changed = definition()
    changed["States"][state] |= change
    assert len(list(beyond_moto(changed))) == 1


def test_the_deployed_factory_promotes_repairs_reviews_and_errs(templates, aws_runtime, model, monkeypatch, capsys):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "any")
    play_factory(model)
    rewritten = set()
    model.on(asks("generate", about="why it failed"), lambda call: rewritten.add("Ticket mended" in call.user))
    model.on(asks("judge", about="Ticket mended"), lambda call: None if True in rewritten else graded(40))
    model.on(asks("judge", about="Ticket weak"), graded(30))
    model.on(asks("judge", about="Ticket broken"), "It looks fine to me.")
    specs = [spec(name) for name in ("good", "mended", "weak", "broken")]
    boto3.client("s3").put_object(Bucket="artifacts", Key="catalogs/all.yaml", Body=yaml.safe_dump(specs))
    states = boto3.client("stepfunctions")
    machine = states.create_state_machine(
        name="factory",
        definition=json.dumps(deployed_definitions(templates["prod"])["factory"]),
        roleArn="arn:aws:iam::123456789012:role/factory",
    )["stateMachineArn"]
    with handlers_in_process(InProcessLambda(timeout=900)):
        given = json.dumps({"catalog": "s3://artifacts/catalogs/all.yaml", "run_id": "deployed"})
        arn = states.start_execution(stateMachineArn=machine, input=given)["executionArn"]
        while (ended := states.describe_execution(executionArn=arn))["status"] == "RUNNING":
            time.sleep(0.1)

    items = {each.id: each for each in summarize(aws_runtime, "deployed").items}
    assert {name.removeprefix("support/"): (each.status, each.repairs) for name, each in items.items()} == {
        "good": ("promoted", 0),
        "mended": ("promoted", 1),
        "weak": ("review", 2),
        "broken": ("error", 0),
    }
    assert (ended["status"], ended["error"]) == ("FAILED", "Incomplete")
    spent = [float(each) for each in re.findall(r'"service":"jobs","spend":\[([^\]]+)\]', capsys.readouterr().out)]
    assert sum(spent) == pytest.approx(summarize(aws_runtime, "deployed").cost_usd, rel=0.01)
