"""A few quotes from an ingest run, which show what its rates stand for."""

from collections.abc import Iterable

from pydantic import BaseModel

from assay.conversations.judging.models import DISSATISFACTION, Verdict

_EXAMPLES_OF_A_KIND = 2


class QuotedExample(BaseModel):
    kind: str
    """`dissatisfaction`, `confirmed`, or a dimension."""
    conversation_id: str
    message: int
    quote: str


def examples_among(verdicts: Iterable[Verdict]) -> list[QuotedExample]:
    """The first few complaints, then confirmed successes, then faults of the agent."""
    complaints: list[QuotedExample] = []
    successes: list[QuotedExample] = []
    faults: list[QuotedExample] = []
    for verdict in verdicts:
        complaint = next((each for each in verdict.findings if each.dimension == DISSATISFACTION), None)
        fault = next((each for each in verdict.findings if each.dimension != DISSATISFACTION), None)
        for examples, kind, found in (
            (complaints, DISSATISFACTION, complaint),
            (successes, "confirmed", verdict.confirmation),
            (faults, fault.dimension if fault else "", fault),
        ):
            if found and len(examples) < _EXAMPLES_OF_A_KIND:
                name = verdict.conversation_id
                examples.append(
                    QuotedExample(kind=kind, conversation_id=name, message=found.message, quote=found.quote)
                )
    return [*complaints, *successes, *faults]
