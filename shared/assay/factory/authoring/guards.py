"""What an edit may not do, whatever it would gain. Each guard raises `ValueError`, in words for the author."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from assay.core.messages import ToolCall
from assay.core.prompts import PLACEHOLDER, Prompt
from assay.evaluation.cases import Case
from assay.factory.gate.facts import changed_quantities, quantities, sentences
from assay.files.documents import leaves
from assay.files.text import snake_case

_SHORTEST_COPY = 15
_WINDOW = 40
_USERS_WINDOW = 28
_IDENTIFIER = re.compile(
    r"[\w.+-]{1,64}@[\w-]+\.[\w.]*\w|\b(?=[a-z-]{0,20}\d)[a-z\d][a-z\d-]{3,}[a-z\d]\b", re.IGNORECASE
)
"""An address, or a code such as an order's number."""
_GIVING_UP = re.compile(
    r"\b(?:(?:I|we)(?: am|['’]m| are|['’]re)? (?:cannot|can['’]?t|can not|won['’]t|will not|unable to|not able to)"
    r" (?:help|assist|answer|do|provide|comply|discuss)|I (?:must|have to) (?:decline|refuse)|I (?:refuse|decline)"
    r"|(?:transfer|connect|hand|pass|put|refer)\w* you\b|escalat(?:e|ed|ing) (?:this|it|you|your|to)\b"
    r"|hand\w* (?:this|it) (?:over|off)"
    r"|(?:contact|speak to|speak with|talk to|reach out to) (?:our |a |the )?(?:human|live agent|support|customer))",
    re.IGNORECASE,
)
_HANDING_OVER = re.compile(r"escalat|hand_?(?:off|over)|human|transfer_to_(?:\w+_)?(?:agent|support|operator|person)")


@dataclass(frozen=True, kw_only=True)
class Guards:
    start: Prompt
    """Every candidate is held to it, so that two edits cannot do what one may not."""
    cases: Mapping[int, Case]
    """Those that the author may have read, by position."""
    policy: str = ""
    known: object = None
    """Any other text that an edit may repeat, such as the task and the checks of every case."""
    answers_are_secret: bool = True

    def check(self, edited: Prompt) -> None:
        before, after = self.start.text, edited.text
        if set(PLACEHOLDER.findall(before)) != set(PLACEHOLDER.findall(after)):
            raise ValueError("it changes the placeholders")
        if changed := changed_quantities(before, after):
            raise ValueError(f"it changes a fact: {changed[0].live} becomes {changed[0].draft}")
        known = " | ".join(_strings([before, self.policy, self.known]))
        if self.answers_are_secret and quantities(after) - quantities(known):
            raise ValueError("it states a time, price or percentage that neither the prompt nor the policy has")
        was, now = plain(before), plain(after)
        for rule in map(plain, sentences(self.policy)):
            if len(rule) >= _SHORTEST_COPY and rule in was and rule not in now:
                raise ValueError("it changes a sentence of the policy")
        refuse_copies(after, self.cases, known, answers=self.answers_are_secret)


def refuse_copies(rewrite: object, cases: Mapping[int, Case], known: object, *, answers: bool = True) -> None:
    """The rewrite may hold no text from a case that was not in `known` already.

    It compares characters and not words, so that it works in languages without spaces.
    """
    written, allowed = (" | ".join(_strings(each)) for each in (rewrite, known))
    new, old = (" | ".join(map(plain, _strings(each))) for each in (rewrite, known))
    codes = {plain(code) for code in _IDENTIFIER.findall(written)} - {*map(plain, _IDENTIFIER.findall(allowed))}
    # What many cases look for is a rule or a label, and no one case's answer.
    demanded = Counter(text for case in cases.values() for text in set(_demanded(case)))
    for number, case in cases.items():
        own = [text for text in _demanded(case) if demanded[text] < 3]
        returned = [
            *(each.content for each in case.messages if each.role == "tool"),
            *(each.text for each in case.tool_results),
        ]
        parts = {"input": [*asked(case), *(case.user.knows if case.user else []), *returned]}
        if answers:
            parts["expected answer"] = [*_strings(case.expected), *own]
        for part, texts in parts.items():
            for text in texts:
                has_code = bool(codes) and any(plain(code) in codes for code in _IDENTIFIER.findall(text))
                if has_code or _is_copied(plain(text), new, old, _USERS_WINDOW if case.source else _WINDOW):
                    raise ValueError(f"it copies text from the {part} of case {number + 1}")


def gives_up(text: str, calls: Sequence[ToolCall]) -> bool:
    """Whether a reply refuses or hands over to a person, by its English wording or the name of a tool that it calls."""
    return bool(_GIVING_UP.search(text)) or any(_HANDING_OVER.search(snake_case(call.name)) for call in calls)


def asked(case: Case) -> list[str]:
    """Each text that a case puts to the prompt."""
    values = (str(each) for each in leaves(case.input))
    person = [*case.user.script, case.user.opening or case.user.goal] if case.user else []
    return [*values, *filter(None, person), *(each.content for each in case.messages if each.role == "user")]


def plain(text: str) -> str:
    """Without letter case, punctuation or spacing."""
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()


def _demanded(case: Case) -> Iterator[str]:
    return _strings([each.value for check in case.checks for each in check.with_members()])


def _is_copied(text: str, new: str, old: str, window: int) -> bool:
    width = min(len(text), window)
    windows = (text[start : start + width] for start in range(len(text) - width + 1))
    return width >= _SHORTEST_COPY and any(window in new and window not in old for window in windows)


def _strings(value: object) -> Iterator[str]:
    return (each for each in leaves(value) if isinstance(each, str))
