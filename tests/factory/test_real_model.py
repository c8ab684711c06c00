import json
import subprocess
import sys

import pytest

from tests.support.environment import clean_environment

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@pytest.mark.real_model
def test_a_bundled_spec_goes_through_all_five_stages_on_a_real_model():
    """The model is too small to judge well, so either verdict will do; an error that resuming does not cure will not.

    It samples at random, and now and then writes too few distinct cases, which ends a run with status 3.
    """
    environment = clean_environment(**{f"ASSAY_{role}_MODEL": MODEL for role in ("AUTHOR", "RUNNER", "JUDGE")})
    command = [sys.executable, "-m", "assay", "factory", "run", "--only", "support/ticket-triage", "--repairs", "0"]
    printed = []
    for _ in range(4):
        ran = subprocess.run([*command, "--json"], env=environment, capture_output=True, text=True, check=False)
        printed.append(ran.stdout)
        if ran.returncode != 3:
            break
    assert ran.returncode == 0, ran.stdout + ran.stderr
    summaries = [json.loads(each) for each in printed]
    [item] = summaries[-1]["items"]
    assert item["status"] in ("promoted", "review")
    assert (item["small_model"], item["cases"], len(item["scores"])) == (True, 3, 5)
    assert sum(each["calls"] for each in summaries) >= 6 and summaries[-1]["output_tokens"] > 0
