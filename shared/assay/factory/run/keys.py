"""Where a stage's result is stored: under a hash of all that determines it."""

from assay.factory.access import prompt
from assay.factory.outcomes import Stage
from assay.llm.gateway import Gateway
from assay.records import Record, digest
from assay.settings import Role
from assay.storage.ports import Items, Partition

_MODELS: dict[Stage, tuple[Role, list[str]]] = {
    "generate": ("author", ["generate", "generate_workflow", "repair"]),
    "synthesize": ("author", ["synthesize"]),
    "execute": ("runner", []),
    "judge": ("judge", ["judge_consistency"]),
    "promote": ("judge", ["changed_facts"]),
}
"""An edit to one of the author's prompts has every stored template and case written anew on its next run."""


class Generation(Record):
    number: int
    raised_by: str


_GENERATIONS = Partition("generations", Generation)


def stage_key(gateway: Gateway, stage: Stage, generation: int, *upstream: object) -> str:
    """`upstream` is plain JSON values: see `identity`."""
    role, prompts = _MODELS[stage]
    texts = [prompt(name) for name in prompts]
    return f"factory/{stage}/{digest(model_of(gateway, role), texts, generation, upstream)}.json"


def model_of(gateway: Gateway, role: Role) -> tuple[str, str, str | None]:
    to = gateway.settings.endpoint(role)
    return gateway.servers.name(to.provider), to.model, to.effort


def generation(items: Items, item_id: str, stage: Stage) -> int:
    stored = _GENERATIONS.get(items, f"{stage}/{item_id}")
    return stored.number if stored else 0


def force(items: Items, item_id: str, stage: Stage, run_id: str) -> None:
    """Make the stage's stored results stale, once per run however often this is called."""

    def raised(stored: Generation | None) -> Generation | None:
        if stored and stored.raised_by == run_id:
            return None
        return Generation(number=stored.number + 1 if stored else 1, raised_by=run_id)

    _GENERATIONS.update(items, f"{stage}/{item_id}", raised)
