"""A job stores each case's results as it gets them, so that several functions can share a grid, or go on with one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from assay.evaluation.grid import Grid
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import RunPage
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.storage.ports import load_blob, store_once


def run_with_checkpoints(
    session: Session, grid: Grid, pages: Sequence[str], workers: int, cases: range | None = None
) -> dict[int, list[SampleResult]]:
    """The results of these cases, or of all. `pages` names a blob for each case of the grid."""
    blobs, names = session.gateway.blobs, [target.prompt for target in grid.targets]
    numbers = range(len(grid.cases)) if cases is None else cases

    def stored(number: int) -> list[SampleResult]:
        page = load_blob(blobs, pages[number], RunPage)
        results = page.results if page and page.targets == names else []
        # Cases before it may have been erased since it was stored.
        return [result.model_copy(update={"case": number}) for result in results]

    by_case = dict(zip(numbers, in_order(stored, numbers, workers), strict=True))
    to_do = {number for number, results in by_case.items() if not results}
    assigned = [own & to_do for own in grid.assigned]
    targets = Counter(number for own in assigned for number in own)
    for result in replace(grid, assigned=assigned).run(session, workers):
        (results := by_case[result.case]).append(result)
        if len(results) == targets[result.case] * len(grid.samples):
            results.sort(key=lambda each: (each.target, each.sample))
            store_once(blobs, pages[result.case], RunPage(targets=names, results=results))
    return by_case
