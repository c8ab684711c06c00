"""The scheduled look at running experiments: tell people, once, what needs them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from assay.errors import AssayError
from assay.experiments.report.build import Report, build_report
from assay.experiments.store import ExperimentStore
from assay.files.text import command_for, one_line
from assay.records import Record
from assay.runtime import Runtime
from assay.services.experiments import pause_experiment
from assay.services.people import MAX_REASON, local_owner
from assay.storage.notices import send_once

Notify = Callable[[str, str], object]
"""Sends a subject and a message."""

_WARNINGS = {
    "retired_judge": " has a new judge",
    "not_served": " is not being served",
    "identical_cohorts": " has identical cohorts",
    # A mismatch holds back every other notice, so it must not pass in silence.
    "sample_ratio": ": sample-ratio mismatch",
}
"""Those that need a person, and what follows the experiment's id in the subject."""


class _Notice(NamedTuple):
    key: str
    subject: str
    message: str
    harmful_cohort: str | None = None


def refresh(runtime: Runtime, notify: Notify) -> list[str]:
    """Returns the subjects of what was sent. One experiment's fault does not hold up the others."""
    store, sent, faults = ExperimentStore(runtime), [], []
    for experiment in (each for each in store.all() if each.state == "running"):
        try:
            pause_on_harm = store.definition(experiment).design.pause_on_harm
            for notice in _notices(build_report(runtime, experiment.id, priced=False)):
                if _send_if_new(runtime, experiment.id, notice, notify, pause_on_harm=pause_on_harm):
                    sent.append(notice.subject)
        except AssayError as error:
            faults.append(f"{experiment.id}: {error}")
    if faults:
        raise AssayError("\n".join(faults))
    store.publish()
    return sent


def _notices(report: Report) -> Iterator[_Notice]:
    for each in report.recommendations:
        if each.harmful and each.variant not in report.decisions:
            subject = f"{report.id}: {each.variant} does harm"
            yield _Notice(f"harm/{each.variant}", subject, each.summary(), each.variant)
    for warning in report.warnings:
        if subject := _WARNINGS.get(warning.code, ""):
            yield _Notice(warning.code.replace("_", "-"), report.id + subject, warning.message)
    for each in report.recommendations:
        # A gain that is held back never concludes by itself, so it needs a person too.
        if each.held_back and each.variant not in report.decisions:
            yield _Notice(f"held/{each.variant}", f"{report.id}: {each.variant} cannot ship yet", each.summary())
    if report.concluded:
        advice = report.recommendations
        lines = [f"{each.variant}: {each.action.replace('_', ' ')}. {each.summary()}" for each in advice]
        yield _Notice("concluded", f"{report.id} has concluded", "\n\n".join(lines))


def _send_if_new(runtime: Runtime, name: str, notice: _Notice, notify: Notify, *, pause_on_harm: bool) -> bool:
    """The pause is part of the notice, so a person who resumes the cohort is not overruled at the next look."""

    def send(_: list[str]) -> bool:
        lines = [notice.message]
        if notice.harmful_cohort and pause_on_harm:
            reason = one_line(notice.message, MAX_REASON)
            pause_experiment(runtime.acting_as(local_owner("assay")), name, cohort=notice.harmful_cohort, reason=reason)
            lines.append(f"{notice.harmful_cohort} is paused, and its users get control.")
        evidence = command_for(runtime.host.name, f"experiment report {name}")
        notify(notice.subject, "\n\n".join([*lines, f"For the evidence: {evidence}"]))
        return True

    return bool(send_once(runtime.items, f"experiment-notices/{name}", {notice.key: None}, Record(), send))
