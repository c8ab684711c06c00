"""The facts that a draft states otherwise than the live prompt.

An output that repeats its own prompt's facts is faithful, so no grade of outputs can tell that a prompt is wrong.
"""

import re

from pydantic import BaseModel

from assay.factory.judge import JUDGE_TOKENS, holds
from assay.factory.results import ChangedFact
from assay.factory.work import Work, prompt
from assay.files.text import fence

_NUMBER = r"\d+(?:[.,]\d+)*"
_QUANTITIES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\w.,]){_NUMBER}(?: ?(?:to|-|–) ?{_NUMBER})?[ -](?:\w+ )?(?:minute|hour|day|week|month|year)s?\b",
        rf"[$€£¥] ?{_NUMBER}|(?<![\w.,]){_NUMBER} ?(?:[€£]|(?:dollars|euros|pounds|USD|EUR|GBP)\b)",
        rf"(?<![\w.,]){_NUMBER} ?(?:%|percent\b)",
    )
]
"""Times, prices and percentages."""


class FactForm(BaseModel):
    live_quote: str
    draft_quote: str
    contradicts: bool


class FactsForm(BaseModel):
    changed_facts: list[FactForm]


def changed_facts(work: Work, live: str, draft: str) -> list[ChangedFact]:
    """Code finds a changed quantity, whatever the judge is worth. The judge finds the rest, and must quote both."""
    found = changed_quantities(live, draft)
    old_lines = set(live.splitlines())
    new_text = "\n".join(line for line in draft.splitlines() if line not in old_lines)
    if not new_text.strip():
        return found
    user = f"{fence('live prompt', live)}\n{fence('new lines', new_text)}"
    request = work.request("judge", system=prompt("changed_facts"), user=user, max_tokens=JUDGE_TOKENS)
    for each in work.session.reply_as(request, FactsForm).value.changed_facts:
        is_quoted = holds(live, each.live_quote) and holds(new_text, each.draft_quote)
        is_known = any(holds(each.live_quote, fact.live) or holds(fact.live, each.live_quote) for fact in found)
        if each.contradicts and is_quoted and not is_known and not holds(live, each.draft_quote):
            found.append(ChangedFact(live=each.live_quote, draft=each.draft_quote))
    return found


def changed_quantities(live: str, draft: str) -> list[ChangedFact]:
    """Each quantity that is gone, with a new one of its sort. One that is only added or only dropped is no change."""
    found = []
    for pattern in _QUANTITIES:
        before, after = ({_meaning(text): text for text in pattern.findall(each)} for each in (live, draft))
        gone = [text for meaning, text in before.items() if meaning not in after]
        new = [text for meaning, text in after.items() if meaning not in before]
        found += [ChangedFact(live=old, draft=other) for old, other in zip(gone, new, strict=False)]
    return found


def _meaning(quantity: str) -> tuple[str, ...]:
    """One form for "5-7 Days" and "5 to 7 day"."""
    return tuple(
        word.removesuffix("s") for word in re.findall(rf"{_NUMBER}|\w+|[$€£¥%]", quantity.lower()) if word != "to"
    )
