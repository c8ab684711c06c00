"""What an application calls on each request. It uses the standard library only, and boto3 for an s3:// address."""

from pathlib import Path
from typing import Any, NamedTuple

from assay.core.assignment import CONTROL, PublishedSplit
from assay.published import PublishedDocument, warn

DOCUMENT = "experiments.json"


class Choice(NamedTuple):
    """How to serve one user. Where a field is None, use your application's own default."""

    variant: str
    prompt: str | None
    model: str | None
    settings: dict[str, Any]
    assignments: dict[str, str]
    """Record this in the conversation. It is empty for a user who gets control without being in the experiment."""


class _Experiment(NamedTuple):
    split: PublishedSplit
    cohorts: dict[str, Choice]
    default: Choice
    """Control, or the winner once one has shipped."""
    needs_prompts: bool
    """Its cohorts differ in more than a `Choice` can say, so none of them is served here."""


class ExperimentClient:
    """Keep one for the life of the process; it is safe to share between threads.

    `source` is a path, a URL or an s3:// address; by default, the document under ASSAY_HOME. It is read again
    in the background every `refresh` seconds. A request waits only when there is no usable copy, for at most
    `timeout` seconds. A copy older than `max_age` is not used, so that an outage cannot keep a paused candidate alive.
    """

    def __init__(
        self,
        source: str | Path | None = None,
        *,
        refresh: float = 30,
        timeout: float = 1,
        max_age: float = 3600,
        token: str | None = None,
    ) -> None:
        self._document = PublishedDocument(
            source, DOCUMENT, _parse, refresh=refresh, timeout=timeout, max_age=max_age, token=token
        )
        self._warned: set[str] = set()

    def choose(self, experiment: str, user_id: str | int) -> Choice:
        """The user's variant. Control, if the document cannot be read, or the experiment or their cohort is paused."""
        found = (self._document.get() or {}).get(experiment)
        if found is None:
            return Choice(CONTROL, None, None, {}, {})
        if found.needs_prompts and experiment not in self._warned:
            self._warned.add(experiment)
            warn("%s changes more than a prompt's text, so everybody gets control; use assay.Prompts", experiment)
        cohort = found.split.cohort_of(user_id)
        choice = found.cohorts[cohort] if cohort else found.default
        return choice._replace(settings=dict(choice.settings), assignments={experiment: cohort} if cohort else {})


def _parse(document: dict[str, Any]) -> dict[str, _Experiment]:
    found = {}
    for name, given in document["experiments"].items():
        cohorts = {
            each["name"]: Choice(each["name"], each["prompt"], each["model"], dict(each["settings"]), {})
            for each in given["variants"]
        }
        default = cohorts[CONTROL]._replace(variant=given.get("winner") or CONTROL)
        found[name] = _Experiment(PublishedSplit(given), cohorts, default, given.get("needs_prompts", False))
    return found
