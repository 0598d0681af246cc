"""Slopes and asymptotes from a Rasch fit, by the method of Linacre (2004).

The equations are re-derived as one Newton step from the Rasch values. They are first
approximations that point the right way and understate; they are not those of Winsteps.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..arrays import Array, running_total
from ..fitting.fit import Fit
from ..fitting.grid import Grid, Sums, total_of
from ..fitting.item_blocks import ItemBlock
from ..fitting.sum_groups import SumGroups
from ..items.item import Item
from ..progress import Progress, quietly
from ..scoring.responses import NO_ANSWER

_NO_INFORMATION = 1e-6
"""With less, as when θ does not vary, a step would be one rounding error divided by another."""


def newton_sums(answers: Array, p: Array, times: Array | None = None) -> dict[str, Array]:
    """Sums over persons (last axis), from their answers and Rasch probabilities (categories first).

    log P_k is M_k = Σ_{j≤k} (θ − b − F_j) up to a constant, so the probabilities are all that is needed.
    With `times`, each answer stands for so many persons.
    """
    k = np.arange(len(p)).reshape(-1, *[1] * answers.ndim)
    given, chosen = answers > NO_ANSWER, answers == k
    if times is not None:
        given, chosen = given * times, chosen * times
    log_p, weights = np.log(p), p * given
    residuals = chosen - weights
    m = log_p - (p * log_p).sum(axis=0)
    logits, above = np.diff(log_p, axis=0), 1 - running_total(p)[1:-1]
    above_residuals = -running_total(residuals)[1:-1]
    terms = {
        "a": (residuals * m).sum(axis=0),
        "a_information": (weights * m**2).sum(axis=0),
        "a_overlap": (weights * m)[1:],
        "steps": residuals[1:],
        "threshold": logits * above_residuals,
        "threshold_information": logits**2 * above * (1 - above) * given,
    }
    if len(p) == 2:
        (wrong, right), odds = chosen, p[1] / p[0]
        terms |= {
            "c": residuals[1] / p[1],
            "c_information": right / odds**2 + wrong,
            "c_variance": given / odds,
            "c_overlap": weights[:1],
        }
        terms |= {
            "d": residuals[1] / p[0],
            "d_information": right + wrong * odds**2,
            "d_variance": given * odds,
            "d_overlap": weights[1:],
        }
    sums = {name: term.sum(axis=-1) for name, term in terms.items()}
    between = -np.einsum("j...n,k...n->jk...", weights[1:], p[1:])
    between[np.arange(len(p) - 1), np.arange(len(p) - 1)] += weights[1:].sum(axis=-1)
    return sums | {"steps_information": between}


def approximations(sums: dict[str, Array]) -> dict[str, float]:
    """One item's a, c and d from its sums, each with its standard error and its z."""

    def z(name: str, variance: Array) -> float:
        # The item's own steps were fitted to these data, which takes away part of each sum's variance.
        slope = np.linalg.lstsq(sums["steps_information"], sums[f"{name}_overlap"])[0]
        left = variance - slope @ sums[f"{name}_overlap"]
        return float((sums[name] - slope @ sums["steps"]) / np.sqrt(left)) if left > 1e-9 else 0.0

    row: dict[str, float] = {}
    for name, rasch_value in [("a", 1), ("c", 0), ("d", 1)]:
        if name in sums:
            information = max(float(sums[f"{name}_information"]), _NO_INFORMATION)
            value = rasch_value + float(sums[name]) / information
            row |= {
                name: value if name == "a" else min(max(value, 0.0), 1.0),
                f"se_{name}": information**-0.5,
            }
            row[f"z_{name}"] = z(name, sums.get(f"{name}_variance", sums[f"{name}_information"]))
    if len(sums["threshold"]) > 1:
        for k, (total, information) in enumerate(
            zip(sums["threshold"], sums["threshold_information"].clip(_NO_INFORMATION), strict=True), 1
        ):
            row |= {f"a{k}": 1 + total / information, f"se_a{k}": information**-0.5}
    return row


def _given_the_others(log_p: Array, answer: int, weights: Array) -> Array:
    """The odds of each category of some items, if that `answer` is taken out of the posteriors `weights`.

    An estimate of θ that includes the item's own answer makes every item look too steep, and
    with enough persons all are flagged. This has no such bias, however short the test.
    """
    return np.exp((log_p - log_p[answer]).clip(max=300)) @ weights.T


def _named_sums(index: int, answers: Array, odds: Array, times: Array | None = None) -> Sums:
    sums = newton_sums(answers, (odds / odds.sum(axis=0)).clip(1e-12), times)
    return {(index, name): value for name, value in sums.items()}


def _by_person(grid: Grid, blocks: Sequence[ItemBlock]) -> Iterator[Sums]:
    """The `newton_sums`, by block of items and name."""
    for persons, weights in grid.posteriors():
        for index, block in enumerate(blocks):
            answers, log_p = grid.data.categories[persons][:, block.positions].T, grid.log_p[block.rows]
            odds = np.ones((block.size, *answers.shape))
            for answer in range(block.size):
                np.copyto(odds, _given_the_others(log_p, answer, weights), where=answers == answer)
            yield _named_sums(index, answers, odds)


def _by_sum(grid: Grid, blocks: Sequence[ItemBlock], groups: SumGroups) -> Iterator[Sums]:
    """The same, with one term for all who have the same sum and gave the same answer."""
    for part, weights in groups.posteriors(grid.log_p, grid.priors):
        for index, block in enumerate(blocks):
            for answer, times in enumerate(groups.tallies[block.rows, part]):
                odds = _given_the_others(grid.log_p[block.rows], answer, weights)
                yield _named_sums(index, np.full(times.shape, answer), odds, times)


def one_step_values(fit: Fit, progress: Progress = quietly) -> list[dict[str, float]]:
    """The `approximations` for each item of a Rasch fit."""
    blocks = fit.estimator.items
    if groups := fit.estimator.by_sum:
        sums = total_of(_by_sum(fit.grid, blocks, groups))
    else:
        sums = fit.grid.total(lambda part: _by_person(part, blocks), progress, "")
    rows = {
        position: approximations({name: value[..., i] for (own, name), value in sums.items() if own == index})
        for index, block in enumerate(blocks)
        for i, position in enumerate(block.positions.tolist())
    }
    return [rows[i] for i in range(len(rows))]


def implied_item(rasch_item: Item, row: Mapping[str, float]) -> Item:
    """The item with the slope and asymptotes that a row of `diagnose` suggests."""
    c, d = row.get("c", np.nan), row.get("d", np.nan)
    return rasch_item.replace(a=row["a"], **({"c": c, "d": d} if c < d else {}))
