"""The covariance of each item's coefficients, from the whole matrix of information."""

import numpy as np

from ..arrays import Array
from ..progress import Progress
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import NO_ANSWER
from ..threads import in_threads
from .blocks import Counted, Point
from .em import Estimator
from .sample import sample_of

_NEGLIGIBLE_WEIGHT, _NUDGE = 1e-7, 1e-5
_MOST_SAMPLED, _MOST_GRADIENT_CELLS = 100_000, 20_000_000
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


def free_moves(estimator: Estimator, point: Point) -> Array:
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
    return information / (20 * _NUDGE)


class _Scores:
    """The derivative of each person's log-likelihood at each node, in each coefficient.

    A population counts as an item that its members answer with 0, and that nobody else answers.
    """

    def __init__(self, estimator: Estimator, point: Point, parts: list[Counted]) -> None:
        size, n_items = len(point.coefficients), len(estimator.answers.codes)
        self.table = np.zeros((len(point.nodes), max(block.size for block in estimator.items) + 1, size))
        """By node, category and coefficient. The last category is no answer."""
        self.owners, self.populations = np.empty(size, int), np.arange(len(point.priors))
        for block, part, places in zip(estimator.items, parts, estimator.places, strict=False):
            self.table[:, : block.size, places] = part.curves.derivatives().transpose(3, 0, 2, 1)
            self.owners[places] = block.positions[:, None]
        self.table[:, 0, estimator.places[-1]] = parts[-1].curves.derivatives()[..., 0].transpose(0, 2, 1)
        self.owners[estimator.places[-1]] = n_items + self.populations[:, None]

    def cells(self, categories: Array, members: Array) -> Array:
        """For each person and coefficient, a place in one node's flattened table."""
        _, height, size = self.table.shape
        answers = np.hstack([categories, np.where(members[:, None] == self.populations, 0, NO_ANSWER)])
        return (answers % height * size).take(self.owners, axis=1) + np.arange(size)

    def means(self, cells: Array, weights: Array) -> Array:
        """The scores' means over each person's posterior: the gradient of her marginal log-likelihood."""
        every = weights @ self.table.reshape(len(self.table), -1)
        return every.take(cells + every.shape[1] * np.arange(len(cells))[:, None])


def _inverted(estimator: Estimator, point: Point, information: Array) -> list[Array]:
    """For each block of items, of shape (items, p, p). NaN if the information does not determine them."""
    for block, places in zip(estimator.blocks, estimator.places, strict=True):
        if block.precision is not None:
            information[places[:, :, None], places[:, None]] += block.precision
    moves = free_moves(estimator, point)
    information = moves.T @ information @ moves
    is_peak = np.linalg.eigvalsh(information)[0] > 0
    for (block, own), places in zip(estimator.of_items(point.coefficients), estimator.places, strict=False):
        further = estimator.scale_moves(block, own, point.coefficients)
        moves[places, moves.shape[1] - further.shape[2] :] += further
    whole = moves @ np.linalg.solve(information, moves.T) if is_peak else np.full((len(moves),) * 2, np.nan)
    return [whole[places[:, :, None], places[:, None]] for places in estimator.places[:-1]]


def exact_covariances(
    estimator: Estimator, point: Point, parts: list[Counted], progress: Progress
) -> list[Array]:
    """The covariances by Louis (1982): the information if θ were seen, less the scores' variance."""
    data, members, scores = estimator.data, estimator.design.members, _Scores(estimator, point, parts)
    information = np.zeros((len(point.coefficients),) * 2)
    for part, places in zip(parts, estimator.places, strict=True):
        information[places[:, :, None], places[:, None]] = complete_information(part, point.nodes)
    for persons, _, weights, _ in data.posteriors(point.log_p, point.priors, members):
        cells = scores.cells(data.categories[persons], members[persons])
        weights = np.where(weights > _NEGLIGIBLE_WEIGHT, weights, 0)
        for table, own in zip(scores.table, weights.T, strict=True):
            if len(who := np.flatnonzero(own)):
                scaled = table.take(cells[who]) * np.sqrt(own[who, None])
                information -= scaled.T @ scaled
        means = scores.means(cells, weights)
        information += means.T @ means
        progress(min(1, persons.stop / len(members)), WORKING)
    return _inverted(estimator, point, information)


def cross_product_covariances(
    estimator: Estimator, point: Point, parts: list[Counted], progress: Progress
) -> list[Array]:
    """The covariances from the cross-products of the persons' gradients, which suit many persons.

    A sample of some ten thousands gives each standard error to within about 2%.
    """
    scores, size = _Scores(estimator, point, parts), len(point.coefficients)
    data, members, times = sample_of(estimator.answers, min(_MOST_SAMPLED, _MOST_GRADIENT_CELLS // size))

    def of_part(part: tuple[slice, Likelihoods]) -> Array:
        (run, own), information = part, np.zeros((size, size))
        for persons, categories, weights, _ in own.posteriors(point.log_p, point.priors, members[run]):
            gradients = scores.means(scores.cells(categories, members[run][persons]), weights)
            gradients *= np.sqrt(times[run][persons, None])
            information += gradients.T @ gradients
        return information

    information, runs = np.zeros((size, size)), data.parts
    for done, found in enumerate(in_threads(of_part, runs), 1):
        information += found
        progress(done / len(runs), WORKING)
    return _inverted(estimator, point, information)
