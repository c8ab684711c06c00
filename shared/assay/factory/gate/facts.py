"""The facts that a draft states otherwise than the live prompt.

An output that repeats its own prompt's facts is faithful, so no grade of outputs can tell that a prompt is wrong.
"""

import re
from collections import Counter

from pydantic import BaseModel

from assay.evaluation.checks.criteria import holds
from assay.evaluation.checks.grader import JUDGE_TOKENS
from assay.factory.access import ModelAccess, prompt
from assay.factory.results import ChangedFact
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
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


class FactForm(BaseModel):
    live_quote: str
    draft_quote: str
    contradicts: bool


class FactsForm(BaseModel):
    changed_facts: list[FactForm]


def changed_facts(
    access: ModelAccess, live: str, draft: str, policy: str = "", scope: str = "replies"
) -> list[ChangedFact]:
    """Code finds a changed quantity, whatever the judge is worth. The judge finds the rest, and must quote both."""
    found = changed_quantities(live, draft)
    old_lines, old_sentences = set(live.splitlines()), set(sentences(live))
    new_text = "\n".join(line for line in draft.splitlines() if line not in old_lines)
    if not new_text.strip():
        return found
    changed = [sentence for sentence in sentences(new_text) if sentence not in old_sentences]
    user = f"{fence('live prompt', live)}\n{fence('new lines', new_text)}"
    if policy:
        user += (
            f"\n{fence('policy', policy)}\nA new line that corrects the prompt to agree with the policy is no change."
        )
    request = access.request("judge", system=prompt("changed_facts"), user=user, max_tokens=JUDGE_TOKENS, scope=scope)
    for each in access.session.reply_as(request, FactsForm).value.changed_facts:
        is_quoted = holds(live, each.live_quote) and holds(new_text, each.draft_quote)
        is_known = any(holds(each.live_quote, fact.live) or holds(fact.live, each.live_quote) for fact in found)
        # The new figure may be one that the live prompt already gives for something else.
        is_new = not holds(live, each.draft_quote) or any(holds(sentence, each.draft_quote) for sentence in changed)
        if each.contradicts and is_quoted and is_new and not is_known and each.live_quote != each.draft_quote:
            found.append(ChangedFact(live=each.live_quote, draft=each.draft_quote))
    return found


def changed_quantities(live: str, draft: str) -> list[ChangedFact]:
    """Each quantity that is stated less often, with one of its sort stated more. Adding or dropping is no change."""
    found = []
    for pattern in _QUANTITIES:
        texts = pattern.findall(live), pattern.findall(draft)
        spelling = {_meaning(text): text for each in texts for text in each}
        before, after = (Counter(map(_meaning, each)) for each in texts)
        pairs = zip(before - after, after - before, strict=False)
        found += [ChangedFact(live=spelling[gone], draft=spelling[new]) for gone, new in pairs]
    return found


def quantities(text: str) -> set[tuple[str, ...]]:
    """The times, prices and percentages that it states, each in one spelling."""
    return {_meaning(found) for pattern in _QUANTITIES for found in pattern.findall(text)}


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def _meaning(quantity: str) -> tuple[str, ...]:
    """One form for "5-7 Days" and "5 to 7 day"."""
    return tuple(
        word.removesuffix("s") for word in re.findall(rf"{_NUMBER}|\w+|[$€£¥%]", quantity.lower()) if word != "to"
    )
