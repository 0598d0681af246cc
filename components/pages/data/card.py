"""One item's card: its figures, its curves, and its options or categories."""

from collections.abc import Sequence

from irtcore import MODELS
from irtcore.checks.findings import Remedy, Tag, key_change
from irtcore.checks.key_standing import keyed_with
from irtcore.checks.model_choice import FOR_RATED_ITEMS
from irtcore.checks.options import Options
from irtcore.names import told_apart
from irtcore.numerals import as_number, number, write_number
from irtcore.results.class_results import FEWEST_FOR_CURVES
from irtcore.results.scale import Scale
from irtcore.results.tallies import Tallies
from irtcore.scoring.answer_scales import written_code

from ...live.nodes import Node, el
from ...plots.plot import Plot
from ...widgets.controls import action
from ...widgets.files import task_button
from ...widgets.parts import part
from ...widgets.tables import figure, note, scrolling, table
from ...widgets.words import percent
from ..bank.state import short_model
from .document import Joining, OpenAnalysis
from .masking import is_masked
from .plots import badges_of, observed_categories, observed_options, observed_score, option_names, words_of
from .remedies import rekeying, remedy_button
from .scales_view import mover

_MOST_CURVES = 11
_NO_CURVES = "There are no curves until the items make one scale."
_LEFT_OUT = "It has no curve, since it is left out of the fit until its finding is dealt with."
_PARAMETERS = {"a": "Slope", "b": "Location", "c": "Floor", "d": "Ceiling"}
_FAMILIES = {"gpcm": "Rasch's side, GPCM", "grm": "Samejima's GRM"}


def mean_text(tallies: Tallies, name: str) -> str:
    return percent(tallies.means[name]) if tallies.is_right_or_wrong(name) else number(tallies.means[name])


def _doubts_the_key(scale: Scale, name: str) -> bool:
    return any(Tag.KEY in each.tags for each in scale.about(name))


def _is_a_class(scale: Scale) -> bool:
    return scale.n_persons < FEWEST_FOR_CURVES


def _why_no_curves(scale: Scale, name: str) -> str:
    if _is_a_class(scale):
        return f"{scale.n_persons} persons are too few to show an item's curve."
    return _LEFT_OUT if name in scale.left_out else _NO_CURVES


def figures(scale: Scale, name: str) -> Node:
    parameters = []
    if (
        name in scale.fitted
        and not (scale.is_blocked or _is_a_class(scale))
        and not _doubts_the_key(scale, name)
    ):
        item = scale.estimates.observed(name)[0]
        keys = (
            x for x in ("abcd" if item.n_categories == 2 else "ab") if x in MODELS[scale.model].parameters
        )
        parameters = [figure(f"{_PARAMETERS[key]} {key}", number(float(getattr(item, key)))) for key in keys]
    return el(
        "div.card-figures",
        figure("Right" if scale.is_right_or_wrong(name) else "Mean", mean_text(scale, name)),
        figure("Item-rest", number(scale.item_rest[name])),
        *parameters,
    )


def plots_of(scale: Scale, name: str) -> list[Plot]:
    if name in scale.left_out or _is_a_class(scale):
        return []
    # Equal slopes cannot show an item that runs backwards.
    if not scale.has_one_theta or (scale.is_blocked and not MODELS[scale.model].free_slopes):
        return []
    item, theta, counts = scale.estimates.observed(name)
    # A curve would rise from its floor where no persons are, and so pass a wrong key off as a hard item.
    is_drawn = not (_doubts_the_key(scale, name) and MODELS[scale.model].has_asymptotes)
    model = FOR_RATED_ITEMS if MODELS[scale.model].has_asymptotes and item.n_categories > 2 else scale.model
    curve = f", and the {short_model(model)} curve" + " (skewed θ)" * scale.estimates.skewed
    subtitle = "observed" + curve * is_drawn
    codes = scale.category_codes(name, item.n_categories)
    if any(map(is_masked, item.labels)) and codes[-1] - codes[0] > len(codes):
        # The axis would spell out the far code that a label hides.
        codes, subtitle = list(range(len(codes))), f"in steps from the lowest answer, {subtitle}"
    found = [observed_score(item, theta, counts, subtitle, codes, is_drawn=is_drawn)]
    if scale.nominal and name in scale.options:
        found.append(observed_options(scale.nominal, name, scale.key[name]))
    elif 2 < item.n_categories <= _MOST_CURVES:
        found.append(observed_categories("categories", "Each category (ICRFs)", item, theta, counts))
    return found


def _options_table(opened: OpenAnalysis, name: str, options: Options, can_rekey: bool) -> Node:
    def remark(option: str, text: str) -> Node:
        if text != "attracts the able" or not can_rekey:
            return el("b", text.capitalize())
        rekey = rekeying(opened, "Make key", name, keyed_with(opened.analysis.key[name], option))
        offer = remedy_button(opened, rekey, classes="plain", aria_label=f"Make {option} the key")
        return el("span.remark", el("b", text.capitalize()), offer)

    total = sum(options.counts)
    rows = (
        [
            short,
            f"{count:,}",
            percent(count / total),
            number(mean, 1),
            remark(option, text),
        ]
        for short, option, count, mean, _, text in zip(option_names(options.names, 80), *options, strict=True)
    )
    return table(["Option", "Persons", "Share", "Rest score", ""], rows, "options")


def _gap(opened: OpenAnalysis, name: str, codes: Sequence[float], labels: Sequence[str]) -> Node:
    low, high = (written_code(opened.analysis.turned, name, x) for x in codes)
    join, title = Remedy("", {"recode": {name: {str(high): low}}}, name), f"Join {labels[0]} and {labels[1]}"
    return remedy_button(opened, join, classes="gap", title=title, aria_label=title)


def _categories_table(opened: OpenAnalysis, scale: Scale, name: str, is_live: bool) -> list[Node]:
    item = scale.estimates.observed(name)[0]
    counts = scale.category_counts(name, item.n_categories)
    codes = scale.used_codes(name)
    used = [
        (label, count, mean)
        for label, count, mean in zip(item.labels, counts, scale.category_means[name], strict=True)
        if count
    ]
    labels, can_join = [label for label, _, _ in used], is_live and len(used) > 2 and scale.has_one_theta
    badges = dict(zip(item.labels, badges_of(item), strict=True))
    titles = (
        el(
            "th",
            _gap(opened, name, codes[k - 1 : k + 1], labels[k - 1 :]) if k and can_join else None,
            badges[label],
            scope="col",
        )
        for k, label in enumerate(labels)
    )
    rows = {"Persons": [f"{count:,}" for _, count, _ in used], "Mean θ": [number(x) for _, _, x in used]}
    if name in scale.turned and all(as_number(label) is not None for label in labels):
        rows = {"Written as": [write_number(written_code(scale.turned, name, x)) for x in codes]} | rows
    if not scale.has_one_theta:
        del rows["Mean θ"]
    body = (el("tr", el("th", x, scope="row"), *(el("td", cell) for cell in own)) for x, own in rows.items())
    head = el("thead", el("tr", el("th", "Answer", scope="col"), *titles))
    hint = can_join and opened.source.can_be_read_again and not _joinings(opened, scale, name)
    return [
        el(
            "table.categories-used", head, el("tbody", *body), style={"minWidth": f"{5 + 3.1 * len(used)}rem"}
        ),
        words_of(item),
        note("Click a gap between two answers to join them, and see what that costs.") if hint else None,
    ]


def _joinings(opened: OpenAnalysis, scale: Scale, name: str) -> list[Joining]:
    return [each for each in opened.trials[scale.name].joinings if name in each.slopes]


def _joining(opened: OpenAnalysis, scale: Scale, name: str, is_live: bool) -> Node:
    if not (joinings := _joinings(opened, scale, name)):
        return None
    rows = (
        [
            _FAMILIES[each.model],
            " → ".join(map(number, each.slopes[name])),
            " → ".join(number(x, 3) for x in each.reliabilities),
        ]
        for each in joinings
    )
    joins = "all joins" if len(joinings[0].slopes) > 1 else "joining"
    return el(
        "div",
        table([f"What {joins} did", "Its slope", "The test's reliability"], rows),
        task_button("Part them again", action("part", name), opened.source.files) if is_live else None,
        id="joining" if is_live else None,
    )


def details(opened: OpenAnalysis, scale: Scale, name: str, is_live: bool = True) -> list[Node]:
    if name in scale.options:
        return [_options_table(opened, name, scale.options[name], is_live and _doubts_the_key(scale, name))]
    if name in scale.left_out or (
        scale.estimates.bank[name].n_categories == 2 and not _joinings(opened, scale, name)
    ):
        return []
    return [*_categories_table(opened, scale, name, is_live), _joining(opened, scale, name, is_live)]


def card(opened: OpenAnalysis, scale: Scale, name: str) -> Node:
    is_turned = name in scale.turned
    reverse = Remedy("Turn it back" if is_turned else "Reverse it", {"reverse": [name]}, name)
    drop = Remedy("Leave it out", {"ignore": [name]} | key_change(opened.analysis.key), name)
    tools = (
        remedy_button(opened, x, classes="plain not-pictured", aria_label=None)
        for x in [reverse] * (name not in scale.key) + [drop]
    )
    plots, short = plots_of(scale, name), told_apart([name, *scale.items], 34)[0]
    if len(plots) > 1:
        plots[0].x_ticks, plots[1].classes = False, "taller"
    return el(
        "div.column.item-card",
        el(
            "div.heading",
            el(
                "h2", short + ", reversed" * is_turned, id="card-title", title=name if short != name else None
            ),
            mover(opened, scale, name),
            *tools,
        ),
        part("item-figures", "The item's figures", figures(scale, name)),
        *plots,
        None if plots else el("p.note.no-curves", _why_no_curves(scale, name)),
        scrolling("Its answers", *details(opened, scale, name), classes="card-details"),
    )
