"""A catalog of recipes through each stage of the factory, and then the registry, the review queue and packs."""

from benchmarks.everything.entries import Scenario, command, prepare
from tests.support.factory import CASES, asks, graded, play_factory, spec, write_catalog

CATALOG = "specs.yaml"
STAGES = ("generate", "synthesize", "execute", "judge", "promote")


def write_specs(count, verb="Sort"):
    """The first two fail the gate, and so wait for review."""
    names = ["weak-1", "weak-2", *(f"item-{number}" for number in range(count - 2))]
    write_catalog(*(spec(name, starter=True, description=f"{verb} a ticket of {name}.") for name in names))


def write_edit(count):
    write_catalog(spec("item-0", template="Sum up: {{ticket}} {{plan}}", cases=CASES), path="edit.yaml")


def play(model):
    play_factory(model).on(asks("judge", about="weak-"), graded(40))


SCENARIO = Scenario(
    "specs",
    5,
    [
        prepare(write_specs),
        command(f"catalog check {CATALOG}", reads=CATALOG),
        command(f"catalog list {CATALOG}", reads=CATALOG),
        *(command(f"factory {stage} {CATALOG} --repairs 0") for stage in STAGES),
        command(f"factory run {CATALOG} --repairs 0 --force"),
        command("review list"),
        command("review show support/weak-1"),
        command("review approve support/weak-1 --reason fine"),
        command("review dismiss support/weak-2"),
        command("registry list"),
        command("registry show support/item-0"),
        command("registry run support/item-0 --set ticket=Help"),
        command("registry export support/item-0 --out exported.yaml"),
        prepare(write_edit),
        command("registry add edit.yaml"),
        command("registry promote support/item-0 --version 2 --reason better"),
        command("registry rollback support/item-0 --reason worse"),
        command("registry publish"),
        command(f"pack list --catalog {CATALOG}"),
        command(f"pack export support --catalog {CATALOG} --out pack"),
        command("report --out report"),
    ],
    play,
)
