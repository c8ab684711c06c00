"""How often a confirmed break fails `assay test --against`, on simulated cases: python -m benchmarks.breaks"""

import random

from assay.evaluation.breaks import confirm_breaks


def failing_runs(risk, *, broken=None, cases=100, runs=2000):
    """Every case fails with the chance `risk` on both sides, but for one whose two chances are `broken`."""
    chance = random.Random(0)
    risks = [broken or (risk, risk)] + [(risk, risk)] * (cases - 1)

    def draw(numbers, _):
        return {case: tuple(chance.random() < side for side in risks[case]) for case in numbers}

    def fails():
        suspects = [case for case, failed in draw(range(cases), 0).items() if failed == (False, True)]
        return bool(confirm_breaks(suspects, draw, tests=len(suspects), allowed=0))

    return sum(fails() for _ in range(runs)) / runs


if __name__ == "__main__":
    for risk in (0.02, 0.1, 0.3, 0.5):
        print(f"{failing_runs(risk):6.1%}  a harmless edit, where each reply fails {risk:.0%} of the time")
    for broken in ((0, 1), (0.05, 0.95), (0.1, 0.9)):
        print(f"{failing_runs(0.1, broken=broken):6.1%}  one case goes from {broken[0]:.0%} to {broken[1]:.0%} failing")
