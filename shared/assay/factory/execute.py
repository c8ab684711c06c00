"""Execute: a recipe on one case. Whatever the runner does with it is an outcome."""

from assay.factory import templates
from assay.factory.results import CaseRun, Recipe
from assay.factory.specs import Case
from assay.factory.work import Work
from assay.llm.calls import STOP_REASONS, Request
from assay.llm.schema import read_json, violations


def recipe_request(work: Work, recipe: Recipe, case: Case) -> Request:
    return work.request(
        "runner",
        user=templates.render(recipe.template, case.input).strip() or templates.ABSENT,
        schema=recipe.output_schema,
        max_tokens=work.settings.factory.output_tokens,
    )


def run_recipe(work: Work, recipe: Recipe, case: Case) -> CaseRun:
    request = recipe_request(work, recipe, case)
    reply = work.session.reply(request) if work.stores_replies else work.session.reply_uncached(request)
    run = CaseRun(
        case=case,
        input_tokens=reply.usage.input_tokens,
        output_tokens=reply.usage.output_tokens,
        latency_ms=reply.latency_ms,
        cost_usd=reply.cost_usd,
    )
    if reply.stop != "complete":
        return run.model_copy(update={"failure": STOP_REASONS[reply.stop], "text": reply.text})
    try:
        run.output = read_json(reply.text, recipe.output_schema)
    except ValueError as error:
        return run.model_copy(update={"failure": str(error), "text": reply.text})
    run.violations = violations(run.output, recipe.output_schema)
    return run
