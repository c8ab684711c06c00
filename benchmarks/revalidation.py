"""How often revalidation's paired test raises an alarm, on simulated cases: python -m benchmarks.revalidation"""

import random

from assay.evaluation.paired import paired

ROUNDS = 2000


def alarms(users, *, cases=1, samples=3, harm=0.0, spread=0.0, tests=1, rounds=ROUNDS):
    """The share of runs in which any of `tests` comparisons with one baseline is conclusive.

    A user has 1 to `cases` cases, of varied difficulty. A new cell raises each chance of failure by `harm`. With the
    chance `spread`, a user's cases all pass in one cell and all fail in the other, either way round.
    """
    chance = random.Random(0)

    def rate(risk):
        return sum(chance.random() < risk for _ in range(samples)) / samples

    def run():
        cells = [[] for _ in range(tests)]
        for user in range(users):
            risks = [chance.betavariate(0.5, 1) for _ in range(chance.randint(1, cases))]
            before = [rate(risk) for risk in risks]
            for cell in cells:
                if chance.random() < spread:
                    worse = chance.random() < 0.5
                    cell += [(user, 1 - worse, worse)] * len(risks)
                else:
                    cell += [(user, was, rate(risk + harm)) for was, risk in zip(before, risks, strict=True)]
        return any(paired(cell, tests).conclusion != "inconclusive" for cell in cells)

    return sum(run() for _ in range(rounds)) / rounds


if __name__ == "__main__":
    for title, users, options in (
        ("no change, 100 users", 100, {}),
        ("no change, 100 users, 10 comparisons", 100, {"tests": 10}),
        ("no net change, 7 users who each flip one way, 1 to 10 cases each", 7, {"spread": 1, "cases": 10}),
        ("no net change, 30 such users, 1 to 10 cases each", 30, {"spread": 1, "cases": 10}),
        ("10 points more risk, 100 users", 100, {"harm": 0.1}),
        ("20 points more risk, 100 users", 100, {"harm": 0.2}),
        ("20 points more risk, 30 users", 30, {"harm": 0.2}),
    ):
        print(f"{alarms(users, **options):6.1%}  {title}")
