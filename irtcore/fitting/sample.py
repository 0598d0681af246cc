"""A fixed, weighted sample that can stand for very many persons."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.likelihood import Likelihoods
from .answers import Answers

_OF_EACH = 0.01
"""Each answer and each population has at least this share of the sample's size, or else is taken whole."""


class Sample(NamedTuple):
    data: Likelihoods
    members: Array
    times: Array
    """How many persons each one stands for."""


def sample_of(answers: Answers, size: int) -> Sample:
    """About `size` persons at random, and beyond those enough who gave each rare answer."""
    data, members = answers.data, answers.design.members
    if len(members) <= size:
        return Sample(data, members, np.ones(len(members)))
    usual, least = size / len(members), _OF_EACH * size
    chances = (least / np.bincount(members)).clip(usual, 1)[members]
    by_answer = (least / answers.totals.clip(1)).clip(usual, 1)
    for item in np.unique(data.item_of_row[by_answer > usual]).tolist():
        own = np.append(by_answer[slice(*data.starts[item : item + 2])], 0)
        np.maximum(chances, own.take(answers.by_item[item]), out=chances)
    # The seed differs from those of simulations, whose own draws would otherwise choose the sample.
    rows = np.flatnonzero(np.random.default_rng([0, 1]).random(len(members)) < chances)
    return Sample(data.only(rows), members[rows], 1 / chances[rows])
