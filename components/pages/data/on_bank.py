"""Fit the open responses with the open bank's items held fixed, and add the new items to that bank."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from irtcore import Bank, InputError
from irtcore.checks.drift import drifted_places
from irtcore.files.entries import check_count
from irtcore.fitting.common_items import ItemsDiffer, names_in_bank, under_names
from irtcore.fitting.growing import Growth, grown, renewed
from irtcore.progress import stage
from irtcore.results.scale import Scale
from irtcore.scoring.responses import Responses
from irtcore.scoring.splitting import part_of
from irtcore.stats.drift import drift_of

from ...live.documents import Stored, mark_of
from ...live.nodes import Node, el
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.words import counted, listed
from ..bank.state import BANK, short_model
from .anonymity import masks_for
from .document import OpenAnalysis
from .on_bank_dialog import refusal, result
from .rereading import responses_again
from .state import ANALYSIS

_MOST_NAMED = 60


def _fitting(opened: OpenAnalysis, *arguments: object) -> dict[str, str]:
    """The props of a control that starts `fit_on_bank`. A menu adds its own value as the last argument."""
    return {
        "data_task": action("on-bank", *arguments),
        "data_files": opened.source.files,
        "data_with": BANK.name,
    }


def offer(opened: OpenAnalysis) -> Node:
    title = "Hold the open bank's items fixed, see which have drifted, and add the new ones to it"
    return el("button", "Add to bank…", type="button", title=title, **_fitting(opened))


def _scale_on(bank: Bank, opened: OpenAnalysis, responses: Responses) -> Scale:
    """The scale that has the most of the bank's items."""
    common = names_in_bank(responses, bank).keys()
    return max(opened.analysis.scales.values(), key=lambda scale: len(common & scale.items))


def _state_of(bank: Bank, names: Sequence[str]) -> str:
    """A digest of some items, which tells whether they are still the same."""
    return mark_of(under_names(bank, {x: x for x in names if x in bank}).with_population(0, 1).to_dict())


def _basis(growth: Growth, drifted: Sequence[str], source: str, persons: int) -> str:
    """What the bank keeps of how its new items came onto its scale."""
    fit = growth.fit
    lists = {
        f"Held at the bank's values ({len(fit.anchors):,})": fit.anchors,
        "Held although they drifted": drifted,
        "Freed": growth.freed,
        "Not held, for another key or other categories": growth.differing,
    }
    return " ".join(
        [
            f"Fitted as {short_model(growth.model)} to the {persons:,} persons of {source}, whose θ on the"
            f" bank's scale has {fit.bank.population}.",
            *(f"{title}: {listed(names, most=_MOST_NAMED)}." for title, names in lists.items() if names),
        ]
    )


def _adding(growth: Growth, fitted: Bank, bank: Bank, basis: str, is_primary: bool) -> list[Node]:
    """The buttons carry the items, so that nothing has to be fitted again."""
    held = [growth.in_bank[name] for name in growth.fit.anchors]
    new, changed = under_names(fitted, {x: x for x in growth.new}), Bank(renewed(growth, bank))

    def adding(label: str, changes: Bank, classes: str = "") -> Node:
        does = action("grow-bank", held, _state_of(bank, held), new.to_dict(), changes.to_dict(), basis)
        return button(label, does, data_with=BANK.name, classes=f"long {classes}")

    updating = f"update {counted(len(changed), 'freed item')}"
    return [
        adding(f"Add {counted(len(new), 'new item')} to the bank", Bank({}), "primary" * is_primary)
        if new
        else None,
        adding(f"Add, and {updating}" if new else updating.capitalize(), changed) if changed else None,
    ]


def fit_on_bank(scene: Scene, upload: Upload, freed: Sequence[str] = (), model: str = "") -> Outcome:
    opened, bank, responses = scene.document(ANALYSIS), scene.document(BANK), responses_again(scene, upload)
    try:
        scale = _scale_on(bank.current, opened, responses)
        # What the owner has dropped from the bank is neither an anchor nor new.
        names = [x for x in scale.items if x not in bank.dropped and (x in scale.fitted or x in bank.current)]
        growth = grown(part_of(responses, names), bank.current, freed, model, stage(upload.report, 0.3, 0.6))
    except ItemsDiffer as error:
        why = "No common item can keep the bank's values, so nothing ties these responses to its scale."
        return Outcome(scene, dialog=refusal(bank, why, error.reasons))
    except InputError as error:
        return Outcome(scene, dialog=refusal(bank, str(error), {}))
    fit, drift = growth.fit, drift_of(growth.fit)
    left_out = [x for x in scale.items if x not in names]
    shift = fit.common.shift if fit.common else 0
    cautions = [
        f"These answers count from {int(shift > 0)} and the bank from {int(shift < 0)}."
        " The new items will count as the bank does." * bool(shift),
        fit.problem,
        f"Not to be relied on: {scale.findings[0].title}." if scale.is_blocked else "",
        f"A bank has one scale, so only the items of scale {scale.name} are fitted."
        * opened.has_several_scales,
        f"Left out, for a finding or because the bank has dropped them: {listed(left_out)}." * bool(left_out),
    ]
    faults = (x for x in reversed(scale.findings) if x.severity != "note")
    fitted = masks_for(opened.analysis, responses.rare).in_bank(fit.bank)
    drifted = [fit.anchors[i] for i in drifted_places(drift)]
    basis = _basis(growth, drifted, opened.title_of(scale), scale.n_persons)
    shown = result(
        bank,
        growth,
        drift,
        fit.columns(standard_errors=True, progress=stage(upload.report, 0.6, 1)),
        {name: each.title for each in faults for name in each.items},
        list(filter(None, cautions)),
        lambda freed, is_menu=False: _fitting(opened, freed, *[model] * (not is_menu)),
        _adding(growth, fitted, bank.current, basis, not drifted) if fit.converged else [],
    )
    return Outcome(scene, dialog=shown)


def grow_bank(
    scene: Scene, held: Sequence[str], state: str, new: Stored, changed: Stored, basis: str
) -> Outcome:
    """Add items that were fitted on the `held` ones, unless those are no longer in that `state`."""
    opened, added, updated = scene.document(BANK), Bank.from_dict(new), Bank.from_dict(changed)
    is_taken = any(name in opened.listed and opened.listed[name] != added[name] for name in added)
    if is_taken or _state_of(opened.current, held) != state:
        raise InputError(
            "The open bank has changed since this fit, so nothing was added. Press “Add to bank…” again."
        )
    check_count(len({*opened.listed, *added}))
    done: Mapping[str, Bank] = {"Added": added, "Updated": updated}

    def told(most: int) -> list[str]:
        return [
            f"{verb} {counted(len(own), 'item')}: {listed(own, most=most)}."
            for verb, own in done.items()
            if own
        ]

    additions = tuple(dict.fromkeys([*opened.additions, " ".join([*told(_MOST_NAMED), basis])]))
    grown_bank = replace(opened, edits=opened.edits.edited(added).edited(updated), additions=additions)
    return Outcome(
        scene.write(BANK, grown_bank), " ".join([*told(4), "Undo takes that back."]), go_to="./bank"
    )
