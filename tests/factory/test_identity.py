"""Stage keys and fingerprints must outlive upgrades. These hashes were computed by the first release."""

import pytest

from assay.factory import identity
from assay.factory.gate_records import GateRecord
from assay.factory.keys import stage_key
from assay.factory.outcomes import ItemTrials
from assay.factory.results import Cases
from assay.records import digest
from tests.support.stored_trials import VERSIONS

RELEASED = {
    "recipe": {
        "fingerprint": "6d3ee94ac778d14523645bed98de3b35",
        "generate": "29b53dc1ef7fe45bf3368ce36a7aedb9",
        "repair": "0092082fce4da5abe95907d09d715b62",
        "synthesize": "5f6bb8aabfd6285d45be7cd0eaac3228",
        "execute": "42327727ec78253f724162e0a5064e41",
        "runs": "10f2281735f50e108f0d8dd31c4f49cc",
        "evidence": "7b87669f5baa1257c2edff166f8cd850",
    },
    "workflow": {
        "fingerprint": "1c015a0edfdcf56eea23bd9a35c30dff",
        "generate": "37206455244afa1b6347f0d573b2408c",
        "repair": "6919b20336803a34d6496cc650a5aaf3",
        "synthesize": "285c71a14050375c6fc7024f9452d03e",
        "execute": "5eb8d6a05397e75bd60edbc7f2600840",
        "runs": "10f2281735f50e108f0d8dd31c4f49cc",
        "evidence": "4541c52b5cf60441486f4d31c1bb049b",
    },
}


@pytest.mark.parametrize("kind", VERSIONS)
def test_hashes_are_those_of_the_first_release(runtime, kind):
    version = GateRecord.model_validate(VERSIONS[kind])
    spec, trial = version.spec, version.trial
    task, body = identity.of_task(spec), identity.of_body(trial.body)
    pins = identity.of_pins(getattr(trial.body, "pins", {}))
    cases = Cases(cases=[run.case for run in trial.runs.runs], fresh_from=1)

    def key(stage, *upstream):
        return stage_key(runtime.gateway, stage, *upstream).removeprefix(f"factory/{stage}/").removesuffix(".json")

    assert RELEASED[kind] == {
        "fingerprint": version.fingerprint,
        "generate": key("generate", 0, task, pins, None),
        "repair": key("generate", 0, task, pins, identity.of_trial(trial)),
        "synthesize": key("synthesize", 0, identity.of_spec(spec), body, 5),
        "execute": key("execute", 1, body, identity.of_cases(cases), 8000),
        "runs": digest(identity.of_runs(trial.runs)),
        "evidence": digest(identity.of_evidence(ItemTrials(spec=spec, trials=[trial], suggestion=trial.body))),
    }
