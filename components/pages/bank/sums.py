"""The table from sum to θ, of the bank or of a form: on the page, and as a file of its own."""

from dataclasses import replace

import numpy as np

from irtcore import Bank, InputError
from irtcore.arrays import Array
from irtcore.numerals import number, parse_number, quoted, some, write_number
from irtcore.scoring.score_table import score_table
from irtcore.scoring.sum_score_table import Counting, counting_of, open_lowest_score, sum_score_table
from irtcore.ties import exceeds, rounded

from ...live.nodes import Node, el
from ...live.page import Action, Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button, labelled, menu
from ...widgets.dialog import dialog
from ...widgets.files import task_button
from ...widgets.tables import note, scrolling, table
from ...widgets.words import counted, listed, significant
from .state import BANK
from .wishes import form_of

BUTTON = button("Sum to score…", action("offer-sums"))
FARTHEST_CUT = 12
_MOST_SHOWN, _MOST_NAMED = 201, 100
_FALLS = " Some higher sums have a lower θ, as happens with a negative slope or with unordered options."


def how_to_count(counting: Counting) -> str:
    scales = sorted({(min(own), max(own)) for own in counting.points})
    spans = listed((f"{write_number(low)} to {write_number(high)}" for low, high in scales), "or", 4)
    words = [f"Add up the answers to all {counted(len(counting.points), 'item')}, each counted from {spans}."]
    if counting.reversed:
        words.append(f"First reverse those to {listed(counting.reversed, most=len(counting.reversed))}.")
    if counting.joined:
        words.append(f"In {some(counting.joined)}, answers that were joined count as the lower one.")
    return " ".join(words)


def counting_menu(bank: Bank, does: str = "count-from") -> Node:
    """The menu for the lowest rating, in a test of mostly ratings whose labels do not give it."""
    rated = sum(len(positions) for positions, items in bank.stacks if items.n_categories > 2)
    if 2 * rated < len(bank) or (lowest := open_lowest_score(bank)) is None:
        return None
    options = menu(
        {x: str(x) for x in sorted({0, 1, lowest})}, lowest, "Lowest rating", data_action=action(does)
    )
    return labelled("The lowest rating is written as", options, classes="inline not-pictured")


def _long_table(bank: Bank, sum_at_cut: Array) -> list[Node]:
    """Some sums of a long test, read off its curve: that is quicker, and the population hardly matters."""
    lowest, highest = bank.score_range
    spacing = -((lowest - highest - 1) // _MOST_SHOWN)
    scores = np.arange(lowest, highest + 1, spacing)
    rows = (
        [str(score), number(theta), significant(error)]
        for score, theta, error in zip(scores.tolist(), *score_table(bank, scores), strict=True)
    )
    tints = [np.where(np.abs(sum_at_cut - score) <= spacing / 2, "at-cut", "") for score in scores]
    return [
        note(
            "In so long a test, θ is given where the sum is the expected one, and a dash where there is none."
            " The table under Save has every sum."
        ),
        table(["Sum score", "θ", "Standard error"], rows, row_classes=tints),
    ]


def _is_long(bank: Bank) -> bool:
    return (
        bank.score_range[1] - bank.score_range[0] >= _MOST_SHOWN or counting_of(bank).steps > 4 * _MOST_SHOWN
    )


def sums_table(bank: Bank, sum_at_cut: Array | None = None) -> list[Node]:
    """The row of the sum that is expected at the cut is tinted."""
    if _is_long(bank):
        return [] if sum_at_cut is None else _long_table(bank, sum_at_cut)
    found, (lowest, highest) = sum_score_table(bank, counting := counting_of(bank)), bank.score_range
    rows = (
        [write_number(total), number(theta), significant(error), number(t_score, 1)]
        for total, theta, error, t_score in zip(found.sums, found.theta, found.se, found.t_score, strict=True)
    )
    tints = []
    if sum_at_cut is not None and len(found.sums) == highest - lowest + 1:
        tints = [np.where(np.abs(sum_at_cut - x) <= 0.5, "at-cut", "") for x in range(lowest, highest + 1)]
    falls = exceeds(found.theta[:-1], found.theta[1:]).any()
    return [
        note(
            f"{how_to_count(counting)} θ is the mean level of the persons with that sum, and the T-score is"
            f" 50 + 10 θ.{' The tinted sum is the one expected at the cut.' * bool(tints)}"
            + _FALLS
            * bool(falls)
        ),
        table(["Sum score", "θ", "Standard error", "T-score"], rows, row_classes=tints),
    ]


def _test(scene: Scene) -> Bank:
    return form_of(scene) if scene["view"] == "form" else scene.document(BANK).current


def offer(scene: Scene) -> Outcome:
    test = _test(scene)
    words, *rows = sums_table(test) or [note("This table is too long to show here.")]
    is_open = open_lowest_score(scene.document(BANK).listed) is not None
    tools = el(
        "div.heading.wrapping",
        el("div", counting_menu(test, "count-from-in-dialog") if is_open else None),
        task_button("Save as CSV", action("save-sums"), classes="primary"),
    )
    title = f"Sum to score, for {'this form' if scene['view'] == 'form' else 'the whole bank'}"
    return Outcome(scene, dialog=dialog(title, words, tools, *(scrolling("Sums", x) for x in rows)))


def save(scene: Scene, upload: Upload) -> Outcome:
    upload.report(0.2, "Working out the table")
    found = sum_score_table(test := _test(scene), counting := counting_of(test))
    items = f"The table holds only for these items: {listed(test.names, most=_MOST_NAMED)}."
    columns = {
        "sum": found.sums,
        "theta": rounded(found.theta, 3).tolist(),
        "se": rounded(found.se, 3).tolist(),
        "t_score": rounded(found.t_score, 1).tolist(),
        "t_score_se": rounded(found.t_se, 1).tolist(),
        "how_to_count": [how_to_count(counting), items, *[None] * (len(found.sums) - 2)],
    }
    name = f"{'form' if scene['view'] == 'form' else 'bank'}-sum-to-theta.csv"
    return Outcome(scene, download=Download(name, rows=[list(columns), *zip(*columns.values(), strict=True)]))


def count_from(scene: Scene, text: str) -> Scene:
    """Set the lowest rating. That is no edit, so the bank as it was opened counts alike."""
    bank = scene.document(BANK)
    if text not in ("0", "1") or open_lowest_score(bank.listed) is None:
        raise InputError("The items' own labels say how they are counted, so nothing was changed.")
    return scene.write(BANK, replace(bank, counts_from=int(text)).counted())


def cut_at_sum(scene: Scene, text: str) -> Scene:
    (theta,), _ = score_table(scene.document(BANK).current, np.array([parse_number(text)]))
    if not abs(theta) <= FARTHEST_CUT:
        raise InputError(
            f"No single θ within reach has {quoted(text)} as its expected sum score, so the cut stays."
        )
    return scene.replace(cut=round(float(theta), 4))


ACTIONS: dict[str, Action] = {
    "cut-at-sum": cut_at_sum,
    "offer-sums": offer,
    "count-from": count_from,
    "count-from-in-dialog": lambda scene, text: offer(count_from(scene, text)),
}
