"""Finds the conversations whose words a category repeats, so that it can be erased with them.

A user's words reach the author model in the judge's summaries of findings, and in the passages that the tracer reads.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache

from assay.conversations.judging import counts
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.insights.categories import words_of
from assay.insights.diagnosis.categories import SortedFinding
from assay.insights.diagnosis.gathering import Gathered
from assay.insights.diagnosis.results import Complaint, Diagnosis
from assay.insights.diagnosis.tracing import tracing_request
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import literal

_MOST_USERS = 5
"""A term in the findings of more users than this identifies none of them."""
_PHRASE_WORDS = 3
_COMPARED = 400
"""How many conversations are read to tell whether a term is common."""


def add_sources(store: ConversationStore, complaints: Sequence[Complaint], seen: Gathered) -> None:
    """Every finding is searched for every category, since the model names all categories in one reply."""
    by_term: dict[str, list[SortedFinding]] = defaultdict(list)
    for each in seen.findings:
        for term in _terms(each.finding.summary):
            by_term[term].append(each)

    @cache
    def terms_said_in(conversation_id: str) -> Container[str]:
        conversation = store.load(conversation_id)
        if conversation is None:  # It was erased during the run, so any word may have been its own.
            return by_term
        return _terms("\n".join(map(message_text, conversation.messages))).intersection(by_term)

    # What the tracer is told besides its examples holds no user's words.
    in_prompt, in_briefing = _terms(seen.subject.instructions.text), _terms(tracing_request(seen.subject).system)
    for complaint in complaints:
        traced = _written_by_tracer(complaint)
        groups = {
            tuple(sorted({each.conversation_id for each in found if term in terms_said_in(each.conversation_id)}))
            for term in _terms(f"{complaint.name}\n{complaint.description}\n{traced}") - in_prompt
            if (found := by_term.get(term)) and len({each.folder for each in found}) <= _MOST_USERS
        }
        shown = [each for each in seen.findings if each.passage and each.category == complaint.id]
        groups |= _quoted_from(shown, _terms(traced) - in_briefing)
        complaint.sources = [list(group) for group in sorted(groups) if group]


def identifying_terms(runtime: Runtime, diagnosis: Diagnosis, complaint: Complaint) -> list[str]:
    """Those of its name and description alone that tie it to its `sources`, unless many users say them too."""
    store, verdicts = ConversationStore(runtime.blobs, runtime.items), VerdictStore(runtime.items)
    wording = _terms(f"{complaint.name}\n{complaint.description}") - _terms(diagnosis.prompt)

    def said_in(name: str) -> tuple[str, set[str]]:
        conversation = store.load(name) or Conversation()
        return conversation.user_id or name, wording & _terms("\n".join(map(message_text, conversation.messages)))

    groups = [set(group) for group in complaint.sources or []]
    repeated: dict[str, set[str]] = defaultdict(set)
    for name in set[str]().union(*groups):
        verdict = verdicts.get(diagnosis.judge_version, name)
        summaries = "\n".join(each.summary for each in verdict.findings) if verdict else ""
        for term in _terms(summaries) & said_in(name)[1]:
            repeated[term].add(name)
    if not (rare := [term for term, names in repeated.items() if any(group <= names for group in groups)]):
        return []
    others = counts.sample(Snapshot(runtime), f"judge_version = {literal(diagnosis.judge_version)}", _COMPARED)
    said = in_order(said_in, others, runtime.host.io_workers)
    return sorted(term for term in rare if len({user for user, terms in said if term in terms}) <= _MOST_USERS)


def _quoted_from(examples: Sequence[SortedFinding], written: set[str]) -> set[tuple[str, ...]]:
    """For each written term, the conversations whose passages have it. Each example is of another user."""
    said = {each.conversation_id: _terms(each.passage) & written for each in examples}
    groups = {tuple(sorted(name for name, terms in said.items() if term in terms)) for term in written}
    return {group for group in groups if len(group) <= _MOST_USERS}


def _written_by_tracer(complaint: Complaint) -> str:
    hypothesis, candidate = complaint.hypothesis, complaint.candidate
    parts = [hypothesis.explanation, hypothesis.new_text or ""] if hypothesis else []
    parts += [candidate.intended_behaviour, candidate.regression_risk] if candidate else []
    return "\n".join(parts)


def _terms(text: str) -> set[str]:
    """Words and short phrases, since common words in a rare order can identify a user too."""
    words = words_of(text.casefold())
    return {*words, *(" ".join(words[at : at + _PHRASE_WORDS]) for at in range(len(words)))}
