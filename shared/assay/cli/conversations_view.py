"""Verdicts and conversations, for a terminal."""

import heapq
from collections.abc import Iterable, Iterator
from textwrap import indent

from assay.cli.common import print_table, say
from assay.conversations.judging import rates
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.models import Conversation
from assay.files.text import one_line, plural

_SHOWN = 50


def print_rates(counted: rates.Rates, judge: JudgeVersion) -> None:
    say(
        f"{plural(counted.conversations, 'conversation')}: {counted.judged:,} judged, {counted.pending:,} pending, "
        f"{counted.unjudged:,} unjudged."
    )
    for reason, number in counted.unjudged_reasons.items():
        say(f"  {number:,} unjudged: {reason}")
    if counted.judged:
        rows = []
        for name, number in counted.signals.items():
            rows.append((name, number))
            if name == "quality_issue":
                rows += sorted(
                    ((f"  {each}", n) for each, n in counted.dimensions.items() if n), key=lambda row: -row[1]
                )
        say()
        cells = [(name, f"{n:,} of {counted.judged:,}", f"{n / counted.judged:.1%}") for name, n in rows]
        print_table(["Signal", "Conversations", "Rate"], cells, right=["Conversations", "Rate"])
        say()
        if clean := sum(not number for number in counted.dimensions.values()):
            say(f"No finding on {clean} of the {len(counted.dimensions)} dimensions.")
    if counted.discarded:
        say(f"Discarded {plural(counted.discarded, 'finding')} whose evidence did not check out.")
    if counted.without_user:
        say(f"{counted.without_user:,} without a user, so left out of comparisons (--field user_id=PATH supplies one).")
    say(f"Judge version {judge.version}: {judge.model}, rubric {judge.rubric}.")
    if judge.provider == "local":
        say("The small local model is a poor judge: this shows that the pipeline works, not how good the agent is.")


def print_verdicts(verdicts: Iterable[Verdict], judge: JudgeVersion, versions: list[JudgeVersion]) -> None:
    newest: list[tuple[object, str, Verdict]] = []

    def remembered() -> Iterator[Verdict]:
        for verdict in verdicts:
            keep = heapq.heappush if len(newest) < _SHOWN else heapq.heappushpop
            keep(newest, (verdict.timestamp, verdict.conversation_id, verdict))
            yield verdict

    counted = rates.count(remembered(), judge.dimensions)
    if newest:
        rows = [
            (verdict.conversation_id, f"{verdict.timestamp:%Y-%m-%d %H:%M}", _cohorts(verdict), _gist(verdict))
            for *_, verdict in sorted(newest, reverse=True)
        ]
        print_table(["Conversation", "Time (UTC)", "Cohort", "Verdict"], rows)
        say(f"These are the newest {_SHOWN}; --json prints all.\n" if counted.conversations > _SHOWN else "")
    print_rates(counted, judge)
    if others := [f"{each.version} ({each.model})" for each in versions if each.version != judge.version]:
        say(f"Others, for --judge-version: {', '.join(others)}.")


def print_conversation(conversation: Conversation, verdict: Verdict | None, tool_chars: int | None) -> None:
    labels = {name: getattr(conversation, name) for name in ("user_id", "surface", "model", "prompt_version")}
    say(f"Conversation {conversation.conversation_id}")
    for name, value in (labels | {"cohort": _cohorts(conversation)}).items():
        if value:
            say(f"  {name}: {value}")
    say(f"  verdict: {_gist(verdict)}, by {verdict.judge_model}" if verdict else "  verdict: none")
    if verdict and verdict.discarded:
        say(f"  discarded for lack of evidence: {plural(verdict.discarded, 'finding')}")
    for number, message in enumerate(conversation.messages, conversation.offset):
        say(f"\n[{number}] {message.role}{' (error)' if message.is_error else ''}")
        # The margin keeps a message from passing for a finding.
        say(indent(message_text(message, tool_chars), "  | ", lambda line: True))
        for finding in verdict.findings if verdict else []:
            if finding.message == number:
                say(
                    f'  >> {finding.dimension}: {one_line(finding.summary, 500)}\n     "{one_line(finding.quote, 500)}"'
                )
        if verdict and verdict.confirmation and verdict.confirmation.message == number:
            say(f'  >> confirmed: "{one_line(verdict.confirmation.quote, 500)}"')


def _cohorts(labelled: Verdict | Conversation) -> str:
    return ", ".join(f"{experiment}={variant}" for experiment, variant in labelled.assignments.items())


def _gist(verdict: Verdict) -> str:
    if verdict.status != "judged":
        return f"{verdict.status}: {verdict.reason}" if verdict.reason else verdict.status
    flags = [flag for flag in ("confirmed", "ambiguous") if getattr(verdict, flag)]
    return ", ".join([*dict.fromkeys(finding.dimension for finding in verdict.findings), *flags]) or "no finding"
