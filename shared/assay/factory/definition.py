"""The factory's state machine. CDK deploys this definition, and a laptop runs the same one on moto."""

from assay.factory.catalog import MAX_SPECS
from assay.factory.outcomes import STAGES
from assay.jobs.definitions import EXECUTION, State, conclude, dispatch, invoke


def definition() -> State:
    # Each child catches its own failure and returns nothing; Finish learns what happened from storage.
    caught = [{"ErrorEquals": ["States.ALL"], "Next": "Item ended"}]
    item = {
        **{stage.title(): {**invoke(stage, "Next"), "Catch": caught} for stage in STAGES},
        **dispatch({stage: stage.title() for stage in STAGES}, "Item ended"),
        "Item ended": {"Type": "Pass", "Result": 0, "End": True},
    }
    states = {
        "Start": {"Type": "Pass", "Parameters": EXECUTION, "Next": "Plan"},
        "Plan": invoke("plan", "Each item"),
        "Each item": {
            "Type": "Map",
            "ItemsPath": "$.wave.items",
            "MaxConcurrencyPath": "$.wave.at_once",
            "ToleratedFailureCount": MAX_SPECS,
            "ItemSelector": {
                "run_id.$": "$.run_id",
                "item.$": "$$.Map.Item.Value",
                "workers.$": "$.wave.workers",
                "next": "generate",
            },
            "ItemProcessor": {
                "ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"},
                "StartAt": "Generate",
                "States": item,
            },
            "ResultPath": "$.ended",
            "Next": "Workflows to do?",
        },
        "Workflows to do?": {
            "Type": "Choice",
            "Choices": [{"Variable": "$.later", "IsPresent": True, "Next": "Take the workflows"}],
            "Default": "Finish",
        },
        "Take the workflows": {
            "Type": "Pass",
            "Parameters": {"run_id.$": "$.run_id", "wave.$": "$.later"},
            "Next": "Each item",
        },
        "Finish": invoke("finish", "Complete?"),
        **conclude(),
    }
    return {
        "Comment": "Takes specs through generate, synthesize, execute, judge and promote.",
        "StartAt": "Start",
        "States": states,
    }
