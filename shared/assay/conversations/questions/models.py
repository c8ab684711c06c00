"""A question, and one conversation's answer to it."""

import re

from pydantic import BaseModel, ConfigDict

from assay.conversations.judging.models import Quote
from assay.errors import InputError
from assay.records import Record
from assay.settings import Endpoint

LONGEST_QUESTION = 1000
_OPEN_QUESTION = re.compile(r"(what|which|who|why|how)\b", re.IGNORECASE)


class Question(BaseModel):
    """The wording and the model that answers it. A change of either gives other answers."""

    model_config = ConfigDict(frozen=True)

    text: str
    endpoint: Endpoint


class Answer(Record):
    yes: bool | None = None
    """None is unclear, which is neither a yes nor a no."""
    evidence: Quote | None = None
    """Every yes has it, in the transcript's own words."""
    conversation_id: str = ""


def checked_wording(typed: str) -> str:
    text = " ".join(typed.split())
    if not any(map(str.isalpha, text)):
        raise InputError('the question is empty; ask one such as "Did the user ask for a refund?"')
    if len(text) > LONGEST_QUESTION:
        raise InputError(f"a question may have {LONGEST_QUESTION:,} characters, and this has {len(text):,}; shorten it")
    if _OPEN_QUESTION.match(text):
        raise InputError(
            f"{text!r} has no yes-or-no answer. Ask about one conversation, as in "
            '"Did the user ask for a refund?", and Assay counts how often'
        )
    return text
