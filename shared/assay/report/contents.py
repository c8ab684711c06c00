"""What several pages and exports draw on. Each part is read when it is first needed, and once."""

from dataclasses import dataclass
from functools import cached_property, partial

from assay.conversations.judging import counts
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.rates import Rates
from assay.evaluation.runs import EvaluationSummary
from assay.experiments.store import Experiment
from assay.insights.calibration.results import Calibration
from assay.insights.diagnosis.results import Diagnosis
from assay.insights.monitor import check as monitor
from assay.insights.monitor.results import MonitorCheck, latest_check
from assay.insights.revalidation.results import Revalidation
from assay.parallel import in_order
from assay.report import calibration, diagnosis, evaluations, experiments, factory, revalidation
from assay.report.conversations import checked
from assay.report.experiments import ExperimentRow
from assay.report.runs import Runs
from assay.report.site import Site


@dataclass(frozen=True)
class Judged:
    """What one current judge made of its conversations."""

    judge: JudgeVersion
    rates: Rates
    title: str

    def checked(self, signal: str) -> int:
        return checked(self.judge, self.rates, signal)


class Contents:
    def __init__(self, site: Site) -> None:
        self.site = site

    @cached_property
    def every_judged(self) -> list[Judged]:
        """One for each current standard that has verdicts."""
        site, found = self.site, []
        for scope in site.scopes:
            rates = counts.totals(site.snapshot, scope)
            found.append(Judged(scope.judge, rates, scope.title(len(site.scopes))))
        return [each for each in found if each.rates.conversations]

    @property
    def judged(self) -> Judged | None:
        return next(iter(self.every_judged), None)

    @cached_property
    def monitor_check(self) -> MonitorCheck | None:
        """The app shows the last scheduled check, since making one takes too long for a request."""
        return latest_check(self.site.runtime.items) if self.site.live else monitor.check(self.site.runtime)

    @cached_property
    def items(self) -> list[factory.ItemRow]:
        return factory.item_rows(self.site, self.revalidations.all)

    @cached_property
    def experiments(self) -> list[ExperimentRow]:
        return self._rows(experiments.experiments(self.site))

    @cached_property
    def open_experiments(self) -> list[ExperimentRow]:
        """All that the overview needs. The static report counts every experiment anyway."""
        if not self.site.live:
            return [row for row in self.experiments if row.experiment.state != "decided"]
        return self._rows([each for each in experiments.experiments(self.site) if each.state != "decided"])

    def _rows(self, chosen: list[Experiment]) -> list[ExperimentRow]:
        return in_order(partial(experiments.experiment_row, self.site, may_lag=True), chosen, self.site.workers)

    @cached_property
    def evaluations(self) -> Runs[EvaluationSummary]:
        return evaluations.evaluations(self.site)

    @cached_property
    def diagnoses(self) -> Runs[Diagnosis]:
        return diagnosis.diagnoses(self.site)

    @cached_property
    def revalidations(self) -> Runs[Revalidation]:
        return revalidation.revalidations(self.site)

    @cached_property
    def calibrations(self) -> Runs[Calibration]:
        return calibration.calibrations(self.site)
