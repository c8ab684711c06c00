"""Records of one conversation that name different cohorts."""

from collections.abc import Callable, Mapping

from pydantic import BaseModel, Field

from assay.conversations.logs.continuation import goes_on, says_more
from assay.conversations.models import Conversation
from assay.core.messages import Message

CONFLICT = (
    "conflict: other messages have this conversation_id under another cohort. Give each run its own ids or, if the "
    "first cohort is wrong, correct it with: assay conversations assign ID EXPERIMENT=VARIANT"
)


class CohortClaims(BaseModel):
    """Each field goes by experiment."""

    claimed: dict[str, list[str]] = Field(default_factory=dict)
    """Every variant that was named, once there are two."""
    refused: dict[str, list[str]] = Field(default_factory=dict)
    """The variants of other runs under this id. Their later parts are refused too."""
    corrections: dict[str, str] = Field(default_factory=dict)

    def noting(self, standing: Mapping[str, str], *claims: Mapping[str, str]) -> "CohortClaims":
        claimed = dict(self.claimed)
        for claim in claims:
            for experiment, variant in _rivals(standing, claim).items():
                claimed[experiment] = sorted({*claimed.get(experiment, []), standing[experiment], variant})
        return self if claimed == self.claimed else self.model_copy(update={"claimed": claimed})

    def refusing(self, standing: Mapping[str, str], claim: Mapping[str, str]) -> "CohortClaims":
        refused = dict(self.refused)
        for experiment, variant in _rivals(standing, claim).items():
            refused[experiment] = sorted({*refused.get(experiment, []), variant})
        return self.noting(standing, claim).model_copy(update={"refused": refused})

    def correcting(self, assignments: Mapping[str, str]) -> "CohortClaims":
        return self.model_copy(update={"corrections": self.corrections | dict(assignments)})

    def conflicts(self, standing: Mapping[str, str]) -> dict[str, list[str]]:
        return {
            experiment: sorted(variants, key=lambda variant: variant != standing[experiment])
            for experiment, variants in self.claimed.items()
            if experiment not in self.corrections
        }

    def refusal(
        self, standing: Mapping[str, str], record: Conversation, held: Callable[[], dict[int, Message]], *, ended: bool
    ) -> str | None:
        """A record that goes on with the conversation is taken, under the first cohort. Another run's is not."""
        rivals = _rivals(standing, record.assignments)
        if not rivals:
            return None
        if record.messages and not says_more(record, held()):
            return None
        if any(variant in self.refused.get(experiment, []) for experiment, variant in rivals.items()):
            return CONFLICT
        return None if goes_on(record, held(), ended=ended) else CONFLICT


def _rivals(standing: Mapping[str, str], claim: Mapping[str, str]) -> dict[str, str]:
    return {name: variant for name, variant in claim.items() if standing.get(name, variant) != variant}
