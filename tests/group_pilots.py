"""Simulated pilot tests in groups whose θ differ."""

import numpy as np

from tests.pilots import Pilot


class GroupPilot(Pilot):
    """The groups are "g0", "g1" and so on. Each has the persons and the mean θ that are given for it."""

    def __init__(self, format="2pl", sizes=(700, 700), means=(0, -0.7), **others):
        super().__init__(format, sum(sizes), **others)
        self.members = np.repeat(np.arange(len(sizes)), sizes)
        self.theta += np.array(means)[self.members, None]
        self.keywords["group"] = "group"

    def shift(self, places, by=0.7, group=1):
        """Makes these items harder for one group."""
        self.theta[np.ix_(self.members == group, places)] -= by
        return self.named(places)

    def read(self, answers=None):
        return super().read(answers, group=[f"g{k}" for k in self.members])


def unfair(found):
    return {name for each in found.findings if each.kind == "dif" for name in each.items}


def has_dif(found):
    return any(each.kind == "dif" for each in found.findings)
