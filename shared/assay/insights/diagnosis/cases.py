"""A complaint's flagged turns as test cases. They are read from the store, so no file holds users' words."""

from assay.conversations.judging.current import standard_for
from assay.conversations.store import ConversationStore
from assay.evaluation.cases import Case, Check
from assay.evaluation.sources import note_source
from assay.insights.diagnosis.results import DIAGNOSES, examples
from assay.insights.revalidation.picking import cases_from, with_known_tools
from assay.runtime import Runtime


def complaint_cases(runtime: Runtime, complaint_id: str) -> list[Case]:
    """From the latest diagnosis that has it, less the conversations that are gone since."""
    found = ((run, each) for run in DIAGNOSES.all(runtime) for each in run.categories if each.id == complaint_id)
    if (latest := next(found, None)) is None:
        return []
    store, stored = ConversationStore(runtime.blobs, runtime.items), []
    for name, finding in examples(runtime.items, *latest):
        if conversation := store.load(name):
            stored += cases_from(conversation, [finding], None)
    check = Check(type="turn", value=standard_for(runtime, judge_version=latest[0].judge_version).text)
    for each in stored:
        note_source(runtime, each.ref.id, each.ref.conversation_id)
    return [each.for_test(check) for each in with_known_tools(stored)]
