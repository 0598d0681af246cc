"""The words of the item that the people answer."""

from ...live.fields import Text
from ...live.nodes import Node, el
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.parts import part
from ..item_parts import labels

WORDING = Text("wording", "", 160, label="Wording")
_EXAMPLES = {
    (): "How much do you enjoy working in a team?",
    (
        "Disagree completely",
        "Disagree somewhat",
        "Agree somewhat",
        "Agree completely",
    ): "I enjoy working in a team.",
    ("Never", "Rarely", "Sometimes", "Often", "Always"): "How often do you ask for help when you are stuck?",
    ("Wrong", "Right"): "What is 15% of 80?",
    ("No", "Not sure", "Yes"): "Would you take this course again?",
    ("No credit", "Half credit", "Full credit"): "Solve 3x + 5 = 20, and show your work.",
}
"""The examples' wordings go by the labels of their answers, so that a link need not carry them."""


def wording_of(scene: Scene) -> str:
    """The item's own wording, or its name in a bank, or the wording of the example with its answers."""
    return scene["wording"] or scene["name"] or _EXAMPLES.get(tuple(scene["labels"]), "")


def heading(scene: Scene) -> Node:
    text = wording_of(scene)
    box = el(
        "input.not-pictured",
        value=text,
        placeholder="Type your item's wording here",
        maxLength=WORDING.longest,
        data_saves=True,
        data_action=action("word"),
        aria_label="Wording of the item",
        title="Type your own wording",
    )
    shown = el("span", f"“{text}”" if text else "", aria_hidden="true")
    return part(
        "wording",
        "The item's wording",
        el("div.wording.editable", shown, box, classes="" if text else "blank"),
        is_given=True,
    )


def word(scene: Scene, text: str) -> Scene:
    return scene.set("wording", " ".join(text.split()))


def relabel(scene: Scene, category: int, text: str) -> Scene:
    """Change an answer's label, and keep the example's wording that went by the old labels."""
    if scene["view"] == "people" and not scene["name"]:
        scene = scene.replace(wording=wording_of(scene))
    return labels.relabel(scene, category, text)
