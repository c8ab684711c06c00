"""The factory's state machine. CDK deploys this definition, and a laptop runs the same one on moto."""

from assay.factory.catalog import MAX_SPECS
from assay.factory.outcomes import STAGES, Stage
from assay.jobs.definitions import EXECUTION, State, conclude, dispatch, invoke


def definition() -> State:
    item = _stages(STAGES, "Item ended")
    item["Next"]["Choices"].insert(0, {"Variable": "$.parts_at_once", "NumericGreaterThan": 0, "Next": "Each part"})
    item["Each part"] = {
        "Type": "Map",
        "ItemsPath": "$.parts",
        "MaxConcurrencyPath": "$.parts_at_once",
        "ItemSelector": {
            **{f"{name}.$": f"$.{name}" for name in ("run_id", "item", "round", "coverage_round", "final", "next")},
            "workers.$": "$.part_workers",
            "part.$": "$$.Map.Item.Value",
            "wait": 0,
        },
        "ItemProcessor": {
            "ProcessorConfig": {"Mode": "INLINE"},
            "StartAt": "Next part",
            "States": _stages(("execute", "judge", "promote"), "Part ended", " part"),
        },
        "ResultPath": "$.ended",
        "Next": "Parts ended",
    }
    item["Parts ended"] = {"Type": "Pass", "Result": 0, "ResultPath": "$.parts_at_once", "Next": "Next"}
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


def _stages(stages: tuple[Stage, ...], end: str, suffix: str = "") -> dict[str, State]:
    """Each child catches its own failure and returns nothing; what follows learns what happened from storage."""
    caught = [{"ErrorEquals": ["States.ALL"], "Next": end}]
    names = {str(stage): stage.title() + suffix for stage in stages}
    return {
        **{name: {**invoke(stage, f"Next{suffix}"), "Catch": caught} for stage, name in names.items()},
        **dispatch(names, end, suffix),
        end: {"Type": "Pass", "Result": 0, "End": True},
    }
