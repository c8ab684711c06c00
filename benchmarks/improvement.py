"""How often `assay improve` claims a gain on 200 cases, in simulation: python -m benchmarks.improvement [TRIALS]"""

import sys
from statistics import fmean

from tests.support.improvement import World

SCENARIOS = {
    "no edit helps, one run": (0, 1, 0),
    "no edit helps, five runs": (0, 5, 0),
    "no edit helps, five runs, 100 new cases for each": (0, 5, 100),
    "an edit is worth 20 points": (0.2, 1, 0),
}


def main(trials):
    for name, (gain, runs, new_cases) in SCENARIOS.items():
        for noise in (0.3, 1):
            worlds = [World(seed, gain, noise) for seed in range(trials)]
            claims = sum(world.claims_within(runs, new_cases) for world in worlds)
            calls = fmean(world.calls for world in worlds)
            print(f"{name}, {noise:.0%} of replies random: {claims} of {trials}, with {calls:.0f} runner calls")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
