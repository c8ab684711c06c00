"""Finds the conversations whose words a category repeats, so that it can be erased with them.

The author model sees no transcript. A user's words reach it only where the judge's summary of a finding repeats them.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache

from assay.conversations.judging.rendering import message_text
from assay.conversations.store import ConversationStore
from assay.insights.categories import words_of
from assay.insights.diagnosis.categories import SortedFinding
from assay.insights.diagnosis.results import Complaint

_MOST_USERS = 5
"""A term in the findings of more users than this identifies none of them."""
_PHRASE_WORDS = 3


def add_sources(
    store: ConversationStore, complaints: Sequence[Complaint], findings: Sequence[SortedFinding], prompt: str
) -> None:
    """Every finding is searched for every category, since the model names all categories in one reply."""
    by_term: dict[str, list[SortedFinding]] = defaultdict(list)
    for found in findings:
        for term in _terms(found.finding.summary):
            by_term[term].append(found)

    @cache
    def terms_said_in(conversation_id: str) -> Container[str]:
        conversation = store.load(conversation_id)
        if conversation is None:  # It was erased during the run, so any word may have been its own.
            return by_term
        return _terms("\n".join(map(message_text, conversation.messages))).intersection(by_term)

    in_prompt = _terms(prompt)
    for complaint in complaints:
        groups = {
            tuple(
                sorted({each.conversation_id for each in by_term[term] if term in terms_said_in(each.conversation_id)})
            )
            for term in _terms(_written_by_model(complaint)) - in_prompt
            if 0 < len({each.folder for each in by_term.get(term, ())}) <= _MOST_USERS
        }
        complaint.sources = [list(group) for group in sorted(groups) if group]


def _written_by_model(complaint: Complaint) -> str:
    parts = [complaint.name, complaint.description]
    if hypothesis := complaint.hypothesis:
        parts += [hypothesis.explanation, hypothesis.new_text or ""]
        if candidate := hypothesis.candidate:
            parts += [candidate.intended_behaviour, candidate.regression_risk]
    return "\n".join(parts)


def _terms(text: str) -> set[str]:
    """Words and short phrases, since common words in a rare order can identify a user too."""
    words = words_of(text.casefold())
    return {*words, *(" ".join(words[at : at + _PHRASE_WORDS]) for at in range(len(words)))}
