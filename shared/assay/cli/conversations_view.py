"""Verdicts and conversations, for a terminal."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from textwrap import indent
from typing import get_args

from assay.cli.common import print_table, say
from assay.conversations.judging import rates
from assay.conversations.judging.models import Finding, JudgeVersion, TaskOutcome, Verdict
from assay.conversations.judging.rendering import message_text
from assay.conversations.judging.screening import EVERYONE, ScreenCounts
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
        _print_signals(counted, judge)
    if EVERYONE in counted.screen and counted.screen[EVERYONE].cleared:
        _print_screening(counted.screen)
    if counted.discarded:
        say(f"Discarded {plural(counted.discarded, 'finding')} whose evidence did not check out.")
    if counted.without_user:
        say(f"{counted.without_user:,} without a user, so left out of comparisons (--field user_id=PATH supplies one).")
    policy = f", policy {judge.policy}" if judge.policy else ""
    screen = f", screened by {judge.screen_model}" if judge.screen_model else ""
    say(f"Judge version {judge.version}: {judge.model}, rubric {judge.rubric}{policy}{screen}.")
    if judge.provider == "local" and not judge.not_checked:
        say("A small local model cannot fill in a rubric: this shows that the pipeline works, and no more.")


def _print_signals(counted: rates.Rates, judge: JudgeVersion) -> None:
    def row(name: str, number: int) -> tuple[str, str, str]:
        if name in judge.not_checked:
            return name, "not checked", "-"
        return name, f"{number:,} of {counted.judged:,}", f"{number / counted.judged:.1%}"

    found = sorted((pair for pair in counted.dimensions.items() if pair[1]), key=lambda pair: -pair[1])
    rows = []
    for name, number in counted.signals.items():
        rows.append(row(name, number))
        if name == "quality_issue":
            rows += [row(f"  {dimension}", count) for dimension, count in found]
    say()
    print_table(["Signal", "Conversations", "Rate"], rows, right=["Conversations", "Rate"])
    say()
    if counted.outcomes:
        said = (f"{counted.outcomes[name]:,} {name}" for name in get_args(TaskOutcome) if name in counted.outcomes)
        say(f"Outcomes: {', '.join(said)}.")
    checked = [name for name in counted.dimensions if name not in judge.not_checked]
    if unchecked := len(counted.dimensions) - len(checked):
        say(f"Not checked: the outcome, and {plural(unchecked, 'dimension')} of the rubric. They need a larger model.")
    if clean := sum(not counted.dimensions[name] for name in checked):
        say(f"No major finding on {clean} of the {len(checked)} dimensions.")


def _print_screening(counts: Mapping[str, ScreenCounts]) -> None:
    numbers = ["Passed on", "Cleared", "Missed in the audit", "Corrected rate (95%)"]
    rows = [
        (
            group,
            signal,
            f"{each.passed_on:,}",
            f"{each.cleared + each.audited:,}",
            f"{each.missed[signal]:,} of {each.audited:,}",
            f"{_percent(rate.rate)} ({_percent(rate.interval[0])} to {_percent(rate.interval[1])})",
        )
        for group, each in sorted(counts.items(), key=lambda pair: (pair[0] != EVERYONE, pair[0]))
        for signal, rate in each.corrected.items()
    ]
    say("\nThe rates above lack what the screen missed. Its audit corrects them:\n")
    print_table(["Cohort", "Signal", *numbers], rows, right=numbers)
    say()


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


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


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
