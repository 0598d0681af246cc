"""How often simulated pilots keep the margin that Plan promises"""

import numpy as np

from irtcore.planning import pilot
from irtcore.planning.plan import Plan

from .measuring import report


def random_plans(count):
    random = np.random.default_rng(1)
    choices = [[5, 8, 12, 20, 40], [0.7, 1, 1.2, 1.6, 2.2], [-1.5, -0.5, 0, 0.5, 1.5], [0.5, 1, 1.5]]
    for turn in range(count):
        plan = Plan(*(random.choice(each).item() for each in choices))
        if turn % 3 == 0:
            yield plan.replace(options=random.choice([2, 3, 4, 5]).item())
        else:
            family = "samejima" if turn % 3 == 1 else "matched"
            yield plan.replace(categories=random.choice([2, 3, 5, 7]).item(), family=family)


def shares_within(plan, first_seed):
    """With the fewest persons for whom a promise is made, and with 200 and 1,000."""
    for_one = pilot.margins_for_one_person(plan)
    fewest = pilot.fewest_persons(plan, for_one)
    for persons in {int(max(fewest, size)) + 1 for size in (0, 200, 1000) if fewest < 5000}:
        margin, seeds = for_one.among(persons).difficulty, range(max(25, 400 // plan.items))
        counts = [pilot.simulated(plan, persons, first_seed + x).count_within(plan, margin) for x in seeds]
        yield np.mean(counts) / plan.items


def run(folder):
    shares = {"without guessing": [], "with guessing": []}
    for turn, plan in enumerate(random_plans(90)):
        shares["with guessing" if plan.guessing else "without guessing"] += shares_within(plan, 1000 * turn)
    for label, own in shares.items():
        least, median, most = np.quantile(own, [0, 0.5, 1])
        text = f"{len(own)} cases: {least:.0%} to {most:.0%}, median {median:.0%}"
        report(label, text, abs(median - 0.9) < 0.03)
