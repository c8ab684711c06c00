"""Erases a user's conversations, verdicts and quarantined records."""

from pydantic import BaseModel

from assay.conversations.intake.incoming import Preparer
from assay.conversations.intake.quarantine import erase_quarantined
from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.pseudonyms import ALREADY
from assay.warehouse import upkeep


class Erasure(BaseModel):
    user_id: str
    """The pseudonym, which is all that is kept."""
    conversations: int
    quarantined: int


def erase_user(pipeline: Pipeline, user_id: str) -> Erasure:
    """`user_id` is the user's own id, or the pseudonym that verdicts show. If this is interrupted, run it again."""
    pseudonyms, store = pipeline.pseudonyms, pipeline.store
    if pseudonyms.user(ALREADY + user_id) == user_id and store.knows(user_id):
        user = plain = user_id
    else:
        user, plain = pseudonyms.user(user_id), pseudonyms.caseless(user_id)
    # Marked before the other spellings are read, so that one which arrives meanwhile is either listed or refused.
    store.erased.add(plain)
    conversations = 0
    for spelling in {user, plain, *store.spellings(plain)}:
        owners = {spelling, *store.earlier_ids(spelling)}
        conversations += store.forget(spelling)
        for owner in owners:
            upkeep.forget_user(pipeline.runtime, owner)
    quarantined = erase_quarantined(store, user_id, Preparer(pseudonyms, pipeline.settings))
    return Erasure(user_id=user, conversations=conversations, quarantined=quarantined)
