"""A page of trends and a list for each judge version. Verdicts of two versions are never counted together."""

from dataclasses import dataclass

from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.rates import Rates, count, flags
from assay.conversations.judging.verdicts import VerdictStore, conversation_key
from assay.report import charts, exports, trends
from assay.report.site import Site
from assay.report.wording import cohort_filter

_ROWS_A_FILE = 5000


@dataclass(frozen=True)
class Judged:
    """What one judge version made of the conversations."""

    judge: JudgeVersion
    rates: Rates
    overall: trends.Split


def write_conversations(site: Site) -> Judged | None:
    """Returns the figures of the judge version that was used last, if it has any verdict."""
    store = VerdictStore(site.runtime.items)
    figures = []
    for judge in site.judges:
        verdicts = sorted(store.read(judge.version), key=lambda each: (each.timestamp, each.conversation_id))[::-1]
        figures.append(_write_judge(site, judge, verdicts))
    if not site.judges:
        site.page("conversations.html", "conversations", judge=None, judged=None)
        exports.write_verdicts(site, None, [])
    return figures[0] if figures else None


def _write_judge(site: Site, judge: JudgeVersion, verdicts: list[Verdict]) -> Judged | None:
    exports.write_verdicts(site, judge, verdicts)
    page = f"{site.of_judge('conversations', judge.version)}.html"
    if not verdicts:
        site.page(page, "conversations", judge=judge, judged=None)
        return None
    rows, files = list(map(_row, verdicts)), []
    for start in range(0, len(rows), _ROWS_A_FILE):
        files.append(f"{site.of_judge('list', judge.version)}-{start // _ROWS_A_FILE}")
        site.data(files[-1], rows[start : start + _ROWS_A_FILE])
    experiments = trends.experiments_of(verdicts)
    charted = experiments if site.full else experiments[: trends.MOST_EXPERIMENTS]
    splits = [trends.split(verdicts, judge, name, full=site.full) for name in (None, *charted)]
    judged = Judged(judge, count(verdicts, judge.dimensions), splits[0])
    site.page(
        page,
        "conversations",
        judge=judge,
        judged=judged,
        splits=splits,
        uncharted=len(experiments) - len(charted),
        symbols=charts.SYMBOLS,
        files=files,
        first=verdicts[-1].timestamp,
        last=verdicts[0].timestamp,
        cohorts=sorted({pair for each in verdicts for pair in each.assignments.items()}),
        surfaces=sorted({each.surface for each in verdicts if each.surface}),
        models=sorted({each.model for each in verdicts if each.model}),
    )
    return judged


def _row(verdict: Verdict) -> list[object]:
    """In the order in which conversations.js unpacks it."""
    return [
        conversation_key(verdict.conversation_id),
        verdict.conversation_id,
        verdict.timestamp.isoformat(" ", "minutes")[:16],
        flags(verdict),
        [cohort_filter(*pair) for pair in verdict.assignments.items()],
        verdict.surface,
        verdict.model,
        verdict.reason,
        [[each.dimension, each.message, each.summary, each.quote] for each in verdict.findings],
    ]
