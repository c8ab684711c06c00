"""A diagnosed complaint as a question, and the experiment that measures it."""

import shlex

import yaml

from assay.errors import InputError
from assay.experiments.results import PRIMARY
from assay.files.documents import to_yaml
from assay.files.text import did_you_mean
from assay.insights.diagnosis.draft import planning_rate
from assay.insights.diagnosis.results import DIAGNOSES, Complaint, Diagnosis
from assay.insights.diagnosis.sources import identifying_terms
from assay.runtime import Runtime

_HEAD = """\
# A draft from `assay ask --complaint`. Its primary metric is the complaint, and the judge's signals guard against harm.
# Read the change, set the two thresholds to what matters to you, then run `assay experiment create` on this file.
"""


def find_complaint(runtime: Runtime, name: str) -> tuple[Diagnosis, Complaint]:
    """By its id or name, in the latest diagnosis that has it."""
    known = set()
    for diagnosis in DIAGNOSES.all(runtime):
        for complaint in diagnosis.categories:
            if name.strip().casefold() in (complaint.id.casefold(), complaint.name.casefold()):
                return diagnosis, complaint
            known.add(complaint.id)
    raise InputError(f"no diagnosis has the complaint {name}{did_you_mean(name, known)}; `assay diagnose` lists them")


def question_about(runtime: Runtime, diagnosis: Diagnosis, complaint: Complaint) -> str:
    """A saved question outlives `forget`, so it takes no wording that would have to be erased with a user."""
    text = f"Does this problem occur in the conversation? {complaint.name.rstrip('.')}: {complaint.description}"
    if complaint.owner or complaint.sources is None:
        cause = "may be one user's own"
    elif terms := identifying_terms(runtime, diagnosis, complaint):
        cause = f"repeats what few users said ({', '.join(terms[:5])})"
    else:
        return text
    own = shlex.join(["assay", "ask", text, "--complaint", complaint.id, "--save", "NAME"])
    raise InputError(
        f"the complaint's wording {cause}, and a saved question is kept for good. Take out anything personal, "
        f"name it, and run: {own}"
    )


def draft_measuring(diagnosis: Diagnosis, complaint: Complaint, metric: str, rate: float | None) -> str | None:
    """The diagnosis's draft, with only this complaint's change. None if it has none to test."""
    candidate = complaint.candidate
    if not (candidate and diagnosis.draft):
        return None
    fields = yaml.safe_load(diagnosis.draft)
    usual = planning_rate(rate, 1) if rate else planning_rate(complaint.conversations, diagnosis.conversations)
    changes = {
        "id": f"{fields['id']}-{candidate.name}"[:64],
        "metrics": [{"name": metric, "better": "lower", "rate": usual}],
        "guardrails": list(PRIMARY),
    }
    fields["candidates"] = [each for each in fields["candidates"] if each["name"] == candidate.name]
    return _HEAD + to_yaml(changes | fields | changes)
