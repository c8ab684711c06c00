"""The state machines of the three jobs. Each is one function, named like its job."""

from assay.jobs.definitions import State, single_task

DEFINITIONS: dict[str, State] = {
    "diagnose": single_task("diagnose", "Group findings into complaint categories, and trace them to instructions."),
    "revalidate": single_task("revalidate", "Replay regression cases, or promoted recipes, on a new configuration."),
    "calibrate": single_task("calibrate", "Measure a judge against labels, or on degraded outputs."),
}
