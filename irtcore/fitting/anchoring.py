"""Set up a fit in which a bank's items keep their values (fixed-parameter calibration; Kim, 2006)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.item import Item
from ..items.models import Model
from ..numerals import JOINER, label_numbers, quoted, some, write_number
from ..scoring.bank import Bank
from ..scoring.coding import codings_of
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import Responses
from ..scoring.stacks import moved
from .anchor_blocks import Anchored, Ruler, slopes_of
from .answers import Answers, answers_for
from .blocks import Ties
from .common_items import Common, ItemsDiffer
from .design import Design
from .item_blocks import ItemBlock, Ordered, item_blocks

_SURELY_CHOSEN = 15
"""An answer that so many should give is given by somebody, in all but one of three million samples."""
_LOOSE_SDS = (2.0, 5.0)
"""The SDs of a prior that only keeps a loosened anchor's stretch and shift from running away."""


def _on_one_scale(design: Design, names: Sequence[str], common: Common) -> Design:
    """The bank links all the sets of items that hold one of its own."""
    if len(apart := np.flatnonzero(~np.isin(design.links, design.links[common.positions]))):
        raise InputError(
            f"Nobody who answered {some([names[i] for i in apart.tolist()])} answered an item of the bank,"
            " or one that is linked to it. So nothing puts these items on its scale. Leave them out."
        )
    none = np.zeros_like(design.links)
    return design._replace(links=none, item_scales=none, population_scales=0 * design.population_scales)


def _lowered(label: str, shift: int) -> str:
    return JOINER.join(write_number(x - shift) for x in label_numbers(label)) or label


def anchored_answers(responses: Responses, model: Model, common: Common) -> Answers:
    """The anchors have the bank's categories, chosen or not, and the others are counted as there."""
    answers, shift = answers_for(responses, model), common.shift
    categories, codes, labels = answers.data.categories.copy(), list(answers.codes), list(answers.labels)
    for i, name in enumerate(responses.items):
        if shift and name not in responses.chosen and min(codes[i]) >= shift:
            codes[i], labels[i] = [x - shift for x in codes[i]], [_lowered(x, shift) for x in labels[i]]
    categories[:, common.positions] = common.categories[responses.answered]
    for i, item in zip(common.positions.tolist(), common.bank.values(), strict=True):
        codes[i] = [item.lowest_score + k for k in range(item.n_categories)]
        labels[i] = list(item.labels)
    design = _on_one_scale(answers.design, responses.items, common)
    data = Likelihoods(categories, list(map(len, codes)), design.members)
    return replace(answers, data=data, codes=codes, labels=labels, design=design)


def _one_value(values: Array) -> float | None:
    return float(values[0]) if np.allclose(values, values[0], rtol=1e-9, atol=0) else None


def common_slope(bank: Bank) -> float | None:
    """The one slope of a bank of the Rasch family, with its D."""
    is_logistic = all(isinstance(items, Item) and items.ogive == "logistic" for _, items in bank.stacks)
    return _one_value(bank.column(slopes_of)) if is_logistic else None


def _scaling_constant(bank: Bank) -> float:
    """The D of the bank, if it has one."""
    each = bank.column(lambda items: items.D if isinstance(items, Item) and items.ogive == "logistic" else 1)
    return _one_value(each) or 1.0


def _ruler(bank: Bank, model: Model) -> Ruler:
    slopes = bank.column(slopes_of)
    if not slopes.any():
        raise InputError("The bank's items among these responses are flat, so they cannot fix a scale.")
    places = bank.column(lambda items: np.median(items.bends()[0], axis=-1))
    slope = np.median(slopes[slopes > 0]) if model.free_slopes else common_slope(bank)
    return Ruler(float(np.median(places[slopes > 0])), float(slope or _scaling_constant(bank)))


def _hand_on_steps(bank: Bank, block: Ordered, slope: float) -> None:
    """Give new items the steps of the bank's, as the rating scale model asks."""
    steps = [
        item.centred().steps * item.slope / slope
        for item in bank.values()
        if isinstance(item, Item) and item.n_categories == block.size and item.rule is block.model.rule
    ]
    if len(steps) < len(bank) or not np.allclose(steps, steps[0], atol=1e-3):
        raise InputError(
            "Under the rating scale model the new items take the bank's steps, but the common items do not"
            f" share one set of {block.size - 1}. Choose pcm."
        )
    block.known_steps = slope * np.mean(steps, axis=0)
    block.ties = Ties(block.ties.own, block.ties.shared[:, :1])


def anchored_blocks(
    answers: Answers, model: Model, common_c: bool, common: Common, loose: bool = False
) -> list[ItemBlock]:
    """The blocks of the anchors, and then those of the other items.

    `loose` gives each anchor a shift of its own, and a stretch too unless the bank has one slope.
    """
    ruler, constant = _ruler(common.bank, model), _scaling_constant(common.bank)
    free = item_blocks(answers, model, common_c, common.positions)
    for block in free:
        if isinstance(block, Ordered):
            block.D, block.common_slope = constant, ruler.slope
            if model.shared_steps and block.size > 2:
                _hand_on_steps(common.bank, block, ruler.slope)
    # With one slope for all items, the first shared parameter is that slope, and so the anchors' stretch too.
    width = max((block.ties.shared.shape[1] for block in free), default=1)
    ties = Ties(np.empty((2, 0)), np.eye(width + 2)[[width if model.free_slopes else 0, width + 1]])
    anchors = [
        Anchored(answers, stack, model, ruler) for stack in moved(common.bank.stacks, common.positions)
    ]
    if loose:
        is_own = np.array([common_slope(common.bank) is None, True])
        ties = Ties(np.eye(2)[:, is_own], ties.shared * ~is_own[:, None])
    for anchor in anchors:
        anchor.ties = ties
        if loose:
            anchor.centre, anchor.precision = np.array([1.0, 0.0]), np.diag(is_own / np.square(_LOOSE_SDS))
    blocks = [*anchors, *free]
    shared = [block.ties.shared @ np.eye(block.ties.shared.shape[1], width + 2) for block in blocks]
    is_used = np.vstack(shared).any(axis=0)
    for block, own in zip(blocks, shared, strict=True):
        block.ties = Ties(block.ties.own, own[:, is_used])
    return blocks


def check_all_are_chosen(common: Common, data: Likelihoods, log_p: Array, counts: Array) -> None:
    """An answer that the bank has and this form lacks would distort the whole scale."""
    answered = np.add.reduceat(counts, data.starts[:-1])[data.item_of_row]
    expected = (answered * np.exp(log_p)).sum(axis=1)
    is_lacking, reasons = (counts.sum(axis=1) < 0.5) & (expected > _SURELY_CHOSEN), {}
    for name, i, coding in zip(common.bank, common.positions, codings_of(common.bank), strict=True):
        if len(lacking := np.flatnonzero(is_lacking[data.starts[i] : data.starts[i + 1]])):
            k = int(lacking[0])
            answer = coding.labels[k] if coding.words else write_number(coding.numbers[k] + common.shift)
            reasons[name] = (
                f"Nobody gave the answer {quoted(answer)} here, where the bank expects it from about"
                f" {expected[data.starts[i] + k]:,.0f} persons."
            )
    if reasons:
        raise ItemsDiffer(reasons)
