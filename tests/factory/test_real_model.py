import json
import subprocess
import sys

import pytest

from tests.support.environment import clean_environment

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@pytest.mark.real_model
def test_a_bundled_spec_goes_through_all_five_stages_on_a_real_model():
    """The model is too small to judge well, so either verdict will do; an error will not."""
    environment = clean_environment(**{f"ASSAY_{role}_MODEL": MODEL for role in ("AUTHOR", "RUNNER", "JUDGE")})
    command = [sys.executable, "-m", "assay", "factory", "run", "--only", "support/ticket-triage", "--repairs", "0"]
    ran = subprocess.run([*command, "--json"], env=environment, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    summary = json.loads(ran.stdout)
    [item] = summary["items"]
    assert item["status"] in ("promoted", "review")
    assert (item["small_model"], item["cases"], len(item["scores"])) == (True, 3, 5)
    assert summary["calls"] >= 6 and summary["output_tokens"] > 0
