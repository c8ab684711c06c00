"""The factory's state machine. CDK deploys this definition, and a laptop runs the same one on moto."""

from assay.factory.outcomes import STAGES
from assay.factory.specs.catalog import MAX_SPECS
from assay.jobs.definitions import EXECUTION, State, add_parts, child, conclude, invoke


def definition() -> State:
    item = child({stage: stage for stage in STAGES}, "Item ended")
    over_cases = {stage: stage for stage in ("execute", "judge", "promote")}
    add_parts(item, over_cases, "item", "round", "coverage_round", "final")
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
