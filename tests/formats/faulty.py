"""Writes a store whose drafts have each fault that the gate knows. One was compared with a live version.

    python -m tests.formats.faulty

A person has dismissed them all. Run it with a release's source on PYTHONPATH, once for that release.
"""

from contextlib import chdir
from tempfile import TemporaryDirectory

from assay.records import FORMAT_VERSION
from tests.formats.stores import run_assay, save
from tests.support.factory import CASES, asks, graded, play_factory, spec, traced, write_catalog
from tests.support.standin import StandIn

RUN = "factory run specs.yaml --repairs 0"
DRAFTS = ("support/edited", "support/faulty", "support/flow")
FAULTS = ("prose", "invalid", "invents", "rude", "thin", "checked")


def play_faults(model):
    play_factory(model).on(asks("execute"), lambda call: {"summary": call.user, "priority": "low"})
    model.on(asks("execute", about="prose"), "Just prose.")
    model.on(asks("execute", about="invalid"), {"summary": "invalid", "priority": "never"})
    model.on(asks("judge", about="invents"), graded(invented="low", broken=[1]))
    model.on(asks("judge", about="rude"), graded(broken=[1]))
    model.on(asks("judge", about="thin"), graded(20))
    model.on(asks("trace", about="twice"), traced(20, "t", "charged twice"))
    return model


def main():
    kept = [
        *CASES,
        {"input": {"ticket": "Only the first has this."}, "checks": [{"type": "contains", "value": "First"}]},
    ]
    step = {"id": "t", "recipe": "support/edited", "with": {"ticket": "input.ticket"}}
    flow = {"recipes": ["support/edited"], "steps": [step], "returns": {"summary": "steps.t.summary"}}
    with StandIn() as model, TemporaryDirectory() as folder, chdir(folder):
        play_faults(model)
        write_catalog(spec("edited", template="First: {{ticket}}", cases=kept))
        run_assay(model, RUN)
        write_catalog(
            spec("edited", template="Second: {{ticket}}", cases=CASES),
            spec(
                "faulty",
                template="{{ticket}}",
                cases=[{"input": {"ticket": each}} for each in FAULTS],
                checks=[{"type": "not-contains", "value": "checked"}],
            ),
            spec("flow", kind="workflow", outputs=[{"name": "summary"}], cases=CASES, **flow),
        )
        ran = run_assay(model, f"{RUN} --json")
        for name in DRAFTS:
            run_assay(model, f"review dismiss {name}")
        printed = {f"review show {name}": run_assay(model, f"review show {name} --json") for name in DRAFTS}
        save(f"faulty-{FORMAT_VERSION}.json.gz", ["specs.yaml"], printed=printed, ran=ran)


if __name__ == "__main__":
    main()
