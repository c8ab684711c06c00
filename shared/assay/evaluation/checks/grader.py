"""Runs a case's checks on an output."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from assay.core.prompts import Prompt
from assay.evaluation.cases import CODE_TYPES, Case, Check
from assay.evaluation.checks import conversation, judged
from assay.evaluation.checks.base import (
    CannotCheck,
    Judge,
    Observation,
    Question,
    Subject,
    TooSlow,
    as_printed,
    judge_prompt,
)
from assay.evaluation.checks.code import transformed
from assay.evaluation.checks.kinds import ASK_JUDGE, BY_CODE, JUDGED, SCORING, SET, TYPES
from assay.evaluation.checks.programs import check_code
from assay.evaluation.checks.structure import wanted_state
from assay.evaluation.results import CheckResult, Output, Status
from assay.files.documents import map_texts
from assay.files.text import did_you_mean
from assay.llm import prices
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import Overflow, Unusable
from assay.llm.gateway import Session, schema_of
from assay.records import digest

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_EXPECTED = Check(type="expected")
_NO_PROMPT = Prompt()
_PROMPTS = ("rubric", "expected", "criteria", "hand_offs", "turn", "turn_clean")
_TIMEOUTS_ALLOWED = 3
JUDGE_TOKENS = 4000
_ANY_JUDGE = Judge(context=1000, is_small=False)
_REPLY_TOKENS, _RULING_TOKENS, _SCORING_TOKENS = 400, 300, 800


@dataclass(frozen=True)
class Grader:
    session: Session
    sample: int | str = 0
    """Another value asks the judge afresh."""
    compares_prompts: bool = False
    shared_prompt: str = ""
    """The lines that the compared prompts have in common. Unlike either prompt, they can stand in for a policy."""
    _judges: dict[str, conversation.ConversationJudge] = field(default_factory=dict, init=False)
    _timeouts: Counter[str] = field(default_factory=Counter, init=False)

    def grade(self, case: Case, output: Output, prompt: Prompt = _NO_PROMPT) -> list[CheckResult]:
        """A result for each check, and a failed one of type `reply` when the output is no answer."""
        failure = _failure(case, output)
        checks = _checks(case, output if failure else None)
        results = [result for check in checks for result in self.check(check, case, output, prompt)]
        if reason := failure or _blank_field(output, prompt):
            results.append(CheckResult(type="reply", status="failed", reason=reason))
        return results

    def check(self, check: Check, case: Case, output: Output, prompt: Prompt = _NO_PROMPT) -> list[CheckResult]:
        """The result of one check, after those of its members or parts."""
        return self._run(check, case, output, prompt)[0]

    def ask(self, check: Check, case: Case, output: Output, prompt: Prompt = _NO_PROMPT) -> Observation:
        """The judge's word on one check. Raises `Unusable` or `CannotCheck` when it gives none."""
        subject = transformed(self._subject(check, case, output, prompt))
        if judged.is_obvious(subject):
            return Observation(True, "the reply is the expected answer")
        question, request = self._question(subject)
        return question.read(self.session.reply_as(request, question.form).value)

    def planned_calls(
        self, case: Case, output: Output | None, prompt: Prompt = _NO_PROMPT
    ) -> Iterator[Request | PlannedCall]:
        """What `grade` would ask the judge. `output` is None when it is not known yet."""
        for check in _checks(case, output if output and _failure(case, output) else None):
            for each in check.with_members():
                if each.base_type not in ASK_JUDGE or fault(each, case):
                    continue
                subject = self._subject(each, case, output or Output(), prompt)
                if each.base_type == conversation.TYPE:
                    yield from self._judge(each, prompt).planned_calls(subject, is_known=output is not None)
                    continue
                request = self._question(subject)[1]
                if output is None or each.transforms:
                    tokens = prices.tokens(request.system + request.user) + _REPLY_TOKENS
                    written = _SCORING_TOKENS if each.base_type in SCORING else _RULING_TOKENS
                    yield PlannedCall(role="judge", input_tokens=tokens, output_tokens=written)
                elif not judged.is_obvious(subject):
                    yield request

    @staticmethod
    def asks_judge(case: Case) -> bool:
        return any(map(_is_judged, _checks(case)))

    @staticmethod
    def identity() -> list[str]:
        """Besides the checks and the judge's model, what determines a grade."""
        return [judge_prompt(name) for name in _PROMPTS]

    def _run(self, check: Check, case: Case, output: Output, prompt: Prompt) -> tuple[list[CheckResult], float]:
        """Its result, after those of its members, and its score."""
        members = [self._run(member, case, output, prompt) for member in check.members]
        results = [each.model_copy(update={"in_set": True}) for made, _ in members for each in made]
        try:
            _check_type(check)
            seen = _of_set(check, members) if check.base_type == SET else self._observe(check, case, output, prompt)
        except (CannotCheck, Unusable) as error:
            retry = not isinstance(error, CannotCheck | Overflow) or any(each.retry for each in results)
            return [*results, CheckResult(type=check.type, status="error", reason=str(error), retry=retry)], 0
        passed = seen.holds != check.negated
        status: Status = "passed" if passed or check.weight == 0 else "failed"
        results += [*seen.parts, _result(check.type, status, seen.fact)]
        return results, float(passed) if seen.score is None or check.negated else seen.score

    def _observe(self, check: Check, case: Case, output: Output, prompt: Prompt) -> Observation:
        if check.base_type == conversation.TYPE:
            return self._judge(check, prompt).observe(self.session, Subject(check, case, output, prompt))
        # Without this, a slow pattern would cost its time limit on each of thousands of cases.
        if self._timeouts and self._timeouts[_slow_part(check)] >= _TIMEOUTS_ALLOWED:
            raise CannotCheck(f"it was given up after {_TIMEOUTS_ALLOWED} timeouts")
        try:
            if check.base_type in JUDGED:
                return self.ask(check, case, output, prompt)
            return BY_CODE[check.base_type](transformed(self._subject(check, case, output, prompt)))
        except TooSlow:
            self._timeouts[_slow_part(check)] += 1
            raise
        except RecursionError:
            raise CannotCheck("the reply or the schema is nested too deep") from None

    def _judge(self, check: Check, prompt: Prompt) -> conversation.ConversationJudge:
        stand_in = self.shared_prompt if self.compares_prompts else prompt.system
        if (key := digest(check.identity(), stand_in)) not in self._judges:
            self._judges[key] = conversation.ConversationJudge(self.session.gateway, check, stand_in, self.sample)
        return self._judges[key]

    def _subject(self, check: Check, case: Case, output: Output, prompt: Prompt) -> Subject:
        fills = case.fills_placeholders and check.base_type not in CODE_TYPES and check.type != "criteria"
        if fills and (value := _filled(check.value, case)) != check.value:
            check = check.model_copy(update={"value": value})
        return Subject(check, _as_read(case, prompt), case.as_checked(output), prompt, self.compares_prompts)

    def _question(self, subject: Subject) -> tuple[Question, Request]:
        settings = self.session.gateway.settings
        judge = Judge(settings.context_for("judge"), is_small=settings.provider_for("judge") == "local")
        asked = JUDGED[subject.check.base_type](subject, judge)
        return asked, Request(
            role="judge",
            system=asked.system,
            user=asked.user,
            schema=schema_of(asked.form),
            max_tokens=JUDGE_TOKENS,
            sample=self.sample,
            scope=subject.case.replies,
        )


@lru_cache(maxsize=1024)
def _result(kind: str, status: Status, reason: str) -> CheckResult:
    """Thousands of cases pass a check for one reason, and can share one result."""
    return CheckResult(type=kind, status=status, reason=reason)


def fault(check: Check, case: Case | None = None) -> str | None:
    """Why a check can never be run, whatever the reply."""
    for each in check.with_members():
        subject = Subject(each, _as_read(case or Case(expected="any"), _NO_PROMPT), Output())
        try:
            _check_type(each)
            check_code(each)
            if each.base_type in JUDGED:
                if case or each.base_type != "turn":  # That one depends on its case.
                    JUDGED[each.base_type](subject, _ANY_JUDGE)
            elif each.base_type == "final-state":
                wanted_state(subject)
            elif each.base_type == conversation.TYPE:
                conversation.own_standard(each)
            elif each.base_type not in (SET, *CODE_TYPES) and not _PLACEHOLDER.search(as_printed(each.value)):
                BY_CODE[each.base_type](subject)
        except CannotCheck as error:
            return f"{each.type}: {error}"
    return None


def inputs_named(check: Check) -> list[str]:
    """By the placeholders in its value. The braces in code are its own."""
    values = (
        as_printed(each.value)
        for each in check.with_members()
        if each.base_type not in (*CODE_TYPES, conversation.TYPE)
    )
    return [name for value in values for name in _PLACEHOLDER.findall(value)]


def _slow_part(check: Check) -> str:
    return as_printed([check.value, check.transforms])


def _check_type(check: Check) -> None:
    if check.unsupported:
        raise CannotCheck(check.unsupported)
    if check.base_type not in TYPES:
        raise CannotCheck(f"Assay has no {check.base_type} check{did_you_mean(check.base_type, TYPES)}")
    if (check.base_type == SET) != bool(check.members):
        raise CannotCheck(f"an {SET} lists its checks under assert, and no other check does")


def _of_set(check: Check, members: list[tuple[list[CheckResult], float]]) -> Observation:
    """Every member passes or, given a threshold, their weighted mean score reaches it."""
    own = [results[-1] for results, _ in members]
    if errors := [each for each in own if each.status == "error"]:
        raise CannotCheck(f"{errors[0].type}: {errors[0].reason}")
    weights = [1 if member.weight is None else member.weight for member in check.members]
    score = sum(weight * score for weight, (_, score) in zip(weights, members, strict=True)) / (sum(weights) or 1)
    if check.threshold is not None:
        return Observation(score >= check.threshold, f"it scores {score:.2f}, against {check.threshold:g}", score)
    failed = [f"{each.type}: {each.reason}" for each in own if each.status == "failed"]
    return Observation(not failed, "; ".join(failed) or "every member passes", score)


def _checks(case: Case, failed: Output | None = None) -> list[Check]:
    """A case's `expected` is a check of its own.

    Once an output has `failed`, the judge is not paid to say so. It still scores one that was written to its end.
    """
    checks = case.checks
    if case.expected is not None and not any(map(_compares_with_expected, checks)):
        checks = [*checks, _EXPECTED]
    if failed is None:
        return checks
    return [check for check in checks if not _is_judged(check) or (check.type in SCORING and not failed.failure)]


def _is_judged(check: Check) -> bool:
    return any(each.base_type in ASK_JUDGE for each in check.with_members())


def _as_read(case: Case, prompt: Prompt) -> Case:
    """To a check, a case's conversation is one more input."""
    return case.model_copy(update={"input": case.given(prompt.tools)}) if case.messages else case


def _blank_field(output: Output, prompt: Prompt) -> str | None:
    """A required text that says nothing. An empty list may well be the right answer."""
    fields = (prompt.output_schema or {}).get("properties", {}) if isinstance(output.output, dict) else {}
    for name, schema in fields.items():
        value = output.output.get(name)
        is_blank = isinstance(value, str) and not value.strip() and value not in schema.get("enum", [])
        if is_blank and schema.get("type") == "string":
            return f"{name} is empty; mark it `required: false` if that is allowed"
    return None


def _failure(case: Case, output: Output) -> str | None:
    if output.violations:
        return f"the reply breaks the output schema: {output.violations[0]}"
    if output.failure or output.text.strip() or output.tool_calls or output.earlier:
        return output.failure
    is_wanted = any(check.type == "equals" and check.value == output.text for check in case.checks)
    return None if is_wanted else "the reply is empty"


def _compares_with_expected(check: Check) -> bool:
    return any(each.base_type == "expected" and each.value is None for each in check.with_members())


def _filled(value: Any, case: Case) -> Any:
    """A value that is one placeholder takes the input's own type, so that it can be a tool's numeric argument."""

    def fill(text: str) -> Any:
        if (whole := _PLACEHOLDER.fullmatch(text)) and whole[1] in case.input:
            return case.input[whole[1]]
        return _PLACEHOLDER.sub(lambda match: as_printed(case.input.get(match[1], match[0])), text)

    return map_texts(value, fill)
