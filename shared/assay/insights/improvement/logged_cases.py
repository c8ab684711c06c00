"""The regression set as a spec's cases: redacted as in an export, so that the result can carry them."""

from assay.conversations.judging.standard import Standard
from assay.conversations.privacy.redaction import Redactor
from assay.evaluation.cases import Case, Check
from assay.evaluation.checks.conversation import conversation_check
from assay.factory.specs import RecipeSpec
from assay.files.documents import parse_documents, validate
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.export import regression_file, whole_file
from assay.runtime import Runtime


def with_logged_cases(
    runtime: Runtime, spec: RecipeSpec, standard: Standard, logged: list[StoredCase], whole: list[Case] | None
) -> RecipeSpec:
    """`whole` has them as whole conversations."""
    redactor = Redactor(runtime.settings.conversations.redaction)
    if whole:
        text = whole_file(whole, {}, spec.tools, standard, redactor)
        check = conversation_check(standard.policy, standard.rubric)
    else:
        text = regression_file(logged, {}, standard.text, [standard.text] * len(logged), redactor)
        check = Check(type="turn", value=standard.text)
    [document] = parse_documents(text.encode(), spec.id)
    cases = [validate(Case, {"tools": document["tools"]} | row, spec.id) for row in document["cases"]]
    if spec.tools:  # The prompt's own are sent, or an edit of a description would go untested.
        cases = [case.model_copy(update={"tools": None}) for case in cases]
    return spec.model_copy(update={"cases": cases, "checks": [*spec.checks, check]})
