"""Offer what was done to an earlier version of a file. assets/preview.js finds that analysis."""

from ...live.documents import Stored
from ...live.nodes import el
from ...live.page import Outcome
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.dialog import dialog
from ...widgets.files import task_button
from ...widgets.words import listed
from .draft import Draft, with_all_rows
from .state import ANALYSIS

LISTS = {
    "reverse": "Reversed",
    "ignore": "Left out",
    "missing": "Read as no answer",
    "recode": "With codes joined or read as no answer",
    "sums": "Summed into one item",
}
"""The answers that list items or codes, and what is done to those."""


def offer_choices(scene: Scene, files: str) -> Outcome:
    """Offer what was done to the scene's analysis for another file, if anything was."""
    earlier = scene.document(ANALYSIS)
    answers = earlier.source.answers
    if not any(map(answers.get, [*LISTS, "key", "order"])):
        return Outcome(scene)
    same, afresh = action("fit", with_all_rows(earlier.keywords), False), action("preview", {})
    choices = [
        task_button(label, task, files, opens=True, classes="long")
        for label, task in [("Do the same to this file", same), ("Start afresh", afresh)]
    ]
    made = [f"{title}: {listed(answers[key])}." for key, title in LISTS.items() if answers.get(key)]
    made += ["The rows that you left out are not left out here, since they may have moved."] * bool(
        answers.get("drop_rows")
    )
    offer = dialog(
        "Before fitting",
        el("p", f"You have worked on “{earlier.title}” before, perhaps in another version."),
        *(el("p", text) for text in made),
        el("p.note", "The same columns would be the items, and be scored in the same way."),
        el("div.row.wrapping", *choices),
    )
    return Outcome(scene, dialog=offer)


def offer_if_alike(scene: Scene, sent: Stored) -> Outcome:
    """Make that offer for an analysis that is not open, if the file has its columns as well as its name."""
    draft, answers = Draft.load(sent), scene.document(ANALYSIS).keywords
    return offer_choices(scene, draft.files) if draft.takes(answers) else Outcome(scene)
