"""The blocks of items: ordered ones, right-or-wrong ones with asymptotes, and nominal ones."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit

from ..arrays import Array
from ..items.dichotomizations import Adjacent, log_softmax
from ..items.item import Item
from ..items.models import Model, ModelItem
from ..items.newton import boundary_rule, log_derivatives
from ..items.nominal import NominalItem
from ..items.ogives import OGIVES
from .answers import Answers
from .blocks import Block, Curves, Ties

# The priors, which docs/methods.md states. Those on c and 1 − d are on the logit scale.
_SLOPE, _SLOPE_SD, _INTERCEPT_SD = 1.3, 1.2, 5.0
_USUAL_SLIP, _LEVEL_SD, _ASYMPTOTE_SD = 0.03, 1.0, 0.8
_OPTION_SLOPE_SD = 3.0
_DERIVATIVES_AT_ONCE = 20_000
"""For each node."""
_FLATTENED = (1 + np.pi / 8) ** 0.5
"""A Rasch item's intercept is about so many times the logit of its share right, if θ is N(0, 1)."""


class ItemBlock(Block):
    """Items of one kind with one number of categories."""

    slopes: slice = slice(0, 1)
    intercepts: slice
    """Which coefficients multiply θ, and which are added to those products."""
    levels = 0
    """How many of the shared parameters only centre a prior, and so add no freedom."""
    is_sum_sufficient = False
    """Whether the sum of a person's categories tells all that these items say of θ."""

    def __init__(self, answers: Answers, positions: Array, model: Model) -> None:
        self.answers, self.positions, self.model = answers, positions, model
        self.size, self.free_slopes = len(answers.codes[positions[0]]), model.free_slopes
        self.rows = answers.data.rows_of(positions, self.size)

    @abstractmethod
    def start(self, slopes: Array) -> Array:
        """Coefficients that about reproduce the shares of the categories, with about these `slopes`."""

    @abstractmethod
    def items(self, coefficients: Array) -> ModelItem:
        """The block's items, as a batch."""

    @abstractmethod
    def parameters(self, coefficients: Array) -> dict[str, Array]:
        """The columns of `Fit.parameters`."""

    def steepness(self, coefficients: Array) -> Array:
        """Each item's slope where it bends the most."""
        return np.abs(coefficients[:, 0])

    def rescaled(self, coefficients: Array, mean: Array | float, sd: Array | float) -> Array:
        """The same items on the scale (θ − mean) / sd."""
        moved = coefficients.copy()
        moved[:, self.intercepts] += coefficients[:, self.slopes] * mean
        moved[:, self.slopes] *= sd
        return moved

    def scale_directions(self, coefficients: Array) -> Array:
        """How the coefficients move with the mean and with the sd of `rescaled`, of shape (2, items, p)."""
        return np.array([self.rescaled(coefficients, 1, 1), self.rescaled(coefficients, 0, 2)]) - coefficients

    @property
    def counts(self) -> Array:
        """The answers' counts, of shape (categories, items) and never 0."""
        return self.answers.totals[self.rows] + 0.5


def _of_two_categories(coefficients: Array, nodes: Array) -> Curves:
    """The curves of items with one boundary.

    Every dichotomization gives the ogive, in a third of the time.
    """
    logs = OGIVES["logistic"].logs(coefficients[:, :1] * nodes + coefficients[:, 1:])

    def derivatives() -> Array:
        by_intercept = np.array([-np.exp(logs.above), np.exp(logs.below)])
        return np.stack([by_intercept * nodes, by_intercept], axis=1)

    return Curves(np.array([logs.below, logs.above]), derivatives)


class Ordered(ItemBlock):
    """A slope, then an intercept for each boundary. A slope that all items share is the SD of θ."""

    D = 1.0
    common_slope = 1.0
    """What a slope that all items share is on the scale that is reported."""
    known_steps: Array | None = None
    """In logits, if a bank has settled the steps that all items share."""

    def __init__(self, answers: Answers, positions: Array, model: Model) -> None:
        super().__init__(answers, positions, model)
        self.intercepts, each = slice(1, self.size), np.eye(self.size)
        self.is_sum_sufficient = model.rule is Adjacent and not (model.free_slopes or model.has_asymptotes)
        own, shared = each[:, 1:], each[:, :0]
        if model.shared_steps:
            own, shared = own.sum(axis=1, keepdims=True), each[:, 2:]
        if self.free_slopes:
            self.ties = Ties(np.hstack([each[:, :1], own]), shared)
        else:
            self.ties = Ties(own, np.hstack([each[:, :1], shared]))

    def curves(self, coefficients: Array, nodes: Array) -> Curves:
        if self.size == 2:
            return _of_two_categories(coefficients, nodes)
        rule = boundary_rule(self.model.dichotomization, coefficients, nodes)
        return Curves(rule.log_categories[:, 0], lambda: log_derivatives(rule, nodes))

    def start(self, slopes: Array) -> Array:
        if self.known_steps is not None:
            return np.tile([1, *-self.known_steps], (len(slopes), 1))
        counts, rule = self.counts, self.model.rule
        if self.model.shared_steps:
            sizes = np.diff(self.answers.data.starts)[self.answers.data.item_of_row]
            pooled = self.answers.totals[sizes == self.size].reshape(-1, self.size).sum(axis=0) + 0.5
            counts = np.broadcast_to(pooled[:, None], counts.shape)
        steps = self.size - 1 if rule.adds_logits else 1
        slopes = slopes / steps**0.5 if self.free_slopes else np.ones(len(slopes))
        logits = rule.logits(np.log(counts / counts.sum(axis=0)))
        widening = _FLATTENED if self.is_sum_sufficient and self.size == 2 else 1
        return np.column_stack([slopes, widening * logits.T])

    def _slopes(self, coefficients: Array) -> Array:
        slopes = coefficients[:, 0]
        return (
            np.where(slopes == 0, 1e-9, slopes)
            if self.free_slopes
            else np.full_like(slopes, self.common_slope)
        )

    def items(self, coefficients: Array) -> Item:
        kind = self.model.dichotomization if self.size > 2 else Adjacent.name
        slopes, intercepts = self._slopes(coefficients), coefficients[:, self.intercepts]
        return Item.from_slope_intercept(slopes, intercepts, dichotomization=kind, D=self.D)

    def parameters(self, coefficients: Array) -> dict[str, Array]:
        slopes = self._slopes(coefficients)
        boundaries = -coefficients[:, self.intercepts].T / slopes
        named = {f"boundary{k}": own for k, own in enumerate(boundaries, 1)}
        return {"a": slopes / self.D, "b": boundaries.mean(axis=0)} | named


class Asymptotic(Ordered):
    """Right-or-wrong items with c, d or both.

    After the slope and the intercept, each asymptote has two coefficients: the test's level, which all
    items share, and the item's distance from it. They add to the logit of the usual c, or of the usual 1 − d.
    """

    def __init__(self, answers: Answers, positions: Array, model: Model, common_c: bool) -> None:
        super().__init__(answers, positions, model)
        chances = logit(answers.chances)
        usual = {"c": chances[positions], "d": np.full(len(positions), logit(_USUAL_SLIP))}
        binary = np.diff(answers.data.starts) == 2
        if common_c:
            usual["c"] = np.full(len(positions), chances[binary].mean())
        self.usual = {name: values for name, values in usual.items() if name in model.parameters}
        each, count = np.eye(2 + 2 * len(self.usual)), len(self.usual)
        distances = each[:, 3 + 2 * common_c :: 2]
        own, shared = (each[:, :2] @ ties for ties in self.ties)
        self.ties = Ties(np.hstack([own, distances]), np.hstack([shared, each[:, 2::2]]))
        self.levels = count - common_c
        # Each item bears its share of the prior on a level.
        spreads = [_SLOPE_SD, _INTERCEPT_SD, *[_LEVEL_SD * binary.sum() ** 0.5, _ASYMPTOTE_SD] * count]
        self.precision = np.diag(np.array(spreads) ** -2.0)
        self.precision[0, 0] *= self.free_slopes
        self.centre = _SLOPE * each[0]

    def _gaps(self, coefficients: Array) -> dict[str, Array]:
        """c and 1 − d."""
        logits = (coefficients[:, 2::2] + coefficients[:, 3::2]).T
        return {name: expit(self.usual[name] + own) for name, own in zip(self.usual, logits, strict=True)}

    def curves(self, coefficients: Array, nodes: Array) -> Curves:
        gaps = {name: gap[:, None] for name, gap in self._gaps(coefficients).items()}
        floor, ceiling = gaps.get("c", 0.0), gaps.get("d", 0.0)
        odds = np.exp((coefficients[:, :1] * nodes + coefficients[:, 1:2]).clip(-200, 200))
        below, height = 1 / (1 + odds), 1 - floor - ceiling
        above, height = odds * below, np.where(height > 0, height, np.nan)
        p = np.array([ceiling + height * below, floor + height * above])

        def derivatives() -> Array:
            rise, moved = height * above * below, {"c": below, "d": -above}
            by_gap = [moved[name] * (gap * (1 - gap)) for name, gap in gaps.items() for _ in range(2)]
            return np.array([rise * nodes, rise, *by_gap]) * (np.array([-1, 1])[:, None, None] / p)[:, None]

        return Curves(np.log(p), derivatives)

    def start(self, slopes: Array) -> Array:
        coefficients = np.zeros((len(slopes), len(self.ties.own)))
        coefficients[:, :2] = super().start(slopes)
        floor = self._gaps(coefficients).get("c", 0.0)
        coefficients[:, 1] = logit(((expit(coefficients[:, 1]) - floor) / (1 - floor)).clip(0.05, 0.99))
        return coefficients

    def _asymptotes(self, coefficients: Array) -> dict[str, Array]:
        return {name: gap if name == "c" else 1 - gap for name, gap in self._gaps(coefficients).items()}

    def items(self, coefficients: Array) -> Item:
        return super().items(coefficients).replace(**self._asymptotes(coefficients))

    def parameters(self, coefficients: Array) -> dict[str, Array]:
        return super().parameters(coefficients) | self._asymptotes(coefficients)


class Nominal(ItemBlock):
    """The slopes and then the intercepts of options 1..m, less those of option 0."""

    def __init__(self, answers: Answers, positions: Array, model: Model) -> None:
        super().__init__(answers, positions, model)
        m = self.size - 1
        self.slopes, self.intercepts = slice(0, m), slice(m, 2 * m)
        self.ties = Ties(np.eye(2 * m), np.empty((2 * m, 0)))
        # The prior is on each slope's distance from their mean. A long scale of ratings needs more room.
        self.precision = np.zeros((2 * m, 2 * m))
        self.precision[:m, :m] = (np.eye(m) - 1 / self.size) / (_OPTION_SLOPE_SD * max(1, self.size / 6)) ** 2

    def _lines(self, coefficients: Array) -> Array:
        """Slopes and intercepts that each sum to 0, of shape (2, items, options)."""
        lines = np.zeros((2, len(coefficients), self.size))
        lines[..., 1:] = coefficients[:, self.slopes], coefficients[:, self.intercepts]
        return lines - lines.mean(axis=-1, keepdims=True)

    def curves(self, coefficients: Array, nodes: Array) -> Curves:
        slopes, intercepts = self._lines(coefficients).transpose(0, 2, 1)[..., None]
        log_p = log_softmax(np.ascontiguousarray(slopes * nodes + intercepts))

        def derivatives() -> Array:
            by_intercept = np.eye(self.size)[:, 1:, None, None] - np.exp(log_p[1:])
            return np.concatenate([by_intercept * nodes, by_intercept], axis=1)

        return Curves(log_p, derivatives)

    def start(self, slopes: Array) -> Array:
        ranks = self.answers.ranks[self.rows]
        lines = ranks * slopes / np.sqrt(ranks.max(axis=0).clip(1)), np.log(self.counts)
        return np.concatenate([line[1:] - line[0] for line in lines]).T

    def steepness(self, coefficients: Array) -> Array:
        return np.diff(np.sort(self._lines(coefficients)[0])).max(axis=1)

    def items(self, coefficients: Array) -> NominalItem:
        return NominalItem(*self._lines(coefficients))

    def parameters(self, coefficients: Array) -> dict[str, Array]:
        named = zip(["slope", "intercept"], self._lines(coefficients), strict=True)
        return {f"{name}{k}": own for name, line in named for k, own in enumerate(line.T)}


def _alike(answers: Answers, without: Array | None) -> Iterator[Array]:
    """The positions of items with one number of categories, cut so that their derivatives stay small."""
    sizes = np.diff(answers.data.starts)
    if without is not None:
        sizes[without] = 0
    for size in np.unique(sizes[sizes > 0]).tolist():
        positions = np.flatnonzero(sizes == size)
        yield from np.array_split(positions, -(-len(positions) * size**2 // _DERIVATIVES_AT_ONCE))


def item_blocks(
    answers: Answers, model: Model, common_c: bool, without: Array | None = None
) -> list[ItemBlock]:
    """The blocks of all items `without` those at some positions.

    Asymptotes go to those with two categories.
    """
    blocks: list[ItemBlock] = []
    for positions in _alike(answers, without):
        if model.item_type is NominalItem:
            blocks.append(Nominal(answers, positions, model))
        elif model.has_asymptotes and len(answers.codes[positions[0]]) == 2:
            blocks.append(Asymptotic(answers, positions, model, common_c))
        else:
            blocks.append(Ordered(answers, positions, model))
    width = max((block.ties.shared.shape[1] for block in blocks), default=0)
    for block in blocks:
        own, shared = block.ties
        block.ties = Ties(own, shared @ np.eye(shared.shape[1], width))
    return blocks
