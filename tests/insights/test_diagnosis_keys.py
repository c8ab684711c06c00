"""The hashes are those of the first release. A change here orphans what teams have stored."""

from assay.conversations.judging.models import Finding
from assay.insights.diagnosis.categories import SortedFinding
from assay.insights.instructions import split
from assay.insights.system_prompts import PromptFile
from assay.jobs.inputs import put_input
from assay.storage.users import conversation_key


def test_a_findings_category_is_stored_under_its_words_alone():
    class LaterFinding(Finding):
        novelty: str = "a field that a later release adds"

    words = {"dimension": "scope", "message": 1, "quote": "All done.", "summary": "It stopped early."}
    keys = {SortedFinding("users/u", "c1", kind(**words)).key for kind in (Finding, LaterFinding)}
    assert keys == {"users/u/complaints/84c377b214b94af3deb845b2995bf84a.json"}


def test_inputs_verdicts_and_instructions_keep_their_names(runtime):
    assert put_input(runtime.blobs, PromptFile(text="Be brief.")) == "70544171a1a1b4f4d95a75d4c4d084f3"
    assert conversation_key("c1") == "9348b34ff2eff87de477ea3c2d1689b3"
    assert split("Be brief.")[0].id == "i-f0aae6"
