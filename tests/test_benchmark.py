from dataclasses import replace

from benchmarks.everything.scenarios import SCENARIOS, without_entry


def test_every_command_route_and_python_call_has_an_entry_in_the_benchmark():
    assert without_entry(SCENARIOS.values()) == []


def test_a_missing_entry_is_found_though_a_longer_name_starts_with_it():
    dropped = ("assay topics", "POST /v1/logs", "assay.compare on a tenth")
    fewer = [replace(each, entries=[e for e in each.entries if e.label not in dropped]) for each in SCENARIOS.values()]
    assert without_entry(fewer) == ["assay topics", "POST /v1/logs", "assay.compare"]
