from pathlib import Path

from assay.experiments.report.build import build_report
from assay.services import experiments
from assay_functions import scheduled
from tests.support.experiments import FILE, store_verdicts


def test_the_refresh_makes_as_many_table_requests_at_ten_times_the_verdicts(athena_runtime, deployed):
    athena_runtime.aws.resources.published_bucket = athena_runtime.aws.resources.bucket
    store_verdicts(athena_runtime, "control", 0)
    Path("winter.yaml").write_text(FILE)
    experiments.create_experiment(athena_runtime, Path("winter.yaml"))
    experiments.start_experiment(athena_runtime, "winter")
    requests, counted = [], []
    for seed, users in enumerate((1, 9)):
        for variant in ("control", "verify", "act"):
            store_verdicts(athena_runtime, variant, users, seed=seed)
        deployed.settle()
        counted.append(sum(each.judged for each in build_report(athena_runtime, "winter").cohorts))
        deployed.table_requests.clear()
        assert scheduled.refresh_experiments({}, None) == {"notified": []}
        requests.append(dict(deployed.table_requests))
    assert counted == [12, 120]
    assert requests[0] == requests[1]
    assert 0 < sum(requests[0].values()) < 20
