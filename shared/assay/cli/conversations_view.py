"""Verdicts and conversations, for a terminal."""

import heapq
from collections.abc import Iterator
from textwrap import indent

from assay.cli.terminal import print_table, say, show
from assay.conversations.judging import rates
from assay.conversations.judging.models import Finding, Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.logs.transcript import INCOMPLETE
from assay.conversations.models import Conversation
from assay.files.text import one_line, plural
from assay.report.views import conversations as view
from assay.services.conversations import VerdictListing

_SHOWN = 50


def print_verdicts(listings: list[VerdictListing]) -> None:
    for number, listing in enumerate(listings):
        if number:
            say()
        _print_listing(listing, listing.scope.title(len(listings)))


def _print_listing(listing: VerdictListing, whose: str) -> None:
    judge = listing.scope.judge
    newest: list[tuple[object, str, Verdict]] = []

    def remembered() -> Iterator[Verdict]:
        for verdict in listing.verdicts:
            keep = heapq.heappush if len(newest) < _SHOWN else heapq.heappushpop
            keep(newest, (verdict.timestamp, verdict.conversation_id, verdict))
            yield verdict

    counted = rates.count(remembered(), judge)
    if newest:
        rows = [
            (verdict.conversation_id, f"{verdict.timestamp:%Y-%m-%d %H:%M}", _cohorts(verdict), _gist(verdict))
            for *_, verdict in sorted(newest, reverse=True)
        ]
        print_table(["Conversation", "Time (UTC)", "Cohort", "Verdict"], rows)
        say(f"These are the newest {_SHOWN}; --json prints all.\n" if counted.conversations > _SHOWN else "")
    show(view.rates(counted, judge, whose))
    if others := [f"{each.version} ({each.model})" for each in listing.versions if each.version != judge.version]:
        say(f"Others, for --judge-version: {', '.join(others)}.")


def print_conversation(conversation: Conversation, verdict: Verdict | None, tool_chars: int | None) -> None:
    labels = {name: getattr(conversation, name) for name in ("user_id", "surface", "model", "prompt_version")}
    say(f"Conversation {conversation.conversation_id}")
    for name, value in (labels | {"cohort": _cohorts(conversation)}).items():
        if value:
            say(f"  {name}: {value}")
    say(f"  verdict: {_gist(verdict)}, by {verdict.judge_model}" if verdict else "  verdict: none")
    if conversation.incomplete and not verdict:
        say(f"  incomplete: {INCOMPLETE[conversation.incomplete]}")
    if verdict and verdict.goal:
        say(f"  goal: {one_line(verdict.goal, 500)}")
    if verdict and verdict.screen:
        say(f"  screen: {verdict.screen.replace('_', ' ')}")
    if verdict and verdict.not_checked:
        say(f"  not checked: {', '.join(verdict.not_checked)}")
    if verdict and verdict.discarded:
        say(f"  discarded for lack of evidence: {plural(verdict.discarded, 'finding')}")
    for number, message in enumerate(conversation.messages, conversation.offset):
        say(f"\n[{number}] {message.role}{' (error)' if message.is_error else ''}")
        # The margin keeps a message from passing for a finding.
        say(indent(message_text(message, tool_chars), "  | ", lambda line: True))
        for finding in [*verdict.findings, *verdict.minor] if verdict else []:
            if finding.message == number:
                _print_finding(finding)
        if verdict and verdict.confirmation and verdict.confirmation.message == number:
            say(f'  >> confirmed: "{one_line(verdict.confirmation.quote, 500)}"')


def _cohorts(labelled: Verdict | Conversation) -> str:
    return ", ".join(f"{experiment}={variant}" for experiment, variant in labelled.assignments.items())


def _print_finding(finding: Finding) -> None:
    severity = " (minor)" if finding.severity == "minor" else ""
    say(f"  >> {finding.dimension}{severity}: {one_line(finding.summary, 500)}")
    say(f'     "{one_line(finding.quote, 500)}"')
    if finding.rule:
        say(f'     policy: "{one_line(finding.rule, 500)}"')


def _gist(verdict: Verdict) -> str:
    if verdict.status != "judged":
        return f"{verdict.status}: {verdict.reason}" if verdict.reason else verdict.status
    words = list(dict.fromkeys(finding.dimension for finding in verdict.findings))
    words += [flag for flag in ("confirmed", "ambiguous") if verdict.flag(flag)]
    if verdict.minor:
        words.append(f"{len(verdict.minor)} minor")
    found = ", ".join(words) or ("no complaint; the rest not checked" if verdict.not_checked else "no finding")
    return f"{verdict.outcome}; {found}" if verdict.outcome else found
