"""What a rewrite is told about the failed round, and the check that it did not learn the tests by heart."""

import re
from collections.abc import Iterator

from assay.factory.results import Trial
from assay.files.documents import leaves
from assay.files.text import clip, fence
from assay.llm.schema import to_json

_WORST_CASES = 3
_MOST_REASONS = 20
_SHORTEST_COPY = 15
_WINDOW = 40


def feedback(trial: Trial, room: int) -> str:
    """The gate's reasons and the weakest cases, with at most `room` characters of each input and output."""
    parts = [*trial.decision.reasons[:_MOST_REASONS], f"consistency: {trial.judgement.consistency.critique}"]

    def standing(number: int) -> tuple[bool, bool, float]:
        return trial.runs.runs[number].valid, trial.judgement.cases[number].sound, trial.decision.case_scores[number]

    order = sorted(range(len(trial.runs.runs)), key=standing)
    for number in order[:_WORST_CASES]:
        run, scores = trial.runs.runs[number], trial.judgement.cases[number].scores
        parts += [
            f"\ncase {number + 1} ({run.case.kind})",
            f"input: {clip(to_json(run.case.input), room)}",
            f"output: {run.failure or clip(run.answer, room)}",
            *(f"{name} {score.score}: {score.critique}" for name, score in scores.items() if not run.failure),
        ]
    critiques = fence("critiques", "\n".join(parts))
    if any(check.status == "failed" for case in trial.judgement.cases for check in case.checks):
        return f"{critiques}\nFixed wording that a check demands of every reply may go in the rewrite."
    return critiques


def refuse_copies(rewrite: object, trial: Trial, known: object) -> None:
    """Raise `ValueError` if the rewrite holds text from a case that was not in `known` already.

    It compares characters and not words, so that it works in languages without spaces.
    """
    new, old = (" | ".join(map(_plain, _strings(each))) for each in (rewrite, known))
    for number, run in enumerate(trial.runs.runs, start=1):
        # A suggestion for a team's own prompt is never promoted, and may well restore a fact that a case expects.
        expected = run.case.expected if trial.author else None
        for part, value in (("input", run.case.input), ("expected answer", expected)):
            if any(_is_copied(_plain(text), new, old) for text in _strings(value)):
                raise ValueError(f"the rewrite copies text from the {part} of case {number}")


def _is_copied(text: str, new: str, old: str) -> bool:
    width = min(len(text), _WINDOW)
    windows = (text[start : start + width] for start in range(len(text) - width + 1))
    return width >= _SHORTEST_COPY and any(window in new and window not in old for window in windows)


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()


def _strings(value: object) -> Iterator[str]:
    return (each for each in leaves(value) if isinstance(each, str))
