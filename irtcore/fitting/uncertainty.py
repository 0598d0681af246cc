"""The covariance of each item's coefficients, from the observed information by Louis's (1982) identity."""

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import NO_ANSWER
from .blocks import Counted
from .em import Estimator, Point

_NEGLIGIBLE_WEIGHT, _NUDGE = 1e-7, 1e-5
WORKING = "Working out standard errors"


def population_moves(estimator: Estimator, point: Point) -> Array:
    """How the populations' coefficients can move and keep the scale, of shape (populations, p, ways)."""
    populations, own = estimator.populations, estimator.of_populations(point.coefficients)
    ties = populations.ties
    free = np.hstack([np.kron(np.eye(len(own)), ties.own), np.tile(ties.shared, (len(own), 1))])

    def moments(move: Array) -> Array:
        weights = populations.weights(own + _NUDGE * move.reshape(own.shape), point.nodes)
        return np.concatenate(populations.scale_moments(weights, point.nodes))

    changes = np.array([moments(move) - moments(-move) for move in free.T])
    keeping = np.linalg.svd(changes)[0][:, free.shape[1] - populations.n_parameters :]
    return (free @ keeping).reshape(*own.shape, -1)


def _free_moves(estimator: Estimator, point: Point) -> Array:
    """A column for each free parameter, which says how all the coefficients move with it."""
    size, columns = len(point.coefficients), []
    shared = np.zeros((size, estimator.items[0].ties.shared.shape[1]))
    for block, places in zip(estimator.items, estimator.places, strict=False):
        columns.append(np.zeros((size, len(places) * block.ties.own.shape[1])))
        columns[-1][places.ravel()], shared[places] = (
            np.kron(np.eye(len(places)), block.ties.own),
            block.ties.shared,
        )
    moves = population_moves(estimator, point)
    columns.append(np.zeros((size, moves.shape[-1])))
    columns[-1][estimator.places[-1]] = moves
    return np.hstack([*columns, shared])


def complete_information(part: Counted, nodes: Array) -> Array:
    """What each row's information would be if θ were seen: by central differences of the gradient."""
    block, own, _, counts = part

    def gradient(at: Array) -> Array:
        return np.einsum("kpin,kin->ip", block.curves(at, nodes).derivatives(), counts)

    nudges = 10 * _NUDGE * np.eye(own.shape[1])
    information = np.stack([gradient(own - nudge) - gradient(own + nudge) for nudge in nudges], axis=1)
    return information / (20 * _NUDGE) + (0 if block.precision is None else block.precision)


def _missing_information(
    estimator: Estimator,
    point: Point,
    parts: list[Counted],
    data: Likelihoods,
    members: Array,
    progress: Progress,
) -> Array:
    """The posterior variance of each person's score, summed."""
    size = len(point.coefficients)
    # scores[q, k, j] is the derivative, in coefficient j, of log P_k of the item that owns j. The last k
    # is no answer. A population counts as an item that its members answer with 0, and nobody else answers.
    scores = np.zeros((len(point.nodes), max(block.size for block in estimator.items) + 1, size))
    owners, n_items = np.empty(size, int), data.categories.shape[1]
    for block, part, places in zip(estimator.items, parts, estimator.places, strict=False):
        scores[:, : block.size, places] = part.curves.derivatives().transpose(3, 0, 2, 1)
        owners[places] = block.positions[:, None]
    populations = np.arange(len(point.priors))
    scores[:, 0, estimator.places[-1]] = parts[-1].curves.derivatives()[..., 0].transpose(0, 2, 1)
    owners[estimator.places[-1]] = n_items + populations[:, None]
    variance = np.zeros((size, size))
    for persons, _, weights, _ in data.posteriors(point.log_p, point.priors, members):
        belongs = np.where(members[persons, None] == populations, 0, NO_ANSWER)
        answers = np.hstack([data.categories[persons], belongs]).take(owners, axis=1)
        cells = answers % scores.shape[1] * size + np.arange(size)
        means = np.zeros(cells.shape)
        for q in range(len(point.nodes)):
            if len(who := np.flatnonzero(weights[:, q] > _NEGLIGIBLE_WEIGHT)):
                root = np.sqrt(weights[who, q : q + 1])
                scaled = scores[q].take(cells[who]) * root
                variance += scaled.T @ scaled
                means[who] += scaled * root
        variance -= means.T @ means
        progress(min(1, persons.stop / len(members)), WORKING)
    return variance


def exact_covariances(estimator: Estimator, point: Point, every: int, progress: Progress) -> list[Array]:
    """For each block of items, of shape (items, p, p). NaN if the information does not determine them.

    The information is that of `every` so many persons, scaled up to all.
    """
    data, members = estimator.sampled(every)
    times = len(estimator.design.members) / len(members)
    parts = estimator.all_counted(point, data.expectation(point.log_p, point.priors, members))
    parts = [part._replace(counts=part.counts * times) for part in parts]
    information = -times * _missing_information(estimator, point, parts, data, members, progress)
    for part, places in zip(parts, estimator.places, strict=True):
        information[places[:, :, None], places[:, None]] += complete_information(part, point.nodes)
    moves = _free_moves(estimator, point)
    information = moves.T @ information @ moves
    is_peak = np.linalg.eigvalsh(information)[0] > 0
    whole = moves @ np.linalg.solve(information, moves.T) if is_peak else np.full((len(moves),) * 2, np.nan)
    return [whole[places[:, :, None], places[:, None]] for places in estimator.places[:-1]]
