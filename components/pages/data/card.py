"""One item's card: its figures, its curves, and its options or categories."""

from collections.abc import Sequence

import numpy as np

from irtcore import MODELS
from irtcore.checks.findings import Remedy, Tag, key_change
from irtcore.checks.options import Options
from irtcore.numerals import as_number, number, write_number
from irtcore.scoring.answer_scales import written_code

from ...live.nodes import Node, el
from ...plots.plot import Plot
from ...widgets.controls import action
from ...widgets.files import task_button
from ...widgets.parts import part
from ...widgets.tables import figure, note, scrolling, table
from ...widgets.words import percent
from ..bank.state import short_model
from .advice import Advice
from .masking import is_masked
from .plots import badges_of, observed_categories, observed_options, observed_score, words_of
from .remedies import rekeying, remedy_button
from .state import fitted
from .summary import Summary

_MOST_CURVES = 11
_NO_CURVES = "There are no curves until the items make one scale."
_PARAMETERS = {"a": "Slope", "b": "Location", "c": "Floor", "d": "Ceiling"}
_FAMILIES = {"gpcm": "Rasch's side, GPCM", "grm": "Samejima's GRM"}


def is_right_or_wrong(summary: Summary, index: int) -> bool:
    return summary.used_codes(index) == [0, 1]


def mean_text(summary: Summary, advice: Advice, index: int) -> str:
    return percent(advice.means[index]) if is_right_or_wrong(summary, index) else number(advice.means[index])


def _doubts_the_key(advice: Advice, name: str) -> bool:
    return any(Tag.KEY in each.tags for each in advice.about(name))


def figures(summary: Summary, advice: Advice, index: int) -> Node:
    item = fitted(advice.fit, index)[0]
    is_fitted = not advice.is_blocked and not _doubts_the_key(advice, summary.items[index])
    shown = [key for key in "abcd" if key in MODELS[advice.model].parameters and is_fitted]
    shown = shown if item.n_categories == 2 else [key for key in shown if key in "ab"]
    return el(
        "div.card-figures",
        figure("Right" if is_right_or_wrong(summary, index) else "Mean", mean_text(summary, advice, index)),
        figure("Item-rest", number(advice.item_rest[index])),
        *(figure(f"{_PARAMETERS[key]} {key}", number(float(getattr(item, key)))) for key in shown),
    )


def plots_of(summary: Summary, advice: Advice, index: int) -> list[Plot]:
    # Equal slopes cannot show an item that runs backwards.
    if not advice.has_one_theta or (advice.is_blocked and not MODELS[advice.model].free_slopes):
        return []
    name, (item, theta, counts) = summary.items[index], fitted(advice.fit, index)
    # A curve would rise from its floor where no persons are, and so pass a wrong key off as a hard item.
    is_drawn = not (_doubts_the_key(advice, name) and MODELS[advice.model].has_asymptotes)
    curve = f", and the {short_model(advice.model)} curve" + " (skewed θ)" * advice.fit.skewed
    subtitle = "observed" + curve * is_drawn
    codes = summary.category_codes(index, item.n_categories)
    if any(map(is_masked, item.labels)) and codes[-1] - codes[0] > len(codes):
        # The axis would spell out the far code that a label hides.
        codes, subtitle = list(range(len(codes))), f"in steps from the lowest answer, {subtitle}"
    found = [observed_score(item, theta, counts, subtitle, codes, is_drawn=is_drawn)]
    if advice.nominal and name in advice.options:
        found.append(observed_options(advice.nominal, index, summary.key[name]))
    elif 2 < item.n_categories <= _MOST_CURVES:
        found.append(observed_categories("categories", "Each category (ICRFs)", item, theta, counts))
    return found


def _options_table(summary: Summary, name: str, options: Options, can_rekey: bool) -> Node:
    def remark(option: str, text: str) -> Node:
        if text != "attracts the able" or not can_rekey:
            return el("b", text.capitalize())
        rekey = rekeying(summary, "Make key", name, [option])
        offer = remedy_button(summary, rekey, classes="plain", aria_label=f"Make {option} the key")
        return el("span.remark", el("b", text.capitalize()), offer)

    total = sum(options.counts)
    rows = (
        [
            option,
            f"{count:,}",
            percent(count / total),
            number(np.nan if mean is None else mean, 1),
            remark(option, text),
        ]
        for option, count, mean, _, text in zip(*options, strict=True)
    )
    return table(["Option", "Persons", "Share", "Rest score", ""], rows, "options")


def _gap(summary: Summary, name: str, codes: Sequence[float], labels: Sequence[str]) -> Node:
    low, high = (written_code(summary.turned, name, x) for x in codes)
    join, title = Remedy("", {"recode": {name: {str(high): low}}}, name), f"Join {labels[0]} and {labels[1]}"
    return remedy_button(summary, join, classes="gap", title=title, aria_label=title)


def _categories_table(summary: Summary, advice: Advice, index: int, is_live: bool) -> list[Node]:
    name, item = summary.items[index], fitted(advice.fit, index)[0]
    counts = summary.category_counts(index, item.n_categories)
    codes = summary.used_codes(index)
    used = [
        (label, count, np.nan if mean is None else mean)
        for label, count, mean in zip(item.labels, counts, advice.category_means[index], strict=True)
        if count
    ]
    labels, can_join = [label for label, _, _ in used], is_live and len(used) > 2 and advice.has_one_theta
    badges = dict(zip(item.labels, badges_of(item), strict=True))
    titles = (
        el(
            "th",
            _gap(summary, name, codes[k - 1 : k + 1], labels[k - 1 :]) if k and can_join else None,
            badges[label],
            scope="col",
        )
        for k, label in enumerate(labels)
    )
    rows = {"Persons": [f"{count:,}" for _, count, _ in used], "Mean θ": [number(x) for _, _, x in used]}
    if name in summary.turned and all(as_number(label) is not None for label in labels):
        rows = {"Written as": [write_number(written_code(summary.turned, name, x)) for x in codes]} | rows
    if not advice.has_one_theta:
        del rows["Mean θ"]
    body = (el("tr", el("th", x, scope="row"), *(el("td", cell) for cell in own)) for x, own in rows.items())
    head = el("thead", el("tr", el("th", "Answer", scope="col"), *titles))
    hint = can_join and summary.source.can_be_read_again and not _is_joined(advice, name)
    return [
        el(
            "table.categories-used", head, el("tbody", *body), style={"minWidth": f"{5 + 3.1 * len(used)}rem"}
        ),
        words_of(item),
        note("Click a gap between two answers to join them, and see what that costs.") if hint else None,
    ]


def _is_joined(advice: Advice, name: str) -> bool:
    return any(name in each.slopes for each in advice.joinings)


def _joining(summary: Summary, advice: Advice, name: str, is_live: bool) -> Node:
    if not _is_joined(advice, name):
        return None
    rows = (
        [
            _FAMILIES[each.model],
            " → ".join(map(number, each.slopes[name])),
            " → ".join(number(x, 3) for x in each.reliabilities),
        ]
        for each in advice.joinings
    )
    joins = "all joins" if len(advice.joinings[0].slopes) > 1 else "joining"
    return el(
        "div",
        table([f"What {joins} did", "Its slope", "The test's reliability"], rows),
        task_button("Part them again", action("part", name), summary.source.files) if is_live else None,
        id="joining" if is_live else None,
    )


def details(summary: Summary, advice: Advice, index: int, is_live: bool = True) -> list[Node]:
    name = summary.items[index]
    if name in advice.options:
        return [
            _options_table(summary, name, advice.options[name], is_live and _doubts_the_key(advice, name))
        ]
    if fitted(advice.fit, index)[0].n_categories == 2 and not _is_joined(advice, name):
        return []
    return [*_categories_table(summary, advice, index, is_live), _joining(summary, advice, name, is_live)]


def card(summary: Summary, advice: Advice, index: int) -> Node:
    name = summary.items[index]
    is_turned = name in summary.turned
    reverse = Remedy("Turn it back" if is_turned else "Reverse it", {"reverse": [name]}, name)
    drop = Remedy("Leave it out", {"ignore": [name]} | key_change(summary.key), name)
    tools = (
        remedy_button(summary, x, classes="plain not-pictured", aria_label=None)
        for x in [reverse] * (name not in summary.key) + [drop]
    )
    plots = plots_of(summary, advice, index)
    if len(plots) > 1:
        plots[0].x_ticks, plots[1].classes = False, "taller"
    return el(
        "div.column.item-card",
        el("div.heading", el("h2", name + ", reversed" * is_turned, id="card-title"), *tools),
        part("item-figures", "The item's figures", figures(summary, advice, index)),
        *plots,
        None if plots else el("div.fills.waiting", el("p.note", _NO_CURVES)),
        scrolling("Its answers", *details(summary, advice, index), classes="card-details"),
    )
