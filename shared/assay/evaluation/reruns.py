"""The figures of one target's whole conversations, with those that say how far to trust the simulation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from pydantic import BaseModel

from assay.conversations.privacy.spans import PLACEHOLDER
from assay.core.prompts import as_text
from assay.evaluation.cases import Case
from assay.evaluation.results import SampleResult


class RerunFigures(BaseModel):
    conversations: int
    """Those that ran to an end. The means are over these."""
    turns: float | None
    """The user's messages."""
    cost_usd: float | None
    """The agent's alone."""
    k: int
    cases: int
    """Those whose k samples all have a result."""
    pass_k: float | None
    """The share of those cases that passed in every sample."""
    invented: int
    """Conversations in which a model made up a tool's result."""
    simulator_retried: int
    """Conversations in which a turn of the played user was thrown away, and a later try was used."""
    simulator_failed: int
    """Conversations that were given up for such faults. They are in no rate."""
    redacted: int = 0
    """Conversations in which the team's own tools were given a placeholder, and so could not find the real record."""


def rerun_figures(cases: Sequence[Case], results: Iterable[SampleResult], k: int) -> RerunFigures | None:
    """None when no case is a whole conversation."""
    whole = [each for each in results if cases[each.case].user]
    if not whole:
        return None
    ended, passes = [each for each in whole if each.error is None], defaultdict(list)
    for each in ended:
        if each.status != "error":
            passes[each.case].append(each.status == "passed")
    complete = [all(each) for each in passes.values() if len(each) == k]
    costs = [each.cost_usd for each in ended if each.cost_usd is not None]
    return RerunFigures(
        conversations=len(ended),
        turns=fmean(each.turns for each in ended) if ended else None,
        cost_usd=fmean(costs) if ended and len(costs) == len(ended) else None,
        k=k,
        cases=len(complete),
        pass_k=fmean(complete) if complete else None,
        invented=sum(each.used_invented_data for each in ended),
        simulator_retried=sum(bool(each.simulator_faults) for each in ended),
        simulator_failed=sum(bool(each.simulator_faults) for each in whole if each.error is not None),
        redacted=sum(map(_passed_a_placeholder, ended)),
    )


def _passed_a_placeholder(result: SampleResult) -> bool:
    own = {message.tool_call_id for message in result.messages if message.source == "own"}
    calls = (call for message in result.messages for call in message.tool_calls if call.id in own)
    return any(PLACEHOLDER.search(as_text(call.arguments)) for call in calls)
